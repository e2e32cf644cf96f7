#include "runtime/stage/batch.h"

#include "runtime/state/budget.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 4 << 10, LARGEST_KEPT_CAPACITY = 16 << 20 };

static size_t capacity_of(const RtBatch *batch) {
    return (size_t)(batch->end - batch->slots);
}

void rt_batch_grow(RtBatch *batch, size_t size, StdFailure *failure) {
    size_t used = rt_batch_size(batch);
    size_t capacity = used * 2 + size + FIRST_CAPACITY;
    size_t added = capacity - capacity_of(batch);
    rt_account_charge(batch->account, added, failure);
    char *slots = realloc(batch->slots, capacity + STD_PADDING);
    if (!slots) {
        rt_account_refund(batch->account, added);
        std_failure_raise(failure, "out of memory for a batch of rows");
    }
    batch->slots = slots;
    batch->next = slots + used;
    batch->end = slots + capacity;
}

void rt_count_late_rows(RtContext *context, int64_t count) {
    context->late_count += count;
    uint32_t *origin =
        rt_batch_append(context->late_origins, sizeof *origin, &context->std.failure);
    *origin = context->origin;
}

bool rt_output_init(RtOutput *output, const RtStagePlan *stage, RtAccount *account) {
    int count = stage->outputs.count;
    *output = (RtOutput){.batches = calloc((size_t)count * 2 + 1, sizeof(RtBatch))};
    if (!output->batches) {
        return false;
    }
    output->causes = output->batches + count;
    output->count = count;
    for (int i = 0; i < count; i++) {
        output->batches[i].slot_size = stage->outputs.items[i]->slot_size;
        output->batches[i].account = account;
    }
    return true;
}

static void release(RtBatch *batch) {
    rt_account_refund(batch->account, capacity_of(batch));
    free(batch->slots);
    *batch = (RtBatch){.slot_size = batch->slot_size, .account = batch->account};
}

static void empty(RtBatch *batch) {
    if (capacity_of(batch) > LARGEST_KEPT_CAPACITY) {
        release(batch);
    }
    batch->next = batch->slots;
}

static void for_each_batch(RtOutput *output, void (*action)(RtBatch *)) {
    for (int i = 0; i < output->count * 2; i++) {
        action(&output->batches[i]);
    }
    action(&output->late_origins);
    action(&output->letters);
}

void rt_output_reset(RtOutput *output) {
    std_arena_reset(&output->arena);
    for_each_batch(output, empty);
}

void rt_output_destroy(RtOutput *output) {
    for_each_batch(output, release);
    free(output->batches);
    std_arena_destroy(&output->arena);
    *output = (RtOutput){0};
}
