// libstc: Flink SQL and the Table API, inside a C or C++ program. docs/library.md is its manual.
//
// A session compiles one whole script, and then runs, links or explains it. An environment keeps a
// catalog, builds queries call by call, and exchanges rows with the program.
//
// A function that fails returns false or NULL; running out of memory is such a failure. The library
// never exits, and writes nothing but what a job was asked to write.
#pragma once
#include "stc_function.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ==== Sessions
//
// stc_error says why a call failed. One thread uses a session at a time.

typedef struct StcSession StcSession;

// Returns NULL when out of memory. The caller closes the session.
StcSession *stc_open(void);
void stc_close(StcSession *session);

// The last failure, ready to print: with its place and severity, and without a final line break.
// It lasts until the next call on the session.
const char *stc_error(const StcSession *session);

// Takes a warning about the script, or a notice from a job, which may come from one of the job's
// threads. Without a handler they are dropped.
typedef void StcNoticeHandler(void *user_data, const char *message);
void stc_set_notice_handler(StcSession *session, StcNoticeHandler *handler, void *user_data);

// ---- Compiling

enum { STC_SCRIPT_LIMIT_BYTES = 64 << 20 };

// From now on, a script that declares a function in C is refused before any of its C is read.
void stc_forbid_c(StcSession *session);

// Has later scripts planned for an Apache Flink cluster. stc_link then writes a jar, and
// stc_run fails.
void stc_target_flink(StcSession *session);

// Parses, checks and plans a script, which replaces the session's previous one and inherits nothing
// from it. `name` stands for the script in messages. Both are copied.
bool stc_compile(StcSession *session, const char *name, const char *text, size_t length);

typedef enum { STC_SEVERITY_ERROR, STC_SEVERITY_WARNING } StcSeverity;

// Lines and columns count from 1, columns in characters, and the end is just past the SQL that is
// meant. All four are 0 for what has no place. The text is UTF-8, and holds no secret.
typedef struct StcDiagnostic {
    StcSeverity severity;
    const char *message;
    const char *hint;     // May be NULL.
    const char *rendered; // In the form of stc_error.
    int line;
    int column;
    int end_line;
    int end_column;
} StcDiagnostic;

// The diagnostic lasts until the handler returns.
typedef void StcDiagnosticHandler(void *user_data, const StcDiagnostic *diagnostic);

// Gives the handler the errors of every statement, and the warnings, in the order of the script.
// Returns whether there is no error. It runs nothing, and leaves the session without a script.
bool stc_check(StcSession *session, const char *name, const char *text, size_t length,
               StcDiagnosticHandler *handler, void *user_data);

typedef enum { STC_EMIT_PLAN, STC_EMIT_IR, STC_EMIT_C, STC_EMIT_LLVM, STC_EMIT_ASM } StcEmit;

// The script's plans or its generated code. The text lasts until the next stc_compile.
const char *stc_explain(StcSession *session, StcEmit emit);

typedef struct StcTarget {
    const char *path;
    const char *cpu; // An LLVM name, or NULL: any x86-64 if static, else this machine's.
    bool is_static;
} StcTarget;

// Writes an executable that does what stc_run does, and takes the job flags.
bool stc_link(StcSession *session, const StcTarget *target);

// ---- Running

// The names of the job flags, such as "--format", then NULL; and a line or two on each.
const char *const *stc_job_flag_names(void);
const char *stc_job_flag_help(void);

// False for a job flag that stands alone, such as "--stats". Its value is NULL or "".
bool stc_job_flag_takes_value(const char *name);

// Applies a job flag to later runs. The value must outlive the session.
bool stc_set_job_flag(StcSession *session, const char *name, const char *value);

// What a job takes for standard input, output and error; at first 0, 1 and 2.
void stc_set_descriptors(StcSession *session, int input, int output, int errors);

// STC_BACKEND_AUTO is libtcc when all inputs are bounded and small, and otherwise LLVM.
typedef enum { STC_BACKEND_AUTO, STC_BACKEND_TCC, STC_BACKEND_LLVM } StcBackend;

// Runs the script's statements in order, and returns when the last has ended or one has failed.
bool stc_run(StcSession *session, StcBackend backend);

// Has the run stop soon: with a last checkpoint if it takes any, and without closing its windows.
// Any thread may call it. Later runs of the session stop at once.
void stc_stop(StcSession *session);

// Whether a run was stopped before its end, with no checkpoint to go on from.
bool stc_was_cut_short(const StcSession *session);

