#include "runtime/monitor/http/document.h"

#include <inttypes.h>

void rt_document_append(RtDocument *document, const char *text) {
    std_text_append_string(document->context, &document->text, text);
}

void rt_document_format(RtDocument *document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = std_arena_format_list(&document->context->arena, format, arguments);
    va_end(arguments);
    rt_document_append(document, text);
}

void rt_document_append_scaled(RtDocument *document, int64_t value, int digits) {
    uint64_t unit = 1;
    for (int i = 0; i < digits; i++) {
        unit *= 10;
    }
    uint64_t size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    rt_document_format(document, "%s%" PRIu64, value < 0 ? "-" : "", size / unit);
    if (size % unit != 0) {
        rt_document_format(document, ".%0*" PRIu64, digits, size % unit);
    }
}

StdBytes rt_document_repair(RtDocument *document, const char *text) {
    const char *padded = std_arena_copy(&document->context->arena, text, strlen(text));
    return std_utf8_repair(document->context, std_bytes_of(padded));
}

const char *rt_document_kind_word(RtStageKind kind) {
    static const char *const words[] = {[RT_STAGE_SOURCE] = "source",
                                        [RT_STAGE_KEYED] = "keyed",
                                        [RT_STAGE_LOOKUP] = "lookup",
                                        [RT_STAGE_UNION] = "merge",
                                        [RT_STAGE_SINK] = "sink"};
    return words[kind];
}

const char *rt_document_state_word(RtJobState state) {
    static const char *const words[] = {[RT_JOB_STARTING] = "starting",
                                        [RT_JOB_RUNNING] = "running",
                                        [RT_JOB_ENDED] = "ended",
                                        [RT_JOB_FAILED] = "failed"};
    return words[state];
}
