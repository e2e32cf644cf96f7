// Reads one file or named pipe, decompressing it if need be.
#include "runtime/connectors/filesystem/reader.h"

#include "runtime/formats/codec.h"
#include "runtime/io.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { PACKED_CAPACITY = 128 << 10 };

struct RtFileReader {
    const RtEndpoint *endpoint;
    RtHost *host;
    const char *path;
    int descriptor;
    int64_t offset;
    const RtCodec *codec; // NULL for a plain file.
    void *codec_state;
    RtCodecBuffers buffers; // Its input is what was read into `packed`, and not yet decompressed.
    char packed[];
};

bool rt_file_is_compressed(const char *path) {
    return rt_codec_of(path) != NULL;
}

RtFileReader *rt_file_reader_open(const RtEndpoint *endpoint, RtHost *host, const char *path,
                                  RtError *error) {
    const RtCodec *codec = rt_codec_of(path);
    RtFileReader *reader = rt_allocate(sizeof *reader + (codec ? PACKED_CAPACITY : 0), error);
    if (!reader) {
        return NULL;
    }
    *reader = (RtFileReader){.endpoint = endpoint, .host = host, .path = path, .codec = codec};
    // Without O_NONBLOCK, opening a named pipe would wait for its writer.
    reader->descriptor = host->open(host, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC, 0);
    if (reader->descriptor < 0) {
        rt_endpoint_error(endpoint, error, "cannot read '%s': %m", path);
    } else if (codec) {
        reader->codec_state = rt_allocate(codec->state_size, error);
    }
    if (reader->descriptor < 0 || (codec && !reader->codec_state)) {
        rt_file_reader_close(reader);
        return NULL;
    }
    return reader;
}

void rt_file_reader_close(RtFileReader *reader) {
    if (!reader) {
        return;
    }
    if (reader->descriptor >= 0) {
        reader->host->close(reader->host, reader->descriptor);
    }
    if (reader->codec_state) {
        reader->codec->close(reader->codec_state);
    }
    free(reader->codec_state);
    free(reader);
}

static RtReadStatus read_raw(RtFileReader *reader, RtRead *read, RtError *error) {
    RtReadStatus status = rt_read_available(reader->host, reader->descriptor, read);
    reader->offset += (int64_t)read->size;
    if (status == RT_READ_FAILED) {
        rt_endpoint_error(reader->endpoint, error, "cannot read '%s': %m", reader->path);
    }
    return status;
}

static RtReadStatus read_packed(RtFileReader *reader, RtRead *read, RtError *error) {
    RtRead packed = {.buffer = reader->packed, .capacity = PACKED_CAPACITY};
    RtReadStatus status = read_raw(reader, &packed, error);
    reader->buffers.input = reader->packed;
    reader->buffers.input_size = packed.size;
    read->descriptor = packed.descriptor;
    read->retry_at_ms = packed.retry_at_ms;
    if (status == RT_READ_SPLIT_END && reader->buffers.is_inside_frame) {
        rt_endpoint_error(reader->endpoint, error,
                          "cannot read '%s': the compressed data is cut short", reader->path);
        return RT_READ_FAILED;
    }
    return status;
}

static RtReadStatus read_unpacked(RtFileReader *reader, RtRead *read, RtError *error) {
    RtCodecBuffers *buffers = &reader->buffers;
    buffers->output = read->buffer;
    buffers->output_size = read->capacity;
    for (;;) {
        if (buffers->input_size > 0 || buffers->is_inside_frame) {
            const char *problem = reader->codec->step(reader->codec_state, buffers);
            if (problem) {
                rt_endpoint_error(reader->endpoint, error, "cannot decompress '%s': %s",
                                  reader->path, problem);
                return RT_READ_FAILED;
            }
        }
        read->size = read->capacity - buffers->output_size;
        if (read->size > 0) {
            return RT_READ_DATA;
        }
        if (buffers->input_size == 0) {
            RtReadStatus status = read_packed(reader, read, error);
            if (status != RT_READ_DATA) {
                return status;
            }
        }
    }
}

RtReadStatus rt_file_reader_read(RtFileReader *reader, RtRead *read, RtError *error) {
    return reader->codec ? read_unpacked(reader, read, error) : read_raw(reader, read, error);
}

bool rt_file_reader_skip(RtFileReader *reader, int64_t size) {
    bool is_skipped = !reader->codec && lseek(reader->descriptor, size, SEEK_CUR) >= 0;
    reader->offset += is_skipped ? size : 0;
    return is_skipped;
}

int64_t rt_file_reader_offset(const RtFileReader *reader) {
    return reader->offset - (int64_t)reader->buffers.input_size;
}

bool rt_file_reader_mark(const RtFileReader *reader, int64_t offset, RtFileMark *mark,
                         RtError *error) {
    int64_t size = offset < 0 || reader->codec ? lseek(reader->descriptor, 0, SEEK_CUR) : offset;
    return rt_file_mark(reader->descriptor, size, mark) ||
           rt_endpoint_error(reader->endpoint, error, "cannot read '%s': %m", reader->path);
}
