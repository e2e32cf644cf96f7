#include "compiler/lower/job.h"

#include "compiler/catalog/connector.h"
#include "compiler/lower/stage.h"
#include "compiler/optimizer/explain.h"
#include "compiler/plan/describe.h"
#include "runtime/options.h"
#include "stdlib/text.h"

// Generates the entry point: the calls of runtime/declare.h.
typedef struct Declaring {
    Compiler *c;
    Ir *ir;
    IrValue job;
    IrValue *stages; // The RtStagePlan of each stage of the dataflow at hand.
} Declaring;

static IrValue address_of(const Declaring *d, Ir *function) {
    return function ? ir_function_address(d->ir, function) : ir_zero(IR_PTR);
}

static void declare_input(const Declaring *d, const StageLowering *lowered, const Exchange *input) {
    SlotLayout slot = input->to->kind == STAGE_SINK ? (SlotLayout){.size = sizeof(RtRecord)}
                                                    : exchange_slot_layout(d->c, input);
    IR_CALL(d->ir, rt_declare_input, d->stages[input->to->index], d->stages[input->from->index],
            ir_i32(slot.size), ir_i32(slot.key_length), ir_i32(input->carries_watermarks),
            address_of(d, lowered->rows[input->port]));
    if (!d->c->is_distributed) {
        return;
    }
    SlotStringList strings =
        input->to->kind == STAGE_SINK ? slot_strings_of_record(d->c) : slot_strings(d->c, &slot);
    if (strings.count > 0) {
        IR_CALL(d->ir, rt_declare_strings, d->stages[input->to->index],
                ir_data(d->ir, strings.items, (size_t)strings.count * sizeof *strings.items),
                ir_i32(strings.count));
    }
}

static bool takes_first_rows(Compiler *c, const Plan *plan) {
    return plan->kind == PLAN_RANK && rank_is_bare_limit(&plan->rank) &&
           rank_strategy(c, plan) == RANK_COUNTING;
}

static RtTimerPurpose timer_purpose(const Plan *head) {
    if (head->kind != PLAN_JOIN) {
        return RT_TIMERS_GIVE_RESULTS;
    }
    if (head->join.strategy == JOIN_REGULAR) {
        return RT_TIMERS_OPTIONAL;
    }
    bool pads_nothing = head->join.strategy == JOIN_INTERVAL && head->join.kind == JOIN_INNER;
    return pads_nothing ? RT_TIMERS_FREE_STATE : RT_TIMERS_GIVE_RESULTS;
}

static void declare_state(const Declaring *d, const StageLowering *lowered, IrValue declared) {
    IR_CALL(d->ir, rt_declare_state, declared, layout_address(d->ir, lowered->layout),
            ir_i64(lowered->time_to_live_ms), ir_i32(lowered->has_initial_key));
    const Plan *head = lowered->stage->head;
    IR_CALL(d->ir, rt_declare_timers, declared, address_of(d, lowered->timer),
            ir_i32((int32_t)lowered->clock), ir_i64(lowered->watermark_delay_ms),
            ir_i32((int32_t)timer_purpose(head)));
    if (d->c->settings->is_ad_hoc && takes_first_rows(d->c, head)) {
        IR_CALL(d->ir, rt_declare_row_limit, declared, ir_i64(head->rank.last));
    }
}

static const char *describe_briefly(Compiler *c, const Plan *plan) {
    enum { LONGEST_DESCRIPTION = 200 };
    const char *text = plan_describe(c, plan);
    int32_t length = (int32_t)strlen(text);
    int32_t kept = std_utf8_offset(text, length, LONGEST_DESCRIPTION);
    return std_arena_format(c->arena, "%.*s%s", kept, text, kept < length ? "..." : "");
}

static void declare_texts(const Declaring *d, NameList texts, IrValue declared) {
    size_t size = 0;
    LIST_EACH (text, texts) {
        size += strlen(*text) + 1;
    }
    char *joined = std_arena_allocate(d->c->arena, size);
    char *end = joined;
    LIST_EACH (text, texts) {
        end = stpcpy(end, *text) + 1;
    }
    IR_CALL(d->ir, rt_declare_operators, declared, ir_data(d->ir, joined, size),
            ir_i32(texts.count));
}

// Tells the job what to call its parts, in the words of EXPLAIN.
static void declare_operators(const Declaring *d, const Stage *stage, IrValue declared) {
    Compiler *c = d->c;
    NameList texts = {0};
    if (stage->kind == STAGE_SINK) {
        LIST_PUSH(c->arena, &texts, explain_write(c, stage->head));
    }
    LIST_EACH (fused, stage->operators) {
        const Plan *plan = (*fused)->plan;
        LIST_PUSH(c->arena, &texts, describe_briefly(c, plan));
        if (plan->kind == PLAN_WATERMARK) {
            const Field *column = &plan->columns.items[plan->watermark.time_column];
            IR_CALL(d->ir, rt_declare_time_column, declared, ir_string(d->ir, column->name),
                    ir_i32(column->type->kind == SQL_TIMESTAMP_LTZ));
        }
    }
    declare_texts(d, texts, declared);
}

// An operator whose state is laid out differently cannot take over, even if it means the same.
static void declare_identity(const Declaring *d, const StageLowering *lowered, IrValue declared) {
    const Stage *stage = lowered->stage;
    uint64_t fingerprint =
        lowered->layout ? layout_hash(lowered->layout, stage->fingerprint) : stage->fingerprint;
    IR_CALL(d->ir, rt_declare_identity, declared, ir_i64((int64_t)fingerprint),
            ir_string(d->ir, describe_briefly(d->c, stage->head)));
    LIST_EACH (offset, lowered->code.carried_words) {
        IR_CALL(d->ir, rt_declare_carried_word, declared, ir_i32(*offset));
    }
}

