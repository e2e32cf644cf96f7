#include "tests/unit/support/toy_cluster.h"

#include "runtime/flink/parts.h"

#include <jansson.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include <cmocka.h>

// `call` may use `error`.
#define MUST(call)                                                                                 \
    do {                                                                                           \
        RtError *error = &(RtError){0};                                                            \
        if (!(call)) {                                                                             \
            fail_msg("%s: %s", #call, error->message);                                             \
        }                                                                                          \
    } while (0)

static int pick(ToyCluster *cluster, int count) {
    return rand_r(&cluster->seed) % count;
}

// ---- Tasks

static ToyStage *consumer_of(ToyCluster *cluster, const RtExchangePlan *exchange, int *port) {
    for (ToyStage *stage = cluster->stages;; stage++) {
        for (*port = 0; *port < stage->plan->inputs.count; ++*port) {
            if (stage->plan->inputs.items[*port] == exchange) {
                return stage;
            }
        }
    }
}

static json_t *describe_outputs(ToyCluster *cluster, const RtStagePlan *plan) {
    json_t *outputs = json_array();
    LIST_EACH (exchange, plan->outputs) {
        int port = 0;
        const ToyStage *consumer = consumer_of(cluster, *exchange, &port);
        json_array_append_new(outputs, json_pack("{s:i, s:i, s:i}", "port", port, "parallelism",
                                                 consumer->parallelism, "keyGroupCount",
                                                 consumer->plan->layout ? TOY_KEY_GROUP_COUNT : 0));
    }
    return outputs;
}

static json_t *describe_options(const ToyCluster *cluster) {
    json_t *tables = json_array();
    for (int i = 0; i < cluster->stage_count; i++) {
        const RtEndpoint *table = rt_stage_table(cluster->stages[i].plan);
        json_t *options = json_object();
        for (int k = 0; table && k < table->options.count; k++) {
            const RtOption *option = &table->options.items[k];
            json_object_set_new(options, option->key, json_string(option->value));
        }
        json_array_append_new(tables, options);
    }
    return tables;
}

static int64_t virtual_now_ms(RtHost *host) {
    return rt_task_of(host)->now_ms;
}

static ssize_t write_to_output(RtHost *host, int descriptor, const void *buffer, size_t size) {
    (void)descriptor;
    return write(host->output, buffer, size);
}

static void ignore_notice(RtHost *host, const char *line) {
    (void)host, (void)line;
}

RtTask *toy_create_task(ToyCluster *cluster, const ToyStage *stage, int subtask) {
    json_t *setup = json_pack(
        "{s:i, s:i, s:i, s:i, s:I, s:b, s:o, s:o}", "step", 0, "stage", stage->plan->index,
        "subtask", subtask, "keyGroupCount", TOY_KEY_GROUP_COUNT, "startMs",
        (json_int_t)cluster->now_ms, "keepsMarks", stage->parallelism == 1, "options",
        describe_options(cluster), "outputs", describe_outputs(cluster, stage->plan));
    char *text = json_dumps(setup, 0);
    RtError error = {0};
    RtTask *task = rt_task_create(cluster->declare, std_bytes_of(text), NULL, &error);
    assert_string_equal(error.message, "");
    free(text);
    json_decref(setup);
    task->host.now_ms = virtual_now_ms;
    task->host.write = write_to_output;
    task->host.notice = ignore_notice;
    task->host.output = cluster->output;
    return task;
}

static int parallelism_of(const ToyCluster *cluster, const RtStagePlan *plan, int asked) {
    if (plan->layout) {
        return plan->is_sequential || plan->inputs.items[0]->key_length == 0 ? 1 : asked;
    }
    int widest = 1;
    LIST_EACH (input, plan->inputs) {
        widest = MAX(widest, cluster->stages[(*input)->from->index].parallelism);
    }
    return plan->is_sequential ? 1 : widest;
}

static void create_tasks(ToyCluster *cluster, int parallelism) {
    ToyStage *end = cluster->stages + cluster->stage_count;
    for (ToyStage *stage = cluster->stages; stage < end; stage++) {
        stage->parallelism = parallelism_of(cluster, stage->plan, parallelism);
        stage->has_ended = false;
    }
    for (ToyStage *stage = cluster->stages; stage < end; stage++) {
        for (int i = 0; i < stage->parallelism; i++) {
            stage->subtasks[i] = (ToySubtask){toy_create_task(cluster, stage, i), RT_TIME_MIN};
        }
    }
}

static void destroy_tasks(ToyStage *stage) {
    for (int i = 0; i < stage->parallelism; i++) {
        rt_task_destroy(stage->subtasks[i].task);
    }
}

static void forget_savepoint(ToyStage *stage) {
    rt_out_destroy(&stage->progress);
    for (int group = 0; group < TOY_KEY_GROUP_COUNT; group++) {
        rt_out_destroy(&stage->groups[group]);
    }
}

void toy_start(ToyCluster *cluster, int parallelism) {
    cluster->now_ms = INT64_C(1) << 44; // After the real time, at which a task opens.
    MUST(rt_job_declare(&cluster->job, cluster->declare, NULL, error));
    assert_in_range(cluster->job.steps.items->stages.count, 1, TOY_MOST_STAGES);
    LIST_EACH (plan, cluster->job.steps.items->stages) {
        cluster->stages[cluster->stage_count++] = (ToyStage){*plan};
    }
    create_tasks(cluster, parallelism);
}

void toy_destroy(ToyCluster *cluster) {
    for (int i = 0; i < cluster->stage_count; i++) {
        destroy_tasks(&cluster->stages[i]);
        forget_savepoint(&cluster->stages[i]);
    }
    std_arena_destroy(&cluster->job.arena);
}

// ---- Rows and watermarks. A consumer takes each at once, and passes on what that gives.

static void send_parcels(ToyCluster *cluster, const ToyStage *stage, RtTask *task) {
    for (;;) {
        StdBytes parcel = {0};
        MUST(rt_task_next(task, &parcel, error));
        if (parcel.length == 0) {
            return;
        }
        RtParcelHead head;
        memcpy(&head, parcel.data, sizeof head);
        const ToyStage *consumer =
            consumer_of(cluster, stage->plan->outputs.items[head.output], &(int){0});
        RtTask *receiver = consumer->subtasks[head.destination].task;
        RtOutBuffer copy = {0};
        rt_out_append_bytes(&copy, parcel);
        rt_out_append_repeated(&copy, '\0', STD_PADDING);
        MUST(rt_task_push(receiver, copy.data, cluster->now_ms, error));
        send_parcels(cluster, consumer, receiver);
        rt_out_destroy(&copy);
    }
}

static int64_t least_sent_ms(const ToyCluster *cluster, const ToyStage *consumer, int port) {
    int64_t least_ms = RT_TIME_MAX;
    for (int input = 0; input < consumer->plan->inputs.count; input++) {
        const ToyStage *producer =
            &cluster->stages[consumer->plan->inputs.items[input]->from->index];
        for (int i = 0; (port == RT_ALL_PORTS || port == input) && i < producer->parallelism; i++) {
            least_ms = MIN(least_ms, producer->subtasks[i].sent_ms);
        }
    }
    return least_ms;
}

static void flush(ToyCluster *cluster, ToyStage *stage, ToySubtask *subtask, bool is_barrier) {
    MUST(rt_task_flush(subtask->task, is_barrier, error));
    send_parcels(cluster, stage, subtask->task);
    subtask->sent_ms = stage->has_ended ? RT_TIME_MAX : rt_task_status(subtask->task)->watermark_ms;
    LIST_EACH (exchange, stage->plan->outputs) {
        RtTaskMark mark = {0};
        const ToyStage *consumer = consumer_of(cluster, *exchange, &mark.port);
        mark.port = consumer->plan->layout ? mark.port : RT_ALL_PORTS;
        mark.watermark_ms = least_sent_ms(cluster, consumer, mark.port);
        for (int i = 0; i < consumer->parallelism; i++) {
            MUST(rt_task_mark(consumer->subtasks[i].task, mark, cluster->now_ms, error));
            send_parcels(cluster, consumer, consumer->subtasks[i].task);
        }
    }
}

static void flush_all(ToyCluster *cluster, bool is_barrier) {
    for (ToyStage *stage = cluster->stages; stage < cluster->stages + cluster->stage_count;
         stage++) {
        for (int i = 0; i < stage->parallelism; i++) {
            if (is_barrier || pick(cluster, 3) == 0) {
                flush(cluster, stage, &stage->subtasks[i], is_barrier);
            }
        }
    }
}

static void finish_all(ToyCluster *cluster) {
    flush_all(cluster, true);
    for (ToyStage *stage = cluster->stages; stage < cluster->stages + cluster->stage_count;
         stage++) {
        for (int i = 0; i < stage->parallelism; i++) {
            MUST(rt_task_finish(stage->subtasks[i].task, error));
            send_parcels(cluster, stage, stage->subtasks[i].task);
        }
    }
}

bool toy_step(ToyCluster *cluster) {
    ToyStage *live[TOY_MOST_STAGES];
    int live_count = 0;
    for (ToyStage *stage = cluster->stages; stage < cluster->stages + cluster->stage_count;
         stage++) {
        live[live_count] = stage;
        live_count += stage->plan->decode && !stage->has_ended;
    }
    if (live_count == 0) {
        finish_all(cluster);
        return false;
    }
    ToyStage *source = live[pick(cluster, live_count)];
    cluster->now_ms += 200 + pick(cluster, 800);
    RtReadStatus status = RT_READ_FAILED;
    MUST((status = rt_task_read(source->subtasks->task, cluster->now_ms, error)) != RT_READ_FAILED);
    source->has_ended = status == RT_READ_END;
    send_parcels(cluster, source, source->subtasks->task);
    flush_all(cluster, false);
    return true;
}

// ---- Savepoints

static StdBytes bytes_of(const RtOutBuffer *buffer) {
    return (StdBytes){buffer->data, (int32_t)buffer->size};
}

static void save_keys(ToyStage *stage, int subtask) {
    RtTask *task = stage->subtasks[subtask].task;
    MUST(rt_task_begin_save(task, error));
    for (uint32_t group = 0; group < TOY_KEY_GROUP_COUNT; group++) {
        bool is_own = rt_group_subtask(group, TOY_KEY_GROUP_COUNT, stage->parallelism) == subtask;
        StdBytes block = {0};
        do {
            MUST(rt_task_save_keys(task, group, &block, error));
            assert_true(is_own || block.length == 0);
            rt_out_append_bytes(&stage->groups[group], block);
        } while (block.length > 0);
    }
}

// After a barrier, all subtasks of a stage have the same watermark.
static void save(ToyStage *stage) {
    forget_savepoint(stage);
    StdBytes progress = {0};
    MUST(rt_task_save_progress(stage->subtasks->task, &progress, error));
    rt_out_append_bytes(&stage->progress, progress);
    for (int i = 0; stage->plan->layout && i < stage->parallelism; i++) {
        save_keys(stage, i);
    }
}

static void restore(const ToyStage *stage, int subtask) {
    RtTask *task = stage->subtasks[subtask].task;
    if (stage->plan->layout) {
        rt_task_begin_restore(task);
    }
    for (uint32_t group = 0; group < TOY_KEY_GROUP_COUNT; group++) {
        if (stage->groups[group].size > 0 &&
            rt_group_subtask(group, TOY_KEY_GROUP_COUNT, stage->parallelism) == subtask) {
            MUST(rt_task_restore_keys(task, bytes_of(&stage->groups[group]), error));
        }
    }
    MUST(rt_task_restore_progress(task, bytes_of(&stage->progress), error));
    MUST(!stage->plan->layout || rt_task_end_restore(task, error));
}

void toy_rescale(ToyCluster *cluster, int parallelism) {
    flush_all(cluster, true);
    ToyStage *end = cluster->stages + cluster->stage_count;
    for (ToyStage *stage = cluster->stages; stage < end; stage++) {
        if (stage->plan->open) {
            save(stage);
        }
        destroy_tasks(stage);
    }
    create_tasks(cluster, parallelism);
    for (ToyStage *stage = cluster->stages; stage < end; stage++) {
        for (int i = 0; stage->plan->open && i < stage->parallelism; i++) {
            restore(stage, i);
        }
    }
}
