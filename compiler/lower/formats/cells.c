// Generates the loop over a reader's rows, and the conversion of their cells.
#include "compiler/lower/formats/cells.h"

#include "compiler/lower/composite.h"
#include "compiler/lower/expr.h"
#include "compiler/lower/parts.h"
#include "runtime/formats/forms.h"
#include "runtime/formats/reader.h"
#include "stdlib/numbers/decimal.h"
#include "stdlib/time/text.h"

// ---- The schema

static int32_t append_string(char *schema, size_t *size, const char *string) {
    size_t offset = *size;
    *size += strlen(string) + 1;
    memcpy(schema + offset, string, *size - offset);
    return (int32_t)offset;
}

static const char *plain_type_name(Compiler *c, const SqlType *type) {
    return type_name(c, type_with_nullable(c, type, true));
}

static RtSpelling spelling_of(const SqlType *type) {
    if (type->kind == SQL_DATE || type_is_timestamp(type)) {
        return type->kind == SQL_DATE ? RT_SPELLING_DATE : RT_SPELLING_TIMESTAMP;
    }
    return type_is_numeric(type) ? RT_SPELLING_NUMBER : RT_SPELLING_OTHER;
}

// `head` has the shape and the flags.
static IrValue schema_constant(const Lowering *l, FieldList fields, IntList used,
                               const RtSchema *head) {
    size_t size = sizeof(RtSchema) + sizeof(RtColumn) * (size_t)fields.count;
    size_t capacity = size;
    LIST_EACH (field, fields) {
        capacity += strlen(field->name) + strlen(plain_type_name(l->c, field->type)) + 2;
    }
    char *bytes = std_arena_zeroed(l->c->arena, capacity);
    RtSchema *schema = (RtSchema *)bytes;
    schema->column_count = fields.count;
    schema->cell_count = used.count;
    schema->shape = head->shape;
    schema->ignores_errors = head->ignores_errors;
    schema->is_lossless = head->is_lossless;
    for (int i = 0; i < fields.count; i++) {
        const Field *field = &fields.items[i];
        RtColumn *column = &schema->columns[i];
        column->cell = -1;
        column->name_offset = append_string(bytes, &size, field->name);
        column->name_length = (int32_t)strlen(field->name);
        column->type_offset = append_string(bytes, &size, plain_type_name(l->c, field->type));
        column->is_nullable = field->type->is_nullable;
        column->is_text = type_is_text(field->type);
        column->spelling = spelling_of(field->type);
    }
    for (int i = 0; i < used.count; i++) {
        schema->columns[used.items[i]].cell = i;
    }
    return ir_data(l->ir, bytes, size);
}

static bool is_lossless(Compiler *c, const FormatUse *use) {
    bool is_set = false;
    if (use->format) { // The envelope of a change has none.
        option_boolean(c, use->options, FORMAT(c, "%s.lossless", use->format->name), &is_set);
    }
    return is_set;
}

IrValue cells_schema(const Lowering *l, const FormatDecoding *decoding, bool ignores_errors) {
    RtSchema head = {.ignores_errors = ignores_errors,
                     .is_lossless = is_lossless(l->c, &decoding->use),
                     .shape = RT_SHAPE_ROW};
    return schema_constant(l, decoding->use.fields, decoding->used, &head);
}

// The columns of the schema of a composite type.
static FieldList parts_of(Compiler *c, const SqlType *type) {
    FieldList parts = type->fields;
    if (type->kind == SQL_ARRAY) {
        LIST_PUSH(c->arena, &parts, (Field){"", type->element});
    } else if (type->kind != SQL_ROW) {
        LIST_PUSH(c->arena, &parts, (Field){"", composite_key_type(type)});
        LIST_PUSH(c->arena, &parts, (Field){"", composite_value_type(c, type)});
    }
    return parts;
}

