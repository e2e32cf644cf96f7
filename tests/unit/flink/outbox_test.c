// Checks that rows come out of their parcels as they went in, and the outbox against plain lists.
#include "runtime/flink/outbox.h"

#include "runtime/stage/stage.h"
#include "tests/unit/support/values.h"

enum { ROW_COUNT = 3000, MOST_SUBTASKS = 5, LONG_TEXT = 1200 << 10, PORT = 1 };

// A slot with a key that varies, and a column that may be NULL.
typedef struct Row {
    RtSlot slot;
    StdBytes key;
    StdBytes text;
    int64_t number;
    bool is_null;
} Row;

static const RtSlotString STRINGS[] = {
    {offsetof(Row, key.data), offsetof(Row, key.length)},
    {offsetof(Row, text.data), offsetof(Row, text.length), offsetof(Row, is_null)},
};

// One exchange, which is the first output of a stage and also its second input.
typedef struct Link {
    StdArena *arena;
    unsigned seed;
    RtExchangePlan exchange;
    RtStagePlan stage;
} Link;

static Link *link_create(void **state, unsigned seed) {
    StdArena *arena = &((ValueFixture *)*state)->lasting;
    Link *link = ARENA_NEW(arena, Link);
    *link = (Link){arena, seed,
                   (RtExchangePlan){.slot_size = sizeof(Row),
                                    .key_length = RT_KEY_VARIES,
                                    .strings = STRINGS,
                                    .string_count = STD_COUNT(STRINGS)}};
    LIST_PUSH(arena, &link->stage.outputs, &link->exchange);
    LIST_PUSH(arena, &link->stage.inputs, NULL);
    LIST_PUSH(arena, &link->stage.inputs, &link->exchange);
    return link;
}

static int pick(Link *link, int count) {
    return rand_r(&link->seed) % count;
}

static StdBytes random_bytes(Link *link, int32_t length) {
    char *data = std_arena_allocate(link->arena, (size_t)length + 1);
    for (int32_t i = 0; i < length; i++) {
        data[i] = (char)pick(link, 256);
    }
    return (StdBytes){data, length};
}

static Row random_row(Link *link, int64_t number) {
    Row row = {.number = number};
    row.slot.hash = (uint64_t)rand_r(&link->seed) * UINT64_C(0x9E3779B97F4A7C15);
    row.slot.kind = pick(link, RT_DELETE + 1);
    row.key = pick(link, 9) == 0 ? (StdBytes){0} : random_bytes(link, 8 * pick(link, 5));
    row.text = random_bytes(link, pick(link, 5000) == 0 ? LONG_TEXT : pick(link, 200));
    row.is_null = pick(link, 4) == 0;
    if (row.is_null) { // The length of a NULL means nothing.
        row.text.length = INT32_MAX;
    }
    return row;
}

static void assert_same_bytes(StdBytes found, StdBytes sent) {
    assert_int_equal(found.length, sent.length);
    assert_int_equal(found.data == NULL, sent.data == NULL);
    assert_true(!found.data || !sent.data ||
                memcmp(found.data, sent.data, (size_t)sent.length) == 0);
}

static void assert_same_row(const Row *found, const Row *sent) {
    assert_int_equal(found->number, sent->number);
    assert_memory_equal(&found->slot, &sent->slot, sizeof(RtSlot));
    assert_same_bytes(found->key, sent->key);
    assert_int_equal(found->is_null, sent->is_null);
    if (!sent->is_null) {
        assert_same_bytes(found->text, sent->text);
    }
}

// As a network would, it opens a copy at another address.
static RtBatch receive(Link *link, StdBytes parcel) {
    char *copy = std_arena_zeroed(link->arena, (size_t)parcel.length + STD_PADDING);
    memcpy(copy, parcel.data, (size_t)parcel.length);
    int port = 0;
    RtBatch batch = rt_parcel_open(copy, &link->stage, &port);
    assert_int_equal(port, PORT);
    return batch;
}

static void rows_come_out_of_a_parcel_as_they_went_in(void **state) {
    Link *link = link_create(state, 1);
    RtParcelDraft draft = {0};
    for (int count = 1; count < 80; count++) {
        Row *rows = ARENA_ARRAY(link->arena, Row, count);
        for (int i = 0; i < count; i++) {
            rows[i] = random_row(link, i);
            rt_parcel_add_row(&draft, &link->exchange, &rows[i].slot);
        }
        rt_parcel_add_mark(&draft, &link->exchange, -count);
        RtBatch batch = receive(link, rt_parcel_seal(&draft, (RtParcelHead){.port = PORT}));
        assert_int_equal(rt_parcel_size(&draft), 0);
        assert_int_equal(rt_batch_size(&batch), (size_t)(count + 1) * sizeof(Row));
        const Row *found = (const Row *)batch.slots;
        for (int i = 0; i < count; i++) {
            assert_same_row(&found[i], &rows[i]);
        }
        assert_int_equal(found[count].slot.kind, RT_WATERMARK);
        assert_int_equal(found[count].slot.watermark_ms, -count);
    }
    rt_parcel_destroy(&draft);
}

// ---- The outbox

typedef struct Model {
    RtSpread spread;
    bool keeps_marks;
    Row slots[ROW_COUNT];
    int64_t watermarks_ms[ROW_COUNT]; // The highest before each slot.
    int next[MOST_SUBTASKS];          // The slot at which each subtask's next row is sought.
    int64_t seen_ms[MOST_SUBTASKS];
} Model;