// As stc_run, but SIGINT or SIGTERM calls stc_stop, and a second one ends the process. So does the
// first, once the job has stopped, if that cut it short. Call it while the process has one thread.
bool stc_run_until_signal(StcSession *session, StcBackend backend);

// Describes the newest checkpoint in the folder and, if a script has been compiled, what that would
// keep of it. The text lasts until the next stc_compile.
const char *stc_inspect_checkpoint(StcSession *session, const char *folder);

// ---- Testing. docs/testing.md defines a test file.

typedef enum {
    STC_TEST_PASSED,
    STC_TEST_UPDATED, // Its expected rows were rewritten.
    STC_TEST_FAILED,
    STC_TEST_BROKEN, // It could not run, for an error in the test or in the job's SQL.
} StcTestOutcome;

// The texts are safe to print, and last for the call of the handler.
typedef struct StcTestResult {
    StcTestOutcome outcome;
    const char *file;
    int line;
    const char *name;   // Of the case; empty when the whole file is broken.
    const char *report; // What differs or is wrong, without a final line break.
    double seconds;
} StcTestResult;

typedef struct StcTests {
    const char *const *paths; // Each is a test file, a folder or a job.
    int path_count;
    StcBackend backend;
    bool updates; // Expected rows that differ are rewritten.
    void (*handler)(void *user_data, const StcTestResult *result);
    void *user_data;
} StcTests;

// Runs each case, and tells the handler of it. A case that fails is no failure of the call, but a
// path that leads to no test is. The session's script and job flags play no part.
bool stc_test(StcSession *session, const StcTests *tests);

// ---- Measuring

typedef struct StcTrial {
    StcBackend backend;
    bool is_fused; // Otherwise each filter and projection is a pipeline of its own.
    bool writes;   // Otherwise rows are encoded for their sinks, and then dropped.
} StcTrial;

typedef struct StcPipelineMeasurement {
    char name[96];
    int64_t rows; // Read by a source; otherwise received.
    double seconds;
    int64_t peak_state_bytes;
} StcPipelineMeasurement;

enum { STC_MEASURED_PIPELINE_LIMIT = 1024 }; // Further ones count only in the totals.

typedef struct StcMeasurement {
    double bind_seconds; // Parsing included.
    double optimize_seconds;
    double lower_seconds;
    double generate_seconds;
    int64_t code_bytes;
    double wall_seconds; // Of the run alone.
    double cpu_seconds;  // The whole process's, during the run.
    int64_t rows;        // Read by all sources.
    int64_t bytes;
    int pipeline_count;
    StcPipelineMeasurement pipelines[STC_MEASURED_PIPELINE_LIMIT];
} StcMeasurement;

// Compiles the script again, and runs it once. Its sources must be bounded.
bool stc_measure(StcSession *session, const StcTrial *trial, StcMeasurement *measurement);

// ==== Environments
//
// The environment owns every handle made from it, and all text that a call returns, until it is
// destroyed. Text that a call takes is copied. A call that is given a NULL handle fails and keeps
// the error that caused it, so a chain of calls needs one test, at its end. A call that fails
// changes nothing.
//
// Any thread may make any call, but nothing may use an environment while it is being destroyed.

typedef struct StcEnvironment StcEnvironment;
typedef struct StcTable StcTable;
typedef struct StcJob StcJob;

// STC_AUTOMATIC runs a job in batch mode if all its inputs are bounded and only insert.
typedef enum { STC_STREAMING, STC_BATCH, STC_AUTOMATIC } StcMode;

// Returns NULL when out of memory, or for an unknown mode.
StcEnvironment *stc_environment_create(StcMode mode);

// Cancels the jobs that still run, waits for them, and frees all that the environment owns.
void stc_environment_destroy(StcEnvironment *env);

// Why the calling thread's last failed call failed, in the form of stc_error; "" if none has. It
// lasts until that thread's next failure.
const char *stc_environment_error(StcEnvironment *env);

// As SET 'key' = 'value'.
bool stc_environment_set(StcEnvironment *env, const char *key, const char *value);

// As their namesakes for a session. They apply to the jobs that start later.
bool stc_environment_set_backend(StcEnvironment *env, StcBackend backend);
bool stc_environment_set_job_flag(StcEnvironment *env, const char *name, const char *value);
void stc_environment_set_descriptors(StcEnvironment *env, int input, int output, int errors);
void stc_environment_set_notice_handler(StcEnvironment *env, StcNoticeHandler *handler,
                                        void *user_data);

// ---- Jobs
//
// A function named "execute" returns when its job has ended, and one named "start" at once.

