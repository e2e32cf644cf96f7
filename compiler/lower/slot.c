#include "compiler/lower/slot.h"

enum { KEY = sizeof(RtSlot) };

struct SlotColumn {
    int key_position; // NO_COLUMN unless it is read from the key.
    size_t first;
    size_t second;
    size_t null_flag;
};

static void place_part(size_t *end, size_t size, IrType part, size_t *offset) {
    if (value_part_size(part) == size) {
        *offset = *end;
        *end += size;
    }
}

static size_t place_columns(const SlotLayout *layout, size_t end) {
    FieldList fields = layout->producer->columns;
    for (size_t size = 8; size >= 2; size /= 2) { // The last round places the null flags.
        for (int i = 0; i < fields.count; i++) {
            SlotColumn *column = &layout->columns[i];
            const SqlType *type = fields.items[i].type;
            if (column->key_position != NO_COLUMN) {
                continue;
            }
            place_part(&end, size, value_first_type(type), &column->first);
            place_part(&end, size, value_second_type(type), &column->second);
            if (size == 2 && type->is_nullable) {
                column->null_flag = end++;
            }
        }
    }
    return end;
}

SlotLayout slot_layout(Compiler *c, const Plan *producer, const IntList *keys) {
    SlotLayout layout = {.producer = producer,
                         .is_keyed = keys != NULL,
                         .columns = ARENA_ARRAY(c->arena, SlotColumn, producer->columns.count)};
    for (int i = 0; i < producer->columns.count; i++) {
        layout.columns[i].key_position = NO_COLUMN;
    }
    if (keys) {
        layout.keys = *keys;
        layout.key_length = record_fixed_length(types_select(c, producer->columns, *keys));
        for (int i = 0; i < keys->count; i++) {
            layout.columns[keys->items[i]].key_position = i;
        }
    }
    bool varies = layout.key_length == RT_KEY_VARIES;
    size_t key_end = KEY + (varies ? sizeof(StdBytes) : (size_t)layout.key_length);
    layout.size = rt_padded((int32_t)place_columns(&layout, key_end));
    return layout;
}

static void store_columns(Ir *ir, const SlotLayout *layout, IrValue slot, ValueList values) {
    for (int i = 0; i < values.count; i++) {
        const SlotColumn *column = &layout->columns[i];
        SqlValue value = values.items[i];
        if (column->key_position != NO_COLUMN) {
            continue;
        }
        ir_store(ir, slot, column->first, value.first);
        if (column->second) {
            ir_store(ir, slot, column->second, value.second);
        }
        if (column->null_flag) {
            ir_store_narrow(ir, 1, slot, column->null_flag, value.is_null);
        }
    }
}

static void store_key(Ir *ir, const SlotLayout *layout, IrValue slot, Bytes key) {
    if (layout->key_length == RT_KEY_VARIES) {
        bytes_store(ir, slot, KEY, key);
    } else {
        ir_copy_memory(ir, ir_at(ir, slot, KEY), key.data, key.length);
    }
}

IrValue slot_add(const Lowering *l, const SlotLayout *layout, int output, const Row *row, Bytes key,
                 IrValue hash) {
    IrValue slot =
        IR_CALL(l->ir, rt_batch_add, l->context, ir_i32(output), ir_i32(layout->size), row->kind);
    if (layout->is_keyed) {
        ir_store(l->ir, slot, offsetof(RtSlot, hash), hash);
        store_key(l->ir, layout, slot, key);
    }
    store_columns(l->ir, layout, slot, row->values);
    return slot;
}

// Whatever can fail comes before the slot is taken, so that a batch never holds half a row. The
// runtime hashes keys of varying length, once the batch is whole.
void slot_send(const Lowering *l, const SlotLayout *layout, int output, const Row *row) {
    Bytes key = {0};
    IrValue hash = ir_i64(0);
    if (layout->is_keyed) {
        key = record_pack_briefly(l, values_select(l->c, row->values, layout->keys));
    }
    if (layout->is_keyed && layout->key_length != RT_KEY_VARIES) {
        hash = IR_CALL(l->ir, rt_hash, key.data, key.length);
    }
    slot_add(l, layout, output, row, key, hash);
}

void slot_store(const Lowering *l, const SlotLayout *layout, IrValue slot, const Row *row) {
    ir_store(l->ir, slot, offsetof(RtSlot, kind), row->kind);
    store_columns(l->ir, layout, slot, row->values);
}

static SqlValue load_column(Ir *ir, const SlotColumn *column, IrValue slot, const SqlType *type) {
    SqlValue value = value_of(type, ir_load(ir, value_first_type(type), slot, column->first));
    if (column->second) {
        value.second = ir_load(ir, value.second.type, slot, column->second);
    }
    if (column->null_flag) {
        value.is_null = ir_load_narrow(ir, 1, false, slot, column->null_flag);
    }
    return value;
}

Row slot_load(const Lowering *l, const SlotLayout *layout, IrValue slot) {
    Ir *ir = l->ir;
    FieldList fields = layout->producer->columns;
    IrValue key = layout->key_length == RT_KEY_VARIES
                      ? ir_load(ir, IR_PTR, slot, KEY + offsetof(StdBytes, data))
                      : ir_at(ir, slot, KEY);
    ValueList keys = record_unpack(l, key, types_select(l->c, fields, layout->keys));
    Row row = {.kind = layout->producer->changes == CHANGES_INSERT
                           ? ir_i32(RT_INSERT)
                           : ir_load(ir, IR_I32, slot, offsetof(RtSlot, kind))};
    for (int i = 0; i < fields.count; i++) {
        const SlotColumn *column = &layout->columns[i];
        LIST_PUSH(l->c->arena, &row.values,
                  column->key_position == NO_COLUMN
                      ? load_column(ir, column, slot, fields.items[i].type)
                      : keys.items[column->key_position]);
    }
    return row;
}

static RtSlotString bytes_at(size_t offset) {
    return (RtSlotString){(int32_t)(offset + offsetof(StdBytes, data)),
                          (int32_t)(offset + offsetof(StdBytes, length))};
}

SlotStringList slot_strings(Compiler *c, const SlotLayout *layout) {
    SlotStringList strings = {0};
    if (layout->key_length == RT_KEY_VARIES) {
        LIST_PUSH(c->arena, &strings, bytes_at(KEY));
    }
    FieldList fields = layout->producer->columns;
    for (int i = 0; i < fields.count; i++) {
        const SlotColumn *column = &layout->columns[i];
        if (column->key_position == NO_COLUMN && value_is_bytes(fields.items[i].type)) {
            LIST_PUSH(c->arena, &strings,
                      (RtSlotString){(int32_t)column->first, (int32_t)column->second,
                                     (int32_t)column->null_flag});
        }
    }
    return strings;
}

SlotStringList slot_strings_of_record(Compiler *c) {
    SlotStringList strings = {0};
    LIST_PUSH(c->arena, &strings, bytes_at(offsetof(RtRecord, payload)));
    LIST_PUSH(c->arena, &strings, bytes_at(offsetof(RtRecord, route)));
    return strings;
}
