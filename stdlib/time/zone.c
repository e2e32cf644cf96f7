// Finds the zone that a name means.
#include "stdlib/time/zone.h"

#include "stdlib/scanner.h"
#include "stdlib/text.h"
#include "stdlib/time/zone_rules.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

// The three-letter names that java.util.TimeZone knows and tzdata does not.
static const char *const java_aliases[][2] = {
    {"ACT", "Australia/Darwin"},
    {"AET", "Australia/Sydney"},
    {"AGT", "America/Argentina/Buenos_Aires"},
    {"ART", "Africa/Cairo"},
    {"AST", "America/Anchorage"},
    {"BET", "America/Sao_Paulo"},
    {"BST", "Asia/Dhaka"},
    {"CAT", "Africa/Harare"},
    {"CNT", "America/St_Johns"},
    {"CST", "America/Chicago"},
    {"CTT", "Asia/Shanghai"},
    {"EAT", "Africa/Addis_Ababa"},
    {"ECT", "Europe/Paris"},
    {"IET", "America/Indiana/Indianapolis"},
    {"IST", "Asia/Kolkata"},
    {"JST", "Asia/Tokyo"},
    {"MIT", "Pacific/Apia"},
    {"NET", "Asia/Yerevan"},
    {"NST", "Pacific/Auckland"},
    {"PLT", "Asia/Karachi"},
    {"PNT", "America/Phoenix"},
    {"PRT", "America/Puerto_Rico"},
    {"PST", "America/Los_Angeles"},
    {"SST", "Pacific/Guadalcanal"},
    {"VST", "Asia/Ho_Chi_Minh"},
};

// Takes the next two digits of an offset, with or without their colon.
static bool take_sixtieths(StdBytes *rest, int32_t *value) {
    StdBytes after = *rest;
    std_take(&after, ':');
    if (!std_take_number(&after, 2, 2, value)) {
        return false;
    }
    *rest = after;
    return true;
}

bool std_take_offset(StdBytes *rest, int32_t *offset_ms) {
    if (std_take(rest, 'Z')) {
        *offset_ms = 0;
        return true;
    }
    StdBytes after = *rest;
    bool is_negative = std_take(&after, '-');
    int32_t hours;
    if ((!is_negative && !std_take(&after, '+')) ||
        !std_take_number(&after, 1, std_leading_digits(after) == 3 ? 1 : 2, &hours)) {
        return false;
    }
    int32_t minutes = 0;
    int32_t seconds = 0;
    if (take_sixtieths(&after, &minutes)) {
        take_sixtieths(&after, &seconds);
    }
    int32_t magnitude = ((hours * 60 + minutes) * 60 + seconds) * STD_SECOND_MS;
    if (minutes >= 60 || seconds >= 60 || magnitude > 18 * STD_HOUR_MS) {
        return false;
    }
    *offset_ms = is_negative ? -magnitude : magnitude;
    *rest = after;
    return true;
}

static bool read_fixed(StdArena *arena, StdBytes name, StdZone *zone) {
    StdBytes rest = name;
    bool has_prefix =
        std_take_word(&rest, "UTC") || std_take_word(&rest, "GMT") || std_take_word(&rest, "UT");
    int prefix_length = name.length - rest.length;
    int32_t ms = 0;
    if ((!std_take_offset(&rest, &ms) && !has_prefix) || rest.length > 0) {
        return false;
    }
    int minutes = abs(ms) / STD_MINUTE_MS;
    if (ms != 0) {
        zone->name = std_arena_format(arena, "%.*s%c%02d:%02d", prefix_length, name.data,
                                      ms < 0 ? '-' : '+', minutes / 60, minutes % 60);
    } else {
        zone->name = has_prefix ? std_arena_copy(arena, name.data, (size_t)prefix_length) : "Z";
    }
    zone->rule.standard = (StdZoneOffset){ms, zone->name};
    return true;
}