static IrValue parts_schema(const Lowering *l, const FormatUse *use, const SqlType *type) {
    FieldList parts = parts_of(l->c, type);
    IntList all = positions_first(l->c, parts.count);
    RtShape shape = type->kind == SQL_ARRAY ? RT_SHAPE_ARRAY : RT_SHAPE_MAP;
    RtSchema head = {.is_lossless = is_lossless(l->c, use),
                     .shape = type->kind == SQL_ROW ? RT_SHAPE_ROW : shape};
    return schema_constant(l, parts, all, &head);
}

// ---- Conversions

// Returns 0 if the text is malformed.
static IrValue call_parser(const Lowering *l, const SqlType *type, Bytes text, IrValue result) {
    Ir *ir = l->ir;
    IrValue data = text.data;
    IrValue length = text.length;
    IrValue precision = ir_i32(type->precision);
    switch (type->kind) {
    case SQL_BOOLEAN: return IR_CALL(ir, std_parse_boolean, data, length, result);
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INT:
    case SQL_BIGINT:
    case SQL_INTERVAL_MONTHS:
    case SQL_INTERVAL_MILLIS:
        return IR_CALL(ir, std_parse_integer, data, length, ir_i32(value_integer_bits(type)),
                       result);
    case SQL_DECIMAL:
        return IR_CALL(ir, std_parse_decimal, data, length, precision, ir_i32(type->scale), result);
    case SQL_FLOAT: return IR_CALL(ir, std_parse_float, data, length, result);
    case SQL_DOUBLE: return IR_CALL(ir, std_parse_double, data, length, result);
    case SQL_BINARY:
    case SQL_VARBINARY: return IR_CALL(ir, std_parse_base64, l->context, data, length, result);
    case SQL_DATE: return IR_CALL(ir, std_parse_date, data, length, result);
    case SQL_TIME: return IR_CALL(ir, std_parse_time, data, length, precision, result);
    case SQL_TIMESTAMP: {
        IrValue recent = ir_at(ir, l->context, lowering_reserve(l, sizeof(StdRecentMinute)));
        return IR_CALL(ir, std_parse_nearby_timestamp, recent, data, length, precision, result);
    }
    case SQL_TIMESTAMP_LTZ:
        return IR_CALL(ir, std_parse_instant, data, length, precision, lower_session_zone(l),
                       result);
    case SQL_NULL: return ir_i32(0);
    case SQL_CHAR:
    case SQL_VARCHAR:
    case SQL_ARRAY:
    case SQL_MAP:
    case SQL_MULTISET:
    case SQL_ROW: break;
    }
    UNREACHABLE();
}

// The parser of integers leaves 64 bits, whatever the type.
static SqlValue load_result(const Lowering *l, const SqlType *type, IrValue result) {
    if (!value_integer_bits(type)) {
        return parts_load_result(l, result, type, ir_i32(0));
    }
    IrValue integer = ir_load(l->ir, IR_I64, result, 0);
    return value_of(type, ir_convert(l->ir, value_first_type(type), integer));
}

IrValue cell_convert_text(const Lowering *l, const FormatUse *use, Cell cell, ValueLocal value) {
    (void)use;
    Ir *ir = l->ir;
    const SqlType *type = value.type;
    if (type_is_text(type)) {
        value_set(l, value, value_of_bytes(type, cell.text));
        return ir_i32(1);
    }
    IrValue result = ir_stack(ir, PARTS_RESULT_SIZE);
    IrValue status = call_parser(l, type, cell.text, result);
    IrValue has_value =
        type->kind == SQL_DECIMAL ? ir_equal(ir, status, ir_i32(STD_DECIMAL_PARSED)) : status;
    IR_IF (ir, has_value) {
        value_set(l, value, load_result(l, type, result));
    }
    // A DECIMAL that is too wide is NULL, where the column allows that.
    return type->is_nullable ? ir_is_not_zero(ir, status) : has_value;
}

