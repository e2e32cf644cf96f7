#include "runtime/monitor/http/metrics.h"

// How many digits of a value follow the point. The format counts in seconds and in shares of 1.
typedef enum { WHOLE = 0, MILLI = 3, MICRO = 6, NANO = 9 } Scale;

// The lines of one metric must stand together, but it is simplest to find them stage by stage.
typedef struct Family {
    const char *name; // It ends in _total for a counter. Any other is a gauge's.
    const char *help;
    RtDocument lines;
} Family;

typedef struct Exposition {
    StdContext *context;
    const RtJobStatus *status;
    LIST(Family) families;
    RtDocument labels; // Of the samples that follow, without braces.
} Exposition;

static Family *find_family(Exposition *e, const char *name, const char *help) {
    LIST_EACH (family, e->families) {
        if (strcmp(family->name, name) == 0) {
            return family;
        }
    }
    LIST_PUSH(&e->context->arena, &e->families, (Family){name, help, {e->context}});
    return &LIST_LAST(e->families);
}

static void add_sample(Exposition *e, const char *name, int64_t value, Scale scale,
                       const char *help) {
    RtDocument *lines = &find_family(e, name, help)->lines;
    StdText labels = e->labels.text;
    rt_document_append(lines, name);
    if (labels.length > 0) {
        rt_document_format(lines, "{%.*s}", labels.length, labels.data);
    }
    rt_document_append(lines, " ");
    rt_document_append_scaled(lines, value, (int)scale);
    rt_document_append(lines, "\n");
}

static void add_label(Exposition *e, const char *name, const char *value) {
    RtDocument *labels = &e->labels;
    rt_document_format(labels, "%s%s=\"", labels->text.length > 0 ? "," : "", name);
    StdBytes text = rt_document_repair(labels, value);
    for (int i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (byte == '\\' || byte == '"' || byte == '\n') {
            rt_document_format(labels, "\\%c", byte == '\n' ? 'n' : byte);
        } else if ((uint8_t)byte < ' ') { // It has no escape, and a terminal would obey it.
            rt_document_append(labels, " ");
        } else {
            std_text_append_byte(e->context, &labels->text, byte);
        }
    }
    rt_document_append(labels, "\"");
}

static void add_number_label(Exposition *e, const char *name, int value) {
    add_label(e, name, std_arena_format(&e->context->arena, "%d", value));
}

static void clear_labels(Exposition *e) {
    e->labels.text.length = 0;
}

static bool is_a_time(int64_t watermark_ms) {
    return watermark_ms != RT_TIME_MIN && watermark_ms != RT_TIME_MAX;
}

static void add_job(Exposition *e) {
    const RtJobStatus *job = e->status;
    add_label(e, "name", job->name);
    add_sample(e, "stc_job_info", 1, WHOLE, "The job's pipeline.name, as a label.");
    clear_labels(e);
    add_sample(e, "stc_uptime_seconds", job->uptime_ms, MILLI, "Time since the job started.");
    add_sample(e, "stc_step", job->step, WHOLE, "The step that runs, from 1.");
    add_sample(e, "stc_steps", job->step_count, WHOLE, "The steps of the job.");
    add_sample(e, "stc_threads", job->thread_count, WHOLE, "The threads that work on the step.");
    add_sample(e, "stc_stalled", job->stall != NULL, WHOLE,
               "1 while a watermark is held back, so that no window fires.");
    if (job->progress >= 0) {
        add_sample(e, "stc_progress_ratio", (int64_t)(job->progress * 1e6), MICRO,
                   "The share of the step's input that is read.");
    }
    if (job->memory_limit_bytes > 0) {
        add_sample(e, "stc_memory_limit_bytes", job->memory_limit_bytes, WHOLE,
                   "The most memory that state may take.");
    }
}

static void add_checkpoints(Exposition *e, const RtCheckpointStatus *checkpoints) {
    add_sample(e, "stc_checkpoints_total", checkpoints->count, WHOLE, "Checkpoints completed.");
    add_sample(e, "stc_checkpoint_failures_total", checkpoints->failure_count, WHOLE,
               "Checkpoints that failed.");
    if (checkpoints->count == 0) {
        return;
    }
    add_sample(e, "stc_last_checkpoint_id", checkpoints->last_id, WHOLE,
               "The number in the name of the last checkpoint's file.");
    add_sample(e, "stc_last_checkpoint_timestamp_seconds", checkpoints->last_time_ms, MILLI,
               "When the last checkpoint was taken, since 1970.");
    add_sample(e, "stc_last_checkpoint_duration_seconds", checkpoints->last_duration_ms, MILLI,
               "How long the last checkpoint took.");
    add_sample(e, "stc_last_checkpoint_bytes", checkpoints->last_bytes, WHOLE,
               "What the last checkpoint wrote.");
}

