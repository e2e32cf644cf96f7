// Reads tzdata's TZif files (RFC 8536), and the POSIX TZ string that ends each.
#include "stdlib/scanner.h"
#include "stdlib/time/zone_rules.h"

#include <stdio.h>

enum { HEADER_SIZE = 44, TYPE_SIZE = 6, MAX_SWITCH_HOURS = 167 };

// Later than any real transition, and small enough to count in milliseconds.
static const int64_t transition_limit_seconds = INT64_C(1) << 50;

// EST, or <+0530>.
static bool take_abbreviation(StdArena *arena, StdBytes *rest, StdZoneOffset *offset) {
    bool is_quoted = std_take(rest, '<');
    int32_t length = 0;
    while (length < rest->length &&
           (is_quoted ? rest->data[length] != '>' : std_is_letter(rest->data[length]))) {
        length++;
    }
    offset->abbreviation = std_arena_copy(arena, rest->data, (size_t)length);
    std_skip(rest, length);
    return length >= 3 && (!is_quoted || std_take(rest, '>'));
}

// [+-]h[:mm[:ss]]
static bool take_duration(StdBytes *rest, int32_t max_hours, int32_t *duration_ms) {
    bool is_negative = std_take_minus(rest);
    int32_t hours;
    int32_t minutes = 0;
    int32_t seconds = 0;
    if (!std_take_number(rest, 1, 3, &hours) || hours > max_hours ||
        (std_take(rest, ':') && !std_take_number(rest, 1, 2, &minutes)) ||
        (std_take(rest, ':') && !std_take_number(rest, 1, 2, &seconds))) {
        return false;
    }
    int32_t magnitude = ((hours * 60 + minutes) * 60 + seconds) * STD_SECOND_MS;
    *duration_ms = is_negative ? -magnitude : magnitude;
    return minutes < 60 && seconds < 60;
}

// POSIX counts westward.
static bool take_posix_offset(StdBytes *rest, StdZoneOffset *offset) {
    int32_t west_ms;
    if (!take_duration(rest, 24, &west_ms)) {
        return false;
    }
    offset->ms = -west_ms;
    return true;
}

static bool take_between(StdBytes *rest, int32_t least, int32_t most, int32_t *value) {
    return std_take_number(rest, 1, 3, value) && *value >= least && *value <= most;
}

static bool take_switch_day(StdBytes *rest, StdZoneSwitch *change) {
    if (std_take(rest, 'M')) {
        change->kind = STD_SWITCH_WEEKDAY;
        return take_between(rest, 1, 12, &change->month) && std_take(rest, '.') &&
               take_between(rest, 1, 5, &change->week) && std_take(rest, '.') &&
               take_between(rest, 0, 6, &change->day);
    }
    change->kind = std_take(rest, 'J') ? STD_SWITCH_COMMON_DAY : STD_SWITCH_DAY_OF_YEAR;
    return take_between(rest, 0, 365, &change->day);
}

static bool take_switch(StdBytes *rest, StdZoneSwitch *change) {
    change->time_ms = 2 * STD_HOUR_MS;
    return std_take(rest, ',') && take_switch_day(rest, change) &&
           (!std_take(rest, '/') || take_duration(rest, MAX_SWITCH_HOURS, &change->time_ms));
}

bool std_zone_read_rule(StdArena *arena, StdBytes text, StdZone *zone) {
    StdZoneRule *rule = &zone->rule;
    if (!take_abbreviation(arena, &text, &rule->standard) ||
        !take_posix_offset(&text, &rule->standard)) {
        return false;
    }
    if (text.length == 0) {
        return true;
    }
    if (!take_abbreviation(arena, &text, &rule->daylight)) {
        return false;
    }
    if (!take_posix_offset(&text, &rule->daylight)) {
        rule->daylight.ms = rule->standard.ms + STD_HOUR_MS;
    }
    return take_switch(&text, &rule->to_daylight) && take_switch(&text, &rule->to_standard) &&
           text.length == 0;
}

static int64_t read_big_endian(const char *data, int size) {
    uint64_t value = (int8_t)data[0] < 0 ? UINT64_MAX : 0;
    for (int i = 0; i < size; i++) {
        value = value << 8 | (uint8_t)data[i];
    }
    return (int64_t)value;
}

