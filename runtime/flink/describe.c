#include "runtime/flink/describe.h"

#include "runtime/connectors/jdbc/url.h"
#include "runtime/flink/kafka.h"
#include "stdlib/c_locale.h"
#include "stdlib/display.h"
#include "stdlib/stack.h"

#include <jansson.h>

// Each function gives NULL for text that is not UTF-8, or when out of memory; and jansson passes
// that on.
static json_t *append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

static json_t *put(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

static json_t *describe_options(const RtOption *options, int count) {
    json_t *object = json_object();
    for (int i = 0; i < count; i++) {
        object = put(object, options[i].key, json_string(options[i].value));
    }
    return object;
}

// A property may hold any bytes, such as a file's header; Java needs none of those.
static json_t *describe_properties(const RtEndpoint *table) {
    json_t *object = json_object();
    LIST_EACH (property, table->properties) {
        json_t *values = json_array();
        LIST_EACH (value, property->values) {
            json_array_append_new(values, json_string(*value));
        }
        object = put(object, property->key, values);
    }
    return object;
}

static json_t *describe_table(const RtEndpoint *table) {
    if (!table) {
        return json_null();
    }
    return json_pack("{s:s, s:o, s:o}", "name", table->name, "options",
                     describe_options(table->options.items, table->options.count), "properties",
                     describe_properties(table));
}

static const char *kind_of(const RtStagePlan *stage) {
    return stage->decode ? "SOURCE" : stage->layout ? "KEYED" : stage->open ? "MERGE" : "SINK";
}

static json_t *describe_stage(const RtStagePlan *stage) {
    static const char *const spreads[] = {[RT_SPREAD_NEVER] = "NEVER",
                                          [RT_SPREAD_IF_RESCALED] = "IF_RESCALED",
                                          [RT_SPREAD_ALWAYS] = "ALWAYS"};
    json_t *inputs = json_array();
    LIST_EACH (input, stage->inputs) {
        inputs = append(inputs, json_pack("{s:i, s:i}", "stage", (*input)->from->index, "output",
                                          (*input)->output));
    }
    bool is_single =
        stage->is_sequential || (stage->layout && stage->inputs.items[0]->key_length == 0);
    return json_pack("{s:i, s:s, s:s, s:s, s:I, s:b, s:s, s:i, s:o, s:o}", "index", stage->index,
                     "kind", kind_of(stage), "name", stage->name, "description", stage->description,
                     "fingerprint", (json_int_t)stage->fingerprint, "isSingle", is_single, "spread",
                     spreads[stage->spread], "outputCount", stage->outputs.count, "inputs", inputs,
                     "table", describe_table(rt_stage_table(stage)));
}

static json_t *describe_step(const RtStepPlan *step) {
    json_t *stages = json_array();
    LIST_EACH (stage, step->stages) {
        stages = append(stages, describe_stage(*stage));
    }
    return json_pack("{s:s?, s:o, s:I, s:I, s:o}", "text", step->text, "settings",
                     describe_options(step->settings.items, step->settings.count),
                     "checkpointIntervalMs", (json_int_t)step->checkpoints.interval_ms,
                     "idleTimeoutMs", (json_int_t)step->idle_timeout_ms, "stages", stages);
}

typedef struct Request {
    RtDeclareCode *declare;
    RtFlags flags;
    RtError *error;
    char *text;
} Request;

// A relative path starts in the client's folder, and not in whichever a worker has.
static void anchor_databases(void *argument) {
    RtJob *job = argument;
    LIST_EACH (table, job->endpoints) {
        const char *url = rt_endpoint_option(*table, "url", NULL);
        if (url && (*table)->jdbc_drivers.count > 0) {
            rt_endpoint_add_option(*table, "url", rt_jdbc_url_anchor(&job->arena, url));
        }
    }
}

static void describe(void *argument) {
    Request *request = argument;
    RtJob job;
    if (rt_job_declare(&job, request->declare, &request->flags, request->error) &&
        rt_attempt(&job.failure, anchor_databases, &job, request->error) &&
        rt_flink_kafka_describe(&job, request->error)) {
        json_t *steps = json_array();
        LIST_EACH (step, job.steps) {
            steps = append(steps, describe_step(step));
        }
        request->text = steps ? json_dumps(steps, JSON_COMPACT) : NULL;
        json_decref(steps);
        if (!request->text) {
            rt_error(request->error, "on a cluster, names, options and settings must be UTF-8");
        }
    }
    std_arena_destroy(&job.arena);
}

char *rt_flink_describe(RtDeclareCode *declare, StdBytes options, RtError *error) {
    Request request = {declare, rt_flags_default(), error};
    for (int32_t start = 0; start < options.length;) {
        if (!rt_flags_set(&request.flags, "--option", options.data + start, error)) {
            return NULL;
        }
        start += (int32_t)strlen(options.data + start) + 1;
    }
    StdFailure failure;
    locale_t locale = std_use_c_locale();
    if (!std_stack_run(&failure, RT_STACK_BYTES, describe, &request)) {
        rt_error(error, "%s", failure.message);
    }
    uselocale(locale);
    if (!request.text) {
        std_display_message(error->message, sizeof error->message);
    }
    return request.text;
}