// Whether the type holds all that the text spells.
static IrValue fits_without_loss(const Lowering *l, const SqlType *type, Bytes text) {
    Ir *ir = l->ir;
    if (type_is_exact(type)) {
        int32_t scale = type->kind == SQL_DECIMAL ? type->scale : 0;
        return IR_CALL(ir, rt_fits_exact, text.data, text.length, ir_i32(type_digits(type) - scale),
                       ir_i32(scale));
    }
    if (type_is_timestamp(type)) {
        return IR_CALL(ir, rt_fits_timestamp, text.data, text.length, ir_i32(type->precision),
                       ir_i32(type->kind == SQL_TIMESTAMP_LTZ));
    }
    if (type->kind == SQL_TIME) {
        return IR_CALL(ir, rt_fits_time, text.data, text.length, ir_i32(type->precision));
    }
    return type->kind == SQL_DOUBLE ? IR_CALL(ir, rt_fits_double, text.data, text.length)
                                    : ir_i32(1);
}

// ---- Cells

// The row that is being converted.
typedef struct RowCells {
    const Lowering *l;
    const FormatUse *use;
    CellConverter *convert;
    IrValue reader;
    IrValue index;
    IrLabel block;  // Leaving it drops the row.
    int column;     // The one being converted.
    int site_count; // Of the calls of rt_reader_split so far.
} RowCells;

// Where the cell of a value lies.
typedef struct CellPlace {
    IrValue cells;
    int index;
    IrValue schema; // Of the composite value that it is a part of; IR_VOID for a column.
} CellPlace;

static SqlValue decode_cell(RowCells *row, CellPlace place, const SqlType *type);

static ValueList decode_parts(RowCells *row, IrValue cells, IrValue schema, FieldList parts) {
    ValueList values = {0};
    for (int i = 0; i < parts.count; i++) {
        SqlValue value = decode_cell(row, (CellPlace){cells, i, schema}, parts.items[i].type);
        LIST_PUSH(row->l->c->arena, &values, value);
    }
    return values;
}

static SqlValue decode_collection(RowCells *row, IrValue split, IrValue schema,
                                  const SqlType *type) {
    const Lowering *l = row->l;
    Ir *ir = l->ir;
    FieldList parts = parts_of(l->c, type);
    IrValue cells = ir_load(ir, IR_PTR, split, offsetof(RtParts, cells.items));
    IrValue cell_count = ir_load(ir, IR_I32, split, offsetof(RtParts, cells.count));

    CompositeBuilder builder = composite_begin(l, type);
    IR_FOR (ir, index, ir_divide(ir, cell_count, ir_i32(parts.count))) {
        IrValue entry = ir_item(ir, cells, index, sizeof(RtCell) * (size_t)parts.count);
        ValueList values = decode_parts(row, entry, schema, parts);
        if (type->kind == SQL_ARRAY) {
            composite_add(l, builder, values.items[0]);
        } else {
            composite_add_entry(l, builder, values.items[0], values.items[1]);
        }
    }
    return composite_finish(l, builder);
}

// Sets `value`, and returns whether the cell has the shape of its type.
static IrValue convert_composite(RowCells *row, IrValue cell, ValueLocal value) {
    const Lowering *l = row->l;
    Ir *ir = l->ir;
    const SqlType *type = value.type;
    IrValue schema = parts_schema(l, row->use, type);
    IrValue site = ir_i32(row->site_count++);
    IrValue split = IR_CALL(ir, rt_reader_split, row->reader, row->index, cell, schema, site);
    IrValue is_valid = ir_is_not_zero(ir, split);
    IR_IF (ir, is_valid) {
        if (type->kind == SQL_ROW) {
            IrValue cells = ir_load(ir, IR_PTR, split, offsetof(RtParts, cells.items));
            value_set(l, value, row_pack(l, type, decode_parts(row, cells, schema, type->fields)));
        } else {
            value_set(l, value, decode_collection(row, split, schema, type));
        }
    }
    return is_valid;
}

