// Reads one file or named pipe, decompressing it if need be.
#include "runtime/connectors/filesystem/reader.h"

#include "runtime/connectors/filesystem/decompressor.h"
#include "runtime/io.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct RtFileReader {
    const RtEndpoint *endpoint;
    RtHost *host;
    const char *path;
    int descriptor;
    int64_t offset;
    RtDecompressor *decompressor; // NULL for a plain file.
};

bool rt_file_is_compressed(const char *path) {
    return rt_codec_of(path) != NULL;
}

static RtReadStatus read_raw(void *opened, RtRead *read, RtError *error) {
    RtFileReader *reader = opened;
    RtReadStatus status = rt_read_available(reader->host, reader->descriptor, read);
    reader->offset += (int64_t)read->size;
    if (status == RT_READ_FAILED) {
        rt_endpoint_error(reader->endpoint, error, "cannot read '%s': %m", reader->path);
    }
    return status;
}

RtFileReader *rt_file_reader_open(const RtEndpoint *endpoint, RtHost *host, const char *path,
                                  RtError *error) {
    const RtCodec *codec = rt_codec_of(path);
    RtFileReader *reader = rt_allocate(sizeof *reader, error);
    if (!reader) {
        return NULL;
    }
    *reader = (RtFileReader){.endpoint = endpoint, .host = host, .path = path};
    // Without O_NONBLOCK, opening a named pipe would wait for its writer.
    reader->descriptor = host->open(host, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC, 0);
    if (reader->descriptor < 0) {
        rt_endpoint_error(endpoint, error, "cannot read '%s': %m", path);
    } else if (codec) {
        reader->decompressor =
            rt_decompressor_open(codec, (RtStoredFile){endpoint, path, read_raw, reader}, error);
    }
    if (reader->descriptor < 0 || (codec && !reader->decompressor)) {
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
    rt_decompressor_close(reader->decompressor);
    free(reader);
}

RtReadStatus rt_file_reader_read(RtFileReader *reader, RtRead *read, RtError *error) {
    return reader->decompressor ? rt_decompressor_read(reader->decompressor, read, error)
                                : read_raw(reader, read, error);
}

bool rt_file_reader_skip(RtFileReader *reader, int64_t size) {
    bool is_skipped = !reader->decompressor && lseek(reader->descriptor, size, SEEK_CUR) >= 0;
    reader->offset += is_skipped ? size : 0;
    return is_skipped;
}

int64_t rt_file_reader_offset(const RtFileReader *reader) {
    size_t backlog = reader->decompressor ? rt_decompressor_backlog(reader->decompressor) : 0;
    return reader->offset - (int64_t)backlog;
}

bool rt_file_reader_mark(const RtFileReader *reader, int64_t offset, RtFileMark *mark,
                         RtError *error) {
    int64_t size =
        offset < 0 || reader->decompressor ? lseek(reader->descriptor, 0, SEEK_CUR) : offset;
    return rt_file_mark(reader->descriptor, size, mark) ||
           rt_endpoint_error(reader->endpoint, error, "cannot read '%s': %m", reader->path);
}
