// The filesystem connector: a table is a file, or a folder of files.
#include "runtime/connectors/filesystem/filesystem.h"

#include "compiler/base/spelling.h"
#include "compiler/binder/expr.h"
#include "compiler/lower/connectors/connector.h"
#include "compiler/lower/expr.h"
#include "compiler/lower/formats/writer.h"
#include "runtime/connectors/filesystem/partition.h"
#include "runtime/connectors/filesystem/reader.h"
#include "runtime/files.h"
#include "runtime/options.h"

#include <strings.h>

static const ConnectorOption options[] = {
    {"path", RT_OPTION_TEXT, .is_required = true},
    {"format", .is_required = true, .role = RT_VALUE_SHAPES_CODE},
    {RT_PARTITION_DEFAULT_OPTION, .role = RT_VALUE_SHAPES_CODE},
    {"source.monitor-interval", RT_OPTION_DURATION, .role = RT_PRESENCE_SHAPES_CODE},
    {"source.path.regex-pattern", RT_OPTION_TEXT},
    {"sink.rolling-policy.file-size", RT_OPTION_SIZE},
    {"sink.rolling-policy.rollover-interval", RT_OPTION_DURATION},
    {"sink.rolling-policy.inactivity-interval", RT_OPTION_DURATION},
    {"sink.rolling-policy.check-interval", RT_OPTION_DURATION},
    {"sink.partition-commit.policy.kind", .role = RT_VALUE_SHAPES_CODE},
    {"sink.partition-commit.success-file.name", RT_OPTION_TEXT},
    {"sink.partition-commit.trigger", .role = RT_VALUE_SHAPES_CODE},
    {"sink.partition-commit.delay", RT_OPTION_DURATION},
    {"sink.partition-commit.watermark-time-zone", RT_OPTION_TEXT},
    {"partition.time-extractor.kind", .role = RT_VALUE_SHAPES_CODE},
    {"partition.time-extractor.timestamp-pattern", RT_OPTION_TEXT},
    {"partition.time-extractor.timestamp-formatter", RT_OPTION_TEXT},
    // These tune Flink, and change no row.
    {"source.report-statistics", RT_OPTION_TEXT},
    {"sink.parallelism", RT_OPTION_COUNT},
    {"sink.shuffle-by-partition.enable", RT_OPTION_BOOLEAN},
    {"auto-compaction", RT_OPTION_BOOLEAN},
    {"compaction.file-size", RT_OPTION_SIZE},
    {"compaction.parallelism", RT_OPTION_COUNT},
    // These name Java classes.
    {"partition.time-extractor.class", RT_OPTION_UNSUPPORTED},
    {"sink.partition-commit.policy.class", RT_OPTION_UNSUPPORTED},
    {"sink.partition-commit.policy.class.parameters", RT_OPTION_UNSUPPORTED},
    {0},
};

static const ConnectorMetadata metadata[RT_FILE_METADATA_COUNT + 1] = {
    [RT_FILE_PATH] = {"file.path", SQL_VARCHAR},
    [RT_FILE_NAME] = {"file.name", SQL_VARCHAR},
    [RT_FILE_SIZE] = {"file.size", SQL_BIGINT},
    [RT_FILE_MODIFIED_MS] = {"file.modification-time", SQL_TIMESTAMP_LTZ},
};

static const Column *partition_column(const Table *table, int index) {
    return &table->columns.items[table->partition_keys.items[index]];
}

static bool check_layout(Compiler *c, const Table *table) {
    const Option *path = option_find(table->options, "path");
    bool is_left_to_flink =
        c->is_distributed && strncasecmp(path->value, "file:", strlen("file:")) != 0;
    if (!rt_path_of_option(path->value) && !is_left_to_flink) {
        diag_error(c, path->span, "the file system of '%s' is not supported",
                   rt_option_shown(c->arena, path->key, path->value));
        diag_hint(c, "give a local path, or a URI that starts with file:///");
        return false;
    }
    if (!*path->value) {
        return option_invalid(c, path, "a file or a folder");
    }
    for (int i = 0; i < table->partition_keys.count; i++) {
        const Column *column = partition_column(table, i);
        if (type_is_composite(column->type) || type_is_interval(column->type)) {
            return diag_error(c, column->span, "a partition column of type %s is not supported",
                              type_name(c, column->type));
        }
    }
    return true;
}

static void declare_partition_keys(const Declaration *d, const Table *table) {
    for (int i = 0; i < table->partition_keys.count; i++) {
        connector_add_property(d, RT_FILE_PARTITION_KEY, partition_column(table, i)->name);
    }
}