// Statements that give no rows: DDL, SET, INSERT and statement sets. None runs unless all compile.
bool stc_execute_sql(StcEnvironment *env, const char *sql);
StcJob *stc_start_sql(StcEnvironment *env, const char *sql);

// One job of all the streams out and attached statements that have been added since the last.
// It takes them even if it fails.
bool stc_execute(StcEnvironment *env);
StcJob *stc_start(StcEnvironment *env);
const char *stc_environment_explain(StcEnvironment *env);

// Returns when the job has ended: true if its input ended or it was cancelled.
bool stc_job_wait(StcJob *job);

// Has the job stop soon, as stc_stop does. It does not wait, so a callback may call it.
void stc_job_cancel(StcJob *job);

typedef enum { STC_JOB_RUNNING, STC_JOB_FINISHED, STC_JOB_CANCELLED, STC_JOB_FAILED } StcJobStatus;
StcJobStatus stc_job_status(StcJob *job);

// The rows of any kind that a finished job gave its sinks, but for printed results and blackholes.
// -1 if it has no other sink, or has not finished.
int64_t stc_job_written_rows(StcJob *job);

// ---- Schemas and descriptors
//
// Each call that takes one of these returns it, changed. Types and expressions are SQL text.

typedef struct StcSchema StcSchema;
typedef struct StcDescriptor StcDescriptor;

StcSchema *stc_schema(StcEnvironment *env);
StcSchema *stc_schema_column(StcSchema *schema, const char *name, const char *type);
StcSchema *stc_schema_computed(StcSchema *schema, const char *name, const char *expression);
StcSchema *stc_schema_proctime(StcSchema *schema, const char *name);
// A NULL key is the column's name. A virtual column is read, but not written.
StcSchema *stc_schema_metadata(StcSchema *schema, const char *name, const char *type,
                               const char *key, bool is_virtual);
StcSchema *stc_schema_watermark(StcSchema *schema, const char *column, const char *expression);
StcSchema *stc_schema_primary_key(StcSchema *schema, const char *columns); // "a, b"

StcDescriptor *stc_descriptor(StcEnvironment *env, const char *connector);
StcDescriptor *stc_descriptor_option(StcDescriptor *descriptor, const char *key, const char *value);
StcDescriptor *stc_descriptor_format(StcDescriptor *descriptor, const char *format);
// An option of the format, without its prefix: "field-delimiter".
StcDescriptor *stc_descriptor_format_option(StcDescriptor *descriptor, const char *key,
                                            const char *value);
StcDescriptor *stc_descriptor_schema(StcDescriptor *descriptor, StcSchema *schema);
StcDescriptor *stc_descriptor_partitioned_by(StcDescriptor *descriptor, const char *columns);
StcDescriptor *stc_descriptor_comment(StcDescriptor *descriptor, const char *comment);

// ---- The catalog
//
// A path is written as in SQL: "orders", "shop.orders", "`order`".

bool stc_create_table(StcEnvironment *env, const char *path, StcDescriptor *descriptor);
bool stc_create_temporary_table(StcEnvironment *env, const char *path, StcDescriptor *descriptor);
bool stc_create_temporary_view(StcEnvironment *env, const char *path, StcTable *table);

// ---- Functions
//
//     StcFunction function = {.evaluate = STC_ENTRY(hash)};
//     stc_register_function(env, "CREATE FUNCTION hash(s STRING) RETURNS INT", &function);

// stc_function.h gives the signature of each entry point. Nothing can check that of a pointer.
typedef void StcEntryPoint(void);
#define STC_ENTRY(function) ((StcEntryPoint *)(function))

// A body is either pointers, of which those that it lacks are NULL, or `source`.
typedef struct StcFunction {
    StcEntryPoint *evaluate; // Of a scalar or a table function.

    size_t state_size; // These six are of an aggregate or a table aggregate.
    StcEntryPoint *create;
    StcEntryPoint *accumulate;
    StcEntryPoint *retract;
    StcEntryPoint *merge;
    StcEntryPoint *result;

    StcEntryPoint *open;
    StcEntryPoint *close;
    void *user_data; // Each StcCall has it. It must outlive the jobs that call the function.

    const char *source; // C, as between $$ and $$. It is compiled with the query, and so inlined.
    const char *const *parameters; // For either body: a key, its value, and so on, then NULL.
} StcFunction;

// `declaration` is a CREATE FUNCTION of any kind, without a body.
bool stc_register_function(StcEnvironment *env, const char *declaration,
                           const StcFunction *function);