// Flink gives subtask i the groups from ceil(i * groups / subtasks) on.
static int owner_of(const Model *model, const Row *row) {
    RtSpread spread = model->spread;
    if (spread.key_group_count == 0) {
        return spread.destination;
    }
    int groups = (int)spread.key_group_count;
    int group = (int)rt_key_group(row->slot.hash, spread.key_group_count);
    int owner = spread.destination_count - 1;
    while (group < (owner * groups + spread.destination_count - 1) / spread.destination_count) {
        owner--;
    }
    return owner;
}

static int next_row_of(Model *model, int subtask) {
    int *next = &model->next[subtask];
    while (*next < ROW_COUNT && (model->slots[*next].slot.kind >= RT_WATERMARK ||
                                 owner_of(model, &model->slots[*next]) != subtask)) {
        ++*next;
    }
    return *next;
}

static void fill_model(Link *link, Model *model) {
    int64_t highest_ms = RT_TIME_MIN;
    for (int i = 0; i < ROW_COUNT; i++) {
        model->watermarks_ms[i] = model->keeps_marks ? highest_ms : RT_TIME_MIN;
        int choice = pick(link, 20);
        int64_t time_ms = i - pick(link, 30);
        RtSlot mark = {.watermark_ms = time_ms, .kind = choice == 0 ? RT_IDLE : RT_WATERMARK};
        model->slots[i] = choice < 4 ? (Row){mark} : random_row(link, i);
        highest_ms = choice > 0 && choice < 4 && time_ms > highest_ms ? time_ms : highest_ms;
    }
    for (int i = 0; i < MOST_SUBTASKS; i++) {
        model->seen_ms[i] = RT_TIME_MIN;
    }
}

static void check_parcel(Link *link, Model *model, StdBytes parcel) {
    RtParcelHead head;
    memcpy(&head, parcel.data, sizeof head);
    assert_int_equal(head.output, 0);
    assert_in_range(head.destination, 0, model->spread.destination_count - 1);
    int64_t *seen_ms = &model->seen_ms[head.destination];
    RtBatch batch = receive(link, parcel);
    for (const Row *row = (const Row *)batch.slots; row < (const Row *)batch.next; row++) {
        if (row->slot.kind == RT_WATERMARK) {
            assert_true(row->slot.watermark_ms > *seen_ms);
            *seen_ms = row->slot.watermark_ms;
            continue;
        }
        int index = next_row_of(model, head.destination);
        assert_true(index < ROW_COUNT);
        assert_same_row(row, &model->slots[index]);
        assert_int_equal(*seen_ms, model->watermarks_ms[index]);
        model->next[head.destination]++;
    }
}

static void drain(Link *link, Model *model, RtOutbox *outbox) {
    StdBytes parcel = {0};
    do {
        assert_true(rt_outbox_next(outbox, &parcel, &(RtError){0}));
        if (parcel.length > 0) {
            check_parcel(link, model, parcel);
        }
    } while (parcel.length > 0);
}

static void check_outbox(Link *link, Model *model) {
    RtOutbox *outbox = rt_outbox_create(&link->stage, &model->spread, model->keeps_marks);
    assert_non_null(outbox);
    for (int start = 0, end = 0; start < ROW_COUNT; start = end) {
        end += pick(link, 700);
        end = end < ROW_COUNT ? end : ROW_COUNT;
        RtBatch batch = {.next = (char *)(model->slots + end),
                         .slots = (char *)(model->slots + start)};
        rt_outbox_put(outbox, &(RtOutput){.batches = &batch, .count = 1});
        bool flushes = end == ROW_COUNT || pick(link, 3) == 0;
        if (flushes) {
            rt_outbox_flush(outbox);
        }
        drain(link, model, outbox);
        for (int i = 0; flushes && i < model->spread.destination_count; i++) {
            assert_true(next_row_of(model, i) >= end);
        }
    }
    rt_outbox_destroy(outbox);
}

static void each_row_reaches_its_owner_in_order_behind_its_watermark(void **state) {
    static const uint32_t group_counts[] = {0, MOST_SUBTASKS, 7, 128, 1 << 15};
    for (unsigned seed = 0; seed < 50; seed++) {
        Link *link = link_create(state, seed);
        int count = 1 + (int)(seed % MOST_SUBTASKS);
        Model *model = ARENA_NEW(link->arena, Model);
        model->spread = (RtSpread){PORT, count, group_counts[seed / 5 % 5], pick(link, count)};
        model->keeps_marks = seed < 25;
        fill_model(link, model);
        check_outbox(link, model);
    }
}

static void a_flush_sends_the_watermark_that_follows_the_last_row(void **state) {
    Link *link = link_create(state, 1);
    RtOutbox *outbox = rt_outbox_create(&link->stage, &(RtSpread){PORT, 1}, true);
    Row slots[] = {random_row(link, 0), {{.watermark_ms = 24, .kind = RT_WATERMARK}}};
    RtBatch sent = {.next = (char *)(slots + STD_COUNT(slots)), .slots = (char *)slots};
    rt_outbox_put(outbox, &(RtOutput){.batches = &sent, .count = 1});
    rt_outbox_flush(outbox);
    StdBytes parcel = {0};
    assert_true(rt_outbox_next(outbox, &parcel, &(RtError){0}));
    RtBatch batch = receive(link, parcel);
    assert_int_equal(rt_batch_size(&batch), sizeof slots);
    assert_memory_equal(batch.slots + sizeof(Row), &slots[1].slot, sizeof(RtSlot));
    rt_outbox_destroy(outbox);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VALUE_TEST(rows_come_out_of_a_parcel_as_they_went_in),
        VALUE_TEST(each_row_reaches_its_owner_in_order_behind_its_watermark),
        VALUE_TEST(a_flush_sends_the_watermark_that_follows_the_last_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