static void declare_stage(const Declaring *d, const StageLowering *lowered) {
    const Stage *stage = lowered->stage;
    IrValue name = ir_string(d->ir, stage_title(d->c, stage));
    IrValue declared = IR_CALL(
        d->ir, rt_job_add_stage, d->job, name, address_of(d, lowered->code.open),
        ir_i32((int32_t)lowered->code.scratch_size), ir_i32(lowered->code.carried_words.count > 0));
    d->stages[stage->index] = declared;
    declare_identity(d, lowered, declared);
    declare_operators(d, stage, declared);
    if (stage->kind == STAGE_SOURCE || stage->kind == STAGE_SINK) {
        IrValue endpoint = stage->head->kind == PLAN_VALUES
                               ? ir_zero(IR_PTR)
                               : declare_endpoint(d->c, d->ir, d->job, stage->head);
        IR_CALL(d->ir, rt_declare_endpoint, declared, endpoint, address_of(d, lowered->decode));
    }
    if (stage->spread != RT_SPREAD_NEVER) {
        IR_CALL(d->ir, rt_declare_spread, declared, ir_i32((int32_t)stage->spread));
    }
    if (stage->head->kind == PLAN_LOOKUP) {
        LookupRetry retry = stage->head->lookup.retry;
        IR_CALL(d->ir, rt_declare_lookup, declared,
                declare_lookup_endpoint(d->c, d->ir, d->job, stage->head), ir_i64(retry.count),
                ir_i64(retry.delay_ms));
    }
    if (stage->kind == STAGE_KEYED) {
        declare_state(d, lowered, declared);
    }
    LIST_EACH (input, stage->inputs) {
        declare_input(d, lowered, *input);
    }
}

static void declare_letters(const Declaring *d, const Stage *stage) {
    for (RtLetterKind kind = RT_LETTERS_BAD; kind <= RT_LETTERS_LATE; kind++) {
        if (stage->head->kind == PLAN_SCAN &&
            connector_has_letters(stage->head->scan.table, kind)) {
            IR_CALL(d->ir, rt_job_add_letters, d->job, d->stages[stage->index], ir_i32(kind),
                    IR_CALL0(d->ir, rt_filesystem_sink));
        }
    }
}

static void declare_checkpoints(const Declaring *d, const Settings *settings) {
    const Checkpointing *own = &settings->checkpointing;
    IrValue folder = own->folder ? ir_string(d->ir, own->folder) : ir_zero(IR_PTR);
    IR_CALL(d->ir, rt_job_set_checkpoints, d->job, folder, ir_i32(own->is_tuned),
            ir_i64(settings->is_batch ? 0 : own->interval_ms), ir_i64(own->pause_ms),
            ir_i32((int32_t)own->retained_count), ir_i32((int32_t)own->tolerable_failure_count),
            ir_i32(own->is_incremental));
}

static void declare_settings(const Declaring *d, const Settings *settings) {
    LIST_EACH (entry, settings->entries) {
        IrValue key = ir_string(d->ir, entry->key);
        const char *value = d->c->hides_secrets
                                ? rt_option_shown(d->c->arena, entry->key, entry->value)
                                : entry->value;
        IR_CALL(d->ir, rt_job_add_setting, d->job, key, ir_string(d->ir, value));
    }
}

static bool lower_dataflow(Declaring *d, const Dataflow *dataflow) {
    d->stages = ARENA_ARRAY(d->c->arena, IrValue, dataflow->stages.count);
    const Settings *settings = d->c->settings;
    IR_CALL(d->ir, rt_job_add_dataflow, d->job, ir_i32(settings->parallelism),
            ir_i32(settings->max_parallelism), ir_i64(settings->idle_timeout_ms));
    declare_checkpoints(d, settings);
    if (d->c->is_distributed) {
        declare_settings(d, settings);
    }
    const char *name = option_text(settings->entries, "pipeline.name", NULL);
    if (name) {
        IR_CALL(d->ir, rt_job_set_name, d->job, ir_string(d->ir, name));
    }
    LIST_EACH (stage, dataflow->stages) {
        const StageLowering *lowered = lower_stage(d->c, ir_module_of(d->ir), *stage);
        if (d->c->error.message) {
            return false;
        }
        declare_stage(d, lowered);
    }
    LIST_EACH (stage, dataflow->stages) {
        declare_letters(d, *stage);
    }
    return !d->c->error.message;
}

IrModule *lower_job(Compiler *c, JobStepList steps) {
    IrModule *module = ir_module_create(c->arena);
    Ir *ir = ir_function(module, JOB_ENTRY_POINT, IR_VOID, (IrType[]){IR_PTR}, 1);
    ir_export(ir);
    ir_mark_runs_once(ir);
    Declaring d = {c, ir, ir_parameter(ir, 0), NULL};
    LIST_EACH (step, steps) {
        c->settings = step->settings;
        if (c->settings->optimizes_all_code) {
            ir_spare_no_effort(module);
        }
        if (step->text) {
            IR_CALL(ir, rt_job_add_text, d.job, ir_string(ir, step->text));
        } else if (!lower_dataflow(&d, step->dataflow)) {
            return NULL;
        }
    }
    if (ir_largest_frame_bytes(module) > RT_LARGEST_FRAME_BYTES) {
        return diag_error(c, (Span){0},
                          "the script is too large: the code of one pipeline passes the limit of "
                          "%d MiB of stack",
                          RT_LARGEST_FRAME_BYTES >> 20);
    }
    return module;
}