// Returns whether the row goes on.
static IrValue reject_cell(const RowCells *row, CellPlace place) {
    Ir *ir = row->l->ir;
    IrValue column = ir_i32(row->column);
    if (place.schema.type == IR_VOID) {
        return IR_CALL(ir, rt_reader_reject, row->reader, row->index, column);
    }
    IrValue cell = ir_at(ir, place.cells, sizeof(RtCell) * (size_t)place.index);
    return IR_CALL(ir, rt_reader_reject_part, row->reader, row->index, column, cell, place.schema,
                   ir_i32(place.index));
}

static IrValue convert_scalar(const RowCells *row, Cell cell, ValueLocal value) {
    const Lowering *l = row->l;
    if (!is_lossless(l->c, row->use)) {
        return row->convert(l, row->use, cell, value);
    }
    IrLocal is_valid = ir_local(l->ir, ir_i32(0));
    IrValue fits = fits_without_loss(l, value.type, cell.text);
    IR_IF (l->ir, fits) {
        ir_set(l->ir, is_valid, row->convert(l, row->use, cell, value));
    }
    return ir_get(l->ir, is_valid);
}

static SqlValue decode_cell(RowCells *row, CellPlace place, const SqlType *type) {
    const Lowering *l = row->l;
    Ir *ir = l->ir;
    size_t offset = sizeof(RtCell) * (size_t)place.index;
    ValueLocal value = value_local(l, type);
    IrLocal is_valid = ir_local(ir, ir_i32(type->is_nullable));

    Cell cell = {.kind = ir_load(ir, IR_I32, place.cells, offset + offsetof(RtCell, kind))};
    IR_IF (ir, ir_not_equal(ir, cell.kind, ir_i32(RT_CELL_NULL))) {
        if (type_is_composite(type)) {
            ir_set(ir, is_valid, convert_composite(row, ir_at(ir, place.cells, offset), value));
        } else {
            cell.text.data = ir_load(ir, IR_PTR, place.cells, offset + offsetof(RtCell, data));
            cell.text.length = ir_load(ir, IR_I32, place.cells, offset + offsetof(RtCell, length));
            ir_set(ir, is_valid, convert_scalar(row, cell, value));
        }
    }
    IR_IF (ir, ir_not(ir, ir_get(ir, is_valid))) {
        ir_break_if(ir, row->block, ir_not(ir, reject_cell(row, place)));
    }
    return value_get(l, value);
}

// ---- The loop

static IrValue load_kind(const RowCells *row) {
    Ir *ir = row->l->ir;
    if (row->use->format->reads == CHANGES_INSERT) {
        return ir_i32(RT_INSERT);
    }
    return ir_load_narrow(ir, 1, false, ir_offset(ir, row->reader, row->index),
                          offsetof(RtReader, kinds));
}

void cells_decode(Pipeline *p, const FormatDecoding *decoding, IrValue reader,
                  CellConverter *convert) {
    const Lowering *l = &p->l;
    Ir *ir = l->ir;
    IrValue all_cells = ir_load(ir, IR_PTR, reader, offsetof(RtReader, cells));

    IrLabel batches = ir_begin_loop(ir);
    IrValue row_count = IR_CALL(ir, rt_reader_next, reader);
    ir_break_if(ir, batches, ir_is_zero(ir, row_count));
    IR_FOR (ir, index, row_count) {
        pipeline_next_source_row(p);
        IrValue cells =
            ir_item(ir, all_cells, index, sizeof(RtCell) * (size_t)decoding->used.count);
        RowCells source = {l, &decoding->use, convert, reader, index, ir_begin_block(ir)};
        Row row = {.kind = load_kind(&source)};
        for (int i = 0; i < decoding->used.count; i++) {
            source.column = decoding->used.items[i];
            const SqlType *type = decoding->use.fields.items[source.column].type;
            LIST_PUSH(l->c->arena, &row.values, decode_cell(&source, (CellPlace){cells, i}, type));
        }
        decoding->on_row(p, &row, decoding->argument);
        ir_end(ir);
    }
    ir_end(ir);
}
