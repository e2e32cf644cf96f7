#include "runtime/exec/flags.h"

#include "runtime/monitor/http/address.h"
#include "stdlib/nearest.h"
#include "stdlib/quantity.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_CHUNK_BYTES = 256 << 10, LARGEST_CHUNK_BYTES = 64 << 20 };
enum { LEAST_MEMORY_LIMIT = 1 << 20 };

typedef enum {
    FLAG_FORMAT,
    FLAG_THREADS,
    FLAG_CHUNK_BYTES,
    FLAG_OPTION,
    FLAG_CHECKPOINT_FOLDER,
    FLAG_CHECKPOINT_INTERVAL,
    FLAG_DROP_STATE,
    FLAG_MEMORY_LIMIT,
    FLAG_STOP_AFTER_ROWS,
    FLAG_STATS,
    FLAG_PROGRESS,
    FLAG_HTTP,
    FLAG_COUNT
} Flag;

static const char *const FLAG_NAMES[FLAG_COUNT + 1] = {
    "--format",     "--threads",        "--chunk-bytes",
    "--option",     "--checkpoint-dir", "--checkpoint-interval",
    "--drop-state", "--memory-limit",   "--stop-after-rows",
    "--stats",      "--progress",       "--http"};
static const char *const FORMAT_NAMES[] = {"table", "csv", "json", "changelog", "retract", NULL};

static int position_of(const char *name, const char *const *names) {
    for (int i = 0; names[i]; i++) {
        if (strcmp(name, names[i]) == 0) {
            return i;
        }
    }
    return -1;
}

RtFlags rt_flags_default(void) {
    return (RtFlags){.format = RT_RESULT_TABLE, .chunk_bytes = DEFAULT_CHUNK_BYTES};
}

// Whether `name`, such as "--format", is a job flag.
static bool is_job_flag(const char *name) {
    return position_of(name, FLAG_NAMES) >= 0;
}

const char *const *rt_flags_names(void) {
    return FLAG_NAMES;
}

bool rt_flags_takes_value(const char *name) {
    return position_of(name, FLAG_NAMES) != FLAG_STATS;
}

static bool set_format(RtFlags *flags, const char *value, RtError *error) {
    int format = position_of(value, FORMAT_NAMES);
    if (format < 0) {
        return rt_error(error, "--format takes table, csv, json, changelog or retract, not '%s'",
                        value);
    }
    flags->format = (RtResultFormat)format;
    return true;
}

static bool set_count(int *count, const char *name, const char *value, int most, RtError *error) {
    char *end = NULL;
    long number = strtol(value, &end, 10);
    if (end == value || *end != '\0' || number < 1 || number > most) {
        return rt_error(error, "%s takes a number from 1 to %d, not '%s'", name, most, value);
    }
    *count = (int)number;
    return true;
}

// The message leaves the value out, as it may be a password.
static bool add_option(RtFlags *flags, const char *value, RtError *error) {
    size_t length = strcspn(value, "=");
    if (!value[length] || !memchr(value, '.', length)) {
        return rt_error(error, "--option takes TABLE.KEY=VALUE, not '%.*s%s'", (int)length, value,
                        value[length] ? "=..." : "");
    }
    if (flags->option_count == RT_MOST_OPTION_FLAGS) {
        return rt_error(error, "--option can be given %d times at most", RT_MOST_OPTION_FLAGS);
    }
    flags->options[flags->option_count++] = value;
    return true;
}

static bool add_dropped(RtFlags *flags, const char *value, RtError *error) {
    if (flags->dropped_count == RT_MOST_OPTION_FLAGS) {
        return rt_error(error, "--drop-state can be given %d times at most", RT_MOST_OPTION_FLAGS);
    }
    flags->dropped[flags->dropped_count++] = value;
    return true;
}

static bool set_folder(RtFlags *flags, const char *value, RtError *error) {
    flags->checkpoint_folder = value;
    return *value || rt_error(error, "--checkpoint-dir needs the name of a folder");
}

static bool set_interval(RtFlags *flags, const char *value, RtError *error) {
    return (std_parse_duration_ms(value, &flags->checkpoint_interval_ms) &&
            flags->checkpoint_interval_ms >= RT_SHORTEST_CHECKPOINT_INTERVAL_MS) ||
           rt_error(error,
                    "--checkpoint-interval takes a duration from %d ms, such as 30s, not '%s'",
                    RT_SHORTEST_CHECKPOINT_INTERVAL_MS, value);
}

