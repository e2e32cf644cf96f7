// Which nodes observe the watermark, and which columns tell a node's rows apart.
#include "compiler/plan/properties.h"

#include "compiler/catalog/options.h"
#include "compiler/plan/columns.h"

#include <strings.h>

static bool commits_by_partition_time(const Table *table) {
    const char *trigger = option_text(table->options, "sink.partition-commit.trigger", "");
    return strcasecmp(trigger, "partition-time") == 0;
}

static bool reads_watermark(const Expr *expr) {
    return expr_contains_call(expr, BUILTIN_CURRENT_WATERMARK);
}

static bool any_reads_watermark(ExprList exprs) {
    LIST_EACH (expr, exprs) {
        if (reads_watermark(*expr)) {
            return true;
        }
    }
    return false;
}

bool plan_calls_current_watermark(const Plan *plan) {
    if (plan->kind == PLAN_LOOKUP) {
        return reads_watermark(plan->lookup.condition) || any_reads_watermark(plan->lookup.keys);
    }
    return (plan->kind == PLAN_PROJECT && any_reads_watermark(plan->projections)) ||
           (plan->kind == PLAN_FILTER && reads_watermark(plan->predicate)) ||
           (plan->kind == PLAN_UNNEST && reads_watermark(plan->unnest.collection)) ||
           (plan->kind == PLAN_JOIN && reads_watermark(plan->join.condition));
}

bool plan_observes_watermark(const Plan *plan) {
    if (plan_calls_current_watermark(plan)) {
        return true;
    }
    switch (plan->kind) {
    case PLAN_RANK: return rank_observes_watermark(plan);
    case PLAN_JOIN: return plan->join.timing.time == TIME_EVENT || plan->join.horizon.exists;
    case PLAN_SCAN:
    case PLAN_VALUES:
    case PLAN_FILTER:
    case PLAN_PROJECT:
    case PLAN_UNNEST:
    case PLAN_LOOKUP:
    case PLAN_EXPAND:
    case PLAN_NORMALIZE:
    case PLAN_MATERIALIZE:
    case PLAN_WATERMARK:
    case PLAN_UNION:
    case PLAN_AGGREGATE: return false;
    case PLAN_WINDOW:
        return plan->window.shape.kind == WINDOW_SESSION && plan->window.shape.time == TIME_EVENT;
    case PLAN_WINDOW_AGGREGATE: return plan->aggregate.window.time == TIME_EVENT;
    case PLAN_MATCH: return match_time(plan) == TIME_EVENT;
    case PLAN_OVER: return over_time(&plan->over, plan_input(plan)->columns) == TIME_EVENT;
    case PLAN_SINK:
        return plan->sink.binding->takes_watermarks ||
               (plan->sink.table && commits_by_partition_time(plan->sink.table));
    }
    UNREACHABLE();
}

// ---- Upsert keys

// Adds the key, unless it is incomplete. sources[i] is what the node's column i copies.
static void add_surviving_key(Compiler *c, KeyList *keys, IntList key, IntList sources) {
    IntList columns = {0};
    LIST_EACH (wanted, key) {
        int column = positions_find(sources, *wanted);
        if (column == NO_COLUMN) {
            return;
        }
        LIST_PUSH(c->arena, &columns, column);
    }
    LIST_PUSH(c->arena, keys, columns);
}

static void add_input_keys(Compiler *c, KeyList *keys, const Plan *plan) {
    IntList sources = {0};
    for (int i = 0; i < plan->columns.count; i++) {
        LIST_PUSH(c->arena, &sources, plan_widened_source(plan, i));
    }
    LIST_EACH (key, plan_input(plan)->upsert_keys) {
        add_surviving_key(c, keys, *key, sources);
    }
}

// On a cluster, an update of a column that rows are shuffled by sends its halves to two subtasks,
// and either may be first after that. A key without the column then has two rows, or none.
static KeyList surviving_shuffle(Compiler *c, KeyList keys, const Plan *input, IntList shuffled) {
    if (!c->is_distributed || !(input->changes & ~CHANGES_INSERT)) {
        return keys;
    }
    KeyList kept = {0};
    LIST_EACH (key, keys) {
        if (positions_contain_all(*key, shuffled)) {
            LIST_PUSH(c->arena, &kept, *key);
        }
    }
    return kept;
}

// The keys of any other join hold the join key.
static KeyList join_keys(Compiler *c, const Plan *plan) {
    KeyList keys = join_upsert_keys(c, plan);
    return join_is_filtering(plan->join.kind)
               ? surviving_shuffle(c, keys, plan_input(plan), join_key_columns(c, plan, SIDE_LEFT))
               : keys;
}

static void add_window_keys(Compiler *c, KeyList *keys, const Plan *plan) {
    for (int role = 0; role < WINDOW_COLUMN_COUNT; role++) {
        if (window_is_told_by(&plan->aggregate.window, role)) {
            IntList key = positions_first(c, plan->aggregate.keys.count);
            LIST_PUSH(c->arena, &key, plan->columns.count - WINDOW_COLUMN_COUNT + role);
            LIST_PUSH(c->arena, keys, key);
        }
    }
}

// Where places are updated, a row that falls out is only overwritten, so its own key will not do.
static void add_rank_keys(Compiler *c, KeyList *keys, const Plan *plan) {
    if (rank_has_own_key(plan)) {
        IntList key = positions_distinct(c, plan->rank.keys);
        if (plan->rank.has_place) {
            LIST_PUSH(c->arena, &key, plan->columns.count - 1);
        }
        LIST_PUSH(c->arena, keys, key);
    }
    if (!rank_updates_places(c, plan) && rank_row_key(plan)) {
        LIST_PUSH(c->arena, keys, *rank_row_key(plan));
    }
}

KeyList plan_derive_upsert_keys(Compiler *c, const Plan *plan) {
    KeyList keys = {0};
    switch (plan->kind) {
    case PLAN_RANK: add_rank_keys(c, &keys, plan); break;
    case PLAN_JOIN: return join_keys(c, plan);
    case PLAN_VALUES:
    case PLAN_WINDOW:
    case PLAN_MATCH:
    case PLAN_UNNEST:
    case PLAN_EXPAND:
    case PLAN_UNION: break;
    case PLAN_SCAN:
        if (plan->scan.table->primary_key.count > 0) {
            add_surviving_key(c, &keys, plan->scan.table->primary_key, plan->scan.columns);
        }
        break;
    case PLAN_NORMALIZE:
    case PLAN_MATERIALIZE: LIST_PUSH(c->arena, &keys, plan->upsert.keys); break;
    case PLAN_FILTER:
    case PLAN_PROJECT:
    case PLAN_WATERMARK:
    case PLAN_SINK: add_input_keys(c, &keys, plan); break;
    case PLAN_OVER:
        add_input_keys(c, &keys, plan);
        return surviving_shuffle(c, keys, plan_input(plan), plan->over.keys);
    case PLAN_LOOKUP:
        if (lookup_matches_once(&plan->lookup)) {
            add_input_keys(c, &keys, plan);
        }
        break;
    case PLAN_AGGREGATE:
        LIST_PUSH(c->arena, &keys, positions_first(c, plan->aggregate.keys.count));
        break;
    case PLAN_WINDOW_AGGREGATE: add_window_keys(c, &keys, plan); break;
    }
    return keys;
}
