// The body of a reply, as it is written. Running out of memory raises the context's failure.
#pragma once
#include "runtime/monitor/status.h"
#include "stdlib/text.h"

typedef struct RtDocument {
    StdContext *context;
    StdText text;
} RtDocument;

void rt_document_append(RtDocument *document, const char *text);
void rt_document_format(RtDocument *document, const char *format, ...) STD_PRINTF(2);

// Appends value / 10^digits, exactly and with a point, whatever the program's locale.
void rt_document_append_scaled(RtDocument *document, int64_t value, int digits);

// A copy that is UTF-8, with U+FFFD for what was not.
StdBytes rt_document_repair(RtDocument *document, const char *text);

// The words by which every document calls these.
const char *rt_document_kind_word(RtStageKind kind);
const char *rt_document_state_word(RtJobState state);
