// Runs whole jobs through the tasks of a cluster, and compares them with the standalone job.
#include "codegen/codegen.h"
#include "compiler/api/program.h"
#include "tests/unit/support/scripts.h"
#include "tests/unit/support/toy_cluster.h"

#include <sys/mman.h>
#include <unistd.h>

#define SEQUENCE(last)                                                                             \
    " WITH ('connector' = 'datagen', 'rows-per-second' = '%1$d', 'fields.n.kind' = 'sequence',"    \
    " 'fields.n.start' = '1', 'fields.n.end' = '" #last "');"

// Rows of `a` are out of order, and some are late. Those of `b` are in order.
static const char SCRIPT[] =
    "SET 'table.local-time-zone' = 'UTC';"
    "CREATE TABLE a (n BIGINT, k AS NULLIF(REPEAT('k', CAST(MOD(n * 7919, 23) AS INT)), 'kk'),"
    " v AS NULLIF(MOD(n * 104729, 101), 7), t AS TO_TIMESTAMP_LTZ(n * 10 - MOD(n * 613, 400), 3),"
    " WATERMARK FOR t AS t - INTERVAL '0.1' SECOND)" SEQUENCE(
        1500) "CREATE TABLE b (n BIGINT, k AS REPEAT('k', CAST(MOD(n * 31, 29) AS INT)), v AS "
              "MOD(n * 17, 9),"
              " t AS TO_TIMESTAMP_LTZ(n * 25, 3), WATERMARK FOR t AS t)" SEQUENCE(
                  600) "CREATE TABLE o WITH ('connector' = 'print') AS %2$s";

static const char *const QUERIES[] = {
    "SELECT k, v, ARRAY[k, CAST(v AS STRING)] AS l, MAP['k', k] AS m FROM a WHERE MOD(n, 3) > 0",
    "SELECT k, COUNT(*) AS c, SUM(v) AS s, COUNT(DISTINCT v) AS d, MAX(k) AS m FROM a GROUP BY k",
    "SELECT COUNT(*) AS c, MIN(k) AS m FROM a",
    "SELECT c, COUNT(*) AS d FROM (SELECT v, COUNT(*) AS c FROM a GROUP BY v) GROUP BY c",
    "SELECT k, window_start, COUNT(*) AS c, SUM(v) AS s FROM TUMBLE(TABLE a, DESCRIPTOR(t),"
    " INTERVAL '0.5' SECOND) GROUP BY k, window_start, window_end",
    "SELECT v, window_end, MAX(k) AS m FROM HOP(TABLE a, DESCRIPTOR(t), INTERVAL '1' SECOND,"
    " INTERVAL '3' SECOND) GROUP BY v, window_start, window_end",
    "SELECT k, window_start, COUNT(*) AS c FROM SESSION(TABLE a PARTITION BY k, DESCRIPTOR(t),"
    " INTERVAL '0.3' SECOND) GROUP BY k, window_start, window_end",
    "SELECT n, SUM(v) OVER (PARTITION BY k ORDER BY t ROWS 3 PRECEDING) AS s FROM b",
    "SELECT k, n, r FROM (SELECT k, n, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC, n) AS r"
    " FROM a) WHERE r <= 3",
    "SELECT a.n, a.k, b.k AS other FROM a FULL JOIN b ON a.n = b.n * 3",
    "SELECT x.n, y.n AS m FROM b AS x LEFT JOIN b AS y ON x.v = y.v"
    " AND y.t BETWEEN x.t + INTERVAL '0.1' SECOND AND x.t + INTERVAL '0.5' SECOND",
    "SELECT k, SUM(v) AS s FROM (SELECT k, v FROM b UNION ALL SELECT k, SUM(v) FROM a GROUP BY k"
    " UNION ALL VALUES ('k', 5)) GROUP BY k",
    "SELECT * FROM b MATCH_RECOGNIZE (PARTITION BY k ORDER BY t MEASURES x.n AS f, y.n AS l"
    " PATTERN (x y) DEFINE y AS y.v > x.v)",
};

static StdArena *arena_of(void **state) {
    return &((ValueFixture *)*state)->lasting;
}

static CodegenCode *load(void **state, const char *query, bool is_distributed) {
    int rows_per_second = is_distributed ? 100 : 1000000; // Only the cluster's clock is virtual.
    Compiler *c =
        compiler_for(state, std_arena_format(arena_of(state), SCRIPT, rows_per_second, query));
    c->is_distributed = is_distributed;
    const Program *program = program_compile(c);
    assert_no_error(c);
    const char *error = "";
    CodegenCode *code = codegen_load(c->arena, program->module, CODEGEN_TCC, &error);
    assert_string_equal(code ? "" : error, "");
    return code;
}

static RtDeclareCode *entry_of(CodegenCode *code) {
    return (RtDeclareCode *)codegen_find(code, JOB_ENTRY_POINT);
}

// ---- Final tables

static int compare_rows(const void *left, const void *right) {
    enum { KIND_LENGTH = 2 };
    return strcmp(*(const char *const *)left + KIND_LENGTH,
                  *(const char *const *)right + KIND_LENGTH);
}

// Closes a file of printed changes, and gives the rows that they leave, sorted, with their counts.
static const char *final_table(StdArena *arena, int file) {
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    char *text = std_arena_zeroed(arena, size + 1);
    assert_int_equal(pread(file, text, size, 0), size);
    close(file);
    NameList lines = {0};
    while (text && *text) {
        LIST_PUSH(arena, &lines, strsep(&text, "\n"));
    }
    assert_true(lines.count > 0);
    qsort((void *)lines.items, (size_t)lines.count, sizeof *lines.items, compare_rows);
    RtOutBuffer table = {0};
    for (int i = 0, count = 0; i < lines.count; i++) {
        count += lines.items[i][0] == '+' ? 1 : -1;
        if (count != 0 &&
            (i + 1 == lines.count ||
             compare_rows((const void *)&lines.items[i], (const void *)&lines.items[i + 1]))) {
            rt_out_format(&table, "%d %s\n", count, strchr(lines.items[i], '['));
            count = 0;
        }
    }
    assert_true(table.size > 0);
    const char *copy = std_arena_copy(arena, table.data, table.size);
    rt_out_destroy(&table);
    return copy;
}

