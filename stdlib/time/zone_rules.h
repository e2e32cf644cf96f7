// What a zone is made of: the offsets it has had, and the rule that gives its future ones.
#pragma once
#include "stdlib/time/calendar.h"
#include "stdlib/time/zone.h"

// No wall clock is this far from UTC.
enum { STD_OFFSET_LIMIT_MS = 26 * STD_HOUR_MS };

typedef struct StdZoneOffset {
    int32_t ms;
    const char *abbreviation;
} StdZoneOffset;

// The instants from start_ms up to end_ms, which share an offset. The next period may share it too.
typedef struct StdZonePeriod {
    int64_t start_ms;
    int64_t end_ms;
    StdZoneOffset offset;
} StdZonePeriod;

typedef struct StdZoneTransition {
    int64_t instant_ms;
    StdZoneOffset offset;
} StdZoneTransition;

typedef enum {
    STD_SWITCH_WEEKDAY,     // Mm.w.d: weekday d, from Sunday as 0, in week w; week 5 is the last.
    STD_SWITCH_COMMON_DAY,  // Jn: day n from 1, never counting February 29.
    STD_SWITCH_DAY_OF_YEAR, // n: day n from 0.
} StdSwitchKind;

// When the clocks change each year, by the clock in force until then.
typedef struct StdZoneSwitch {
    StdSwitchKind kind;
    int32_t month;
    int32_t week;
    int32_t day;
    int32_t time_ms;
} StdZoneSwitch;

// A POSIX TZ string, such as EST5EDT,M3.2.0,M11.1.0.
typedef struct StdZoneRule {
    StdZoneOffset standard;
    StdZoneOffset daylight; // Without an abbreviation if the clocks never change.
    StdZoneSwitch to_daylight;
    StdZoneSwitch to_standard;
} StdZoneRule;

struct StdZone {
    StdZonePeriod current; // The one last asked for.
    const char *name;
    StdZoneOffset first; // Before the first transition.
    const StdZoneTransition *transitions;
    int32_t transition_count;
    StdZoneRule rule; // From the last transition on.
};

enum { STD_ZONE_FILE_LIMIT = 1 << 16 };

// One of tzdata's files, as a static job carries it.
typedef struct StdPackedZone {
    const char *name;
    const char *content;
    int64_t size;
} StdPackedZone;

const char *std_zone_folder(void); // Of tzdata.

// Each fills in a zeroed zone, with memory from `arena`, or returns false.
bool std_zone_read_file(StdArena *arena, const char *path, StdZone *zone);
bool std_zone_read_tzif(StdArena *arena, StdBytes rest, StdZone *zone); // What a file holds.
bool std_zone_read_rule(StdArena *arena, StdBytes text, StdZone *zone);

// Makes the period of this instant the current one.
void std_zone_seek(StdZone *zone, int64_t instant_ms);

// The slow path of std_zone_to_instant and std_zone_to_later_instant.
int64_t std_zone_resolve(StdZone *zone, int64_t local_ms, bool prefers_later);

// Saturates, because the extremes stand for the start and the end of time.
static inline int64_t std_zone_shift(int64_t time_ms, int32_t offset_ms) {
    int64_t sum;
    if (STD_UNLIKELY(__builtin_add_overflow(time_ms, offset_ms, &sum))) {
        return offset_ms < 0 ? INT64_MIN : INT64_MAX;
    }
    return sum;
}