// From now on no C is compiled or loaded for a new function. Pointers can still be registered, and
// the functions that exist can still be called.
void stc_environment_forbid_c(StcEnvironment *env);

// ---- Tables
//
// A table is a query, checked when it is made, and never changes. Nothing runs until it is
// executed, inserted or turned into a stream. Dropping or altering what it reads does not affect
// it.

StcTable *stc_from(StcEnvironment *env, const char *path);
StcTable *stc_from_descriptor(StcDescriptor *descriptor);

// A query, or SHOW, DESCRIBE or EXPLAIN.
StcTable *stc_sql_query(StcEnvironment *env, const char *sql);

// A name under which SQL text finds the table.
const char *stc_table_name(StcTable *table);

// Its columns, as Flink's printSchema shows them, and its plans.
const char *stc_table_schema(StcTable *table);
const char *stc_table_explain(StcTable *table);

int stc_table_column_count(StcTable *table); // -1 on failure.
const char *stc_table_column_name(StcTable *table, int column);
const char *stc_table_column_type(StcTable *table, int column);

// Runs the query to its end, and writes its rows to the output descriptor as `stc run` does.
bool stc_table_print(StcTable *table);

// ---- Statement sets: inserts that run as one job, and read a table that they share once

typedef struct StcStatementSet StcStatementSet;

StcStatementSet *stc_statement_set(StcEnvironment *env);
StcStatementSet *stc_add_insert(StcStatementSet *set, const char *path, StcTable *table);
StcStatementSet *stc_add_overwrite(StcStatementSet *set, const char *path, StcTable *table);
StcStatementSet *stc_add_insert_sql(StcStatementSet *set, const char *sql);
// A descriptor without a schema takes the table's columns.
StcStatementSet *stc_add_insert_descriptor(StcStatementSet *set, StcDescriptor *descriptor,
                                           StcTable *table);

// A new set of one insert.
StcStatementSet *stc_insert_into(StcTable *table, const char *path);
StcStatementSet *stc_insert_into_descriptor(StcTable *table, StcDescriptor *descriptor);

bool stc_statement_set_execute(StcStatementSet *set);
StcJob *stc_statement_set_start(StcStatementSet *set);
const char *stc_statement_set_explain(StcStatementSet *set);

// Leaves its inserts to the next stc_execute or stc_start.
bool stc_statement_set_attach(StcStatementSet *set);

// ==== Expressions
//
// A handle stands for one expression or a list of them. It never changes, may be used many times,
// and gets its names and types checked by each operation that takes it.

typedef struct StcExpr StcExpr;

// SQL text, such as "price > 60", "id, price * 2 AS twice" or "ts DESC, id".
StcExpr *stc_expr(StcEnvironment *env, const char *sql);

// SQL text in which each ? stands for the next of `arguments`: "EXTRACT(DAY FROM ?)".
StcExpr *stc_expr_with(const char *sql, StcExpr *arguments);

// Each joins expressions, or lists of them, into one list. stc_nothing is the empty one.
#define STC_LIST(...) stc_exprs(__VA_ARGS__, STC_END)
#define STC_END stc_exprs_end()
StcExpr *stc_exprs(StcExpr *first, ...); // Up to STC_END.
StcExpr *stc_exprs_end(void);
StcExpr *stc_exprs_of(StcEnvironment *env, StcExpr *const *items, size_t count);
StcExpr *stc_nothing(StcEnvironment *env);

// These two names are taken as they are, without backticks.
StcExpr *stc_column(StcEnvironment *env, const char *name);
StcExpr *stc_field(StcExpr *row, const char *name);

// Literals, typed as in SQL: an integer is an INT if it fits. Text is UTF-8, and never read as SQL.
StcExpr *stc_boolean(StcEnvironment *env, bool value);
StcExpr *stc_integer(StcEnvironment *env, int64_t value);
StcExpr *stc_double(StcEnvironment *env, double value);
StcExpr *stc_text(StcEnvironment *env, const char *value);
StcExpr *stc_binary(StcEnvironment *env, const void *data, size_t size);
StcExpr *stc_interval_ms(StcEnvironment *env, int64_t milliseconds);
StcExpr *stc_null_of(StcEnvironment *env, const char *type);

// Any operator, or built-in or user's function: "%", "IS NULL", "BETWEEN", "UPPER", "AVG".
#define STC_CALL(name, ...) stc_call(name, STC_LIST(__VA_ARGS__))
StcExpr *stc_call(const char *name, StcExpr *arguments);
StcExpr *stc_call_distinct(const char *name, StcExpr *arguments); // As COUNT(DISTINCT a).
StcExpr *stc_count_all(StcEnvironment *env);                      // COUNT(*).

