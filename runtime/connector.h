// What a connector implements, and how a job describes a table to it.
#pragma once
#include "runtime/abi.h"
#include "runtime/buffer.h"
#include "runtime/error.h"
#include "runtime/host.h"
#include "stdlib/list.h"

#include <stdbool.h>

typedef struct RtOption {
    const char *key;
    const char *value;
} RtOption;

typedef enum {
    RT_OPTION_TEXT,
    RT_OPTION_BOOLEAN,
    RT_OPTION_COUNT,  // A positive integer.
    RT_OPTION_AMOUNT, // The same, or 0.
    RT_OPTION_PORT,
    RT_OPTION_DURATION,
    RT_OPTION_SIZE,
    RT_OPTION_UNSUPPORTED, // Flink has it, and ignoring it would mislead.
} RtOptionKind;

typedef enum {
    RT_READ_AT_START, // So a flag or the environment may supply it.
    RT_PRESENCE_SHAPES_CODE,
    RT_VALUE_SHAPES_CODE,
} RtOptionRole;

// An option that a table can have. It holds no pointer, as it is a constant of generated code.
typedef struct RtOptionRule {
    char key[64]; // A last '*' stands for the rest of a key.
    RtOptionKind kind;
    RtOptionRole role;
} RtOptionRule;

typedef enum { RT_LETTERS_BAD, RT_LETTERS_LATE } RtLetterKind;

// The table option that names the folder for such dead letters.
static inline const char *rt_letters_option(RtLetterKind kind) {
    return kind == RT_LETTERS_BAD ? "dead-letter.path" : "late-rows.path";
}

typedef void RtOpenCode(RtContext *context);
typedef int32_t RtSplitCode(RtContext *context, const StdBytes *attributes);

// Generated code that tells from a split's attributes whether the job can want any of its rows.
typedef struct RtSplitTest {
    RtOpenCode *open;
    RtSplitCode *is_wanted; // NULL if every split is.
    int32_t scratch_size;
} RtSplitTest;

typedef struct RtCursor RtCursor;

typedef struct RtSourceType RtSourceType;
typedef struct RtSinkType RtSinkType;
typedef struct RtLookupType RtLookupType;

// For a sink whose format gathers the records of a file in blocks.
typedef struct RtPacking RtPacking;
struct RtPacking {
    size_t block_size; // A block ends with the record that reaches it.
    void (*put_header)(const RtPacking *packing, RtOutBuffer *out);
    // Replaces the records in `out`, from `start` on, with their block.
    bool (*pack)(const RtPacking *packing, RtOutBuffer *out, size_t start, int64_t record_count,
                 RtError *error);
};

typedef struct RtProperty {
    const char *key;
    NameList values;
} RtProperty;

// A table at one end of a dataflow. It belongs to the job, and outlives the connector's object.
typedef struct RtEndpoint {
    StdArena *arena; // The job's. It may be used only while the job is being declared.
    const char *name;
    const char *full_name;      // catalog.database.name; NULL for a printed result.
    const RtSourceType *source; // One of these three is set.
    const RtSinkType *sink;
    const RtLookupType *lookup;
    LIST(RtOption) options;      // The table's WITH clause.
    LIST(RtProperty) properties; // What the compiler tells the connector.
    const RtOptionRule *rules;
    int rule_count;
    LIST(const struct RtJdbcDriver *) jdbc_drivers;
    const RtPacking *packing;      // May be NULL.
    struct RtRegistry *registries; // The schema registries of its formats.
    RtSplitTest split_test;
    RtResultFormat result_format;
    int64_t
        idle_timeout_ms; // A source, or a partition, without data this long is idle; 0 for never.
    const struct RtHttpClient *http; // NULL unless the table needs one.
    // With checkpoints, a number that all runs from one folder share. Otherwise 0.
    uint64_t job_id;
    const char *checkpoint_folder; // NULL without checkpoints.
    int sink_index;                // Among the job's sinks of this name.
} RtEndpoint;

#define RT_PROPERTY_HEADER "header" // The text with which each file of a sink starts.

typedef struct RtJob RtJob;

