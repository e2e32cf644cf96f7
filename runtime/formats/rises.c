#include "runtime/formats/rises.h"

#include "runtime/formats/message_cursor.h"

static int32_t place_of_row(const RtContext *context, const RtChunk *chunk) {
    if (chunk->messages && chunk->cursor) {
        return chunk->cursor->kept
                   ? chunk->error_place - 1 // The message of the pair at hand.
                   : chunk->cursor->places[context->origin - chunk->cursor->first_origin];
    }
    uint32_t row = context->origin - 1 - chunk->earlier_row_count;
    return row < chunk->latest_row_count && !chunk->is_binary ? chunk->places[row] : -1;
}

void rt_note_rise(RtContext *context, int64_t time_ms, int64_t watermark_ms) {
    RtRises *rises = &context->chunk->rises;
    RtRise rise = {context->origin, place_of_row(context, context->chunk), time_ms,
                   context->watermark_ms, watermark_ms};
    if (rise.from_ms == RT_TIME_MIN) {
        rises->first = rise;
        return;
    }
    rises->largest = rise;
    rises->runner_up_ms = context->largest_rise_ms;
    context->largest_rise_ms = (uint64_t)rise.to_ms - (uint64_t)rise.from_ms;
}