static void add_work(Exposition *e, const RtStageStatus *stage) {
    add_sample(e, "stc_rows_in_total", stage->rows_in, WHOLE,
               "Rows that a pipeline took, or a source read.");
    add_sample(e, "stc_rows_out_total", stage->rows_out, WHOLE,
               "Rows that a pipeline passed on, or a sink wrote.");
    if (stage->kind == RT_STAGE_SOURCE || stage->kind == RT_STAGE_SINK) {
        add_sample(e, "stc_io_bytes_total", stage->bytes, WHOLE,
                   "Bytes that a source read or a sink wrote.");
    }
    add_sample(e, "stc_copies", stage->copy_count, WHOLE,
               "Copies of a pipeline that share its work.");
    add_sample(e, "stc_busy_seconds_total", stage->busy_ns, NANO,
               "Time for which a pipeline worked, in all its copies together.");
    add_sample(e, "stc_backpressure_seconds_total", stage->held_ns, NANO,
               "Time for which a pipeline was held up by later ones.");
    if (stage->kind == RT_STAGE_KEYED) {
        add_sample(e, "stc_state_bytes", stage->state_bytes, WHOLE, "Memory that state takes.");
        add_sample(e, "stc_state_keys", stage->state_keys, WHOLE, "Keys that have state.");
    }
}

static void add_event_time(Exposition *e, const RtStageStatus *stage) {
    add_sample(e, "stc_late_rows_total", stage->late_rows, WHOLE,
               "Rows dropped for being behind the watermark.");
    if (!is_a_time(stage->watermark_ms)) {
        return;
    }
    add_sample(e, "stc_watermark_timestamp_seconds", stage->watermark_ms, MILLI,
               "A pipeline's watermark, since 1970.");
    int64_t lag_ms = 0;
    if (!__builtin_sub_overflow(e->status->now_ms, stage->watermark_ms, &lag_ms)) {
        add_sample(e, "stc_watermark_lag_seconds", lag_ms, MILLI,
                   "How far a pipeline's watermark is behind the clock.");
    }
}

static void add_source(Exposition *e, const RtStageStatus *source, bool holds_watermark) {
    add_sample(e, "stc_source_quiet_seconds", source->quiet_ms, MILLI,
               "Time since a source's last row.");
    add_sample(e, "stc_source_idle", source->is_idle, WHOLE,
               "1 while a source is idle, and so holds no watermark back.");
    add_sample(e, "stc_source_ended", source->has_ended, WHOLE, "1 once a source has ended.");
    add_sample(e, "stc_source_stalling", holds_watermark, WHOLE,
               "1 while a stalled pipeline waits for this source.");
}

static void add_partition(Exposition *e, const RtPartitionStatus *partition) {
    int32_t stage_labels = e->labels.text.length;
    add_label(e, "partition", partition->name);
    add_sample(e, "stc_partition_quiet_seconds", partition->quiet_ms, MILLI,
               "Time since a partition's last row.");
    add_sample(e, "stc_partition_idle", partition->is_idle, WHOLE,
               "1 while a partition is idle, and so holds no watermark back.");
    if (is_a_time(partition->watermark_ms)) {
        add_sample(e, "stc_partition_watermark_timestamp_seconds", partition->watermark_ms, MILLI,
                   "A partition's watermark, since 1970.");
    }
    e->labels.text.length = stage_labels;
}

// Names may repeat, so it is the step and the pipeline's number that tell two series apart.
static void add_stage(Exposition *e, int position) {
    const RtJobStatus *job = e->status;
    const RtStageStatus *stage = &job->stages[position];
    add_number_label(e, "step", job->step);
    add_number_label(e, "pipeline", position + 1);
    add_label(e, "kind", rt_document_kind_word(stage->kind));
    add_label(e, "name", stage->name);
    add_work(e, stage);
    if (stage->has_event_time) {
        add_event_time(e, stage);
    }
    if (stage->kind == RT_STAGE_SOURCE) {
        add_source(e, stage, job->stall && job->holding_stage == position);
    }
    for (int i = 0; i < stage->partition_count; i++) {
        add_partition(e, &stage->partitions[i]);
    }
    clear_labels(e);
}

static void write_family(RtDocument *document, const Family *family) {
    const char *name = family->name;
    bool is_counter = strcmp(strrchr(name, '_'), "_total") == 0;
    rt_document_format(document, "# HELP %s %s\n# TYPE %s %s\n", name, family->help, name,
                       is_counter ? "counter" : "gauge");
    StdText lines = family->lines.text;
    std_text_append(document->context, &document->text, lines.data, lines.length);
}

void rt_metrics_write(RtDocument *document, const RtJobStatus *status) {
    Exposition e = {document->context, status, .labels = {document->context}};
    add_job(&e);
    if (status->checkpoints.is_enabled) {
        add_checkpoints(&e, &status->checkpoints);
    }
    for (int i = 0; i < status->stage_count; i++) {
        add_stage(&e, i);
    }
    LIST_EACH (family, e.families) {
        write_family(document, family);
    }
}
