// Checks SET statements, and derives the settings that shape a plan.
#include "compiler/catalog/settings.h"

#include "compiler/catalog/setting_keys.h"
#include "runtime/exec/flags.h"
#include "runtime/files.h"
#include "runtime/options.h"
#include "stdlib/quantity.h"
#include "stdlib/time/zone.h"

static bool read_time_zone(Compiler *c, Settings *settings) {
    const Option *option = option_find(settings->entries, "table.local-time-zone");
    settings->time_zone = "";
    if (!option || strcmp(option->value, "default") == 0) {
        return true;
    }
    int32_t length = (int32_t)strlen(option->value);
    if (length == 0 || !std_zone_load(c->arena, option->value, length)) {
        diag_error(c, option->span, "unknown time zone '%s'", option->value);
        diag_hint(c, "write a name such as 'Asia/Shanghai', or an offset such as 'GMT+08:00'");
        return false;
    }
    settings->time_zone = option->value;
    return true;
}

static bool read_statement_keys(Compiler *c, Settings *settings) {
    static const char *const modes[] = {"streaming", "batch", "automatic", NULL};
    OptionList entries = settings->entries;
    int mode = 0;
    bool takes_hints = true;
    bool is_valid =
        option_choice(c, entries, "execution.runtime-mode", modes, &mode) &&
        option_boolean(c, entries, "table.dml-sync", &settings->awaits_inserts) &&
        option_boolean(c, entries, "stc.optimizer.all-code", &settings->optimizes_all_code) &&
        option_boolean(c, entries, "table.dynamic-table-options.enabled", &takes_hints);
    settings->is_batch = mode == 1;
    settings->is_automatic = mode == 2;
    settings->forbids_options_hints = !takes_hints;
    return is_valid;
}

static bool read_sample_size(Compiler *c, Settings *settings) {
    enum { USUAL_BYTES = 1 << 20, LEAST_BYTES = 1 << 10, MOST_BYTES = 512 << 20 };
    const Option *option = option_find(settings->entries, "stc.infer.sample-size");
    int64_t *bytes = &settings->sample_bytes;
    *bytes = USUAL_BYTES;
    return !option ||
           (std_parse_memory_size(option->value, bytes) && *bytes >= LEAST_BYTES &&
            *bytes <= MOST_BYTES) ||
           option_invalid(c, option, "a size from '1 kb' to '512 mb'");
}

static bool read_star_omissions(Compiler *c, OptionList entries, StarOmissions *omissions) {
    static const char *const choices[] = {"EXCLUDE_DEFAULT_VIRTUAL_METADATA_COLUMNS",
                                          "EXCLUDE_ALIASED_VIRTUAL_METADATA_COLUMNS", NULL};
    const Option *option = option_find(entries, "table.column-expansion-strategy");
    char *rest = option ? std_arena_copy(c->arena, option->value, strlen(option->value)) : NULL;
    while (rest) {
        Option part = {option->key, strsep(&rest, ";,[] "), option->span};
        int choice = -1;
        if (*part.value && !option_choice(c, (OptionList){&part, 1}, part.key, choices, &choice)) {
            return false;
        }
        omissions->without_key |= choice == 0;
        omissions->with_key |= choice == 1;
    }
    return true;
}

// Flink spells "not set" as -1.
static bool read_count(Compiler *c, OptionList entries, const char *key, int64_t maximum,
                       int64_t *count) {
    return strcmp(option_text(entries, key, ""), "-1") == 0 ||
           option_integer(c, entries, key, 1, maximum, count);
}

static bool read_parallelism(Compiler *c, Settings *settings) {
    enum { FLINK_LIMIT = 1 << 15 };
    int64_t usual = 0;
    int64_t most = 0;
    bool is_valid =
        read_count(c, settings->entries, "parallelism.default", FLINK_LIMIT, &usual) &&
        read_count(c, settings->entries, "pipeline.max-parallelism", FLINK_LIMIT, &most);
    settings->parallelism = (int32_t)usual;
    settings->max_parallelism = (int32_t)most;
    return is_valid;
}

static bool read_state_keys(Compiler *c, Settings *settings) {
    OptionList entries = settings->entries;
    MiniBatch *batch = &settings->mini_batch;
    return option_duration_ms(c, entries, "table.exec.state.ttl", &settings->state_ttl_ms) &&
           option_boolean(c, entries, "table.exec.mini-batch.enabled", &batch->is_enabled) &&
           option_duration_ms(c, entries, "table.exec.mini-batch.allow-latency",
                              &batch->latency_ms) &&
           read_count(c, entries, "table.exec.mini-batch.size", INT64_MAX, &batch->size);
}

static bool read_source_keys(Compiler *c, Settings *settings) {
    return option_duration_ms(c, settings->entries, "table.exec.source.idle-timeout",
                              &settings->idle_timeout_ms) &&
           option_boolean(c, settings->entries, "table.exec.source.cdc-events-duplicate",
                          &settings->has_duplicate_cdc_events);
}

