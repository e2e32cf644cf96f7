// Checkpoints, with their checksums mended so that the damage reaches what reads them.
//
// The rows in an operator's state are trusted once their checksum holds. So only a job whose state
// is plain numbers goes on after its restore; any other state is loaded, saved and freed.
#include "runtime/checkpoint/log.h"
#include "runtime/connectors/kafka/outbox.h"
#include "runtime/job/inspect.h"
#include "runtime/state/snapshot.h"
#include "stdlib/scanner.h"
#include "tests/fuzz/support/confinement.h"
#include "tests/fuzz/support/fixed_job.h"
#include "tests/fuzz/support/target.h"

#include <stdio.h>
#include <xxhash.h>

#define FOLDER "job/stored"

static RtDeclareCode *compile_file(const char *name) {
    char script[1 << 14] = {0};
    RtPath path;
    rt_path_format(&path, "%s/%s", FUZZ_TESTS_FOLDER, name);
    FILE *file = fopen(path.text, "r");
    FUZZ_EXPECT(file && fread(script, 1, sizeof script - 1, file) > 0);
    fclose(file);
    return fixed_job(script, &(StandIn){0});
}

static StdBytes bytes_of(const RtOutBuffer *buffer) {
    return (StdBytes){buffer->data, (int32_t)buffer->size};
}

// Makes each of the next fields a record, so that its size is right whatever it holds.
static StdBytes take_records(StdContext *context, StdBytes *input, int count) {
    StdText block = {0};
    for (int i = 0; i < count; i++) {
        StdBytes record = fuzz_take_field(context, input);
        int64_t size = record.length;
        std_text_append(context, &block, (const char *)&size, size > 0 ? RT_RECORD_SIZE_BYTES : 0);
        std_text_append(context, &block, record.data, record.length);
    }
    return std_text_bytes(block);
}

// ---- The keys of each operator that has state

static const RtLayout *layout_of_stage(int index) {
    static RtJob job;
    if (job.steps.count == 0) {
        FUZZ_EXPECT(rt_job_declare(&job, compile_file("checkpoints/format-1/job.sql"), NULL,
                                   &(RtError){0}));
    }
    const RtStepPlan *step = job.steps.items;
    return index < step->stages.count ? step->stages.items[index]->layout : NULL;
}

static bool wants_any(const void *owner, uint64_t hash) {
    (void)owner, (void)hash;
    return true;
}

typedef struct Saving {
    RtSnapshot snapshot;
    StdContext *context;
    StdText records;
} Saving;

static void keep_block(RtSnapshot *snapshot) {
    Saving *saving = (Saving *)snapshot;
    StdBytes block = bytes_of(&snapshot->block);
    std_text_append(saving->context, &saving->records, block.data, block.length);
    snapshot->block.size = 0;
}

// Returns false if the records are malformed.
static bool reload(StdContext *context, const RtLayout *layout, StdBytes *records) {
    RtState state;
    rt_state_init(&state, layout, &context->failure);
    RtCursor block = {records->data, (size_t)records->length};
    rt_state_restore(&(RtRestore){&state, wants_any}, &block);
    if (!block.is_bad) {
        Saving saving = {{.hand_over = keep_block}, context};
        rt_state_end_restore(&state, false, 0);
        rt_state_save(&state, true, &saving.snapshot);
        keep_block(&saving.snapshot);
        rt_out_destroy(&saving.snapshot.block);
        *records = std_text_bytes(saving.records);
        while (state.keys.first) {
            rt_state_remove(&state, state.keys.first);
        }
    }
    rt_state_destroy(&state);
    return !block.is_bad;
}

static void check_reloading(StdContext *context, const RtLayout *layout, StdBytes block) {
    if (reload(context, layout, &block)) {
        StdBytes again = block;
        FUZZ_EXPECT(reload(context, layout, &again));
        fuzz_expect_equal("keys saved once and twice", block, again);
    }
}

// The index of a stage in a byte, two records, and a block.
static void load_keys(StdContext *context, StdBytes input) {
    const RtLayout *layout = layout_of_stage((int)fuzz_take_number(&input, 1));
    if (layout) {
        check_reloading(context, layout, take_records(context, &input, 2));
        check_reloading(context, layout, input);
    }
}

// ---- A folder

static StdBytes with_checksum(StdContext *context, StdBytes manifest) {
    uint64_t checksum = XXH3_64bits(manifest.data, (size_t)manifest.length);
    StdText text = {0};
    std_text_append(context, &text, manifest.data, manifest.length);
    std_text_append(context, &text, (const char *)&checksum, sizeof checksum);
    return std_text_bytes(text);
}

