#include "runtime/connectors/filesystem/decompressor.h"

#include "runtime/io.h"

#include <stdlib.h>

enum { PACKED_CAPACITY = 128 << 10 };

struct RtDecompressor {
    RtStoredFile file;
    const RtCodec *codec;
    void *codec_state;
    RtCodecBuffers buffers; // Its input is what was read into `packed`, and not yet decompressed.
    char packed[];
};

RtDecompressor *rt_decompressor_open(const RtCodec *codec, RtStoredFile file, RtError *error) {
    RtDecompressor *decompressor = rt_allocate(sizeof *decompressor + PACKED_CAPACITY, error);
    if (!decompressor) {
        return NULL;
    }
    *decompressor = (RtDecompressor){file, codec, rt_allocate(codec->state_size, error)};
    if (!decompressor->codec_state) {
        free(decompressor);
        return NULL;
    }
    return decompressor;
}

void rt_decompressor_close(RtDecompressor *decompressor) {
    if (decompressor) {
        decompressor->codec->close(decompressor->codec_state);
        free(decompressor->codec_state);
        free(decompressor);
    }
}

static RtReadStatus read_packed(RtDecompressor *decompressor, RtRead *read, RtError *error) {
    RtRead packed = {.buffer = decompressor->packed, .capacity = PACKED_CAPACITY};
    RtReadStatus status = decompressor->file.read(decompressor->file.argument, &packed, error);
    decompressor->buffers.input = decompressor->packed;
    decompressor->buffers.input_size = packed.size;
    read->descriptor = packed.descriptor;
    read->retry_at_ms = packed.retry_at_ms;
    if (status == RT_READ_SPLIT_END && decompressor->buffers.is_inside_frame) {
        rt_endpoint_error(decompressor->file.endpoint, error,
                          "cannot read '%s': the compressed data is cut short",
                          decompressor->file.path);
        return RT_READ_FAILED;
    }
    return status;
}

RtReadStatus rt_decompressor_read(RtDecompressor *decompressor, RtRead *read, RtError *error) {
    RtCodecBuffers *buffers = &decompressor->buffers;
    buffers->output = read->buffer;
    buffers->output_size = read->capacity;
    for (;;) {
        if (buffers->input_size > 0 || buffers->is_inside_frame) {
            const char *problem = decompressor->codec->step(decompressor->codec_state, buffers);
            if (problem) {
                rt_endpoint_error(decompressor->file.endpoint, error, "cannot decompress '%s': %s",
                                  decompressor->file.path, problem);
                return RT_READ_FAILED;
            }
        }
        read->size = read->capacity - buffers->output_size;
        if (read->size > 0) {
            return RT_READ_DATA;
        }
        if (buffers->input_size == 0) {
            RtReadStatus status = read_packed(decompressor, read, error);
            if (status != RT_READ_DATA) {
                return status;
            }
        }
    }
}

size_t rt_decompressor_backlog(const RtDecompressor *decompressor) {
    return decompressor->buffers.input_size;
}
