// Changelog inference, in Flink's steps: upward, what each node can emit; downward, whether its
// consumers need the -U before each +U; and upward again, what it emits given that.
#include "compiler/plan/analysis/changelog.h"

#include "compiler/catalog/connector.h"
#include "compiler/plan/describe.h"
#include "compiler/plan/properties.h"
#include "compiler/plan/user_aggregate.h"

enum { CHANGES_UPDATE = CHANGES_UPDATE_BEFORE | CHANGES_UPDATE_AFTER };

static ChangelogMode input_changes(const Plan *plan) {
    ChangelogMode changes = 0;
    LIST_EACH (input, plan->inputs) {
        changes |= (*input)->changes;
    }
    return changes;
}

static ChangelogMode group_changes(const Plan *plan, bool sends_before) {
    ChangelogMode changes = CHANGES_INSERT | CHANGES_UPDATE_AFTER;
    if (sends_before) {
        changes |= CHANGES_UPDATE_BEFORE;
    }
    if (input_changes(plan) != CHANGES_INSERT) {
        changes |= CHANGES_DELETE; // A group can lose its last row.
    }
    return changes;
}

static bool is_updating_over(const Compiler *c, const Plan *plan) {
    return plan->kind == PLAN_OVER && over_strategy(c, plan) == OVER_UPDATING;
}

static ChangelogMode emitted_changes(Compiler *c, const Plan *plan, bool sends_before) {
    switch (plan->kind) {
    case PLAN_RANK: return rank_changes(c, plan, sends_before);
    case PLAN_JOIN: return join_changes(c, plan, sends_before);
    case PLAN_SCAN: return plan->scan.source->changes;
    case PLAN_VALUES:
    case PLAN_WINDOW_AGGREGATE:
    case PLAN_MATCH: return CHANGES_INSERT;
    case PLAN_OVER:
        return is_updating_over(c, plan) ? group_changes(plan, sends_before) : CHANGES_INSERT;
    case PLAN_NORMALIZE: return sends_before ? CHANGES_ALL : CHANGES_UPSERT;
    case PLAN_MATERIALIZE: return CHANGES_UPSERT;
    case PLAN_FILTER:
    case PLAN_PROJECT:
    case PLAN_UNNEST:
    case PLAN_LOOKUP:
    case PLAN_EXPAND:
    case PLAN_WATERMARK:
    case PLAN_UNION:
    case PLAN_WINDOW:
    case PLAN_SINK: return input_changes(plan);
    case PLAN_AGGREGATE:
        if (c->settings->is_batch) {
            return CHANGES_INSERT;
        }
        return find_table_aggregate(plan->aggregate.calls) ? CHANGES_INSERT | CHANGES_DELETE
                                                           : group_changes(plan, sends_before);
    }
    UNREACHABLE();
}

// ---- Who needs -U

static int count_marked(IntList columns, const bool *is_marked) {
    int count = 0;
    LIST_EACH (column, columns) {
        count += is_marked[*column];
    }
    return count;
}

// A check such as `a IS NOT NULL OR FAIL(...)` keeps every row, or ends the job.
static bool only_checks(Compiler *c, const Plan *filter) {
    ExprList conjuncts = expr_conjuncts(c, filter->predicate);
    LIST_EACH (conjunct, conjuncts) {
        if (!expr_is_call(*conjunct, BUILTIN_OR) || !expr_contains_call(*conjunct, BUILTIN_FAIL)) {
            return false;
        }
    }
    return true;
}

static bool filters_whole_keys(Compiler *c, const Plan *filter) {
    bool *is_read = ARENA_ARRAY(c->arena, bool, filter->columns.count);
    expr_mark_columns(filter->predicate, is_read);
    int read_count = 0;
    for (int i = 0; i < filter->columns.count; i++) {
        read_count += is_read[i];
    }
    LIST_EACH (key, filter->upsert_keys) {
        if (count_marked(*key, is_read) == read_count) {
            return expr_is_deterministic(filter->predicate);
        }
    }
    return false;
}

bool plan_filter_needs_before(Compiler *c, const Plan *filter) {
    return !only_checks(c, filter) && !filters_whole_keys(c, filter);
}

// Whether each +U overwrites, in the sink, the row that it replaces. The two keys must be the same:
// within a wider primary key, the other columns could change.
static bool overwrites_by_key(Compiler *c, const Plan *sink) {
    return sink_primary_key(c, sink).count == 0 || sink_key_is_upsert_key(c, sink);
}

static bool sink_needs_before(Compiler *c, const Plan *sink) {
    return plan_input(sink)->kind != PLAN_MATERIALIZE &&
           ((sink->sink.binding->accepted & CHANGES_UPDATE_BEFORE) || !overwrites_by_key(c, sink));
}