// ---- Source

static bool bind_source(Compiler *c, Span use, const Table *table, SourceBinding *binding) {
    (void)use;
    binding->is_bounded = !option_find(table->options, "source.monitor-interval");
    return check_layout(c, table);
}

// A row's changes may lie in several files. And in a monitored folder, a subtask that waits for a
// file would hold the watermark back, or else let it pass the rows of its next file.
static bool is_read_in_order(const PlanScan *scan) {
    return scan->source->changes != CHANGES_INSERT ||
           (!scan->source->is_bounded && scan->table->watermark);
}

static void declare_source(const Declaration *d, const Plan *scan) {
    if (d->c->is_distributed && is_read_in_order(&scan->scan)) {
        connector_add_property(d, RT_FILE_IS_ORDERED, "true");
    }
    declare_partition_keys(d, scan->scan.table);
    connector_declare_partition_filter(d, scan->scan.table, scan->scan.partition_filter);
}

static bool add_file_size(void *argument, const char *path, const struct stat *status) {
    enum { USUAL_COMPRESSION_RATIO = 5 };
    int64_t *total = argument;
    *total += status->st_size * (rt_file_is_compressed(path) ? USUAL_COMPRESSION_RATIO : 1);
    return S_ISREG(status->st_mode);
}

static int64_t estimate_bytes(Compiler *c, const Table *table) {
    (void)c;
    int64_t total = 0;
    RtWalk walk = {.follows_links = true, .visit = add_file_size, .argument = &total};
    const char *path = rt_path_of_option(option_text(table->options, "path", ""));
    return path && rt_path_format(&walk.path, "%s", path) && rt_folder_walk(&walk) ? total : -1;
}

// ---- Sink

// Refuses a value of the option that is not among `supported`, which ends with NULL.
static bool check_supported(Compiler *c, const Table *table, const char *key,
                            const char *const *supported) {
    const Option *option = option_find(table->options, key);
    if (!option) {
        return true;
    }
    for (const char *const *value = supported; *value; value++) {
        if (strcasecmp(option->value, *value) == 0) {
            return true;
        }
    }
    NameList values = {0};
    option_keys_add(c, &values, supported);
    diag_error(c, option->span, "'%s' = '%s' is not supported", key, option->value);
    diag_hint(c, "use '%s'", spelling_joined(c, values, "' or '"));
    return false;
}

static bool bind_sink(Compiler *c, Span use, const Table *table, SinkBinding *binding) {
    if (binding->is_overwrite && !c->settings->is_batch) {
        diag_error(c, use, "INSERT OVERWRITE is not supported in streaming mode");
        diag_hint(c, "SET 'execution.runtime-mode' = 'batch'");
        return false;
    }
    return check_layout(c, table) &&
           check_supported(c, table, "sink.partition-commit.policy.kind",
                           (const char *const[]){"success-file", NULL}) &&
           check_supported(c, table, "sink.partition-commit.trigger",
                           (const char *const[]){"process-time", "partition-time", NULL}) &&
           check_supported(c, table, "partition.time-extractor.kind",
                           (const char *const[]){"default", NULL});
}

static const char *escaped(Compiler *c, const char *text) {
    int32_t length = (int32_t)strlen(text);
    int32_t escaped_length = rt_partition_escaped_length(text, length);
    char *copy = memcpy(std_arena_zeroed(c->arena, (size_t)escaped_length + 1), text, length);
    rt_partition_escape_in_place(copy, length, escaped_length);
    return copy;
}

static const char *default_partition(const Table *table) {
    return option_text(table->options, RT_PARTITION_DEFAULT_OPTION, RT_PARTITION_DEFAULT_NAME);
}

// Appends "key=value/".
static void lower_folder(const Writer *route, const Table *table, const char *key, SqlValue value) {
    const Lowering *l = route->l;
    writer_append(route, std_arena_format(l->c->arena, "%s=", escaped(l->c, key)));
    IrValue start = writer_length(route);
    IR_IF (l->ir, ir_not(l->ir, value.is_null)) {
        if (value.type->kind == SQL_BOOLEAN) {
            writer_append_scalar(route, value); // In lower case, unlike CAST.
        } else if (type_is_binary(value.type)) {
            text_append(l, route->text, value_bytes(value)); // A scan casts the name to bytes.
        } else {
            lower_append_text(l, route->text, value);
        }
    }
    IR_IF (l->ir, ir_equal(l->ir, start, writer_length(route))) {
        writer_append(route, default_partition(table));
    }
    IR_CALL(l->ir, rt_partition_escape, l->context, route->text, start);
    writer_append(route, "/");
}

