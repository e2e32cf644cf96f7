// In a packed slot, a pointer is replaced by one more than its offset among the strings; NULL by 0.
#include "runtime/flink/parcel.h"

#include <assert.h>

static char *add_slot(RtParcelDraft *draft, size_t size) {
    size_t head_size = draft->bytes.size == 0 ? sizeof(RtParcelHead) : 0;
    if (!rt_out_reserve(&draft->bytes, head_size + size)) {
        return NULL;
    }
    draft->bytes.size += head_size + size;
    return draft->bytes.data + draft->bytes.size - size;
}

static uintptr_t pack_string(RtOutBuffer *strings, const char *slot, const RtSlotString *place) {
    const char *data = *(const char *const *)(slot + place->data);
    if (!data || (place->null_flag > 0 && slot[place->null_flag])) {
        return 0;
    }
    uintptr_t packed = strings->size + 1;
    int32_t length = *(const int32_t *)(slot + place->length);
    rt_out_append(strings, data, length > 0 ? (size_t)length : 0);
    return packed;
}

void rt_parcel_add_row(RtParcelDraft *draft, const RtExchangePlan *exchange, const RtSlot *slot) {
    char *copy = add_slot(draft, (size_t)exchange->slot_size);
    if (!copy) {
        return;
    }
    memcpy(copy, slot, (size_t)exchange->slot_size);
    for (int i = 0; i < exchange->string_count; i++) {
        const RtSlotString *place = &exchange->strings[i];
        uintptr_t packed = pack_string(&draft->strings, (const char *)slot, place);
        memcpy(copy + place->data, &packed, sizeof packed);
    }
}

void rt_parcel_add_mark(RtParcelDraft *draft, const RtExchangePlan *exchange,
                        int64_t watermark_ms) {
    char *slot = add_slot(draft, (size_t)exchange->slot_size);
    if (slot) {
        memset(slot, 0, (size_t)exchange->slot_size);
        *(RtSlot *)slot = (RtSlot){.watermark_ms = watermark_ms, .kind = RT_WATERMARK};
    }
}

StdBytes rt_parcel_seal(RtParcelDraft *draft, RtParcelHead head) {
    RtOutBuffer *bytes = &draft->bytes;
    head.slots_size = (int32_t)(bytes->size - sizeof head);
    rt_out_append(bytes, draft->strings.data, draft->strings.size);
    if (bytes->is_exhausted || draft->strings.is_exhausted || bytes->size > INT32_MAX) {
        return (StdBytes){0};
    }
    memcpy(bytes->data, &head, sizeof head);
    StdBytes parcel = {bytes->data, (int32_t)bytes->size};
    bytes->size = draft->strings.size = 0;
    return parcel;
}

void rt_parcel_destroy(RtParcelDraft *draft) {
    rt_out_destroy(&draft->bytes);
    rt_out_destroy(&draft->strings);
}

RtBatch rt_parcel_open(char *parcel, const RtStagePlan *stage, int *port) {
    const RtParcelHead *head = (const RtParcelHead *)parcel;
    assert(head->port >= 0 && head->port < stage->inputs.count);
    *port = head->port;
    const RtExchangePlan *exchange = stage->inputs.items[head->port];
    char *slots = parcel + sizeof *head;
    char *strings = slots + head->slots_size;
    for (char *slot = slots; slot < strings; slot += exchange->slot_size) {
        for (int i = 0; i < exchange->string_count; i++) {
            char **data = (char **)(slot + exchange->strings[i].data);
            uintptr_t packed = (uintptr_t)*data;
            *data = packed ? strings + packed - 1 : NULL;
        }
    }
    return (RtBatch){strings, strings, slots, exchange->slot_size};
}
