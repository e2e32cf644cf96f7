// Reading a table of the kafka or upsert-kafka connector.
#include "compiler/lower/connectors/kafka/kafka.h"

#include "compiler/lower/composite.h"
#include "compiler/lower/connectors/kafka/message_rows.h"
#include "runtime/connectors/kafka/scan_options.h"
#include "runtime/formats/messages.h"

// The job reads the same options again, once flags and the environment have had their say.
bool kafka_bind_source(Compiler *c, Span use, const Table *table, SourceBinding *binding) {
    if (!kafka_check_topics(c, use, table) ||
        !option_duration_ms(c, table->options, RT_OPTION_IDLE_TIMEOUT, &(int64_t){0})) {
        return false;
    }
    bool has_upserts = message_layout(c, use, binding->connector, table).has_upserts;
    RtEndpoint endpoint = {.name = table->name};
    LIST_EACH (option, table->options) {
        LIST_PUSH(c->arena, &endpoint.options, (RtOption){option->key, option->value});
    }
    RtKafkaScanOptions scan;
    RtKafkaMistake mistake = rt_kafka_read_scan_options(c->arena, &endpoint, has_upserts, &scan);
    const Option *culprit = mistake.key ? option_find(table->options, mistake.key) : NULL;
    if (mistake.key && !(culprit && connector_option_is_deferred(culprit))) {
        return diag_error(c, culprit ? culprit->span : use, "%s", mistake.text);
    }
    binding->is_bounded = scan.stop.mode != RT_KAFKA_UNBOUNDED;
    binding->changes = has_upserts ? CHANGES_UPDATE_AFTER | CHANGES_DELETE : binding->changes;
    return true;
}

static SqlValue load_bytes(const Lowering *l, const SqlType *type, IrValue bytes) {
    SqlValue value = value_of_bytes(type, bytes_load(l->ir, bytes, 0));
    value.is_null = type->is_nullable ? ir_is_zero(l->ir, value.first) : value.is_null;
    return value;
}

static SqlValue lower_headers(const Lowering *l, const SqlType *type, IrValue chunk,
                              IrValue message) {
    Ir *ir = l->ir;
    IrValue header = ir_stack(ir, 2 * sizeof(StdBytes));
    IrValue count = ir_load(ir, IR_I32, message, offsetof(RtMessage, header_count));
    CompositeBuilder builder = composite_begin(l, type);
    IR_FOR (ir, index, count) {
        IR_CALL(ir, rt_messages_header, chunk, message, index, header);
        SqlValue name = load_bytes(l, composite_key_type(type), header);
        SqlValue value =
            load_bytes(l, composite_value_type(l->c, type), ir_at(ir, header, sizeof(StdBytes)));
        composite_add_entry(l, builder, name, value);
    }
    return composite_finish(l, builder);
}

static SqlValue lower_timestamp_type(const Lowering *l, const SqlType *type, IrValue message) {
    static const char *const names[] = {[RT_TIME_UNKNOWN] = "NoTimestampType",
                                        [RT_TIME_CREATED] = "CreateTime",
                                        [RT_TIME_APPENDED] = "LogAppendTime"};
    Ir *ir = l->ir;
    IrValue kind = ir_load(ir, IR_I32, message, offsetof(RtMessage, time_kind));
    ValueLocal name = value_local(l, type);
    for (int i = 0; i < STD_COUNT(names); i++) {
        IR_IF (ir, ir_equal(ir, kind, ir_i32(i))) {
            value_set(l, name, value_of_bytes(type, bytes_constant(ir, names[i])));
        }
    }
    return value_get(l, name);
}

static SqlValue lower_leader_epoch(Ir *ir, const SqlType *type, IrValue message) {
    IrValue count = ir_load(ir, IR_I32, message, offsetof(RtMessage, leader_count));
    SqlValue epoch = value_of(type, ir_add(ir, count, ir_i32(-1)));
    epoch.is_null = ir_is_zero(ir, count);
    return epoch;
}

static SqlValue lower_metadata(const Lowering *l, int index, const SqlType *type, IrValue chunk,
                               IrValue message) {
    Ir *ir = l->ir;
    IrValue messages = ir_load(ir, IR_PTR, chunk, offsetof(RtChunk, messages));
    switch ((KafkaMetadata)index) {
    case KAFKA_TOPIC:
        return load_bytes(l, type, ir_at(ir, messages, offsetof(RtMessages, partition.topic)));
    case KAFKA_PARTITION:
        return value_of(type,
                        ir_load(ir, IR_I32, messages, offsetof(RtMessages, partition.number)));
    case KAFKA_HEADERS: return lower_headers(l, type, chunk, message);
    case KAFKA_LEADER_EPOCH: return lower_leader_epoch(ir, type, message);
    case KAFKA_OFFSET:
        return value_of(type, ir_load(ir, IR_I64, message, offsetof(RtMessage, offset)));
    case KAFKA_TIMESTAMP:
        return value_of(type, ir_load(ir, IR_I64, message, offsetof(RtMessage, time_ms)));
    case KAFKA_TIMESTAMP_TYPE: return lower_timestamp_type(l, type, message);
    }
    UNREACHABLE();
}

void kafka_lower_source(Pipeline *p, const Plan *scan, IrValue chunk) {
    message_rows_lower(p, scan, chunk, lower_metadata);
}

void kafka_declare_source(const Declaration *d, const Plan *scan) {
    const Connector *connector = scan->scan.source->connector;
    const Table *table = scan->scan.table;
    if (message_layout(d->c, scan->span, connector, table).has_upserts) {
        connector_add_property(d, RT_KAFKA_READS_UPSERTS, "");
    }
    LIST_EACH (position, scan->scan.columns) {
        const Column *column = &table->columns.items[*position];
        if (column->kind == COLUMN_METADATA &&
            connector_find_metadata(connector, column->metadata_key) == KAFKA_HEADERS) {
            connector_add_property(d, RT_KAFKA_READS_HEADERS, "");
        }
    }
}
