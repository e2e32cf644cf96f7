// The sink that prints a query's result. The job's flags choose the layout, so the code for a row
// writes either a JSON object or cells of text, and the runtime does the rest.
#include "runtime/connectors/output/result.h"

#include "compiler/catalog/connector.h"
#include "compiler/lower/connectors/connector.h"
#include "compiler/lower/expr.h"
#include "compiler/lower/formats/json_writer.h"

#include <sys/param.h>

static bool read_max_width(Compiler *c, int64_t *width) {
    OptionList entries = c->settings->entries;
    *width = 30;
    return option_integer(c, entries, "sql-client.display.max-column-width", 1, 1 << 20, width) &&
           option_integer(c, entries, "table.display.max-column-width", 1, 1 << 20, width);
}

static SinkBinding *result_binding(Compiler *c) {
    SinkBinding *binding = ARENA_NEW(c->arena, SinkBinding);
    *binding = (SinkBinding){.connector = &connector_result, .accepted = CHANGES_ALL};
    return binding;
}

const SinkBinding *connector_bind_result(Compiler *c, bool shows_row_kind) {
    SinkBinding *binding = result_binding(c);
    binding->shows_row_kind = shows_row_kind;
    int64_t max_width = 0;
    return read_max_width(c, &max_width) ? binding : NULL;
}

const SinkBinding *connector_bind_description(Compiler *c) {
    SinkBinding *binding = result_binding(c);
    binding->is_description = true;
    return binding;
}

// Flink's widths: the longest text of the type, where there is one.
static int width_of_type(const SqlType *type, int max_width) {
    switch (type->kind) {
    case SQL_BOOLEAN: return 5;
    case SQL_TINYINT: return 4;
    case SQL_SMALLINT: return 6;
    case SQL_INT: return 11;
    case SQL_BIGINT: return 20;
    case SQL_DECIMAL: return type->precision + 2 + (type->precision == type->scale);
    case SQL_DATE: return 10;
    case SQL_TIME: return type->precision == 0 ? 8 : 9 + type->precision;
    case SQL_TIMESTAMP:
    case SQL_TIMESTAMP_LTZ: return type->precision == 0 ? 19 : 20 + roundup(type->precision, 3);
    case SQL_NULL:
    case SQL_FLOAT:
    case SQL_DOUBLE:
    case SQL_CHAR:
    case SQL_VARCHAR:
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_INTERVAL_MONTHS:
    case SQL_INTERVAL_MILLIS:
    case SQL_ARRAY:
    case SQL_MAP:
    case SQL_MULTISET:
    case SQL_ROW: return max_width;
    }
    UNREACHABLE();
}

static void declare_viewer_settings(const Declaration *d) {
    static const char *const keys[][2] = {
        {RT_RESULT_MODE, RT_RESULT_MODE},
        {RT_RESULT_MAX_ROWS, RT_RESULT_MAX_ROWS},
        {RT_RESULT_SET_WIDTH, "sql-client.display.max-column-width"},
        {RT_RESULT_SET_WIDTH, RT_RESULT_SET_WIDTH},
    };
    for (int i = 0; i < STD_COUNT(keys); i++) {
        const Option *option = option_find(d->c->settings->entries, keys[i][1]);
        if (option) {
            connector_add_property(d, keys[i][0], option->value);
        }
    }
}

static void declare_sink(const Declaration *d, const Plan *sink) {
    const SinkBinding *binding = sink->sink.binding;
    const char *fitted_style = binding->is_description ? RT_STYLE_DESCRIPTION : RT_STYLE_BATCH;
    connector_add_property(d, RT_RESULT_STYLE,
                           binding->shows_row_kind ? RT_STYLE_STREAMING : fitted_style);
    int64_t max_width = 0;
    if (!binding->is_description) {
        read_max_width(d->c, &max_width);
    }
    connector_add_number(d, RT_RESULT_MAX_WIDTH, max_width);
    if (d->c->settings->is_ad_hoc && !binding->is_description) {
        connector_add_number(d, RT_RESULT_PROMPT, 1);
    }
    LIST_EACH (column, plan_input(sink)->columns) {
        int width = width_of_type(column->type, (int)max_width);
        connector_add_property(d, RT_RESULT_COLUMN, column->name);
        connector_add_number(d, RT_RESULT_WIDTH, MAX(width, (int)strlen("<NULL>")));
        connector_add_number(d, RT_RESULT_NUMERIC, type_is_numeric(column->type));
    }
    declare_viewer_settings(d);
}

static Bytes lower_object(const Lowering *l, FieldList columns, const Row *row) {
    const JsonStyle style = {.null_key_mode = NULL_KEY_LITERAL, .null_key_literal = "null"};
    Writer writer = json_writer_begin(l, columns, row);
    json_append_object(&writer, &style, columns, row->values);
    return writer_finish(&writer, false);
}

static Bytes lower_cells(const Lowering *l, const Row *row) {
    Writer writer = writer_begin(l, row, 0);
    IrValue text = writer.text;
    LIST_EACH (value, row->values) {
        IrValue start = IR_CALL(l->ir, rt_cell_begin, l->context, text);
        if (value->type->kind != SQL_NULL) {
            IR_IF (l->ir, ir_not(l->ir, value->is_null)) {
                lower_append_text(l, text, *value);
                IR_CALL(l->ir, rt_cell_end, text, start);
            }
        }
    }
    return writer_finish(&writer, false);
}

static void lower_row(Pipeline *p, const Plan *sink, const Row *row) {
    const Lowering *l = &p->l;
    IrLocal data = ir_local(l->ir, ir_zero(IR_PTR));
    IrLocal length = ir_local(l->ir, ir_i32(0));
    IrValue format = ir_load(l->ir, IR_I32, l->context, offsetof(RtContext, result_format));
    IR_IF (l->ir, ir_equal(l->ir, format, ir_i32(RT_RESULT_JSON))) {
        Bytes object = lower_object(l, plan_input(sink)->columns, row);
        ir_set(l->ir, data, object.data);
        ir_set(l->ir, length, object.length);
        ir_else(l->ir);
        Bytes cells = lower_cells(l, row);
        ir_set(l->ir, data, cells.data);
        ir_set(l->ir, length, cells.length);
    }
    Bytes payload = {.data = ir_get(l->ir, data)};
    payload.length = ir_get(l->ir, length);
    pipeline_write_record(p, sink, row->kind, payload, connector_no_route());
}

const Connector connector_result = {
    .name = "result",
    .sink = {.type = IR_HELPER(rt_result_sink), .lower = lower_row, .declare = declare_sink},
};
