#include "runtime/exec/jump.h"

#include "runtime/monitor/words.h"
#include "stdlib/time/calendar.h"

#include <stdio.h>
#include <sys/param.h>

enum {
    SHORTEST_JUMP_MS = 30 * STD_MINUTE_MS,
    JUMP_FACTOR = 20, // Times the longest rise before it.
    FOLLOWING_ROWS = 20,
};
static const uint64_t LONGEST_GAP_MS = UINT64_C(300) * STD_DAY_MS;

typedef enum { VERDICT_USUAL, VERDICT_SUSPECT, VERDICT_JUMP } Verdict;

// This asks what is plausible in the world, so it takes the real clock. A day covers any time zone.
static bool is_in_future(int64_t time_ms) {
    return time_ms > ((int64_t)time(NULL) * STD_SECOND_MS) + STD_DAY_MS;
}

static uint64_t size_of(const RtRise *rise) {
    return rise->to_ms > rise->from_ms ? (uint64_t)rise->to_ms - (uint64_t)rise->from_ms : 0;
}

static Verdict weigh(const RtRise *rise, uint64_t longest_ms) {
    if (rise->from_ms == RT_TIME_MIN) {
        return is_in_future(rise->time_ms) ? VERDICT_SUSPECT : VERDICT_USUAL;
    }
    uint64_t size_ms = size_of(rise);
    if (size_ms < SHORTEST_JUMP_MS) {
        return VERDICT_USUAL;
    }
    bool leaves_present =
        size_ms >= STD_DAY_MS && is_in_future(rise->time_ms) && !is_in_future(rise->from_ms);
    bool is_beyond_gaps = leaves_present || size_ms >= LONGEST_GAP_MS;
    if (longest_ms == 0) { // Nothing tells yet how sparse the rows are.
        return size_ms >= STD_DAY_MS ? VERDICT_SUSPECT : VERDICT_USUAL;
    }
    if (size_ms / JUMP_FACTOR < longest_ms) {
        return leaves_present ? VERDICT_SUSPECT : VERDICT_USUAL;
    }
    return is_beyond_gaps ? VERDICT_JUMP : VERDICT_SUSPECT;
}

static void describe(RtJumps *jumps, const RtJudgedChunk *judged, const RtRise *rise) {
    const RtStagePlan *source = judged->source;
    bool is_instant = source->is_time_instant;
    char place[RT_JUMP_TEXT_SIZE / 2];
    if (rise->place < 0) {
        snprintf(place, sizeof place, "row %lld", (long long)jumps->suspect_row);
    } else {
        rt_chunk_name_place(judged->chunk, judged->place, rise->place, place, sizeof place);
    }
    char extent[sizeof(RtWords) * 3] = "into the future";
    if (rise->from_ms > RT_TIME_MIN) {
        snprintf(extent, sizeof extent, "%s ahead, from %s",
                 rt_words_duration((int64_t)MIN(size_of(rise), INT64_MAX)).text,
                 rt_words_time(rise->from_ms, is_instant).text);
    }
    snprintf(jumps->suspect_text, sizeof jumps->suspect_text,
             "table '%.80s': %s: a row whose '%.80s' is %s made the watermark jump %s",
             source->endpoint->name, place, source->time_column,
             rt_words_time(rise->time_ms, is_instant).text, extent);
}

static void tell(RtJumps *jumps, int64_t number, const char *text, RtHost *host) {
    int64_t told = atomic_load(&jumps->told_number);
    if (told < number && atomic_compare_exchange_strong(&jumps->told_number, &told, number)) {
        rt_notice(host, "warning: %s", text);
        rt_notice(host, "  Rows behind the watermark are late. If that time is wrong, correct it "
                        "at its source or in");
        rt_notice(host, "  a computed column: a row moves the watermark even if a WHERE drops it.");
    }
}

// A decoder knows only its own chunk, so its rise may start below the source's watermark.
static void take_rise(RtJumps *jumps, const RtJudgedChunk *judged, RtRise rise, RtHost *host) {
    bool is_very_first = rise.from_ms == RT_TIME_MIN && !judged->has_begun;
    if (rise.origin == 0 || rise.to_ms <= jumps->highest_ms) {
        return;
    }
    rise.from_ms = is_very_first ? RT_TIME_MIN : MAX(rise.from_ms, jumps->highest_ms);
    Verdict verdict = weigh(&rise, jumps->longest_rise_ms);
    bool has_history = jumps->longest_rise_ms > 0;
    jumps->highest_ms = rise.to_ms;
    if (!is_very_first) {
        jumps->longest_rise_ms = MAX(jumps->longest_rise_ms, size_of(&rise));
    }
    if (verdict == VERDICT_USUAL) {
        return;
    }
    jumps->suspect_count++;
    jumps->suspect_row = jumps->row_count + rise.origin;
    jumps->suspect_to_ms = rise.to_ms;
    jumps->following_count = has_history ? FOLLOWING_ROWS : 0;
    describe(jumps, judged, &rise);
    if (verdict == VERDICT_JUMP) {
        tell(jumps, jumps->suspect_count, jumps->suspect_text, host);
    }
}

static void suspect(RtJumps *jumps, const RtJudgedChunk *judged, RtSuspicion *suspicion) {
    int64_t origin =
        jumps->suspect_row - jumps->row_count; // Below 1 if it was in an earlier chunk.
    int64_t last = jumps->highest_ms == jumps->suspect_to_ms ? judged->row_count
                                                             : origin + jumps->following_count;
    if (last < 0 || jumps->told_number == jumps->suspect_count) {
        jumps->suspect_row = 0;
        return;
    }
    suspicion->first_origin = (uint32_t)MAX(origin + 1, 1);
    suspicion->last_origin = (uint32_t)last;
    suspicion->suspect_number = jumps->suspect_count;
    memcpy(suspicion->text, jumps->suspect_text, sizeof suspicion->text);
}

void rt_jumps_judge(RtJumps *jumps, const RtJudgedChunk *judged, RtHost *host,
                    RtSuspicion *suspicion) {
    const RtRises *rises = &judged->chunk->rises;
    take_rise(jumps, judged, rises->first, host);
    if (rises->largest.from_ms > jumps->highest_ms) {
        uint64_t climbed_ms = (uint64_t)rises->largest.from_ms - (uint64_t)jumps->highest_ms;
        jumps->longest_rise_ms = MAX(jumps->longest_rise_ms, MIN(rises->runner_up_ms, climbed_ms));
    }
    take_rise(jumps, judged, rises->largest, host);
    jumps->highest_ms = MAX(jumps->highest_ms, judged->watermark_ms);
    if (jumps->suspect_row > 0) {
        suspect(jumps, judged, suspicion);
    }
    jumps->row_count += judged->row_count;
}

void rt_jumps_confirm(RtJumps *jumps, const RtSuspicion *suspicion, const RtBatch *late_origins,
                      RtHost *host) {
    for (const char *next = late_origins->slots; next != late_origins->next;
         next += sizeof(uint32_t)) {
        uint32_t origin = *(const uint32_t *)next;
        if (origin >= suspicion->first_origin && origin <= suspicion->last_origin) {
            tell(jumps, suspicion->suspect_number, suspicion->text, host);
            return;
        }
    }
}