StcExpr *stc_equal(StcExpr *left, StcExpr *right);
StcExpr *stc_not_equal(StcExpr *left, StcExpr *right);
StcExpr *stc_less(StcExpr *left, StcExpr *right);
StcExpr *stc_less_equal(StcExpr *left, StcExpr *right);
StcExpr *stc_greater(StcExpr *left, StcExpr *right);
StcExpr *stc_greater_equal(StcExpr *left, StcExpr *right);
StcExpr *stc_and(StcExpr *left, StcExpr *right);
StcExpr *stc_or(StcExpr *left, StcExpr *right);
StcExpr *stc_not(StcExpr *value);
StcExpr *stc_add(StcExpr *left, StcExpr *right);
StcExpr *stc_subtract(StcExpr *left, StcExpr *right);
StcExpr *stc_multiply(StcExpr *left, StcExpr *right);
StcExpr *stc_divide(StcExpr *left, StcExpr *right);

StcExpr *stc_cast(StcExpr *value, const char *type);
StcExpr *stc_try_cast(StcExpr *value, const char *type);
StcExpr *stc_in_table(StcExpr *values, StcTable *table); // A value for each of its columns.

// Names a column, or those of a function that gives several: "word, length".
StcExpr *stc_alias(StcExpr *value, const char *names);

// For a key of an order. NULL is the least value unless told otherwise.
StcExpr *stc_descending(StcExpr *key);
StcExpr *stc_nulls_first(StcExpr *key);
StcExpr *stc_nulls_last(StcExpr *key);

// ==== Operations on tables
//
// Each gives a new table, with the plan of the SQL that docs/table-api.md shows beside it.

StcTable *stc_from_values(StcExpr *rows); // Each is a ROW, or the value of the only column.

StcTable *stc_select(StcTable *table, StcExpr *columns);
StcTable *stc_filter(StcTable *table, StcExpr *condition);
StcTable *stc_distinct(StcTable *table);

StcTable *stc_as(StcTable *table, const char *names); // Of the first columns: "a, b".
StcTable *stc_add_columns(StcTable *table, StcExpr *columns);
StcTable *stc_add_or_replace_columns(StcTable *table, StcExpr *columns);
StcTable *stc_rename_columns(StcTable *table, StcExpr *columns); // "old AS new".
StcTable *stc_drop_columns(StcTable *table, StcExpr *columns);

// Gives a table that only stc_select and the next two can take.
StcTable *stc_group_by(StcTable *table, StcExpr *keys);

// The keys, then the results of aggregates, of which a ROW is spread over columns; or the keys,
// then the columns of a table aggregate. A table that is not grouped is one group.
StcTable *stc_aggregate(StcTable *table, StcExpr *calls);
StcTable *stc_flat_aggregate(StcTable *table, StcExpr *call);

// No two columns of a join may have the same name. The condition may be stc_nothing.
typedef enum { STC_INNER_JOIN, STC_LEFT_JOIN, STC_RIGHT_JOIN, STC_FULL_JOIN } StcJoinKind;
StcTable *stc_join(StcTable *left, StcJoinKind kind, StcTable *right, StcExpr *condition);

// A temporal or lookup join: with `right` as it was at a time attribute of `left`.
StcTable *stc_join_as_of(StcTable *left, StcJoinKind kind, StcTable *right, StcExpr *time,
                         StcExpr *condition);

// An inner or left join of each row with those that a table function, or UNNEST, gives for it.
StcTable *stc_join_lateral(StcTable *table, StcJoinKind kind, StcExpr *call);

StcTable *stc_union(StcTable *left, StcTable *right);
StcTable *stc_union_all(StcTable *left, StcTable *right);
StcTable *stc_intersect(StcTable *left, StcTable *right);
StcTable *stc_intersect_all(StcTable *left, StcTable *right);
StcTable *stc_minus(StcTable *left, StcTable *right);
StcTable *stc_minus_all(StcTable *left, StcTable *right);

StcTable *stc_order_by(StcTable *table, StcExpr *keys);
StcTable *stc_offset(StcTable *table, int64_t count);
StcTable *stc_limit(StcTable *table, int64_t count);

// ---- Windows

typedef struct StcWindow StcWindow;

// A length or a distance is an interval, or one of these.
StcExpr *stc_rows(StcEnvironment *env, int64_t count);
StcExpr *stc_unbounded_rows(StcEnvironment *env);
StcExpr *stc_unbounded_range(StcEnvironment *env);