static Bytes lower_route(const Lowering *l, const Table *table, const Row *row) {
    if (table->partition_keys.count == 0) {
        return connector_no_route();
    }
    enum { TYPICAL_FOLDER_SIZE = 24 };
    Writer route =
        writer_begin(l, &(Row){0}, (size_t)table->partition_keys.count * TYPICAL_FOLDER_SIZE);
    for (int i = 0; i < table->partition_keys.count; i++) {
        SqlValue value = connector_stored_value(table, row, table->partition_keys.items[i]);
        lower_folder(&route, table, partition_column(table, i)->name, value);
    }
    return writer_finish(&route, false);
}

static void lower_record(Pipeline *p, const Plan *sink, const Row *row) {
    Bytes payload = connector_lower_encoding(&p->l, sink, row, true);
    Bytes route = lower_route(&p->l, sink->sink.table, row);
    pipeline_write_record(p, sink, row->kind, payload, route);
}

// The route of every record, if the statement alone decides it; otherwise NULL.
static const char *sole_route(Compiler *c, const PlanSink *sink) {
    const char *route = "";
    for (int i = 0; i < sink->table->partition_keys.count; i++) {
        const char *key = partition_column(sink->table, i)->name;
        const Option *given = option_find(sink->binding->static_partition, key);
        if (!given || !sink->binding->is_overwrite) {
            return NULL;
        }
        const char *value = *given->value ? given->value : default_partition(sink->table);
        route = std_arena_format(c->arena, "%s%s=%s/", route, escaped(c, key), escaped(c, value));
    }
    return route;
}

// A condition that holds for the partition of the sole route. NULL if the table has none.
static const Expr *is_named_partition(Compiler *c, const Plan *sink) {
    const Table *table = sink->sink.table;
    const Expr *all = NULL;
    for (int i = 0; i < table->partition_keys.count; i++) {
        const Column *column = partition_column(table, i);
        const Option *given = option_find(sink->sink.binding->static_partition, column->name);
        const Expr *value = expr_column(c, given->span, i, column->type);
        const Expr *named =
            bind_cast(c, given->span, expr_text(c, given->span, given->value), column->type);
        const Expr *test =
            *given->value ? bind_call(c, given->span, BUILTIN_EQUAL, EXPR_LIST(c, value, named))
                          : bind_call(c, given->span, BUILTIN_IS_NULL, EXPR_LIST(c, value));
        all = all ? bind_call(c, given->span, BUILTIN_AND, EXPR_LIST(c, all, test)) : test;
    }
    return all;
}

static bool has_endless_input(Compiler *c, const Plan *plan, PlanList *seen) {
    LIST_EACH (input, plan->inputs) {
        bool is_seen = false;
        LIST_EACH (other, *seen) {
            is_seen |= *other == *input;
        }
        if (!is_seen && has_endless_input(c, *input, seen)) {
            return true;
        }
        if (!is_seen) {
            LIST_PUSH(c->arena, seen, *input);
        }
    }
    return plan->kind == PLAN_SCAN && !plan->scan.source->is_bounded;
}

static void declare_sink(const Declaration *d, const Plan *sink) {
    if (d->c->is_distributed && has_endless_input(d->c, sink, &(PlanList){0})) {
        connector_add_property(d, RT_FILE_IS_ENDLESS, "true");
    }
    declare_partition_keys(d, sink->sink.table);
    if (d->c->settings->is_batch) {
        connector_add_property(d, RT_FILE_IS_BATCH, "true");
    }
    if (sink->sink.binding->is_overwrite) {
        connector_add_property(d, RT_FILE_IS_OVERWRITE, "true");
    }
    const char *route = sole_route(d->c, &sink->sink);
    if (route) {
        connector_add_property(d, RT_FILE_SOLE_ROUTE, route);
        connector_declare_partition_filter(d, sink->sink.table, is_named_partition(d->c, sink));
    }
}

const Connector connector_filesystem = {
    .name = "filesystem",
    .options = options,
    .metadata = metadata,
    .has_partitions = true,
    .can_overwrite = true,
    .source = {.type = IR_HELPER(rt_filesystem_source),
               .bind = bind_source,
               .lower = connector_lower_decoding,
               .declare = declare_source,
               .estimate_bytes = estimate_bytes},
    .sink = {.type = IR_HELPER(rt_filesystem_sink),
             .bind = bind_sink,
             .lower = lower_record,
             .declare = declare_sink},
};
