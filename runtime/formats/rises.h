// Notes the rows that raise a chunk's watermark the most, for runtime/exec/jump.h to judge.
#pragma once
#include "runtime/abi.h"

// A decoder calls this for its current row, before it raises context->watermark_ms by more than
// context->largest_rise_ms. That is a few times in a chunk.
HELPER void rt_note_rise(RtContext *context, int64_t time_ms, int64_t watermark_ms);