// Group windows. `time` is a time attribute; to count rows, one of processing time.
StcWindow *stc_tumble(StcExpr *size, StcExpr *time, const char *alias);
StcWindow *stc_slide(StcExpr *size, StcExpr *slide, StcExpr *time, const char *alias);
StcWindow *stc_session_window(StcExpr *gap, StcExpr *time, const char *alias);

// For the stc_select of a group window. In text they are w.start, w.end, w.rowtime and w.proctime.
StcExpr *stc_window_start(StcWindow *window);
StcExpr *stc_window_end(StcWindow *window);
StcExpr *stc_window_rowtime(StcWindow *window);
StcExpr *stc_window_proctime(StcWindow *window);

// An OVER window, from the first row with the same keys to the current one and its peers; and
// copies of one that start or end at a distance from the current row. Keys may be stc_nothing.
StcWindow *stc_over_window(StcExpr *keys, StcExpr *order, const char *alias);
StcWindow *stc_preceding(StcWindow *window, StcExpr *distance);
StcWindow *stc_following(StcWindow *window, StcExpr *distance);
StcExpr *stc_over(StcExpr *call, StcWindow *window); // It needs no stc_window.

// Lets the next operation use the window's alias. For a group window that is stc_group_by, with
// the alias among its keys. For OVER windows it is stc_select or stc_add_columns: "SUM(a) OVER w".
StcTable *stc_window(StcTable *table, StcWindow *window);

// ==== Streams: rows between the program and its jobs. docs/streams.md is their manual.

typedef enum { STC_INSERT, STC_UPDATE_BEFORE, STC_UPDATE_AFTER, STC_DELETE } StcRowKind;

// The kinds of row that a stream holds.
typedef enum {
    STC_APPEND,    // STC_INSERT.
    STC_RETRACT,   // STC_INSERT adds a row, and STC_DELETE takes one back.
    STC_UPSERT,    // STC_INSERT and STC_UPDATE_AFTER set a key's row, and STC_DELETE removes it.
    STC_CHANGELOG, // All four.
} StcStreamForm;

// ---- Structs of the program's
//
//     static const StcField fields[] = {STC_FIELD(Reading, sensor),
//                                       STC_FIELD_AS(Reading, time, "TIMESTAMP(3)")};
//     static const StcStruct layout = STC_STRUCT(Reading, fields);

typedef enum {
    STC_C_OTHER,
    STC_C_BOOL,
    STC_C_SIGNED,
    STC_C_UNSIGNED,
    STC_C_REAL,
    STC_C_TEXT,   // A pointer to a C string.
    STC_C_CHARS,  // An array of char.
    STC_C_STRING, // StcString. It and those that follow are the types of stc_function.h.
    STC_C_DECIMAL,
    STC_C_TIMESTAMP,
    STC_C_ARRAY,
    STC_C_MAP,
    STC_C_FIELDS,
} StcCType;

typedef struct StcField {
    const char *name;
    const char *type; // In SQL; NULL for the one that the C type suggests.
    StcCType c_type;
    size_t offset;
    size_t size;
    bool has_null_flag; // A bool at `null_offset` is true where the value is NULL.
    size_t null_offset;
} StcField;

// A call that takes one copies it.
typedef struct StcStruct {
    size_t size;
    const StcField *fields;
    size_t field_count;
} StcStruct;

