// Figures as people read them.
#pragma once
#include "runtime/buffer.h"
#include "runtime/host.h"

// Returned by value, so that `.text` can be an argument of a call.
typedef struct RtWords {
    char text[48];
} RtWords;

RtWords rt_words_count(double count);       // 950, 12.3k, 4.56M
RtWords rt_words_size(int64_t bytes);       // 950 B, 12.3 KiB
RtWords rt_words_duration(int64_t span_ms); // 250 ms, 12 s, 5 min 3 s, 2 h 5 min, 3 days, 75 years

// 2024-02-29 13:45:00, with milliseconds if it has any. An instant is in UTC, and says so.
RtWords rt_words_time(int64_t time_ms, bool is_instant);

// Appends the label and the lines, all but the first of them indented, and ends the last.
void rt_words_append_paragraph(RtOutBuffer *text, const char *label, const char *lines);

// Gives the host each line of the text as a notice, and destroys the text.
void rt_words_tell(RtHost *host, RtOutBuffer *text);