// The strings are constants of the generated code, and are not copied.
HELPER RtEndpoint *rt_job_add_source(RtJob *job, const char *name, const RtSourceType *type);
HELPER RtEndpoint *rt_job_add_sink(RtJob *job, const char *name, const RtSinkType *type);
HELPER RtEndpoint *rt_job_add_lookup(RtJob *job, const char *name, const RtLookupType *type);
HELPER void rt_endpoint_set_table(RtEndpoint *endpoint, const char *full_name,
                                  const RtOptionRule *rules, int32_t rule_count);
HELPER void rt_endpoint_set_split_test(RtEndpoint *endpoint, RtOpenCode *open,
                                       RtSplitCode *is_wanted, int32_t scratch_size);
HELPER void rt_endpoint_add_option(RtEndpoint *endpoint, const char *key, const char *value);
HELPER void rt_endpoint_add_property(RtEndpoint *endpoint, const char *key, const char *value);

// The last value given for the key, or `fallback`.
const char *rt_endpoint_option(const RtEndpoint *endpoint, const char *key, const char *fallback);
const char *rt_endpoint_property(const RtEndpoint *endpoint, const char *key, const char *fallback);

// The values of a property that repeats, in order; NULL past the last.
const char *rt_endpoint_property_at(const RtEndpoint *endpoint, const char *key, int index);
int rt_endpoint_property_count(const RtEndpoint *endpoint, const char *key);
int64_t rt_endpoint_number_at(const RtEndpoint *endpoint, const char *key,
                              int index); // 0 past the last.

// Sets the message, after the name of the table, and returns false.
bool rt_endpoint_error(const RtEndpoint *endpoint, RtError *error, const char *format, ...)
    STD_PRINTF(3);

// Gives the host a warning, after the name of the table.
void rt_endpoint_warn(const RtEndpoint *endpoint, RtHost *host, const char *format, ...)
    STD_PRINTF(3);

typedef enum {
    RT_READ_DATA,      // Some bytes of the current split.
    RT_READ_SPLIT_END, // The split is over, perhaps with some last bytes.
    RT_READ_WAIT,      // Nothing has arrived.
    RT_READ_END,       // No split is left. It never comes in the middle of one.
    RT_READ_FAILED,
} RtReadStatus;

// Memory of a source's that a chunk points into. The host gives it back when the chunk is done.
typedef struct RtLoan RtLoan;
struct RtLoan {
    void (*give_back)(RtLoan *loan);
    bool is_full; // It holds a whole chunk's worth.
};

typedef struct RtRead {
    char *buffer;
    size_t capacity;
    RtMessages *messages; // Takes the place of `buffer` for a source of messages.

    // Set by the source with RT_READ_DATA and RT_READ_SPLIT_END. The host copies the name and the
    // attributes at the first read of each split.
    size_t size;
    // NULL if the bytes are in `buffer`. Otherwise they are here, for the host to copy, and are
    // whole records, which may be more than `capacity`.
    const char *records;
    RtLoan *loan; // With `records`; may be NULL.
    const char *split_name;
    const StdBytes *attributes;
    int attribute_count;

    // Set with RT_READ_WAIT: the host reads again when the descriptor (-1 for none) is readable, or
    // when processing time reaches retry_at_ms (RT_TIME_MAX for never).
    int descriptor;
    int64_t retry_at_ms;
} RtRead;

// Where a source stands, at a moment when all that it has handed over has been decoded.
typedef struct RtPosition {
    // The bytes of the current split that were whole records. The rest will be wanted again.
    int64_t offset;
    bool is_converted; // The offset counts bytes in another form than the source gave them.
    RtOutBuffer *saved;
    RtOutBuffer *summary; // For people.
} RtPosition;

// What a source knows of its input. Zeroed, it is endless.
typedef struct RtSurvey {
    bool is_bounded;
    int64_t done; // In a unit of the source's choosing, as is `total`, which is 0 if unknown.
    int64_t total;
    int32_t partition_count;
} RtSurvey;

// A source is a series of splits, each a stream of bytes, or else partitions of messages. One
// thread uses it at a time.
struct RtSourceType {
    void *(*open)(const RtEndpoint *endpoint, RtHost *host, RtError *error); // NULL on failure.
    RtReadStatus (*read)(void *source, RtRead *read, RtError *error);        // Never waits.
    void (*close)(void *source);
    bool is_exclusive; // All its tables consume the same input, so a job may read only one, once.