// clang-format off
#define STC_STRUCT(Type, fields) {sizeof(Type), fields, sizeof(fields) / sizeof *(fields)}
#define STC_FIELD(Type, member) STC_FIELD_AS(Type, member, NULL)
#define STC_FIELD_AS(Type, member, type) STC_FIELD_NAMED(Type, member, #member, type)
#define STC_FIELD_NAMED(Type, member, name, type) {name, type, STC_MEMBER(Type, member), false, 0}
#define STC_FIELD_NULLABLE(Type, member, is_null, type) \
    {#member, type, STC_MEMBER(Type, member), true, offsetof(Type, is_null)}

#define STC_MEMBER(Type, member) \
    STC_C_TYPE(((Type *)0)->member), offsetof(Type, member), sizeof(((Type *)0)->member)

#define STC_C_TYPES(X) \
    X(bool, STC_C_BOOL) X(float, STC_C_REAL) X(double, STC_C_REAL) \
    X(signed char, STC_C_SIGNED) X(short, STC_C_SIGNED) X(int, STC_C_SIGNED) \
    X(long, STC_C_SIGNED) X(long long, STC_C_SIGNED) \
    X(unsigned char, STC_C_UNSIGNED) X(unsigned short, STC_C_UNSIGNED) X(unsigned, STC_C_UNSIGNED) \
    X(unsigned long, STC_C_UNSIGNED) X(unsigned long long, STC_C_UNSIGNED) \
    X(char *, STC_C_TEXT) X(const char *, STC_C_TEXT) X(StcString, STC_C_STRING) \
    X(StcDecimal, STC_C_DECIMAL) X(StcTimestamp, STC_C_TIMESTAMP) \
    X(StcArray, STC_C_ARRAY) X(StcMap, STC_C_MAP) X(StcFields, STC_C_FIELDS)

#ifdef __cplusplus
extern "C++" {
template <typename Type> struct StcCTypeOf { static const StcCType value = STC_C_OTHER; };
template <typename Type> struct StcCTypeOf<const Type> : StcCTypeOf<Type> {};
template <size_t size> struct StcCTypeOf<char[size]> { static const StcCType value = STC_C_CHARS; };
#define STC_C_CASE(Type, c_type) \
    template <> struct StcCTypeOf<Type> { static const StcCType value = c_type; };
STC_C_TYPES(STC_C_CASE)
}
#define STC_C_TYPE(member) StcCTypeOf<decltype(member)>::value
#else
#define STC_C_CASE(Type, c_type) Type: c_type,
#define STC_C_TYPE(member) _Generic(&(member), \
    char(*)[sizeof(member)]: STC_C_CHARS, const char(*)[sizeof(member)]: STC_C_CHARS, \
    default: _Generic((member), STC_C_TYPES(STC_C_CASE) default: STC_C_OTHER))
#endif
// clang-format on

// ---- Streams in
//
// A push copies its rows with all that they point to, and takes none of them if one is bad. It
// waits while a job is far behind, and fails once all the jobs that read the stream have ended.

typedef struct StcStream StcStream;

StcStream *stc_stream(StcEnvironment *env, const StcStruct *layout, StcStreamForm form);

// A column for each field.
StcTable *stc_from_stream(StcStream *stream);

// The schema's physical columns take the fields of their names, or else the fields in order. A
// schema without physical columns adds to the fields.
StcTable *stc_from_stream_with_schema(StcStream *stream, StcSchema *schema);

bool stc_push(StcStream *stream, const void *row);
bool stc_push_batch(StcStream *stream, const void *rows, size_t count);
bool stc_push_change(StcStream *stream, StcRowKind kind, const void *row);
bool stc_push_changes(StcStream *stream, const StcRowKind *kinds, const void *rows, size_t count);

// These give the metadata 'rowtime' and SOURCE_WATERMARK(), in milliseconds since 1970.
bool stc_push_at(StcStream *stream, StcRowKind kind, const void *row, int64_t rowtime_ms);
bool stc_push_watermark(StcStream *stream, int64_t watermark_ms);

// Ends the input. A stream that is closed before any job reads it keeps its rows for every job.
bool stc_stream_close(StcStream *stream);

// ---- Rows
//
// A row, and all that it points to, lasts until its handler returns or its iterator moves on.

typedef struct StcRow StcRow;

StcRowKind stc_row_kind(const StcRow *row);
bool stc_row_time(const StcRow *row, int64_t *rowtime_ms); // False if it has none.

// Sets the described members of the struct that the stream was given. `size` is that struct's.
bool stc_row_fill(const StcRow *row, void *target, size_t size);

// The columns, from 0, are the table's, or the struct's fields if the stream was given one.
int stc_row_column_count(const StcRow *row);
int stc_row_column(const StcRow *row, const char *name); // -1 on failure.
bool stc_row_is_null(const StcRow *row, int column);

// Each fails for a column of another type, and gives zeros for a NULL.
bool stc_row_boolean(const StcRow *row, int column, bool *value);
bool stc_row_integer(const StcRow *row, int column, int64_t *value); // Also DATE, TIME, INTERVAL.
bool stc_row_double(const StcRow *row, int column, double *value);   // Also FLOAT and integers.
bool stc_row_decimal(const StcRow *row, int column, StcDecimal *value);
bool stc_row_string(const StcRow *row, int column, StcString *value); // A NUL follows it.
bool stc_row_timestamp(const StcRow *row, int column, StcTimestamp *value);
bool stc_row_array(const StcRow *row, int column, StcArray *value);
bool stc_row_map(const StcRow *row, int column, StcMap *value);
bool stc_row_fields(const StcRow *row, int column, StcFields *value);

// ---- Streams out

