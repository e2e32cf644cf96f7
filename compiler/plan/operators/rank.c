// Builds ranks, and chooses how each runs.
#include "compiler/plan/operators/rank.h"

#include "compiler/plan/analysis/changelog.h"
#include "compiler/plan/analysis/monotonicity.h"
#include "compiler/plan/describe.h"

#include <inttypes.h>

static bool is_top_one(const PlanRank *rank) {
    return rank->first == 1 && rank->last == 1;
}

// ORDER BY rowtime LIMIT 1 is an ordinary Top-N: it does not wait, and drops no late row.
static bool deduplicates_by_event_time(const PlanRank *rank) {
    return is_top_one(rank) && !rank->is_clause && rank->time == TIME_EVENT &&
           rank->order.count == 1;
}

static bool ascends_in_time(const PlanRank *rank) {
    bool descends =
        rank->order.count > 0 ? rank->order.items[0].is_descending : rank->prefers_later;
    return rank->time != TIME_NONE && !descends;
}

// A full sort on a stream orders the rows of one millisecond by its further keys.
static void order_by_arrival(PlanRank *rank, FieldList columns) {
    for (int i = 0; i < rank->order.count && (rank->order.count == 1 || !rank_is_endless(rank));
         i++) {
        if (columns.items[rank->order.items[i].column].time == TIME_PROCESSING) {
            rank->prefers_later = rank->order.items[i].is_descending;
            rank->order.count = i;
        }
    }
}

static void find_window(Compiler *c, PlanRank *rank, const Plan *input) {
    WindowColumns columns = plan_window_columns(c, input);
    bool is_windowed = !c->settings->is_batch && window_is_in_keys(columns, rank->keys);
    rank->window = is_windowed ? columns.window : NULL;
    rank->window_end = is_windowed ? window_find_key(columns, rank->keys, WINDOW_END) : NO_COLUMN;
}

Plan *plan_rank(Compiler *c, Span span, Plan *input, PlanRank rank) {
    if (rank.order.count > 0 && !c->settings->is_batch) {
        Field key = input->columns.items[rank.order.items[0].column];
        rank.time = key.is_cast && !rank_is_endless(&rank) ? TIME_NONE : key.time;
        order_by_arrival(&rank, input->columns);
    }
    if (deduplicates_by_event_time(&rank)) {
        rank.prefers_later = rank.order.items[0].is_descending;
    }
    find_window(c, &rank, input);

    Plan *plan = plan_new(c, PLAN_RANK, span, input);
    plan->rank = rank;
    plan_add_columns(c, plan, input->columns);
    if (rank.has_place) {
        plan_add_column(c, plan, (Field){"$place", type_not_null(c, SQL_BIGINT)});
    }
    return plan;
}

void rank_forget_time(PlanRank *rank) {
    if (deduplicates_by_event_time(rank)) {
        rank->prefers_later = false;
    }
    rank->time = TIME_NONE;
}

static bool keeps_earliest(const PlanRank *rank) {
    return deduplicates_by_event_time(rank) && ascends_in_time(rank);
}

bool rank_observes_watermark(const Plan *plan) {
    const PlanRank *rank = &plan->rank;
    if (rank->window) {
        return rank->window->time == TIME_EVENT;
    }
    return keeps_earliest(rank) || (rank_is_endless(rank) && rank->time == TIME_EVENT);
}

static const char *describe_places(Compiler *c, const Plan *plan) {
    const PlanRank *rank = &plan->rank;
    const char *last = "";
    if (rank->last_column != NO_COLUMN) {
        last = plan->columns.items[rank->last_column].name;
    } else if (!rank_is_endless(rank)) {
        last = FORMAT(c, "%" PRId64, rank->last);
    }
    return FORMAT(c, "places=%" PRId64 "..%s%s%s", rank->first, last,
                  rank->prefers_later ? ", latest first" : "", rank->has_place ? ", numbered" : "");
}

const char *rank_describe(Compiler *c, const Plan *plan) {
    const PlanRank *rank = &plan->rank;
    const char *order = plan_describe_order(c, rank->order, plan->columns);
    const char *places = describe_places(c, plan);
    if (rank->is_clause && rank->keys.count == 0) {
        return FORMAT(c, "Sort(order=[%s], %s)", order, places);
    }
    return FORMAT(c, "%sRank(keys=%s, order=[%s], %s)", rank->window ? "Window" : "",
                  plan_describe_columns(c, rank->keys, plan->columns), order, places);
}

// ---- Strategies

void rank_settle_ties(Plan *plan) {
    if (deduplicates_by_event_time(&plan->rank) && !plan->rank.window &&
        plan_input(plan)->changes != CHANGES_INSERT) {
        plan->rank.prefers_later = false;
    }
}

const IntList *rank_row_key(const Plan *plan) {
    LIST_EACH (key, plan_input(plan)->upsert_keys) {
        if (positions_contain_all(*key, plan->rank.keys)) {
            return key;
        }
    }
    return NULL;
}

static bool filters_by_changing_columns(Compiler *c, const Plan *plan) {
    for (; plan_filters_or_projects(plan); plan = plan_input(plan)) {
        if (plan->kind == PLAN_FILTER && plan_filter_needs_before(c, plan)) {
            return true;
        }
    }
    return false;
}

