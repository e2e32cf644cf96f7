#include "runtime/declare.h"

#include "runtime/connectors/stream.h"

void rt_job_set_name(RtJob *job, const char *name) {
    job->name = name;
}

void rt_job_add_text(RtJob *job, const char *text) {
    LIST_PUSH(&job->arena, &job->steps, (RtStepPlan){.text = text});
}

void rt_job_add_dataflow(RtJob *job, int32_t threads, int32_t key_group_count,
                         int64_t idle_timeout_ms) {
    LIST_PUSH(&job->arena, &job->steps,
              (RtStepPlan){.threads = threads,
                           .key_group_count = key_group_count > 0 ? (uint32_t)key_group_count
                                                                  : RT_USUAL_KEY_GROUP_COUNT,
                           .idle_timeout_ms = idle_timeout_ms});
}

void rt_job_add_setting(RtJob *job, const char *key, const char *value) {
    LIST_PUSH(&job->arena, &job->steps.items[job->steps.count - 1].settings,
              (RtOption){key, value});
}

void rt_job_set_checkpoints(RtJob *job, const char *folder, int32_t is_tuned, int64_t interval_ms,
                            int64_t pause_ms, int32_t retained_count,
                            int32_t tolerable_failure_count, int32_t is_incremental) {
    job->tunes_checkpoints |= is_tuned != 0;
    job->checkpoint_folder = folder ? folder : job->checkpoint_folder;
    job->steps.items[job->steps.count - 1].checkpoints = (RtCheckpointPolicy){
        interval_ms, pause_ms, retained_count, tolerable_failure_count, is_incremental != 0};
}

RtStagePlan *rt_job_add_stage(RtJob *job, const char *name, RtOpenCode *open, int32_t scratch_size,
                              int32_t is_sequential) {
    RtStepPlan *step = &job->steps.items[job->steps.count - 1];
    RtStagePlan *stage = ARENA_NEW(&job->arena, RtStagePlan);
    *stage = (RtStagePlan){.arena = &job->arena,
                           .name = name,
                           .index = step->stages.count,
                           .open = open,
                           .scratch_size = scratch_size,
                           .is_sequential = is_sequential != 0};
    LIST_PUSH(&job->arena, &step->stages, stage);
    return stage;
}

static RtEndpoint *add_endpoint(RtJob *job, const char *name) {
    RtEndpoint *endpoint = ARENA_NEW(&job->arena, RtEndpoint);
    *endpoint =
        (RtEndpoint){.arena = &job->arena, .name = name, .result_format = job->result_format};
    LIST_PUSH(&job->arena, &job->endpoints, endpoint);
    return endpoint;
}

static void refuse_second_reader(RtJob *job, const char *name, const RtSourceType *type) {
    LIST_EACH (step, job->steps) {
        LIST_EACH (stage, step->stages) {
            const RtEndpoint *other = (*stage)->endpoint;
            if (other && other->source == type) {
                std_failure_raise(&job->failure, RT_SECOND_READER, name, other->name);
            }
        }
    }
}

RtEndpoint *rt_job_add_source(RtJob *job, const char *name, const RtSourceType *type) {
    if (type->is_exclusive) {
        refuse_second_reader(job, name, type);
    }
    RtEndpoint *endpoint = add_endpoint(job, name);
    endpoint->source = type;
    return endpoint;
}

RtEndpoint *rt_job_add_sink(RtJob *job, const char *name, const RtSinkType *type) {
    RtEndpoint *endpoint = add_endpoint(job, name);
    LIST_EACH (other, job->endpoints) {
        endpoint->sink_index += (*other)->sink && strcmp((*other)->name, name) == 0;
    }
    endpoint->sink = type;
    return endpoint;
}

RtEndpoint *rt_job_add_lookup(RtJob *job, const char *name, const RtLookupType *type) {
    RtEndpoint *endpoint = add_endpoint(job, name);
    endpoint->lookup = type;
    return endpoint;
}

