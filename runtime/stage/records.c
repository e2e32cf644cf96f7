#include "runtime/stage/records.h"

#include <sys/param.h>

bool rt_records_write(const RtSinkType *type, void *sink, const RtBatch *batch, RtWriteCount *count,
                      RtError *error) {
    const RtRecord *end = (const RtRecord *)batch->next;
    for (const RtRecord *first = (const RtRecord *)batch->slots; first != end;) {
        const RtRecord *stop = first;
        int64_t bytes = 0;
        for (; stop < end && stop->slot.kind < RT_WATERMARK; stop++) {
            bytes += MAX(stop->payload.length, 0);
        }
        count->bytes += bytes;
        count->rows += stop - first;
        if (stop > first && !type->write(sink, first, (size_t)(stop - first), error)) {
            return false;
        }
        if (stop < end && stop->slot.kind == RT_WATERMARK && type->watermark &&
            !type->watermark(sink, stop->slot.watermark_ms, error)) {
            return false;
        }
        first = stop < end ? stop + 1 : end;
    }
    return true;
}
