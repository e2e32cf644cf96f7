// Writes kafka and upsert-kafka tables: generates the code that makes a message of each row.
#include "compiler/lower/connectors/kafka/kafka.h"
#include "runtime/connectors/kafka/outgoing.h"

static const char *const guarantees[] = {RT_KAFKA_AT_LEAST_ONCE, RT_KAFKA_EXACTLY_ONCE,
                                         RT_KAFKA_NONE, NULL};

// NULL if it is malformed. 'sink.semantic' is the option's older name.
static const char *read_guarantee(Compiler *c, const Table *table) {
    int index = 0;
    bool is_valid =
        option_choice(c, table->options, "sink.delivery-guarantee", guarantees, &index) &&
        option_choice(c, table->options, "sink.semantic", guarantees, &index);
    return is_valid ? guarantees[index] : NULL;
}

static int find_written_metadata(const Table *table, const char *key) {
    for (int i = 0; i < table->columns.count; i++) {
        const Column *column = &table->columns.items[i];
        if (column->kind == COLUMN_METADATA && !column->is_virtual &&
            strcmp(column->metadata_key, key) == 0) {
            return i;
        }
    }
    return NO_COLUMN;
}

// ---- Binding

static bool check_guarantee(Compiler *c, Span use, const Table *table) {
    static const char prefix_key[] = "sink.transactional-id-prefix";
    static const char naming_key[] = "sink.transaction-naming-strategy";
    static const char *const namings[] = {"INCREMENTING", "POOLING", NULL};
    const char *guarantee = read_guarantee(c, table);
    if (!guarantee) {
        return false;
    }
    if (strcmp(guarantee, RT_KAFKA_EXACTLY_ONCE) == 0 && !option_find(table->options, prefix_key)) {
        return diag_error(c, use, "table '%s' is exactly-once, so it needs the option '%s'",
                          table->name, prefix_key);
    }
    const Option *naming = option_find(table->options, naming_key);
    return !naming || connector_option_is_deferred(naming) ||
           option_choice(c, table->options, naming_key, namings, &(int){0});
}

static bool check_partitioner(Compiler *c, const Table *table) {
    const Option *option = option_find(table->options, "sink.partitioner");
    if (!option || connector_option_is_deferred(option)) {
        return true;
    }
    RtKafkaPartitioner partitioner = rt_kafka_partitioner_named(option->value);
    if (partitioner == RT_PARTITION_IN_TURN && option_find(table->options, "key.fields")) {
        return diag_error(c, option->span, "the round-robin partitioner cannot take 'key.fields'");
    }
    return partitioner != RT_PARTITION_UNKNOWN || option_invalid(c, option, RT_KAFKA_PARTITIONERS);
}

static bool check_destination(Compiler *c, Span use, const Table *table) {
    const Option *topic = option_find(table->options, "topic");
    bool has_several = !topic || rt_option_split(c->arena, topic->value).count > 1;
    if (has_several && find_written_metadata(table, "topic") == NO_COLUMN) {
        diag_error(c, use, "table '%s' has several topics, so each row must name one", table->name);
        diag_hint(c, "add the column `topic` STRING METADATA");
        return false;
    }
    return true;
}

bool kafka_bind_sink(Compiler *c, Span use, const Table *table, SinkBinding *binding) {
    MessageLayout layout = message_layout(c, use, binding->connector, table);
    binding->accepted = layout.has_upserts ? CHANGES_UPSERT : layout.value.use.format->writes;
    binding->key_columns = layout.key.columns;
    return kafka_check_topics(c, use, table) && check_destination(c, use, table) &&
           check_guarantee(c, use, table) && check_partitioner(c, table);
}

void kafka_declare_sink(const Declaration *d, const Plan *sink) {
    connector_add_property(d, RT_KAFKA_GUARANTEE, read_guarantee(d->c, sink->sink.table));
}

// ---- Generating

// An RtOutgoing being filled in for a row.
typedef struct Outgoing {
    const Lowering *l;
    const Plan *sink;
    const Row *row;
    IrValue message;
} Outgoing;

static void store_part(const Outgoing *o, size_t offset, Bytes bytes) {
    bytes_store(o->l->ir, o->message, offset, bytes);
}

static void store_absence(const Outgoing *o, size_t offset) {
    store_part(o, offset, (Bytes){ir_zero(IR_PTR), ir_i32(STD_NULL_LENGTH)});
}