// The counts of a header, in their order.
enum { UT_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, TRANSITIONS, TYPES, CHARACTERS, COUNT_KINDS };

typedef struct Block {
    int32_t counts[COUNT_KINDS];
    const char *times;
    const char *type_indexes;
    const char *types;
    const char *characters;
} Block;

// A file has a block with times of 4 bytes, and then the same with times of 8.
static bool take_block(StdBytes *rest, int32_t time_size, Block *block) {
    if (rest->length < HEADER_SIZE || memcmp(rest->data, "TZif", 4) != 0) {
        return false;
    }
    int32_t *counts = block->counts;
    for (ptrdiff_t i = 0; i < COUNT_KINDS; i++) {
        counts[i] = (int32_t)read_big_endian(rest->data + 20 + 4 * i, 4);
        if (counts[i] < 0 || counts[i] > STD_ZONE_FILE_LIMIT) {
            return false;
        }
    }
    int32_t size = HEADER_SIZE + counts[TRANSITIONS] * (time_size + 1) + counts[TYPES] * TYPE_SIZE +
                   counts[CHARACTERS] + counts[STANDARD_FLAGS] + counts[UT_FLAGS];
    if (size > rest->length || counts[LEAP_SECONDS] != 0) { // SQL's clock has no leap seconds.
        return false;
    }
    block->times = rest->data + HEADER_SIZE;
    block->type_indexes = block->times + (ptrdiff_t)counts[TRANSITIONS] * time_size;
    block->types = block->type_indexes + counts[TRANSITIONS];
    block->characters = block->types + (ptrdiff_t)counts[TYPES] * TYPE_SIZE;
    std_skip(rest, size);
    return true;
}

static bool read_type(const Block *block, uint8_t index, StdZoneOffset *offset) {
    if (index >= block->counts[TYPES]) {
        return false;
    }
    const char *type = block->types + (ptrdiff_t)index * TYPE_SIZE;
    int64_t ms = read_big_endian(type, 4) * STD_SECOND_MS;
    uint8_t start = (uint8_t)type[5];
    if (start >= block->counts[CHARACTERS] || std_magnitude(ms) >= STD_OFFSET_LIMIT_MS) {
        return false;
    }
    *offset = (StdZoneOffset){(int32_t)ms, block->characters + start};
    return true;
}

static bool read_transitions(StdArena *arena, const Block *block, StdZone *zone) {
    StdZoneTransition *transitions =
        ARENA_ARRAY(arena, StdZoneTransition, block->counts[TRANSITIONS]);
    zone->transitions = transitions;
    int64_t previous = -transition_limit_seconds;
    for (ptrdiff_t i = 0; i < block->counts[TRANSITIONS]; i++) {
        int64_t seconds = read_big_endian(block->times + 8 * i, 8);
        if (seconds >= transition_limit_seconds ||
            !read_type(block, (uint8_t)block->type_indexes[i], &zone->rule.standard)) {
            return false;
        }
        if (seconds > previous) { // Some files open with a transition at the dawn of time.
            transitions[zone->transition_count++] =
                (StdZoneTransition){seconds * STD_SECOND_MS, zone->rule.standard};
            previous = seconds;
        }
    }
    return true;
}

bool std_zone_read_tzif(StdArena *arena, StdBytes rest, StdZone *zone) {
    Block block;
    if (!take_block(&rest, 4, &block) || !take_block(&rest, 8, &block)) {
        return false;
    }
    block.characters = std_arena_copy(arena, block.characters, (size_t)block.counts[CHARACTERS]);
    if (!read_type(&block, 0, &zone->first)) {
        return false;
    }
    zone->rule.standard = zone->first;
    if (!read_transitions(arena, &block, zone) || !std_take(&rest, '\n') || rest.length == 0 ||
        rest.data[rest.length - 1] != '\n') {
        return false;
    }
    rest.length--;
    // Without a rule, the last offset stays.
    return rest.length == 0 || std_zone_read_rule(arena, rest, zone);
}

bool std_zone_read_file(StdArena *arena, const char *path, StdZone *zone) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    char bytes[STD_ZONE_FILE_LIMIT];
    StdBytes content = {bytes, (int32_t)fread(bytes, 1, sizeof bytes, file)};
    fclose(file);
    return std_zone_read_tzif(arena, content, zone);
}
