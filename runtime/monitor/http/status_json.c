#include "runtime/monitor/http/status_json.h"

#include "stdlib/json/print.h"
#include "stdlib/json/string.h"

static void begin_member(RtDocument *d, const char *key) {
    std_json_begin_element(d->context, &d->text);
    rt_document_format(d, "\"%s\":", key);
}

static void begin_object(RtDocument *d) {
    std_json_begin_element(d->context, &d->text);
    rt_document_append(d, "{");
}

static void begin_array(RtDocument *d, const char *key) {
    begin_member(d, key);
    rt_document_append(d, "[");
}

static void append_string(RtDocument *d, const char *value) {
    StdBytes text = rt_document_repair(d, value);
    StdText quoted = {0};
    std_json_append_string(d->context, &quoted, text.data, text.length);
    for (int i = 0; i < quoted.length; i++) {
        if (quoted.data[i] == '<') {
            rt_document_append(d, "\\u003c");
        } else {
            std_text_append_byte(d->context, &d->text, quoted.data[i]);
        }
    }
}

static void put_string(RtDocument *d, const char *key, const char *value) {
    begin_member(d, key);
    append_string(d, value);
}

static void put_number(RtDocument *d, const char *key, int64_t value) {
    begin_member(d, key);
    rt_document_append_scaled(d, value, 0);
}

static void put_truth(RtDocument *d, const char *key, bool value) {
    begin_member(d, key);
    rt_document_append(d, value ? "true" : "false");
}

// The times before and after all others are left out.
static void put_time(RtDocument *d, const char *key, int64_t time_ms) {
    if (time_ms != RT_TIME_MIN && time_ms != RT_TIME_MAX) {
        put_number(d, key, time_ms);
    }
}

static void put_partitions(RtDocument *d, const RtStageStatus *stage) {
    begin_array(d, "partitions");
    for (int i = 0; i < stage->partition_count; i++) {
        const RtPartitionStatus *partition = &stage->partitions[i];
        begin_object(d);
        put_string(d, "name", partition->name);
        put_time(d, "watermark_ms", partition->watermark_ms);
        put_number(d, "quiet_ms", partition->quiet_ms);
        put_truth(d, "is_idle", partition->is_idle);
        put_truth(d, "has_ended", partition->has_ended);
        rt_document_append(d, "}");
    }
    rt_document_append(d, "]");
}

static void put_stage_plan(RtDocument *d, const RtStageStatus *stage) {
    put_string(d, "kind", rt_document_kind_word(stage->kind));
    put_string(d, "name", stage->name);
    begin_array(d, "operators");
    for (int i = 0; i < stage->operator_count; i++) {
        std_json_begin_element(d->context, &d->text);
        append_string(d, stage->operators[i]);
    }
    rt_document_append(d, "]");
    begin_array(d, "inputs");
    for (int i = 0; i < stage->input_count; i++) {
        std_json_begin_element(d->context, &d->text);
        rt_document_format(d, "%d", stage->inputs[i]);
    }
    rt_document_append(d, "]");
    put_number(d, "copy_count", stage->copy_count);
}

static void put_stage_figures(RtDocument *d, const RtStageStatus *stage) {
    put_number(d, "rows_in", stage->rows_in);
    put_number(d, "rows_out", stage->rows_out);
    put_number(d, "rows_written", stage->rows_written);
    put_number(d, "late_rows", stage->late_rows);
    put_number(d, "state_bytes", stage->state_bytes);
    put_number(d, "state_keys", stage->state_keys);
    put_truth(d, "has_event_time", stage->has_event_time);
    put_time(d, "watermark_ms", stage->watermark_ms);
    put_time(d, "awaited_ms", stage->awaited_ms);
    put_number(d, "quiet_ms", stage->quiet_ms);
    put_truth(d, "is_idle", stage->is_idle);
    put_truth(d, "has_ended", stage->has_ended || stage->watermark_ms == RT_TIME_MAX);
    put_number(d, "busy_ns", stage->busy_ns);
    put_number(d, "held_ns", stage->held_ns);
}

static void put_stages(RtDocument *d, const RtJobStatus *status) {
    begin_array(d, "stages");
    for (int i = 0; i < status->stage_count; i++) {
        begin_object(d);
        put_stage_plan(d, &status->stages[i]);
        put_stage_figures(d, &status->stages[i]);
        put_partitions(d, &status->stages[i]);
        rt_document_append(d, "}");
    }
    rt_document_append(d, "]");
}

static void put_checkpoints(RtDocument *d, const RtCheckpointStatus *checkpoints) {
    begin_member(d, "checkpoints");
    rt_document_append(d, "{");
    put_number(d, "count", checkpoints->count);
    put_number(d, "failure_count", checkpoints->failure_count);
    put_number(d, "last_id", checkpoints->last_id);
    put_number(d, "last_time_ms", checkpoints->last_time_ms);
    put_number(d, "last_duration_ms", checkpoints->last_duration_ms);
    put_number(d, "last_bytes", checkpoints->last_bytes);
    rt_document_append(d, "}");
}

void rt_status_json_write(RtDocument *d, const RtJobStatus *status) {
    rt_document_append(d, "{");
    put_string(d, "name", status->name);
    put_string(d, "state", rt_document_state_word(status->state));
    put_number(d, "step", status->step);
    put_number(d, "step_count", status->step_count);
    put_number(d, "now_ms", status->now_ms);
    put_number(d, "uptime_ms", status->uptime_ms);
    put_number(d, "step_uptime_ms", status->step_uptime_ms);
    put_number(d, "thread_count", status->thread_count);
    put_number(d, "memory_limit_bytes", status->memory_limit_bytes);
    if (status->progress >= 0) {
        begin_member(d, "progress");
        rt_document_append_scaled(d, (int64_t)(status->progress * 1e6), 6);
    }
    if (status->checkpoints.is_enabled) {
        put_checkpoints(d, &status->checkpoints);
    }
    if (status->stall) {
        put_string(d, "stall", status->stall);
        put_number(d, "stalled_stage", status->stalled_stage);
        put_number(d, "holding_stage", status->holding_stage);
    }
    put_stages(d, status);
    rt_document_append(d, "}");
}
