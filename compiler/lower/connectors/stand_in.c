#include "compiler/lower/connectors/stand_in.h"

#include "compiler/lower/connectors/connector.h"
#include "compiler/lower/formats/json_writer.h"
#include "runtime/connectors/playback.h"

typedef struct StandIn {
    Connector connector;
    int number;
} StandIn;

// ---- Reading

static void keep_values(Pipeline *p, const Row *row, void *locals) {
    values_set(&p->l, *(ValueLocalList *)locals, row->values);
}

// Takes the first row off the StdBytes at `rows`. The format counts it as a row of a source, which
// is undone, as it may be a lookup's.
static ValueList lower_match(const Lowering *l, const Table *table, IntList columns, IrValue rows) {
    FormatUse use = {.format = &format_json, .prefix = ""};
    for (int i = 0; i < table->columns.count; i++) {
        LIST_PUSH(l->c->arena, &use.fields,
                  (Field){FORMAT(l->c, "%d", i), table->columns.items[i].type});
    }
    ValueLocalList locals = values_local(l, types_select(l->c, use.fields, columns));
    IrValue origin = ir_load(l->ir, IR_I32, l->context, offsetof(RtContext, origin));
    FormatDecoding decoding = {.use = use,
                               .chunk = IR_CALL(l->ir, rt_playback_next_row, l->context, rows),
                               .used = columns,
                               .on_row = keep_values,
                               .argument = &locals};
    format_json.decode(&(Pipeline){*l}, &decoding);
    ir_store(l->ir, l->context, offsetof(RtContext, origin), origin);
    return values_get(l, locals);
}

static void lower_source(Pipeline *p, const Plan *scan, IrValue chunk) {
    Ir *ir = p->l.ir;
    IrValue rows = ir_stack(ir, sizeof(StdBytes));
    IrValue kind = IR_CALL(ir, rt_playback_chunk_row, chunk, rows);
    IR_IF (ir, ir_is_not_zero(ir, bytes_load(ir, rows, 0).length)) {
        pipeline_next_source_row(p);
        Row row = {scan->changes == CHANGES_INSERT ? ir_i32(RT_INSERT) : kind,
                   lower_match(&p->l, scan->scan.table, scan->scan.columns, rows)};
        pipeline_push(p, scan, &row);
    }
}

// ---- Writing

static Bytes lower_json(const Lowering *l, ValueList values, bool is_array) {
    const JsonStyle style = {.null_key_mode = NULL_KEY_LITERAL, .null_key_literal = "null"};
    Writer writer = writer_begin(l, &(Row){.values = values}, 0);
    writer.has_plain_decimals = true;
    writer_append(&writer, is_array ? "[" : "");
    for (int i = 0; i < values.count; i++) {
        json_append_value(&writer, &style, values.items[i]);
        writer_append(&writer, !is_array ? "\n" : i + 1 < values.count ? "," : "]");
    }
    return writer_finish(&writer, false);
}

static Bytes lower_key(const Lowering *l, ValueList key) {
    return lower_json(l, key, false);
}

static void lower_row(Pipeline *p, const Plan *sink, const Row *row) {
    pipeline_write_record(p, sink, row->kind, lower_json(&p->l, row->values, true),
                          connector_no_route());
}

// ---- The connector

static void declare_source(const Declaration *d, const Plan *scan) {
    connector_add_number(d, RT_PLAYBACK_TABLE, stand_in_number(scan->scan.source->connector));
}

static void declare_lookup(const Declaration *d, const Plan *plan) {
    connector_add_number(d, RT_PLAYBACK_TABLE, stand_in_number(plan->lookup.source->connector));
    LIST_EACH (column, plan->lookup.key_columns) {
        connector_add_number(d, RT_PLAYBACK_KEY, *column);
    }
}

static void declare_sink(const Declaration *d, const Plan *sink) {
    connector_add_number(d, RT_PLAYBACK_TABLE, stand_in_number(sink->sink.binding->connector));
}

static const ConnectorOption no_options[] = {{0}};

static const Connector model = {
    .options = no_options,
    .source = {.type = IR_HELPER(rt_playback_source),
               .lower = lower_source,
               .declare = declare_source},
    .lookup = {.type = IR_HELPER(rt_playback_lookup),
               .lower_key = lower_key,
               .lower_match = lower_match,
               .declare = declare_lookup},
    .sink = {.type = IR_HELPER(rt_playback_sink), .lower = lower_row, .declare = declare_sink},
};

const Connector *stand_in_connector(Compiler *c, const Connector *original, int number) {
    StandIn *stand_in = ARENA_NEW(c->arena, StandIn);
    *stand_in = (StandIn){model, number};
    stand_in->connector.name = original->name;
    if (!connector_can_look_up(original)) {
        stand_in->connector.lookup = (ConnectorLookup){0};
    }
    return &stand_in->connector;
}

int stand_in_number(const Connector *connector) {
    return connector->options == no_options ? ((const StandIn *)connector)->number : -1;
}

static bool bears_on_rows(const Connector *original, const Option *option) {
    return rt_option_key_matches("lookup.*", option->key) ||
           (original->has_messages && strcmp(option->key, RT_OPTION_IDLE_TIMEOUT) == 0);
}

const Table *stand_in_table(Compiler *c, const Connector *original, const Table *table) {
    Table *copy = ARENA_NEW(c->arena, Table);
    *copy = *table;
    copy->options = (OptionList){0};
    LIST_EACH (option, table->options) {
        if (bears_on_rows(original, option) && !connector_option_is_deferred(option)) {
            LIST_PUSH(c->arena, &copy->options, *option);
        }
    }
    return copy;
}
