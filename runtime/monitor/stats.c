#include "runtime/monitor/stats.h"

#include "runtime/monitor/status.h"
#include "runtime/monitor/words.h"
#include "stdlib/display.h"

#include <stdio.h>
#include <sys/param.h>

enum { NAME_WIDTH_LIMIT = 48, LINE_WIDTH = 100, GAP_WIDTH = 2 };
enum { ROWS_IN, ROWS_OUT, LATE_ROWS, KEYS, STATE, PEAK_STATE, BUSY, COLUMN_COUNT };

typedef struct Cells {
    RtWords items[COLUMN_COUNT];
} Cells;

static const Cells HEADINGS = {
    {{"Rows in"}, {"Rows out"}, {"Late rows"}, {"Keys"}, {"State"}, {"Peak state"}, {"Busy"}}};

typedef struct Table {
    RtOutBuffer text;
    int number_width;
    int name_width;
    int widths[COLUMN_COUNT];
} Table;

static RtWords exactly(int64_t count) {
    RtWords words;
    snprintf(words.text, sizeof words.text, "%lld", (long long)count);
    return words;
}

static Cells cells_of(const RtStageStatus *stage) {
    const RtWords none = {"-"};
    bool has_state = stage->kind == RT_STAGE_KEYED;
    return (Cells){{[ROWS_IN] = exactly(stage->rows_in),
                    [ROWS_OUT] = exactly(stage->rows_out),
                    [LATE_ROWS] = has_state ? exactly(stage->late_rows) : none,
                    [KEYS] = has_state ? exactly(stage->state_keys) : none,
                    [STATE] = has_state ? rt_words_size(stage->state_bytes) : none,
                    [PEAK_STATE] = has_state ? rt_words_size(stage->peak_state_bytes) : none,
                    [BUSY] = rt_words_duration(stage->busy_ns / 1000000)}};
}

// Appends text as a terminal may show it, on one line and cut to the width. Returns its own.
static int append_fitted(RtOutBuffer *out, const char *string, int width) {
    static const char ellipsis[] = "...";
    StdBytes text = std_bytes_of(string);
    StdDisplayFit fit = std_display_fit(text, width);
    bool is_cut = fit.length < text.length;
    fit = is_cut ? std_display_fit(text, width - (int)strlen(ellipsis)) : fit;
    for (int32_t offset = 0; offset < fit.length;) {
        StdGlyph glyph = std_display_glyph(text, offset);
        rt_out_append_bytes(out, *glyph.escape ? std_bytes_of(glyph.escape)
                                               : (StdBytes){string + offset, glyph.length});
        offset += glyph.length;
    }
    rt_out_append_string(out, is_cut ? ellipsis : "");
    return fit.width + (is_cut ? (int)strlen(ellipsis) : 0);
}

static void widen(Table *table, const char *name, const Cells *cells) {
    table->name_width =
        MAX(table->name_width, std_display_fit(std_bytes_of(name), NAME_WIDTH_LIMIT).width);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        table->widths[column] = MAX(table->widths[column], (int)strlen(cells->items[column].text));
    }
}

static void append_row(Table *table, const char *number, const char *name, const Cells *cells) {
    rt_out_format(&table->text, "%*s ", table->number_width, number);
    int width = append_fitted(&table->text, name, table->name_width);
    rt_out_append_repeated(&table->text, ' ', table->name_width - width);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        rt_out_format(&table->text, "%*s", GAP_WIDTH + table->widths[column],
                      cells->items[column].text);
    }
    rt_out_append_repeated(&table->text, ' ', GAP_WIDTH);
}

static void append_watermark(RtOutBuffer *text, const RtStageStatus *stage) {
    if (!stage->has_event_time) {
        rt_out_append_string(text, "-\n");
        return;
    }
    bool has_one = stage->last_watermark_ms > RT_TIME_MIN;
    rt_out_append_string(
        text,
        has_one ? rt_words_time(stage->last_watermark_ms, stage->is_time_instant).text : "none");
    rt_out_append_string(text, stage->is_idle ? ", idle" : "");
    rt_out_append_string(text, stage->has_ended ? ", ended\n" : "\n");
}

