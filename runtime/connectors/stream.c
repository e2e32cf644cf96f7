// Reads a stream of bytes as one split, and the stdin source, which is no more than that.
#include "runtime/connectors/stream.h"

#include "runtime/io.h"

#include <stdlib.h>
#include <sys/stat.h>

RtReadStatus rt_stream_read(void *source, RtRead *read, RtError *error) {
    RtStream *stream = source;
    if (stream->is_over) {
        return RT_READ_END;
    }
    read->split_name = stream->name;
    read->attribute_count = 0;
    RtReadStatus status = rt_read_available(stream->host, stream->descriptor, read);
    if (status == RT_READ_FAILED) {
        rt_endpoint_error(stream->endpoint, error, "cannot read %s: %m", stream->name);
    }
    stream->survey.done += (int64_t)read->size;
    stream->is_over = status == RT_READ_SPLIT_END;
    return status;
}

// Standard input may be a file.
static RtSurvey survey_input(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)
               ? (RtSurvey){.is_bounded = true, .total = status.st_size}
               : (RtSurvey){0};
}

static RtSurvey stdin_survey(const void *source) {
    return ((const RtStream *)source)->survey;
}

static void *stdin_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    if (host->input < 0) {
        rt_endpoint_error(endpoint, error,
                          "the job has no standard input; if the script came from there, give it "
                          "as a file or with -e");
        return NULL;
    }
    RtStream *stream = rt_allocate(sizeof *stream, error);
    if (stream) {
        *stream = (RtStream){endpoint, host, host->input, .survey = survey_input(host->input),
                             .name = "<stdin>"};
    }
    return stream;
}

const RtSourceType *rt_stdin_source(void) {
    static const RtSourceType type = {.open = stdin_open,
                                      .read = rt_stream_read,
                                      .close = free,
                                      .is_exclusive = true,
                                      .survey = stdin_survey};
    return &type;
}