static bool set_memory_limit(RtFlags *flags, const char *value, RtError *error) {
    return (std_parse_memory_size(value, &flags->memory_limit_bytes) &&
            flags->memory_limit_bytes >= LEAST_MEMORY_LIMIT) ||
           rt_error(error, "--memory-limit takes a size from 1m, such as 512m or 4g, not '%s'",
                    value);
}

static bool set_stats(RtFlags *flags, const char *value, RtError *error) {
    flags->prints_stats = true;
    return !value || !*value || rt_error(error, "--stats takes no value");
}

static bool set_progress(RtFlags *flags, const char *value, RtError *error) {
    flags->shows_progress = strcmp(value, "auto") == 0;
    return flags->shows_progress || strcmp(value, "off") == 0 ||
           rt_error(error, "--progress takes auto or off, not '%s'", value);
}

static bool refuse_flag(const char *name, RtError *error) {
    const char *nearest = std_nearest_name(name, FLAG_NAMES, FLAG_COUNT);
    return nearest ? rt_error(error, "unknown flag '%s'; did you mean '%s'?", name, nearest)
                   : rt_error(error, "unknown argument '%s'", name);
}

bool rt_flags_set(RtFlags *flags, const char *name, const char *value, RtError *error) {
    int flag = position_of(name, FLAG_NAMES);
    switch (flag < 0 ? FLAG_COUNT : (Flag)flag) {
    case FLAG_FORMAT: return set_format(flags, value, error);
    case FLAG_THREADS: return set_count(&flags->threads, name, value, RT_MOST_THREADS, error);
    case FLAG_CHUNK_BYTES:
        return set_count(&flags->chunk_bytes, name, value, LARGEST_CHUNK_BYTES, error);
    case FLAG_OPTION: return add_option(flags, value, error);
    case FLAG_CHECKPOINT_FOLDER: return set_folder(flags, value, error);
    case FLAG_CHECKPOINT_INTERVAL: return set_interval(flags, value, error);
    case FLAG_DROP_STATE: return add_dropped(flags, value, error);
    case FLAG_MEMORY_LIMIT: return set_memory_limit(flags, value, error);
    case FLAG_STOP_AFTER_ROWS:
        return set_count(&flags->stop_after_rows, name, value, INT32_MAX, error);
    case FLAG_STATS: return set_stats(flags, value, error);
    case FLAG_PROGRESS: return set_progress(flags, value, error);
    case FLAG_HTTP:
        flags->http_address = value;
        return rt_address_parse(value, &(RtAddress){0}, error);
    case FLAG_COUNT: break;
    }
    return refuse_flag(name, error);
}

bool rt_flags_parse(RtFlags *flags, int argc, char **argv, int *index, RtError *error) {
    const char *word = argv[*index];
    const char *equals = strchrnul(word, '=');
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)(equals - word), word);
    if (!is_job_flag(name)) {
        return refuse_flag(name, error);
    }
    if (*equals == '=') {
        return rt_flags_set(flags, name, equals + 1, error);
    }
    if (!rt_flags_takes_value(name)) {
        return rt_flags_set(flags, name, NULL, error);
    }
    if (*index + 1 == argc) {
        return rt_error(error, "%s needs a value", name);
    }
    return rt_flags_set(flags, name, argv[++*index], error);
}

const char *rt_flags_help(void) {
    return "  --format table|csv|json|changelog|retract\n"
           "                      how results print; by default, table\n"
           "  --option TABLE.KEY=VALUE\n"
           "                      sets an option of a table, such as its path; repeatable\n"
           "  --stats             prints rows, late rows, state and watermark for each\n"
           "                      operator, at the end and on SIGUSR1\n"
           "  --progress auto|off auto, the default, shows progress on a terminal\n"
           "  --http [HOST:]PORT  serves metrics and a live page, on loopback unless HOST is\n"
           "                      given\n"
           "  --threads N         the most threads that the job may use\n"
           "  --memory-limit SIZE the most memory that its state may take, such as 4g\n"
           "  --checkpoint-dir DIR\n"
           "                      stores checkpoints there, and goes on from the newest\n"
           "  --checkpoint-interval DURATION\n"
           "                      the time between them (default 10s)\n"
           "  --drop-state NAME   goes on without the state that an edit has no place for;\n"
           "                      repeatable\n"
           "  --stop-after-rows N stops, as for SIGTERM, once it has read that many rows\n"
           "  --chunk-bytes N     how much input is read at a time (default 262144)\n";
}