void rt_job_add_letters(RtJob *job, RtStagePlan *source, int32_t kind,
                        const RtSinkType *filesystem) {
    const char *noun = kind == RT_LETTERS_BAD ? "dead letters" : "late rows";
    const char *name = std_arena_format(&job->arena, "%s of %s", noun, source->endpoint->name);
    RtStagePlan *stage = rt_job_add_stage(job, name, NULL, 0, false);
    RtEndpoint *endpoint = rt_job_add_sink(job, name, filesystem);
    rt_endpoint_add_option(endpoint, "sink.rolling-policy.rollover-interval", "10 s");
    rt_endpoint_add_option(endpoint, "sink.rolling-policy.check-interval", "1 s");
    rt_declare_endpoint(stage, endpoint, NULL);
    rt_declare_identity(stage, (int64_t)(source->fingerprint + 1 + (uint64_t)kind), name);
    rt_declare_operators(stage, std_arena_format(&job->arena, "Write(%s)", name), 1);
    stage->letters_of = source;
    stage->letter_kind = (RtLetterKind)kind;
    source->has_letters[kind] = true;
}

void rt_job_address_letters(RtJob *job) {
    LIST_EACH (step, job->steps) {
        LIST_EACH (item, step->stages) {
            const RtStagePlan *stage = *item;
            if (stage->letters_of) {
                const char *key = rt_letters_option(stage->letter_kind);
                rt_endpoint_add_option(stage->endpoint, "path",
                                       rt_endpoint_option(stage->letters_of->endpoint, key, ""));
            }
        }
    }
}

void rt_declare_identity(RtStagePlan *stage, int64_t fingerprint, const char *description) {
    stage->fingerprint = (uint64_t)fingerprint;
    stage->description = description;
}

void rt_declare_operators(RtStagePlan *stage, const char *texts, int32_t count) {
    for (int32_t i = 0; i < count; i++, texts += strlen(texts) + 1) {
        LIST_PUSH(stage->arena, &stage->operators, texts);
    }
}

void rt_declare_time_column(RtStagePlan *stage, const char *name, int32_t is_instant) {
    stage->time_column = name;
    stage->is_time_instant = is_instant != 0;
}

void rt_declare_row_limit(RtStagePlan *stage, int64_t row_limit) {
    stage->has_row_limit = true;
    stage->row_limit = row_limit;
}

void rt_declare_spread(RtStagePlan *stage, int32_t spread) {
    stage->spread = (RtSinkSpread)spread;
}

void rt_declare_carried_word(RtStagePlan *stage, int32_t offset) {
    LIST_PUSH(stage->arena, &stage->carried_words, offset);
}

void rt_declare_endpoint(RtStagePlan *stage, RtEndpoint *endpoint, RtDecodeCode *decode) {
    stage->endpoint = endpoint;
    stage->decode = decode;
}

void rt_declare_lookup(RtStagePlan *stage, const RtEndpoint *table, int64_t retry_count,
                       int64_t retry_delay_ms) {
    stage->lookup = (RtLookupPlan){table, retry_count, retry_delay_ms};
}

void rt_declare_input(RtStagePlan *stage, RtStagePlan *from, int32_t slot_size, int32_t key_length,
                      int32_t carries_watermarks, RtRowCode *row) {
    RtExchangePlan *exchange = ARENA_NEW(stage->arena, RtExchangePlan);
    *exchange = (RtExchangePlan){.from = from,
                                 .output = from->outputs.count,
                                 .slot_size = slot_size,
                                 .key_length = key_length,
                                 .carries_watermarks = carries_watermarks != 0,
                                 .row = row};
    LIST_PUSH(stage->arena, &from->outputs, exchange);
    LIST_PUSH(stage->arena, &stage->inputs, exchange);
}

void rt_declare_strings(RtStagePlan *stage, const RtSlotString *strings, int32_t count) {
    RtExchangePlan *exchange = stage->inputs.items[stage->inputs.count - 1];
    exchange->strings = strings;
    exchange->string_count = count;
}

void rt_declare_state(RtStagePlan *stage, const RtLayout *layout, int64_t time_to_live_ms,
                      int32_t has_initial_key) {
    stage->layout = layout;
    stage->time_to_live_ms = time_to_live_ms;
    stage->has_initial_key = has_initial_key != 0;
}

void rt_declare_timers(RtStagePlan *stage, RtTimerCode *timer, int32_t clock,
                       int64_t watermark_delay_ms, int32_t purpose) {
    stage->timer_purpose = (RtTimerPurpose)purpose;
    stage->timer = timer;
    stage->clock = (RtClock)clock;
    stage->watermark_delay_ms = watermark_delay_ms;
}
