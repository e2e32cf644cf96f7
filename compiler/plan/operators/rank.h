// The node that keeps the rows at some places of an order: Top-N and deduplication, and without
// keys ORDER BY and LIMIT.
#pragma once
#include "compiler/base/changelog_mode.h"
#include "compiler/base/positions.h"
#include "compiler/plan/aggregate.h"
#include "compiler/plan/operators/window.h"
#include "compiler/plan/sort_key.h"

#define RANK_ENDLESS INT64_MAX

// Gives the input's columns, then perhaps the row's place among those of its key, from 1.
typedef struct PlanRank {
    IntList keys;
    SortKeyList order;
    int64_t first;
    int64_t last;    // RANK_ENDLESS for no bound, and with `last_column`.
    int last_column; // The last place is its value in the key's first row. Or NO_COLUMN.
    bool has_place;
    IntList identity; // Columns that pruning must leave, since they tell the input's rows apart.
    bool is_clause;   // Written as ORDER BY or LIMIT.

    // Set by plan_rank.
    bool prefers_later;   // Of two rows that tie, the later comes first.
    TimeAttribute time;   // Of the first sort key.
    const Window *window; // The keys hold its bounds. NULL if they hold none.
    int window_end;
} PlanRank;

static inline bool rank_is_endless(const PlanRank *rank) {
    return rank->last == RANK_ENDLESS && rank->last_column == NO_COLUMN;
}

// A LIMIT without ORDER BY.
static inline bool rank_is_bare_limit(const PlanRank *rank) {
    return rank->is_clause && rank->keys.count == 0 && rank->order.count == 0 &&
           rank->last != RANK_ENDLESS;
}

// Rows arrive in the order of their processing time, so such a key leaves `order`, with any after
// it.
Plan *plan_rank(Compiler *c, Span span, Plan *input, PlanRank rank);

// For a rank whose first sort key turns out to be no time attribute.
void rank_forget_time(PlanRank *rank);

// How a rank runs. On a stream each has the changelog of one of Flink's operators.
typedef enum {
    RANK_COUNTING,    // Rows arrive in order.
    RANK_EARLIEST,    // The first row by event time, once the watermark reaches it.
    RANK_TIME_SORT,   // All rows, as the watermark or the clock reaches them.
    RANK_BATCH_SORT,  // All rows, at the end of input.
    RANK_FINAL,       // The top rows, when their window closes or the input ends.
    RANK_BEST,        // One row for each key, which a better one replaces.
    RANK_INSERTS,     // A Top-N of rows that stay.
    RANK_UPSERTS,     // A Top-N of rows whose updates move them up.
    RANK_RETRACTIONS, // A Top-N of any changes, which keeps every row.
} RankStrategy;

bool rank_observes_watermark(const Plan *plan);
const char *rank_describe(Compiler *c, const Plan *plan);

// ---- These need the changelog of the input

// Only inserts are deduplicated. Over updates the rank is a Top-1, where the first of ties stays.
void rank_settle_ties(Plan *plan);

RankStrategy rank_strategy(Compiler *c, const Plan *plan);

// Whether RANK_RETRACTIONS takes each -U together with the +U that must come next, as one move.
// It then has the changelog of RANK_UPSERTS, which Flink gives a Top-N by a sum of positive values,
// and unlike that it stays right when the sum wraps.
bool rank_pairs_updates(Compiler *c, const Plan *plan);

// Whether a row that changes its place is emitted again. Otherwise rows only enter and leave.
bool rank_updates_places(Compiler *c, const Plan *plan);

// An upsert key of the input that holds the rank's keys, or NULL.
const IntList *rank_row_key(const Plan *plan);

// Whether the keys, with the place if there is one, tell the rows apart.
bool rank_has_own_key(const Plan *plan);

ChangelogMode rank_changes(Compiler *c, const Plan *plan, bool sends_before);

// Refuses an ORDER BY or an OFFSET that cannot run on a stream, and a rank that cannot on a
// cluster.
bool rank_check(Compiler *c, const Plan *plan);
