// Rows that a format decodes or encodes. Partition values and the connector's metadata are not
// among its bytes: a scan converts them from the split's attributes, once for each chunk.
#include "compiler/lower/connectors/connector.h"
#include "compiler/lower/expr.h"

typedef struct ScanColumn {
    int decoded_index; // In the format's row; -1 for an attribute.
    bool is_metadata;  // Of the format, so `decoded_index` counts from after the fields.
    SqlValue attribute;
} ScanColumn;

typedef struct Scan {
    const Plan *plan;
    ScanColumn *columns;
    int field_count; // In the format's row.
} Scan;

static IrValue attributes_of(const Lowering *l, IrValue chunk) {
    IrValue split = ir_load(l->ir, IR_PTR, chunk, offsetof(RtChunk, split));
    return ir_load(l->ir, IR_PTR, split, offsetof(RtSplit, attributes));
}

static SqlValue load_attribute(const Lowering *l, IrValue attributes, int index) {
    Bytes text = bytes_load(l->ir, attributes, (size_t)index * sizeof(StdBytes));
    return value_of_bytes(type_not_null(l->c, SQL_VARCHAR), text);
}

static SqlValue lower_partition_value(const Lowering *l, IrValue attributes, const Column *column,
                                      int index) {
    SqlValue text = load_attribute(l, attributes, index);
    IrValue is_null = ir_is_zero(l->ir, text.first);
    if (column->type->is_nullable) {
        text.type = type_of(l->c, SQL_VARCHAR);
        text.is_null = is_null;
    } else {
        lowering_fail_if(l, is_null,
                         "column '%s' is NOT NULL, but the file is in its "
                         "default partition",
                         column->name);
    }
    return lower_cast(l, text, column->type);
}

static SqlValue lower_metadata(const Lowering *l, IrValue chunk, const PlanScan *scan,
                               const Column *column) {
    const Connector *connector = scan->source->connector;
    int first = connector->has_partitions ? scan->table->partition_keys.count : 0;
    int index = connector_find_metadata(connector, column->metadata_key);
    SqlValue value = load_attribute(l, attributes_of(l, chunk), first + index);
    SqlKind kind = connector->metadata[index].kind;
    if (kind == SQL_TIMESTAMP_LTZ) {
        SqlValue time_ms = lower_cast(l, value, type_not_null(l->c, SQL_BIGINT));
        value = value_of(type_with_nullable(l->c, type_sized(l->c, kind, 3), false), time_ms.first);
    } else {
        value = lower_cast(l, value, type_not_null(l->c, kind));
    }
    return lower_cast(l, value, column->type);
}

static SqlValue lower_attribute(const Lowering *l, IrValue chunk, const PlanScan *scan,
                                int position) {
    const Column *column = &scan->table->columns.items[position];
    int partition = connector_find_partition(scan->source->connector, scan->table, position);
    // With a place, the host names the split in the message of a failed conversion.
    ir_store(l->ir, chunk, offsetof(RtChunk, error_place), ir_i32(1));
    SqlValue value = partition >= 0
                         ? lower_partition_value(l, attributes_of(l, chunk), column, partition)
                         : lower_metadata(l, chunk, scan, column);
    ir_store(l->ir, chunk, offsetof(RtChunk, error_place), ir_i32(0));
    return value;
}

// For each of the table's columns, how many before it are fields of the format.
static const int *field_indexes(Compiler *c, const PlanScan *scan) {
    int *indexes = ARENA_ARRAY(c->arena, int, scan->table->columns.count);
    for (int i = 1; i < scan->table->columns.count; i++) {
        indexes[i] =
            indexes[i - 1] + connector_encodes_column(scan->source->connector, scan->table, i - 1);
    }
    return indexes;
}

SqlValue connector_convert_metadata(const Lowering *l, SqlValue value, const Column *column) {
    if (!column->type->is_nullable && value.type->is_nullable) {
        lowering_fail_if(l, value.is_null, "column '%s' is NOT NULL, but a record lacks '%s'",
                         column->name, column->metadata_key);
        value.type = type_with_nullable(l->c, value.type, false);
        value.is_null = ir_i32(0);
    }
    return lower_cast(l, value, column->type);
}

static SqlValue column_value(const Lowering *l, const Scan *scan, const Row *decoded, int index) {
    const ScanColumn *column = &scan->columns[index];
    if (column->is_metadata) {
        const PlanScan *plan = &scan->plan->scan;
        return connector_convert_metadata(
            l, decoded->values.items[scan->field_count + column->decoded_index],
            &plan->table->columns.items[plan->columns.items[index]]);
    }
    return column->decoded_index < 0 ? column->attribute
                                     : decoded->values.items[column->decoded_index];
}