static bool needs_before(Compiler *c, const Plan *plan, int port, bool sends_before) {
    switch (plan->kind) {
    case PLAN_RANK: return rank_strategy(c, plan) != RANK_UPSERTS;
    case PLAN_JOIN: return join_needs_before(c, plan, port, sends_before);
    case PLAN_SCAN:
    case PLAN_VALUES:
    case PLAN_NORMALIZE: return false;
    case PLAN_MATERIALIZE: return true;
    case PLAN_PROJECT:
    case PLAN_EXPAND:
    case PLAN_WATERMARK:
    case PLAN_UNION: return sends_before;
    case PLAN_FILTER: return sends_before || plan_filter_needs_before(c, plan);
    case PLAN_LOOKUP: // A +U replaces the row before it only if each gives exactly one.
        return sends_before || !plan->lookup.is_outer || !lookup_matches_once(&plan->lookup);
    case PLAN_UNNEST:
    case PLAN_AGGREGATE:
    case PLAN_WINDOW:
    case PLAN_WINDOW_AGGREGATE:
    case PLAN_MATCH:
    case PLAN_OVER: return true;
    case PLAN_SINK: return sink_needs_before(c, plan);
    }
    UNREACHABLE();
}

// Whether each -U that the node emits is followed by a +U with the same upsert key.
static bool pairs_updates(Compiler *c, const Plan *plan) {
    while (plan->kind == PLAN_PROJECT || plan->kind == PLAN_WATERMARK ||
           ((plan->kind == PLAN_FILTER || plan->kind == PLAN_LOOKUP) &&
            !needs_before(c, plan, 0, false))) {
        plan = plan_input(plan);
    }
    return plan->kind == PLAN_AGGREGATE || plan->kind == PLAN_NORMALIZE;
}

// A -U reaches a sink of upserts if the plan needs it, or if another consumer of a shared node
// does.
static void hide_before(Compiler *c, Plan *sink) {
    if (sink->changes & ~sink->sink.binding->accepted & CHANGES_UPDATE_BEFORE) {
        sink->sink.deletes_before =
            !overwrites_by_key(c, sink) || !pairs_updates(c, plan_input(sink));
        sink->changes &= ~CHANGES_UPDATE_BEFORE;
        sink->changes |= sink->sink.deletes_before ? CHANGES_DELETE : 0;
    }
}

// ---- Refusals

// The node nearest to `consumer` that makes `changes` rather than passing them on.
static const Plan *origin_of(const Plan *consumer, ChangelogMode changes) {
    const Plan *plan = consumer;
    while (plan->kind != PLAN_AGGREGATE && (input_changes(plan) & changes)) {
        int i = 0;
        while (!(plan->inputs.items[i]->changes & changes)) {
            i++;
        }
        plan = plan->inputs.items[i];
    }
    return plan;
}

static bool is_stream_out(const Plan *plan) {
    return plan->kind == PLAN_SINK && plan->sink.table && plan->sink.table->program_rows;
}

static const char *consumer_name(Compiler *c, const Plan *plan) {
    if (plan->kind == PLAN_MATCH) {
        return "MATCH_RECOGNIZE";
    }
    if (plan->kind == PLAN_JOIN) {
        return plan->join.strategy == JOIN_WINDOW ? "a window join" : "an interval join";
    }
    if (plan->kind == PLAN_WINDOW_AGGREGATE) {
        return "a count window";
    }
    if (plan->kind != PLAN_SINK) {
        return "an OVER window";
    }
    const PlanSink *sink = &plan->sink;
    if (is_stream_out(plan)) {
        return "an append stream";
    }
    return sink->table ? FORMAT(c, "the %s table '%s'", connector_name(sink->binding->connector),
                                sink->table->name)
                       : "the result";
}

static bool groups_by_one_bound(Compiler *c, const Plan *aggregate) {
    WindowColumns columns = plan_window_columns(c, plan_input(aggregate));
    IntList keys = aggregate->aggregate.keys;
    return (window_find_key(columns, keys, WINDOW_START) == NO_COLUMN) !=
           (window_find_key(columns, keys, WINDOW_END) == NO_COLUMN);
}