// Makes the block all of the log.
static void write_log(RtHost *host, RtLogExtent *extent, StdBytes block) {
    RtLogFile file;
    extent->size = 0;
    extent->checksum = 0;
    FUZZ_EXPECT(rt_log_open(&file, host, FOLDER, extent) &&
                rt_log_append(&file, extent, &(RtOutBuffer){(char *)block.data, block.length}));
    rt_log_close(&file);
}

// Appends the next field, unless it is empty, after its length.
static void put_field(StdContext *context, RtOutBuffer *out, StdBytes *input) {
    StdBytes field = fuzz_take_field(context, input);
    if (field.length > 0) {
        rt_put_bytes(out, field.data, (size_t)field.length);
    }
}

// Adds a stage's progress, what else it saved, a transaction and, if it has a log, two records.
static void fill_entry(StdContext *context, RtHost *host, RtEntry *entry, StdBytes *input) {
    put_field(context, &entry->saved, input);
    rt_out_append_bytes(&entry->saved, fuzz_take_field(context, input));
    put_field(context, &entry->pending, input);
    if (entry->log.id > 0) {
        write_log(host, &entry->log, take_records(context, input, 2));
    }
}

// A manifest without its checksum, and the fields of each of its entries.
static void write_folder(StdContext *context, RtHost *host, StdBytes input) {
    confinement_remove("job");
    StdBytes stored = with_checksum(context, fuzz_take_field(context, &input));
    confinement_write(FOLDER "/checkpoint-1", stored);
    RtManifest manifest = {0};
    if (rt_manifest_decode(&manifest, (RtCursor){stored.data, (size_t)stored.length},
                           &(bool){false}, &(RtError){0})) {
        for (int i = 0; i < manifest.entry_count; i++) {
            fill_entry(context, host, &manifest.entries[i], &input);
        }
        RtOutBuffer mended = {0};
        rt_manifest_encode(&manifest, &mended);
        confinement_write(FOLDER "/checkpoint-1", bytes_of(&mended));
        rt_out_destroy(&mended);
    }
    rt_manifest_destroy(&manifest);
}

static void restore_job(StdContext *context, StdBytes input) {
    static const char rows[] = "n,ts\n1,2024-01-01 00:00:01\n2,2024-01-01 00:00:02\n"
                               "1,2024-01-01 00:00:03\n3,2024-01-01 00:00:14\n"
                               "2,2024-01-01 00:00:15\n1,2024-01-01 00:00:26\n";
    RtDeclareCode *job = compile_file("fuzz/restored_job.sql");
    RtHost host = confinement_host();
    write_folder(context, &host, input);
    confinement_write("job/rows.csv", std_bytes_of(rows));
    RtOutBuffer report = {0};
    RtError error = {0};
    bool is_readable = rt_inspect(FOLDER, job, &host, &report, &error);
    rt_out_destroy(&report);
    RtFlags flags = rt_flags_default();
    flags.threads = 1;
    flags.chunk_bytes = sizeof rows;
    flags.memory_limit_bytes = INT32_MAX;
    flags.checkpoint_folder = FOLDER;
    FUZZ_EXPECT((is_readable && rt_job_run(job, &flags, &host, &error)) || *error.message);
}

// ---- A Kafka sink's parcel: its label, and a block

static void read_parcel(StdContext *context, StdBytes input) {
    StdBytes label = fuzz_take_field(context, &input);
    rt_kafka_parcel_take(&(RtCursor){label.data, (size_t)label.length});
    for (RtCursor block = {input.data, (size_t)input.length}; block.left > 0;) {
        RtOutgoing message = rt_outgoing_take(&block);
        StdBytes parts[] = {message.topic, message.key, message.value, message.headers};
        for (int i = 0; i < STD_COUNT(parts); i++) {
            if (parts[i].length != STD_NULL_LENGTH) {
                fuzz_touch(parts[i]);
            }
        }
    }
}

static void run(StdContext *context, StdBytes input) {
    static void (*const readers[])(StdContext *context, StdBytes input) = {load_keys, restore_job,
                                                                           read_parcel};
    int variant = fuzz_take_variant(context, &input, STD_COUNT(readers));
    readers[variant](context, input);
}

const FuzzTarget fuzz_checkpoint = {"checkpoint", run};