static bool read_sink_keys(Compiler *c, Settings *settings) {
    static const char *const null_choices[] = {"ERROR", "DROP", NULL};
    static const char *const length_choices[] = {"IGNORE", "TRIM_PAD", "ERROR", NULL};
    static const char *const need_choices[] = {"AUTO", "NONE", "FORCE", NULL};
    OptionList entries = settings->entries;
    int shuffle = KEYED_SHUFFLE_AUTO;
    int nulls = 0;
    int lengths = LENGTHS_IGNORED;
    int upserts = MATERIALIZE_AUTO;
    bool is_valid =
        option_choice(c, entries, "table.exec.sink.not-null-enforcer", null_choices, &nulls) &&
        option_choice(c, entries, "table.exec.sink.type-length-enforcer", length_choices,
                      &lengths) &&
        option_choice(c, entries, "table.exec.sink.upsert-materialize", need_choices, &upserts) &&
        (!c->is_distributed ||
         option_choice(c, entries, "table.exec.sink.keyed-shuffle", need_choices, &shuffle));
    settings->keyed_shuffle = (KeyedShuffle)shuffle;
    settings->drops_null_rows = nulls == 1;
    settings->length_enforcer = (LengthEnforcer)lengths;
    settings->upsert_materialize = (UpsertMaterialize)upserts;
    return is_valid;
}

static bool read_checkpoint_interval(Compiler *c, OptionList entries, int64_t *interval_ms) {
    enum { USUAL_INTERVAL_MS = 10000 };
    static const char key[] = "execution.checkpointing.interval";
    if (!option_duration_ms(c, entries, key, interval_ms)) {
        return false;
    }
    *interval_ms = *interval_ms == 0 ? USUAL_INTERVAL_MS : *interval_ms;
    return *interval_ms >= RT_SHORTEST_CHECKPOINT_INTERVAL_MS ||
           option_invalid(c, option_find(entries, key), "at least 10 ms");
}

// It is no error yet, as a flag may name another folder.
static const char *read_checkpoint_folder(Compiler *c, OptionList entries) {
    const Option *option = option_find(entries, "execution.checkpointing.dir");
    option = option ? option : option_find(entries, "state.checkpoints.dir");
    if (option && !c->is_distributed && !rt_path_of_option(option->value)) {
        diag_warning(c, option->span,
                     "checkpoints go only to a local folder, so this job needs --checkpoint-dir");
    }
    return option ? option->value : NULL;
}

static bool read_checkpoint_keys(Compiler *c, OptionList entries, Checkpointing *own) {
    static const char *const modes[] = {"EXACTLY_ONCE", "AT_LEAST_ONCE", NULL};
    *own = (Checkpointing){.is_incremental = true, .retained_count = 2};
    own->folder = read_checkpoint_folder(c, entries);
    LIST_EACH (option, entries) {
        own->is_tuned |= rt_option_key_matches("execution.checkpointing.*", option->key);
    }
    return read_checkpoint_interval(c, entries, &own->interval_ms) &&
           option_duration_ms(c, entries, "execution.checkpointing.min-pause", &own->pause_ms) &&
           option_integer(c, entries, "execution.checkpointing.num-retained", 1, INT32_MAX,
                          &own->retained_count) &&
           option_integer(c, entries, "execution.checkpointing.tolerable-failed-checkpoints", 0,
                          INT32_MAX, &own->tolerable_failure_count) &&
           option_boolean(c, entries, "execution.checkpointing.incremental",
                          &own->is_incremental) &&
           option_choice(c, entries, "execution.checkpointing.mode", modes, &(int){0});
}

static const Settings *settings_of(Compiler *c, OptionList entries) {
    Settings *settings = ARENA_NEW(c->arena, Settings);
    settings->entries = entries;
    bool is_valid = read_statement_keys(c, settings) && read_time_zone(c, settings) &&
                    read_parallelism(c, settings) && read_state_keys(c, settings) &&
                    read_source_keys(c, settings) && read_sink_keys(c, settings) &&
                    read_sample_size(c, settings) &&
                    read_star_omissions(c, entries, &settings->star_omissions) &&
                    read_checkpoint_keys(c, entries, &settings->checkpointing);
    return is_valid ? settings : NULL;
}

const Settings *settings_default(Compiler *c) {
    return settings_of(c, (OptionList){0});
}

const Settings *settings_set(Compiler *c, const Settings *settings, Option option) {
    return setting_check_key(c, option) ? settings_of(c, options_with(c, settings->entries, option))
                                        : NULL;
}

const Settings *settings_reset(Compiler *c, const Settings *settings, const char *key) {
    return settings_of(c, options_without(c, settings->entries, key));
}