static bool can_follow_rows(Compiler *c, const Plan *plan) {
    const Plan *input = plan_input(plan);
    if (!rank_row_key(plan) || plan->rank.prefers_later || plan->rank.order.count == 0) {
        return false;
    }
    LIST_EACH (column, *rank_row_key(plan)) {
        if (!plan_updates_keep(c, input, *column)) {
            return false;
        }
    }
    // Flink knows no key of a rank with one place, and so reads its retractions.
    const Plan *source = plan_below_filters_and_projections(input);
    return !filters_by_changing_columns(c, input) &&
           (source->kind != PLAN_RANK || source->rank.first != source->rank.last);
}

// The input may delete a row, if only to insert a better one with the same key.
static bool takes_upserts(Compiler *c, const Plan *plan) {
    return can_follow_rows(c, plan) &&
           plan_updates_move_forward(c, plan_input(plan), plan->rank.order);
}

RankStrategy rank_strategy(Compiler *c, const Plan *plan) {
    const PlanRank *rank = &plan->rank;
    if (plan_input(plan)->changes != CHANGES_INSERT) {
        return takes_upserts(c, plan) ? RANK_UPSERTS : RANK_RETRACTIONS;
    }
    if (rank->window) {
        return RANK_FINAL;
    }
    if (rank->order.count == 0 && !rank->prefers_later) {
        return RANK_COUNTING;
    }
    if (c->settings->is_batch) {
        return rank_is_endless(rank) ? RANK_BATCH_SORT : RANK_FINAL;
    }
    if (rank_is_endless(rank)) {
        return RANK_TIME_SORT;
    }
    if (keeps_earliest(rank)) {
        return RANK_EARLIEST;
    }
    return is_top_one(rank) ? RANK_BEST : RANK_INSERTS;
}

bool rank_pairs_updates(Compiler *c, const Plan *plan) {
    return rank_strategy(c, plan) == RANK_RETRACTIONS && can_follow_rows(c, plan) &&
           plan_sums_move_forward(c, plan_input(plan), plan->rank.order);
}

bool rank_updates_places(Compiler *c, const Plan *plan) {
    const PlanRank *rank = &plan->rank;
    return rank->has_place || rank->first > 1 ||
           (is_top_one(rank) && rank_strategy(c, plan) != RANK_RETRACTIONS);
}

bool rank_has_own_key(const Plan *plan) {
    return plan->rank.has_place || plan->rank.first == plan->rank.last;
}

// One row can take the place of another, and without a key only -U tells which.
static ChangelogMode update_changes(Compiler *c, const Plan *plan, bool sends_before) {
    bool is_anonymous = rank_updates_places(c, plan) && !rank_has_own_key(plan);
    return CHANGES_UPDATE_AFTER | (sends_before || is_anonymous ? CHANGES_UPDATE_BEFORE : 0);
}

ChangelogMode rank_changes(Compiler *c, const Plan *plan, bool sends_before) {
    ChangelogMode updates = update_changes(c, plan, sends_before);
    bool updates_places = rank_updates_places(c, plan);
    if (rank_pairs_updates(c, plan)) { // In a Top-1, a row may update one that has another key.
        return is_top_one(&plan->rank) && !updates_places ? CHANGES_ALL : CHANGES_UPSERT | updates;
    }
    switch (rank_strategy(c, plan)) {
    case RANK_COUNTING:
    case RANK_EARLIEST:
    case RANK_TIME_SORT:
    case RANK_BATCH_SORT:
    case RANK_FINAL: return CHANGES_INSERT;
    case RANK_BEST:
    case RANK_INSERTS: return CHANGES_INSERT | (updates_places ? updates : CHANGES_DELETE);
    case RANK_UPSERTS: return CHANGES_INSERT | updates | CHANGES_DELETE;
    case RANK_RETRACTIONS: return CHANGES_INSERT | (updates_places ? updates : 0) | CHANGES_DELETE;
    }
    UNREACHABLE();
}

bool rank_check(Compiler *c, const Plan *plan) {
    const PlanRank *rank = &plan->rank;
    if (c->is_distributed && rank->window && rank->window->time == TIME_PROCESSING) {
        // The clock would close a window while its rows are still on their way.
        diag_error(c, plan->span,
                   "ranking within processing-time windows is not supported on a cluster");
        diag_hint(c, "lay the windows over a column that has a WATERMARK");
        return false;
    }
    if (c->settings->is_batch || !rank_is_endless(rank)) {
        return true;
    }
    if (rank->first > 1) {
        diag_error(c, plan->span, "OFFSET without LIMIT or FETCH is not supported on a stream");
    } else if (rank->time == TIME_NONE) {
        diag_error(c, plan->span,
                   "ORDER BY a column that is not a time attribute is not supported on a stream, "
                   "whose next row could sort before all the others");
    } else if (!ascends_in_time(rank)) {
        diag_error(c, plan->span, "ORDER BY a time attribute must be ascending on a stream");
    } else if (plan_input(plan)->changes != CHANGES_INSERT) {
        diag_error(c, plan->span, "ORDER BY a time attribute is not supported over updates");
    } else {
        return true;
    }
    diag_hint(c, "add a LIMIT, or SET 'execution.runtime-mode' = 'batch'");
    return false;
}
