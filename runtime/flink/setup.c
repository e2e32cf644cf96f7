// Reads where a task stands in its job, from the JSON of java/Setup.java.
#include "runtime/flink/parts.h"
#include "runtime/flink/stand_ins.h"

#include <assert.h>
#include <jansson.h>

typedef struct Reading {
    RtTask *task;
    json_t *setup;
} Reading;

static int number(const json_t *object, const char *key) {
    assert(json_is_integer(json_object_get(object, key)));
    return (int)json_integer_value(json_object_get(object, key));
}

// The client has applied flags and the environment to them, once for all workers.
static void replace_options(RtJob *job, RtEndpoint *table, json_t *options) {
    table->options.count = 0;
    for (void *entry = json_object_iter(options); entry;
         entry = json_object_iter_next(options, entry)) {
        const char *value = json_string_value(json_object_iter_value(entry));
        rt_endpoint_add_option(table,
                               std_arena_format(&job->arena, "%s", json_object_iter_key(entry)),
                               std_arena_format(&job->arena, "%s", value));
    }
}

static RtSpread read_spread(const RtTask *task, const json_t *output) {
    int count = number(output, "parallelism");
    return (RtSpread){number(output, "port"), count, (uint32_t)number(output, "keyGroupCount"),
                      task->subtask % count};
}

static void read_setup(void *argument) {
    const Reading *reading = argument;
    RtTask *task = reading->task;
    const json_t *setup = reading->setup;
    RtJob *job = &task->job;
    task->step = &job->steps.items[number(setup, "step")];
    task->plan = task->step->stages.items[number(setup, "stage")];
    task->subtask = number(setup, "subtask");
    task->key_group_count = (uint32_t)number(setup, "keyGroupCount");
    task->query_start_ms = json_integer_value(json_object_get(setup, "startMs"));
    LIST_EACH (stage, task->step->stages) {
        RtEndpoint *table = rt_stage_table(*stage);
        if (table) {
            const json_t *options = json_object_get(setup, "options");
            replace_options(job, table, json_array_get(options, (size_t)(*stage)->index));
            rt_endpoint_use_stand_in(table);
        }
    }
    RtSpread *spreads = ARENA_ARRAY(&job->arena, RtSpread, task->plan->outputs.count);
    for (int i = 0; i < task->plan->outputs.count; i++) {
        spreads[i] =
            read_spread(task, json_array_get(json_object_get(setup, "outputs"), (size_t)i));
    }
    task->outbox =
        rt_outbox_create(task->plan, spreads, json_is_true(json_object_get(setup, "keepsMarks")));
}

bool rt_task_set_up(RtTask *task, RtDeclareCode *declare, StdBytes setup, RtError *error) {
    if (!rt_job_declare(&task->job, declare, NULL, error)) {
        return false;
    }
    json_error_t problem;
    Reading reading = {task, json_loadb(setup.data, (size_t)setup.length, 0, &problem)};
    if (!reading.setup) {
        return rt_error(error, "the options of a table cannot be read: %s", problem.text);
    }
    bool is_read = rt_attempt(&task->job.failure, read_setup, &reading, error);
    json_decref(reading.setup);
    return is_read && (task->outbox || rt_out_of_memory(error));
}
