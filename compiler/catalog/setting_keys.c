// Sorts Flink's configuration keys by what they do here. A `*` stands for the rest of a key.
#include "compiler/catalog/setting_keys.h"

#include "compiler/catalog/options.h"

#include <strings.h>

static const char *const honoured_keys[] = {
    "execution.checkpointing.dir",
    "execution.checkpointing.incremental",
    "execution.checkpointing.interval",
    "execution.checkpointing.min-pause",
    "execution.checkpointing.mode",
    "execution.checkpointing.num-retained",
    "execution.checkpointing.tolerable-failed-checkpoints",
    "execution.runtime-mode",
    "parallelism.default",
    "pipeline.max-parallelism",
    "sql-client.execution.max-table-result.rows",
    "sql-client.execution.result-mode",
    "stc.infer.sample-size",
    "stc.optimizer.all-code",
    "stc.optimizer.disabled-rules",
    "table.column-expansion-strategy",
    "table.display.max-column-width",
    "table.dml-sync",
    "table.dynamic-table-options.enabled",
    "table.exec.mini-batch.allow-latency",
    "table.exec.mini-batch.enabled",
    "table.exec.mini-batch.size",
    "table.exec.sink.not-null-enforcer",
    "table.exec.sink.type-length-enforcer",
    "table.exec.sink.upsert-materialize",
    "table.exec.source.cdc-events-duplicate",
    "table.exec.source.idle-timeout",
    "table.exec.state.ttl",
    "table.local-time-zone",
    NULL,
};

// These change results, and have only the value that is their default.
static const Option fixed_settings[] = {
    {"table.exec.deduplicate.insert-update-after-sensitive-enabled", "true"},
    {"table.exec.emit.allow-lateness", "0"},
    {"table.exec.emit.early-fire.enabled", "false"},
    {"table.exec.emit.late-fire.enabled", "false"},
    {"table.exec.legacy-cast-behaviour", "DISABLED"},
    {"table.exec.sink.nested-constraint-enforcer", "IGNORE"},
    {"table.exec.sort.default-limit", "-1"},
    {"table.legacy-nested-row-nullability", "false"},
    {"table.sql-dialect", "default"},
    {NULL},
};

// The same, but only on one machine.
static const Option fixed_alone[] = {
    {"execution.savepoint.path", ""},
    {"execution.state-recovery.path", ""},
    {NULL},
};

// The same, but only on a cluster, where senders pick a row's subtask by the planned parallelism.
static const Option fixed_on_cluster[] = {
    {"pipeline.jobvertex-parallelism-overrides", ""},
    {"scheduler-mode", ""},
    {NULL},
};

// These change no result, and runtime/flink/java/Settings.java gives them these values.
static const Option overruled_on_cluster[] = {
    {"execution.checkpointing.checkpoints-after-tasks-finish", "true"},
    {"execution.checkpointing.unaligned.enabled", "false"},
    {"state.backend.type", "hashmap"},
    {"state.changelog.enabled", "false"},
    {NULL},
};