static void push_row(Pipeline *p, const Row *decoded, void *argument) {
    const Scan *scan = argument;
    Row row = {.kind = decoded->kind};
    for (int i = 0; i < scan->plan->scan.columns.count; i++) {
        LIST_PUSH(p->l.c->arena, &row.values, column_value(&p->l, scan, decoded, i));
    }
    pipeline_push(p, scan->plan, &row);
}

void connector_lower_decoding(Pipeline *p, const Plan *scan, IrValue chunk) {
    Compiler *c = p->l.c;
    const Connector *connector = scan->scan.source->connector;
    const Format *format = scan->scan.source->format;
    const Table *table = scan->scan.table;
    IntList positions = scan->scan.columns;
    const int *fields = field_indexes(c, &scan->scan);
    Scan state = {scan, ARENA_ARRAY(c->arena, ScanColumn, positions.count)};
    FormatDecoding decoding = {.use = connector_format_use(c, scan->span, connector, format, table),
                               .chunk = chunk,
                               .on_row = push_row,
                               .argument = &state};
    for (int i = 0; i < positions.count; i++) {
        int position = positions.items[i];
        const Column *column = &table->columns.items[position];
        const FormatMetadata *metadata = column->kind == COLUMN_METADATA
                                             ? format_find_metadata(format, column->metadata_key)
                                             : NULL;
        if (connector_encodes_column(connector, table, position)) {
            state.columns[i].decoded_index = decoding.used.count;
            LIST_PUSH(c->arena, &decoding.used, fields[position]);
        } else if (metadata) {
            state.columns[i] = (ScanColumn){decoding.metadata.count, .is_metadata = true};
            LIST_PUSH(c->arena, &decoding.metadata, metadata);
        } else {
            state.columns[i] =
                (ScanColumn){-1, .attribute = lower_attribute(&p->l, chunk, &scan->scan, position)};
        }
    }
    state.field_count = decoding.used.count;
    format->decode(p, &decoding);
}

// The filter's columns are the partition keys, and only those that it reads are converted.
static IrValue lower_partition_filter(const Lowering *l, const Table *table, const Expr *filter,
                                      IrValue attributes) {
    IntList keys = table->partition_keys;
    bool *is_used = ARENA_ARRAY(l->c->arena, bool, keys.count);
    expr_mark_columns(filter, is_used);
    Row row = {.kind = ir_i32(RT_INSERT)};
    for (int i = 0; i < keys.count; i++) {
        const Column *column = &table->columns.items[keys.items[i]];
        LIST_PUSH(l->c->arena, &row.values,
                  is_used[i] ? lower_partition_value(l, attributes, column, i)
                             : value_null(column->type));
    }
    return value_is_true(l, lower_expr(l, filter, &row));
}

void connector_declare_partition_filter(const Declaration *d, const Table *table,
                                        const Expr *filter) {
    if (!filter) {
        return;
    }
    StageCode code = {.module = ir_module_of(d->ir)};
    Lowering open = lowering_function(&(Lowering){.c = d->c, .stage = &code}, "partitions_open",
                                      IR_VOID, NULL, 0);
    code.open = open.ir;
    Lowering test = lowering_function(&open, "partitions_test", IR_I32, (IrType[]){IR_PTR}, 1);
    ir_return(test.ir, lower_partition_filter(&test, table, filter, ir_parameter(test.ir, 1)));
    IrValue open_address = ir_function_address(d->ir, open.ir);
    IR_CALL(d->ir, rt_endpoint_set_split_test, d->endpoint, open_address,
            ir_function_address(d->ir, test.ir), ir_i32((int32_t)code.scratch_size));
}

SqlValue connector_stored_value(const Table *table, const Row *row, int column) {
    int index = 0;
    for (const Column *earlier = table->columns.items; earlier < table->columns.items + column;
         earlier++) {
        index += earlier->kind != COLUMN_COMPUTED && !earlier->is_virtual;
    }
    return row->values.items[index];
}

Bytes connector_lower_encoding(const Lowering *l, const Plan *sink, const Row *row,
                               bool ends_line) {
    const Table *table = sink->sink.table;
    const SinkBinding *binding = sink->sink.binding;
    Row encoded = {.kind = row->kind};
    for (int i = 0; i < table->columns.count; i++) {
        if (connector_encodes_column(binding->connector, table, i)) {
            LIST_PUSH(l->c->arena, &encoded.values, connector_stored_value(table, row, i));
        }
    }
    FormatUse use =
        connector_format_use(l->c, sink->span, binding->connector, binding->format, table);
    return binding->format->encode(l, &use, &encoded, ends_line);
}
