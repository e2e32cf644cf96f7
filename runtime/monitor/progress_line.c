#include "runtime/monitor/progress_line.h"

#include "runtime/monitor/words.h"
#include "stdlib/time/calendar.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>

enum { MEMORY_MS = 3000, SHORTEST_BAR = 10, LONGEST_BAR = 30, BAR_FRAME_WIDTH = sizeof "[] " - 1 };

void rt_pace_update(RtPace *pace, const RtJobStatus *status) {
    int64_t rows = rt_status_totals(status).rows_read;
    if (pace->step != status->step) {
        *pace = (RtPace){status->step, .progress = -1};
    }
    double span_ms = (double)(status->step_uptime_ms - pace->uptime_ms);
    if (span_ms <= 0) {
        return;
    }
    // An average of all samples at first, and then one that forgets. The first gives no pace of
    // progress, as a restored job does not start at 0.
    double forgetting = span_ms / (span_ms + MEMORY_MS);
    double row_weight = MAX(span_ms / (double)status->step_uptime_ms, forgetting);
    pace->rows_per_ms += row_weight * (((double)(rows - pace->rows) / span_ms) - pace->rows_per_ms);
    if (pace->progress >= 0 && status->progress >= 0) {
        pace->sample_count++;
        double weight = MAX(1.0 / pace->sample_count, forgetting);
        pace->progress_per_ms +=
            weight * (((status->progress - pace->progress) / span_ms) - pace->progress_per_ms);
    }
    pace->uptime_ms = status->step_uptime_ms;
    pace->rows = rows;
    pace->progress = status->progress;
}

typedef struct Fields {
    char text[256];
    int length;
    int room;
} Fields;

STD_PRINTF(2) static void add(Fields *fields, const char *format, ...) {
    char field[sizeof(RtWords) * 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(field, sizeof field, format, arguments);
    va_end(arguments);
    const char *gap = fields->length > 0 ? "  " : "";
    int length = fields->length + (int)(strlen(gap) + strlen(field));
    if (length <= fields->room && length < (int)sizeof fields->text) {
        stpcpy(stpcpy(fields->text + fields->length, gap), field);
        fields->length = length;
    }
}

static void add_time_left(Fields *fields, const RtJobStatus *status, const RtPace *pace) {
    const double longest_ms = 1e12;
    double left = 1 - status->progress;
    if (left <= 0) {
        add(fields, "finishing");
    } else if (left < pace->progress_per_ms * longest_ms) {
        int64_t left_ms = (int64_t)(left / pace->progress_per_ms);
        add(fields, "%s left", rt_words_duration(left_ms + STD_SECOND_MS).text);
    }
}

static void add_rows(Fields *fields, const RtJobTotals *totals, const RtPace *pace) {
    add(fields, "%s %s read", rt_words_count((double)totals->rows_read).text,
        totals->rows_read == 1 ? "row" : "rows");
    add(fields, "%s rows/s", rt_words_count(pace->rows_per_ms * STD_SECOND_MS).text);
    if (totals->late_rows > 0) {
        add(fields, "%s late", rt_words_count((double)totals->late_rows).text);
    }
}

// That of the source that is furthest behind.
static void add_watermark(Fields *fields, const RtJobStatus *status) {
    const RtStageStatus *least = NULL;
    for (const RtStageStatus *stage = status->stages; stage < status->stages + status->stage_count;
         stage++) {
        if (stage->kind == RT_STAGE_SOURCE && stage->has_event_time && !stage->has_ended &&
            (!least || stage->is_idle < least->is_idle ||
             (stage->is_idle == least->is_idle && stage->watermark_ms < least->watermark_ms))) {
            least = stage;
        }
    }
    if (least && least->watermark_ms == RT_TIME_MIN) {
        add(fields, "no watermark");
    } else if (least) {
        int64_t whole_ms = least->watermark_ms - (least->watermark_ms % STD_SECOND_MS);
        add(fields, "watermark %s", rt_words_time(whole_ms, least->is_time_instant).text);
    }
}

static void append_bar(RtOutBuffer *line, double progress, int width) {
    int filled = (int)(progress * width);
    rt_out_append_byte(line, '[');
    rt_out_append_repeated(line, '#', filled);
    rt_out_append_repeated(line, '.', width - filled);
    rt_out_append_string(line, "] ");
}

void rt_progress_line(RtOutBuffer *line, const RtJobStatus *status, const RtPace *pace, int width) {
    RtJobTotals totals = rt_status_totals(status);
    int bar_width =
        status->progress < 0 || width / 4 < SHORTEST_BAR ? 0 : MIN(width / 4, LONGEST_BAR);
    Fields fields = {.room = width - (bar_width > 0 ? bar_width + BAR_FRAME_WIDTH : 0)};
    if (status->state == RT_JOB_STARTING) {
        add(&fields, "starting");
    }
    if (status->progress >= 0) {
        add(&fields, "%d%%", (int)(status->progress * 100));
        add_time_left(&fields, status, pace);
    }
    if (status->stall) {
        add(&fields, "stalled");
    }
    if (status->step_count > 1 && status->step > 0) {
        add(&fields, "step %d/%d", status->step, status->step_count);
    }
    add_rows(&fields, &totals, pace);
    if (status->progress < 0) {
        add_watermark(&fields, status);
        add(&fields, "%s written", rt_words_count((double)totals.rows_written).text);
    }
    if (totals.state_bytes > 0) {
        add(&fields, "state %s", rt_words_size(totals.state_bytes).text);
    }
    add(&fields, "up %s", rt_words_duration(MAX(status->uptime_ms, STD_SECOND_MS)).text);
    if (bar_width > 0) {
        append_bar(line, status->progress, bar_width);
    }
    rt_out_append(line, fields.text, (size_t)fields.length);
}