// Without dots, no name leads out of the folder.
static bool is_file_name(StdBytes name) {
    for (int32_t i = 0; i < name.length; i++) {
        char byte = name.data[i];
        if (!std_is_letter(byte) && !std_is_digit(byte) && !std_is_one_of(byte, "/_-+")) {
            return false;
        }
    }
    return name.length > 0 && name.length <= NAME_MAX && name.data[0] != '/';
}

const char *std_zone_folder(void) {
    const char *folder = getenv("TZDIR");
    return folder && *folder ? folder : "/usr/share/zoneinfo";
}

static bool read_installed(StdArena *arena, StdBytes name, StdZone *zone) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%.*s", std_zone_folder(), name.length, name.data) <
               PATH_MAX &&
           std_zone_read_file(arena, path, zone);
}

// Only a static job defines it. It ends with a NULL name.
extern const StdPackedZone std_packed_zones[] __attribute__((weak));

static bool read_packed(StdArena *arena, StdBytes name, StdZone *zone) {
    for (const StdPackedZone *packed = std_packed_zones; packed && packed->name; packed++) {
        if (std_bytes_equal(name.data, name.length, packed->name, (int32_t)strlen(packed->name))) {
            *zone = (StdZone){0};
            return std_zone_read_tzif(arena, (StdBytes){packed->content, (int32_t)packed->size},
                                      zone);
        }
    }
    return false;
}

static bool read_named(StdArena *arena, StdBytes name, StdZone *zone) {
    if (read_fixed(arena, name, zone)) {
        return true;
    }
    for (int i = 0; i < STD_COUNT(java_aliases); i++) {
        if (std_bytes_equal(name.data, name.length, java_aliases[i][0], 3)) {
            name = std_bytes_of(java_aliases[i][1]);
        }
    }
    if (!is_file_name(name) ||
        !(read_installed(arena, name, zone) || read_packed(arena, name, zone))) {
        *zone = (StdZone){0};
        return false;
    }
    zone->name = std_arena_copy(arena, name.data, (size_t)name.length);
    return true;
}

// The name of a file under tzdata's folder, which `path` may link to.
static const char *name_of_path(StdArena *arena, const char *path) {
    static const char folder[] = "zoneinfo/";
    char target[PATH_MAX];
    const char *found = realpath(path, target) ? strstr(target, folder) : NULL;
    return std_arena_format(arena, "%s", found ? found + strlen(folder) : path);
}

static bool read_machine_setting(StdArena *arena, const char *setting, StdZone *zone) {
    if (setting[0] == '/') {
        zone->name = name_of_path(arena, setting);
        return std_zone_read_file(arena, setting, zone);
    }
    if (read_named(arena, std_bytes_of(setting), zone)) {
        return true;
    }
    zone->name = std_arena_format(arena, "%s", setting);
    return std_zone_read_rule(arena, std_bytes_of(setting), zone);
}

StdZone *std_zone_load(StdArena *arena, const char *name, int32_t length) {
    StdZone loaded = {0};
    if (length == 0) {
        const char *setting = getenv("TZ");
        setting = setting ? setting + (setting[0] == ':') : "/etc/localtime";
        if (!read_machine_setting(arena, setting, &loaded)) {
            loaded = (StdZone){.name = "UTC", .rule.standard = {0, "UTC"}};
        }
    } else if (!read_named(arena, (StdBytes){name, length}, &loaded)) {
        return NULL;
    }
    std_zone_seek(&loaded, 0);
    StdZone *zone = ARENA_NEW(arena, StdZone);
    *zone = loaded;
    return zone;
}

StdZone *std_zone_open(StdContext *context, const char *name, int32_t length) {
    StdZone *zone = std_zone_load(&context->arena, name, length);
    if (!zone) {
        std_fail(context, "unknown time zone '%.*s'", length, name);
    }
    return zone;
}

const char *std_zone_name(const StdZone *zone) {
    return zone->name;
}