// These tune a JVM, a cluster or Flink's own operators. Where a misspelling could hide a key that
// matters, its neighbours are spelt out.
// clang-format off
static const char *const tuning_keys[] = {
    "akka.*", "blob.*", "classloader.*", "cleanup-strategy*", "client.*", "cluster.*", "dstl.*",
    "env.*", "events.*", "external-resource*", "flink.hadoop.*", "flink.yarn.*", "fs.*",
    "heartbeat.*", "high-availability*", "historyserver.*", "io.tmp.dirs", "jmx.*", "job-event.*",
    "job-result-store.*", "jobmanager.*", "jobstore.*", "kubernetes.*", "materialized-table.*",
    "metrics.*", "pekko.*", "plugin.*", "process.*", "python.*", "queryable-state.*",
    "resourcemanager.*", "rest.*", "restart-strategy*", "s3.*", "scheduler-mode", "security.*",
    "slot.*", "slotmanager.*", "slow-task-detector.*", "sql-client.*", "sql-gateway.*", "state.*",
    "task.*", "taskmanager.*", "traces.*", "web.*", "yarn.*", "zookeeper.*",

    "execution.async-state.*", "execution.attached", "execution.batch*",
    "execution.buffer-timeout*", "execution.job-*",
    "execution.checkpointing.alig*", "execution.checkpointing.checkpoint*",
    "execution.checkpointing.cleaner.*", "execution.checkpointing.create-subdir",
    "execution.checkpointing.data-inline-threshold", "execution.checkpointing.externalized-*",
    "execution.checkpointing.file-merging.*", "execution.checkpointing.interval-during-backlog",
    "execution.checkpointing.local-backup.*", "execution.checkpointing.max-concurrent-checkpoints",
    "execution.checkpointing.savepoint-dir", "execution.checkpointing.snapshot-compression",
    "execution.checkpointing.storage", "execution.checkpointing.timeout",
    "execution.checkpointing.unaligned*", "execution.checkpointing.write-buffer-size",
    "execution.program-config.*", "execution.savepoint*", "execution.shutdown-on-*",
    "execution.sort*", "execution.state-recovery.*",
    "execution.submit-failed-job-on-application-error", "execution.target",

    "pipeline.auto-generate-uids", "pipeline.auto-watermark-interval", "pipeline.cached-files",
    "pipeline.classpaths", "pipeline.closure-cleaner-level", "pipeline.force-*",
    "pipeline.generic-types", "pipeline.global-job-parameters", "pipeline.jars",
    "pipeline.jobvertex-parallelism-overrides", "pipeline.name", "pipeline.object-reuse",
    "pipeline.operator-chaining*", "pipeline.serialization-config", "pipeline.vertex-*",
    "pipeline.watermark-alignment.*",

    "table.builtin-catalog-name", "table.builtin-database-name", "table.catalog-*",
    "table.exec.async-*", "table.exec.deduplicate.mini-batch.compact-changes-enabled",
    "table.exec.delta-join.*", "table.exec.disabled-operators", "table.exec.emit.early-fire.delay",
    "table.exec.emit.late-fire.delay", "table.exec.interval-join.min-cleanup-interval",
    "table.exec.local-hash-agg.*", "table.exec.operator-fusion-codegen.enabled",
    "table.exec.rank.topn-cache-size", "table.exec.resource.*",
    "table.exec.simplify-operator-name-enabled", "table.exec.sink.keyed-shuffle",
    "table.exec.sink.rowtime-inserter", "table.exec.sink.upsert-materialize-strategy.*",
    "table.exec.sort.async-merge-enabled", "table.exec.sort.max-num-file-handles",
    "table.exec.spill-compression.*", "table.exec.uid.*", "table.exec.unbounded-over.version",
    "table.exec.window-agg.buffer-size-limit", "table.generated-code.*", "table.optimizer.*",
    "table.plan.*", "table.resources.download-dir", "table.rtas-ctas.atomicity-enabled",
    NULL,
};
// clang-format on

NameList setting_honoured_keys(Compiler *c) {
    NameList keys = {0};
    option_keys_add(c, &keys, honoured_keys);
    return keys;
}

static void warn_unless_known(Compiler *c, Option option) {
    NameList known = setting_honoured_keys(c);
    for (const Option *fixed = fixed_settings; fixed->key; fixed++) {
        LIST_PUSH(c->arena, &known, fixed->key);
    }
    option_keys_add(c, &known, tuning_keys);
    Compiler trial = *c;
    const char *owner = c->is_distributed ? "SET; it is left to Flink" : "SET; it is ignored";
    if (!options_check_known(&trial, (OptionList){&option, 1}, "", known, owner)) {
        if (strstr(option.key, "csv.") == option.key || strstr(option.key, "json.") == option.key) {
            trial.error.hint = FORMAT(c,
                                      "it belongs to a table: put it in WITH (...), or write "
                                      "/*+ OPTIONS('%s' = '...') */ after the table",
                                      option.key);
        }
        LIST_PUSH(c->arena, &c->warnings, trial.error);
    }
}

// The entry for the option's key if that has another value, or else NULL.
static const Option *find_conflict(const Option *fixed, Option option) {
    for (; fixed->key; fixed++) {
        if (strcmp(option.key, fixed->key) == 0 && strcasecmp(option.value, fixed->value) != 0) {
            return fixed;
        }
    }
    return NULL;
}

bool setting_check_key(Compiler *c, Option option) {
    if (find_conflict(fixed_settings, option) ||
        find_conflict(c->is_distributed ? fixed_on_cluster : fixed_alone, option)) {
        return diag_error(c, option.span, "'%s' = '%s' is not supported", option.key, option.value);
    }
    const Option *usual = c->is_distributed ? find_conflict(overruled_on_cluster, option) : NULL;
    if (usual) {
        diag_warning(c, option.span, "'%s' is ignored: stc's stages always run with '%s'",
                     option.key, usual->value);
    }
    warn_unless_known(c, option);
    return true;
}