// A handler that returns false fails the job.
typedef bool StcRowHandler(void *user_data, const StcRow *row);
typedef bool StcWatermarkHandler(void *user_data, int64_t watermark_ms);
typedef void StcEndHandler(void *user_data, StcJobStatus status);

// The job's threads call its handlers in order, one at a time. All after `on_row` may be NULL.
typedef struct StcSink {
    StcStreamForm form;
    StcRowHandler *on_row;
    void *user_data;
    const StcStruct *layout; // Its fields take the columns of their names, or else those in order.
    const char *key;         // Of STC_UPSERT, as "a, b"; otherwise it is the query's own.
    StcWatermarkHandler *on_watermark;
    StcEndHandler *on_end; // Called once and last: when the table has ended, or else the job.
} StcSink;

// Its rows start to come when the environment is executed.
bool stc_to_stream(StcTable *table, const StcSink *sink);

// ---- Iterators, which one thread uses at a time

typedef struct StcIterator StcIterator;

// Each starts the query at once, and gives its changelog.
StcIterator *stc_table_execute(StcTable *table);
StcIterator *stc_table_execute_as(StcTable *table, const StcStruct *layout);

// Waits for a row. Returns NULL when the job has ended; stc_job_wait then tells whether it failed.
const StcRow *stc_next(StcIterator *iterator);

// The same, but it also returns NULL after this time, which may be 0.
const StcRow *stc_next_within(StcIterator *iterator, int timeout_ms);
bool stc_iterator_has_ended(StcIterator *iterator);

StcJob *stc_iterator_job(StcIterator *iterator);

// Cancels the job if it still runs, waits for it, and drops the rows that were not read. Returns
// false if the job failed.
bool stc_iterator_close(StcIterator *iterator);

// ==== Consoles: what a program needs to take SQL as it is typed. docs/shell.md shows one at work.

// Where a statement is, in bytes: from its first token up to and with its semicolon.
typedef struct StcStatementPlace {
    size_t start;
    size_t end;
    bool is_complete;     // Otherwise it runs to the end of the text.
    char unclosed;        // The ', `, $ or * that opens a quote or comment with no end; or 0.
    bool changes_catalog; // Or the settings.
} StcStatementPlace;

// Gives the handler each statement, until that returns false. The SQL need not be valid. A
// statement set is one statement.
typedef bool StcStatementHandler(void *user_data, const StcStatementPlace *place);
bool stc_split_sql(StcEnvironment *env, const char *sql, StcStatementHandler *handler,
                   void *user_data);

// Overwrites with asterisks the values of options and settings that hold a password.
bool stc_hide_secrets(StcEnvironment *env, char *sql);

// Gives the handler, in order, each text that could replace the bytes from `start` up to `cursor`:
// keywords, names from the catalog, functions, keys of settings, and paths. `commands` are further
// words that can start a statement, and end with NULL.
typedef void StcCompletionHandler(void *user_data, size_t start, const char *const *texts,
                                  int count);
bool stc_complete_sql(StcEnvironment *env, const char *sql, size_t cursor,
                      const char *const *commands, StcCompletionHandler *handler, void *user_data);

// ---- Scripts: statements of any kind, compiled and not yet run

typedef struct StcScript StcScript;

// Its DDL and SET take effect now. `name` stands for it in messages.
StcScript *stc_prepare_sql(StcEnvironment *env, const char *name, const char *sql);

// Whether anything is left to run.
bool stc_script_has_job(const StcScript *script);

typedef struct StcResultColumn {
    const char *name;
    bool is_numeric;
} StcResultColumn;

// A query's result, and how the settings want it shown.
typedef struct StcResult {
    const StcResultColumn *columns;
    int column_count;
    bool is_streaming;    // Otherwise it only inserts, and does so at its end.
    bool wants_changelog; // Otherwise the table that the changes add up to.
    bool reads_input;     // The job reads standard input.
    int max_column_width; // These two are 0 unless set.
    int max_rows;
} StcResult;

// Takes the results that a job would print as a table, unless the result mode is 'tableau'. The
// job's threads call it in order, one at a time. A function that returns false is out of memory.
typedef struct StcViewer {
    bool (*begin)(void *user_data, const StcResult *result); // The result lasts until `end`.
    // A cell is its value's CAST AS STRING, and has no data if that is NULL.
    bool (*add)(void *user_data, StcRowKind kind, const StcString *cells);
    void (*end)(void *user_data, bool is_whole);
    void *user_data;
} StcViewer;

// The viewer, which is copied, may be NULL.
StcJob *stc_script_start(StcScript *script, const StcViewer *viewer);

#ifdef __cplusplus
}
#endif
