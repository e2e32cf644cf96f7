// PLAN_OVER: its node, how it runs, and which ones a stream refuses.
#pragma once
#include "compiler/plan/aggregate.h"
#include "compiler/plan/sort_key.h"

typedef struct Plan Plan;

// The rows that an OVER aggregate sees, as distances from the current row: negative before it.
// A distance counts rows, or for a RANGE the units of the sort key (milliseconds for times).
typedef struct Frame {
    bool is_range;
    int64_t start; // FRAME_UNBOUNDED_PRECEDING, or a distance.
    int64_t end;   // FRAME_UNBOUNDED_FOLLOWING, or a distance.
    int32_t scale; // The digits of each distance that are a fraction, in a RANGE over numbers.
} Frame;
#define FRAME_UNBOUNDED_PRECEDING INT64_MIN
#define FRAME_UNBOUNDED_FOLLOWING INT64_MAX

// Gives the input's columns, then the calls.
typedef struct PlanOver {
    IntList keys;
    SortKeyList order;
    Frame frame;
    AggregateCallList calls;
} PlanOver;

Plan *plan_over(Compiler *c, Span span, Plan *input, PlanOver over);
const char *over_describe(Compiler *c, const Plan *plan);

// The time in whose order the calls see the rows, if any.
TimeAttribute over_time(const PlanOver *over, FieldList input);

typedef enum {
    OVER_BATCH,
    OVER_EVENT_TIME,
    OVER_PROCESSING_TIME,
    OVER_UPDATING, // On a stream, in the order of a plain column: a row changes those after it.
} OverStrategy;

OverStrategy over_strategy(const Compiler *c, const Plan *plan);

// Reports an order, a frame or a function that needs batch mode.
bool over_check(Compiler *c, const Plan *plan);
