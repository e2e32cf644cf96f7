// Rows in the slots of an exchange (runtime/abi.h). Strings stay where they are.
//
//     RtSlot | the key's record, or a StdBytes for it | 8-byte parts | 4-byte parts | null flags
//
// A column that is part of the key is read from the key.
#pragma once
#include "compiler/lower/record.h"
#include "runtime/declare.h"

typedef struct SlotColumn SlotColumn;

typedef struct SlotLayout {
    const Plan *producer;
    bool is_keyed;
    IntList keys;
    int32_t key_length; // RT_KEY_VARIES, or that of every key.
    int32_t size;
    SlotColumn *columns;
} SlotLayout;

// `keys` is NULL for rows that go to no keyed operator.
SlotLayout slot_layout(Compiler *c, const Plan *producer, const IntList *keys);

// Appends the row to one of the stage's outputs.
void slot_send(const Lowering *l, const SlotLayout *layout, int output, const Row *row);

// The same, for a row whose key is already packed. Gives the slot.
IrValue slot_add(const Lowering *l, const SlotLayout *layout, int output, const Row *row, Bytes key,
                 IrValue hash);

// Fills a slot that has no key, wherever it lies.
void slot_store(const Lowering *l, const SlotLayout *layout, IrValue slot, const Row *row);

Row slot_load(const Lowering *l, const SlotLayout *layout, IrValue slot);

typedef LIST(RtSlotString) SlotStringList;

// Where such a slot points to bytes outside itself; and where a sink's RtRecord does.
SlotStringList slot_strings(Compiler *c, const SlotLayout *layout);
SlotStringList slot_strings_of_record(Compiler *c);