    bool has_messages; // See runtime/formats/messages.h. It tells itself when a partition is idle.
    // These three are NULL in a source that cannot replay its input.
    bool (*save)(void *source, const RtPosition *position, RtError *error);
    // Called before any read. Sets *repeats_split if the next read starts the split that was
    // current again; the host then passes over what it had taken.
    bool (*restore)(void *source, RtCursor *saved, bool *repeats_split, RtError *error);
    // Jumps over bytes of the current split, or returns false to have them read. May be NULL.
    bool (*skip)(void *source, int64_t size);
    // May be NULL. While it is true the source has no position to save, and a checkpoint waits.
    bool (*defers_checkpoint)(const void *source);
    // May be NULL. A checkpoint is durable that holds its last save or, if `is_over`, its end.
    void (*confirm)(void *source, bool is_over);
    // May be NULL. It is called after each read, and must be quick.
    RtSurvey (*survey)(const void *source);
    // Of a source of messages. Returns the topic of a partition, which lasts until it closes.
    const char *(*name_partition)(const void *source, int32_t index, int32_t *number);
};

// The second phase of a sink, which runs in the background and shares nothing with the first.
// `pending` is what the sink's `prepare` wrote.
typedef struct RtCommitterType {
    void *(*open)(const RtEndpoint *endpoint, RtHost *host, RtError *error); // NULL on failure.
    // Before the checkpoint is published: makes sure that a commit can succeed after a crash.
    bool (*secure)(void *committer, RtCursor pending, RtError *error);
    // Makes it visible. After a crash it is called again, and must not repeat what it had done.
    bool (*commit)(void *committer, RtCursor pending, RtError *error);
    // When the job starts, after any commits: drops what earlier runs wrote past their checkpoint.
    bool (*discard)(void *committer, RtError *error);
    void (*close)(void *committer);
} RtCommitterType;

// One thread uses a sink at a time. After a failure it is only closed.
struct RtSinkType {
    void *(*open)(const RtEndpoint *endpoint, RtHost *host, RtError *error); // NULL on failure.
    // The records, none of them a watermark, are borrowed for the call.
    bool (*write)(void *sink, const RtRecord *records, size_t count, RtError *error);
    // May be NULL. Called between writes, when the input's watermark has risen.
    bool (*watermark)(void *sink, int64_t watermark_ms, RtError *error);
    // The input has gone quiet, or the job is about to fail: show what was written.
    bool (*flush)(void *sink, RtError *error);
    // May be NULL. The processing time at which the sink needs a flush even if no record comes, or
    // RT_TIME_MAX.
    int64_t (*flush_at_ms)(const void *sink);
    // It is flushed at that time, at checkpoints and when the job ends, but not on quiet input.
    bool has_own_schedule;
    bool is_console; // It prints, and fills no table.
    // The input is over: make everything visible.
    bool (*finish)(void *sink, RtError *error);
    // Frees the sink. Without a finish before it, it discards what was not yet visible.
    void (*close)(void *sink);
    // May be NULL. Takes the place of `finish` when a job without checkpoints is stopped.
    bool (*suspend)(void *sink, RtError *error);

    // A sink with these three writes exactly once: with a job_id it shows nothing by itself, even
    // at its finish. Any other is flushed at each checkpoint, and so writes at least once.
    const RtCommitterType *committer;
    // Ends a transaction with all that was written, and saves what the sink itself must remember.
    bool (*prepare)(void *sink, RtOutBuffer *pending, RtOutBuffer *saved, RtError *error);
    bool (*restore)(void *sink, RtCursor *saved, RtError *error); // Called before any write.
};

// A table that a join asks for the rows of one key at a time. One thread uses it at a time. Only
// the connector and its generated code know the form of the bytes.
struct RtLookupType {
    void *(*open)(const RtEndpoint *endpoint, RtHost *host, RtError *error); // NULL on failure.
    // Waits for the answer, and puts it in `rows`, which comes empty and stays so for no match.
    bool (*find)(void *table, StdBytes key, RtOutBuffer *rows, RtError *error);
    void (*close)(void *table);
};