static void append_partition(Table *table, const RtStageStatus *stage,
                             const RtPartitionStatus *partition) {
    RtOutBuffer *text = &table->text;
    rt_out_format(text, "%*s   partition ", table->number_width, "");
    append_fitted(text, partition->name, LINE_WIDTH);
    rt_out_format(text, ": watermark %s%s%s\n",
                  partition->watermark_ms > RT_TIME_MIN
                      ? rt_words_time(partition->watermark_ms, stage->is_time_instant).text
                      : "none",
                  partition->is_idle ? ", idle" : "", partition->has_ended ? ", ended" : "");
}

static void append_stage(Table *table, int number, const RtStageStatus *stage) {
    Cells cells = cells_of(stage);
    append_row(table, exactly(number).text, stage->name, &cells);
    append_watermark(&table->text, stage);
    for (int i = 0; i < stage->operator_count; i++) {
        rt_out_format(&table->text, "%*s   ", table->number_width, "");
        append_fitted(&table->text, stage->operators[i], LINE_WIDTH - table->number_width - 3);
        rt_out_append_byte(&table->text, '\n');
    }
    for (int i = 0; i < stage->partition_count; i++) {
        append_partition(table, stage, &stage->partitions[i]);
    }
}

static void append_title(RtOutBuffer *text, const RtJobStatus *status) {
    RtJobTotals totals = rt_status_totals(status);
    rt_out_append_string(text, "stats: ");
    if (status->step_count > 1) {
        rt_out_format(text, "step %d of %d: ", status->step, status->step_count);
    }
    rt_out_format(text, "%lld %s read and %lld written in %s\n", (long long)totals.rows_read,
                  totals.rows_read == 1 ? "row" : "rows", (long long)totals.rows_written,
                  rt_words_duration(status->step_uptime_ms).text);
}

static void append_checkpoints(RtOutBuffer *text, const RtCheckpointStatus *checkpoints) {
    rt_out_format(text, "Checkpoints: %lld stored, %lld failed", (long long)checkpoints->count,
                  (long long)checkpoints->failure_count);
    if (checkpoints->count > 0) {
        rt_out_format(text, "; the last, checkpoint-%lld, wrote %s in %s",
                      (long long)checkpoints->last_id, rt_words_size(checkpoints->last_bytes).text,
                      rt_words_duration(checkpoints->last_duration_ms).text);
    }
    rt_out_append_byte(text, '\n');
}

static void append_stages(Table *table, const RtJobStatus *status) {
    static const char heading[] = "Pipeline";
    table->number_width = (int)strlen(exactly(status->stage_count).text);
    widen(table, heading, &HEADINGS);
    for (int i = 0; i < status->stage_count; i++) {
        Cells cells = cells_of(&status->stages[i]);
        widen(table, status->stages[i].name, &cells);
    }
    append_row(table, "", heading, &HEADINGS);
    rt_out_append_string(&table->text, "Watermark\n");
    for (int i = 0; i < status->stage_count; i++) {
        append_stage(table, i + 1, &status->stages[i]);
    }
}

void rt_stats_print(RtMonitor *monitor) {
    RtJobStatus *status = rt_status_take(monitor);
    Table table = {0};
    if (status && status->stage_count > 0) {
        append_title(&table.text, status);
        append_stages(&table, status);
        if (status->checkpoints.is_enabled) {
            append_checkpoints(&table.text, &status->checkpoints);
        }
        if (status->stall) {
            rt_words_append_paragraph(&table.text, "Stalled: ", status->stall);
        }
    }
    rt_status_destroy(status);
    rt_words_tell(rt_monitor_host(monitor), &table.text);
}