static bool check_accepts(Compiler *c, const Plan *plan, ChangelogMode accepted) {
    ChangelogMode refused = input_changes(plan) & ~(accepted | CHANGES_UPDATE_BEFORE);
    if (!refused) {
        return true;
    }
    const Plan *origin = origin_of(plan, refused);
    diag_error(c, plan->span, "%s cannot take the %s that come from %s", consumer_name(c, plan),
               refused & CHANGES_UPDATE ? "updates" : "deletes", plan_describe(c, origin));
    if (is_stream_out(plan)) {
        diag_hint(c, "ask for STC_RETRACT, STC_UPSERT or STC_CHANGELOG");
    } else if (origin->kind == PLAN_AGGREGATE && groups_by_one_bound(c, origin)) {
        diag_hint(c, "to get each window once, group by both window_start and window_end");
    } else if (origin->kind == PLAN_AGGREGATE) {
        diag_hint(c, "to get each result once, group by a window such as TUMBLE, or "
                     "SET 'execution.runtime-mode' = 'batch'");
    } else if (origin->kind == PLAN_OVER) {
        diag_hint(c, "to get each row once, order the OVER window by a time attribute, or "
                     "SET 'execution.runtime-mode' = 'batch'");
    } else if (origin->kind == PLAN_JOIN) {
        diag_hint(c, "a regular outer or anti join takes back rows that later find a match; use an "
                     "interval join, or SET 'execution.runtime-mode' = 'batch'");
    } else if (origin->kind == PLAN_RANK) {
        diag_hint(c, "a better row can always come; rank within windows, keep the first row by "
                     "time, or SET 'execution.runtime-mode' = 'batch'");
    } else if (plan->kind == PLAN_SINK) {
        diag_hint(c, "write to a table whose connector takes updates, such as 'print'");
    } else {
        diag_hint(c, "read a table that only inserts");
    }
    return false;
}

static bool check_sink_key(Compiler *c, const Plan *sink) {
    const Plan *input = plan_input(sink);
    if (!sink->sink.binding->needs_key || input->changes == CHANGES_INSERT ||
        input->upsert_keys.count > 0 || sink_primary_key(c, sink).count > 0) {
        return true;
    }
    diag_error(c, sink->span, "an upsert stream needs a key, and these changing rows have none");
    diag_hint(c, "keep the columns that the query groups by, name a key, or ask for STC_RETRACT");
    return false;
}

static bool check_batch_scan(Compiler *c, const Plan *plan) {
    const PlanScan *scan = &plan->scan;
    if (scan->source->is_bounded && scan->source->changes == CHANGES_INSERT) {
        return true;
    }
    diag_error(c, plan->span, "batch mode cannot read table '%s', which %s", scan->table->name,
               scan->source->is_bounded ? "holds updates" : "is unbounded");
    diag_hint(c, "SET 'execution.runtime-mode' = 'streaming'");
    return false;
}

static bool check_node(Compiler *c, const Plan *plan) {
    switch (plan->kind) {
    case PLAN_RANK: return rank_check(c, plan);
    case PLAN_JOIN: return !join_is_insert_only(plan) || check_accepts(c, plan, CHANGES_INSERT);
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
    case PLAN_AGGREGATE:
    case PLAN_WINDOW: return true;
    case PLAN_WINDOW_AGGREGATE:
        return plan->aggregate.window.kind != WINDOW_COUNT ||
               check_accepts(c, plan, CHANGES_INSERT);
    case PLAN_SCAN: return !c->settings->is_batch || check_batch_scan(c, plan);
    case PLAN_MATCH: return check_accepts(c, plan, CHANGES_INSERT);
    case PLAN_OVER:
        return over_check(c, plan) &&
               (is_updating_over(c, plan) || check_accepts(c, plan, CHANGES_INSERT));
    case PLAN_SINK:
        return check_accepts(c, plan, plan->sink.binding->accepted) && check_sink_key(c, plan);
    }
    UNREACHABLE();
}

static bool check_sends_before(Compiler *c, const Plan *plan) {
    if ((plan->changes & CHANGES_UPDATE) != CHANGES_UPDATE_AFTER) {
        return true;
    }
    diag_error(c, plan->span, "retracting the upserts of %s is not supported",
               plan_describe(c, plan));
    return false;
}

bool plan_infer_changelog(Compiler *c, const PlanGraph *graph) {
    LIST_EACH (plan, graph->nodes) {
        if (!check_node(c, *plan) || !check_user_aggregates(c, *plan)) {
            return false;
        }
        if ((*plan)->kind == PLAN_RANK) {
            rank_settle_ties(*plan);
        }
        (*plan)->changes = emitted_changes(c, *plan, true);
        (*plan)->upsert_keys = plan_derive_upsert_keys(c, *plan);
    }
    bool *sends_before = ARENA_ARRAY(c->arena, bool, graph->nodes.count);
    for (int i = graph->nodes.count - 1; i >= 0; i--) {
        const Plan *plan = graph->nodes.items[i];
        for (int port = 0; port < plan->inputs.count; port++) {
            if (needs_before(c, plan, port, sends_before[i])) {
                sends_before[plan_graph_index(graph, plan->inputs.items[port])] = true;
            }
        }
    }
    for (int i = 0; i < graph->nodes.count; i++) {
        Plan *plan = graph->nodes.items[i];
        plan->changes = emitted_changes(c, plan, sends_before[i]);
        if (sends_before[i] && !check_sends_before(c, plan)) {
            return false;
        }
        if (plan->kind == PLAN_SINK) {
            hide_before(c, plan);
        }
    }
    return true;
}