// The raw format writes NULL as no bytes at all, which a message can tell from empty ones.
static void lower_part(const Outgoing *o, size_t offset, const MessagePart *part, IrValue kind,
                       IrValue is_absent) {
    const Lowering *l = o->l;
    Row row = {.kind = kind};
    LIST_EACH (column, part->columns) {
        LIST_PUSH(l->c->arena, &row.values,
                  connector_stored_value(o->sink->sink.table, o->row, *column));
    }
    if (part->use.format == &format_raw) {
        is_absent = ir_or(l->ir, is_absent, row.values.items[0].is_null);
    }
    IR_IF (l->ir, is_absent) {
        store_absence(o, offset);
        ir_else(l->ir);
        store_part(o, offset, part->use.format->encode(l, &part->use, &row, false));
    }
}

// NULL if the table does not write it.
static SqlValue metadata_value(const Outgoing *o, KafkaMetadata which) {
    Compiler *c = o->l->c;
    const Table *table = o->sink->sink.table;
    const ConnectorMetadata *metadata = &o->sink->sink.binding->connector->metadata[which];
    const SqlType *type = type_with_nullable(c, connector_metadata_type(c, metadata), true);
    int column = find_written_metadata(table, metadata->key);
    return column == NO_COLUMN
               ? value_null(type)
               : lower_cast(o->l, connector_stored_value(table, o->row, column), type);
}

static void lower_metadata_bytes(const Outgoing *o, size_t offset, KafkaMetadata which) {
    SqlValue value = metadata_value(o, which);
    IR_IF (o->l->ir, value.is_null) {
        store_absence(o, offset);
        ir_else(o->l->ir);
        store_part(o, offset, value_bytes(value_copy(o->l, value)));
    }
}

// Kafka takes no time before 1970, and librdkafka would replace 0 by the present.
static void lower_timestamp(const Outgoing *o) {
    const Lowering *l = o->l;
    size_t offset = offsetof(RtOutgoing, timestamp_ms);
    SqlValue time = metadata_value(o, KAFKA_TIMESTAMP);
    IR_IF (l->ir, time.is_null) {
        ir_store(l->ir, o->message, offset, ir_i64(RT_KAFKA_NO_TIMESTAMP));
        ir_else(l->ir);
        lowering_fail_if(l, ir_less(l->ir, time.first, ir_i64(1)),
                         "table '%s': the timestamp of a message must be after "
                         "1970-01-01 00:00:00 UTC",
                         o->sink->sink.table->name);
        ir_store(l->ir, o->message, offset, time.first);
    }
}

void kafka_lower_sink(Pipeline *p, const Plan *sink, const Row *row) {
    const Lowering *l = &p->l;
    MessageLayout layout =
        message_layout(l->c, sink->span, sink->sink.binding->connector, sink->sink.table);
    IrValue size = ir_i32(sizeof(RtOutgoing));
    Outgoing o = {l, sink, row, IR_CALL(l->ir, std_allocate, l->context, size)};
    IrValue insertion = ir_i32(RT_INSERT);
    if (layout.key.use.format) {
        lower_part(&o, offsetof(RtOutgoing, key), &layout.key, insertion, ir_i32(0));
    } else {
        store_absence(&o, offsetof(RtOutgoing, key));
    }
    if (layout.has_upserts) {
        IrValue is_tombstone = row_is_retraction(l->ir, row);
        lower_part(&o, offsetof(RtOutgoing, value), &layout.value, insertion, is_tombstone);
    } else {
        lower_part(&o, offsetof(RtOutgoing, value), &layout.value, row->kind, ir_i32(0));
    }
    lower_metadata_bytes(&o, offsetof(RtOutgoing, topic), KAFKA_TOPIC);
    lower_metadata_bytes(&o, offsetof(RtOutgoing, headers), KAFKA_HEADERS);
    lower_timestamp(&o);
    Bytes payload = {o.message, size};
    if (l->c->is_distributed) {
        IrValue packed = ir_stack(l->ir, sizeof(StdBytes));
        IR_CALL(l->ir, rt_outgoing_pack, l->context, o.message, packed);
        payload = bytes_load(l->ir, packed, 0);
    }
    pipeline_write_record(p, sink, row->kind, payload, connector_no_route());
}