static const char *standalone_table(void **state, const char *query) {
    CodegenCode *code = load(state, query, false);
    RtHost host = rt_host_system();
    host.output = memfd_create("printed", 0);
    RtFlags flags = rt_flags_default();
    RtError error = {0};
    rt_job_run(entry_of(code), &flags, &host, &error);
    assert_string_equal(error.message, "");
    codegen_destroy(code);
    return final_table(arena_of(state), host.output);
}

static ToyCluster *start(void **state, CodegenCode *code, unsigned seed, int parallelism) {
    ToyCluster *cluster = ARENA_NEW(arena_of(state), ToyCluster);
    *cluster = (ToyCluster){entry_of(code), memfd_create("printed", 0), seed};
    toy_start(cluster, parallelism);
    return cluster;
}

static void check_queries(void **state, bool rescales) {
    for (int index = 0; index < STD_COUNT(QUERIES); index++) {
        const char *expected = standalone_table(state, QUERIES[index]);
        CodegenCode *code = load(state, QUERIES[index], true);
        for (int parallelism = 1; parallelism <= TOY_MOST_SUBTASKS; parallelism++) {
            unsigned seed = (unsigned)((index * TOY_MOST_SUBTASKS) + parallelism);
            ToyCluster *cluster = start(state, code, seed, parallelism);
            for (int step = 1; toy_step(cluster); step++) {
                if (rescales && step % 5 == 0 && step <= 25) {
                    toy_rescale(cluster, 1 + (rand_r(&seed) % TOY_MOST_SUBTASKS));
                }
            }
            toy_destroy(cluster);
            if (strcmp(final_table(arena_of(state), cluster->output), expected) != 0) {
                fail_msg("from parallelism %d, another table comes of %s", parallelism,
                         QUERIES[index]);
            }
        }
        codegen_destroy(code);
    }
}

static void any_parallelism_gives_the_standalone_table(void **state) {
    check_queries(state, false);
}

static void savepoints_restore_at_any_other_parallelism(void **state) {
    check_queries(state, true);
}

// ---- Damage

typedef bool Restore(RtTask *task, StdBytes saved, RtError *error);

static bool restore_keys(RtTask *task, StdBytes saved, RtError *error) {
    rt_task_begin_restore(task);
    return rt_task_restore_keys(task, saved, error) && rt_task_end_restore(task, error);
}

// The bytes are copied to memory of just their size, so that a sanitizer sees any read past them.
static bool is_refused(ToyCluster *cluster, const ToyStage *stage, Restore *restore,
                       StdBytes saved) {
    char *copy = malloc((size_t)saved.length + 1);
    assert_non_null(copy);
    memcpy(copy, saved.data, (size_t)saved.length);
    RtTask *task = toy_create_task(cluster, stage, 0);
    RtError error = {0};
    bool is_restored = restore(task, (StdBytes){copy, saved.length}, &error);
    rt_task_destroy(task);
    free(copy);
    if (!is_restored && !strstr(error.message, "damaged")) {
        fail_msg("the damage is told as: %s", error.message);
    }
    return !is_restored;
}

// Java's checksums find a changed bit. Here it may pass for another value, but must do no harm.
static void check_damage(ToyCluster *cluster, const ToyStage *stage, Restore *restore,
                         RtOutBuffer *saved) {
    int32_t size = (int32_t)saved->size;
    assert_false(is_refused(cluster, stage, restore, (StdBytes){saved->data, size}));
    assert_true(is_refused(cluster, stage, restore, (StdBytes){saved->data, size - 1}));
    rt_out_append_byte(saved, '\1');
    assert_true(is_refused(cluster, stage, restore, (StdBytes){saved->data, size + 1}));
    for (int trial = 0; trial < 20; trial++) {
        char *byte = &saved->data[rand_r(&cluster->seed) % size];
        char kept = *byte;
        *byte = (char)rand_r(&cluster->seed);
        is_refused(cluster, stage, restore, (StdBytes){saved->data, size});
        *byte = kept;
    }
}

static void damaged_state_is_an_error(void **state) {
    int block_count = 0;
    for (int index = 0; index < STD_COUNT(QUERIES); index++) {
        CodegenCode *code = load(state, QUERIES[index], true);
        ToyCluster *cluster = start(state, code, (unsigned)index, 1);
        for (int step = 0; step < 4; step++) {
            assert_true(toy_step(cluster));
        }
        toy_rescale(cluster, 1);
        for (ToyStage *stage = cluster->stages; stage < cluster->stages + cluster->stage_count;
             stage++) {
            if (stage->plan->open) {
                check_damage(cluster, stage, rt_task_restore_progress, &stage->progress);
            }
            for (int group = 0; group < TOY_KEY_GROUP_COUNT; group += 3) {
                if (stage->groups[group].size > 0) {
                    check_damage(cluster, stage, restore_keys, &stage->groups[group]);
                    block_count++;
                }
            }
        }
        toy_destroy(cluster);
        close(cluster->output);
        codegen_destroy(code);
    }
    assert_true(block_count >= STD_COUNT(QUERIES));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VALUE_TEST(any_parallelism_gives_the_standalone_table),
        VALUE_TEST(savepoints_restore_at_any_other_parallelism),
        VALUE_TEST(damaged_state_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
