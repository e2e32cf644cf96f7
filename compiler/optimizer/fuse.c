#include "compiler/optimizer/fuse.h"

#include "compiler/catalog/connector.h"
#include "compiler/plan/analysis/fingerprint.h"
#include "compiler/plan/properties.h"

typedef struct Fusion {
    Compiler *c;
    PlanGraph graph;
    Dataflow *dataflow;
    Stage **stages; // Of each node of the graph.
    FusedOperator **operators;
    bool *feeds_watermark;
    const uint64_t *fingerprints;
} Fusion;

static bool starts_stage(const Plan *plan, StageKind *kind) {
    switch (plan->kind) {
    case PLAN_SCAN:
    case PLAN_VALUES: *kind = STAGE_SOURCE; return true;
    case PLAN_LOOKUP:
    case PLAN_UNION: *kind = STAGE_MERGE; return true;
    case PLAN_WINDOW: *kind = STAGE_KEYED; return plan->window.shape.kind == WINDOW_SESSION;
    case PLAN_AGGREGATE:
    case PLAN_WINDOW_AGGREGATE:
    case PLAN_RANK:
    case PLAN_MATCH:
    case PLAN_OVER:
    case PLAN_JOIN:
    case PLAN_NORMALIZE:
    case PLAN_MATERIALIZE: *kind = STAGE_KEYED; return true;
    case PLAN_FILTER:
    case PLAN_PROJECT:
    case PLAN_UNNEST:
    case PLAN_EXPAND:
    case PLAN_WATERMARK:
    case PLAN_SINK: return false;
    }
    UNREACHABLE();
}

static IntList exchange_keys(Compiler *c, const Plan *consumer, int port) {
    switch (consumer->kind) {
    case PLAN_RANK: return consumer->rank.keys;
    case PLAN_JOIN: return join_key_columns(c, consumer, port);
    case PLAN_AGGREGATE:
    case PLAN_WINDOW_AGGREGATE: return consumer->aggregate.keys;
    case PLAN_WINDOW: return consumer->window.keys;
    case PLAN_MATCH: return consumer->match.keys;
    case PLAN_OVER: return consumer->over.keys;
    case PLAN_NORMALIZE:
    case PLAN_MATERIALIZE: return consumer->upsert.keys;
    case PLAN_SCAN:
    case PLAN_VALUES:
    case PLAN_FILTER:
    case PLAN_PROJECT:
    case PLAN_UNNEST:
    case PLAN_EXPAND:
    case PLAN_WATERMARK:
    case PLAN_LOOKUP:
    case PLAN_UNION:
    case PLAN_SINK: return (IntList){0};
    }
    UNREACHABLE();
}

static Stage *add_stage(Fusion *f, StageKind kind, const Plan *head) {
    Stage *stage = ARENA_NEW(f->c->arena, Stage);
    *stage = (Stage){.kind = kind, .index = f->dataflow->stages.count, .head = head};
    stage->fingerprint = f->fingerprints[plan_graph_index(&f->graph, head)];
    LIST_PUSH(f->c->arena, &f->dataflow->stages, stage);
    return stage;
}

// Only a decoder knows where in its output the watermark passes the end of a window. A row that may
// be set aside must keep a slot of its own.
static bool can_combine(const Stage *from, const Plan *producer, const Plan *consumer) {
    return (consumer->kind == PLAN_AGGREGATE || consumer->kind == PLAN_WINDOW_AGGREGATE) &&
           consumer->aggregate.may_combine && from->head->kind == PLAN_SCAN &&
           producer->changes == CHANGES_INSERT &&
           !connector_has_letters(from->head->scan.table, RT_LETTERS_BAD) &&
           !connector_has_letters(from->head->scan.table, RT_LETTERS_LATE);
}

static void add_exchange(Fusion *f, const Plan *producer, Stage *to) {
    int index = plan_graph_index(&f->graph, producer);
    Exchange *exchange = ARENA_NEW(f->c->arena, Exchange);
    *exchange = (Exchange){.producer = producer,
                           .from = f->stages[index],
                           .to = to,
                           .port = to->inputs.count,
                           .output = f->stages[index]->outputs.count,
                           .keys = exchange_keys(f->c, to->head, to->inputs.count),
                           .combines = can_combine(f->stages[index], producer, to->head)};
    LIST_PUSH(f->c->arena, &exchange->from->outputs, exchange);
    LIST_PUSH(f->c->arena, &to->inputs, exchange);
    LIST_PUSH(f->c->arena, &f->operators[index]->outlets, (Outlet){to->head, exchange});
}

static void add_sink_stage(Fusion *f, const Plan *sink) {
    Stage *stage = add_stage(f, STAGE_SINK, sink);
    add_exchange(f, sink, stage);
    SinkSpread spread = sink_spread(f->c, sink);
    stage->spread = spread.when;
    stage->inputs.items[0]->keys = spread.keys;
}

// A watermark is made in its source's stage, so what comes before it stays there too.
static void mark_watermark_inputs(Fusion *f) {
    f->feeds_watermark = ARENA_ARRAY(f->c->arena, bool, f->graph.nodes.count);
    for (int index = f->graph.nodes.count - 1; index >= 0; index--) {
        const Plan *plan = f->graph.nodes.items[index];
        if (plan->inputs.count > 0 && (plan->kind == PLAN_WATERMARK || f->feeds_watermark[index])) {
            f->feeds_watermark[plan_graph_index(&f->graph, plan_input(plan))] = true;
        }
    }
}

static bool is_kept_unfused(const Fusion *f, int index) {
    PlanKind kind = f->graph.nodes.items[index]->kind;
    return f->c->disables_fusion && (kind == PLAN_FILTER || kind == PLAN_PROJECT) &&
           !f->feeds_watermark[index];
}

static void place(Fusion *f, int index) {
    const Plan *plan = f->graph.nodes.items[index];
    StageKind kind = STAGE_MERGE;
    // Only a stage's head knows the watermark of all the rows before: a decoder sees one chunk, and
    // a keyed operator emits before it passes on the watermark that it has.
    if (starts_stage(plan, &kind) || is_kept_unfused(f, index) ||
        plan_calls_current_watermark(plan)) {
        f->stages[index] = add_stage(f, kind, plan);
        LIST_EACH (input, plan->inputs) {
            add_exchange(f, *input, f->stages[index]);
        }
    } else {
        int input = plan_graph_index(&f->graph, plan_input(plan));
        f->stages[index] = f->stages[input];
        LIST_PUSH(f->c->arena, &f->operators[input]->outlets, (Outlet){plan, NULL});
    }
    f->operators[index] = ARENA_NEW(f->c->arena, FusedOperator);
    f->operators[index]->plan = plan;
    LIST_PUSH(f->c->arena, &f->stages[index]->operators, f->operators[index]);
    if (plan->kind == PLAN_SINK && connector_takes_records(plan->sink.binding->connector)) {
        add_sink_stage(f, plan);
    }
}

static bool wants_watermarks(const Stage *stage) {
    bool wants = plan_observes_watermark(stage->head);
    LIST_EACH (fused, stage->operators) {
        wants |= plan_observes_watermark((*fused)->plan);
    }
    LIST_EACH (output, stage->outputs) {
        wants |= (*output)->carries_watermarks;
    }
    return wants;
}

Dataflow *fuse_pipelines(Compiler *c, PlanList sinks) {
    Fusion f = {c, plan_graph(c, sinks), ARENA_NEW(c->arena, Dataflow)};
    mark_watermark_inputs(&f);
    f.fingerprints = plan_fingerprints(c, &f.graph);
    f.stages = ARENA_ARRAY(c->arena, Stage *, f.graph.nodes.count);
    f.operators = ARENA_ARRAY(c->arena, FusedOperator *, f.graph.nodes.count);
    for (int index = 0; index < f.graph.nodes.count; index++) {
        place(&f, index);
    }
    for (int index = f.dataflow->stages.count - 1; index >= 0; index--) {
        const Stage *stage = f.dataflow->stages.items[index];
        bool wants = wants_watermarks(stage);
        LIST_EACH (input, stage->inputs) {
            (*input)->carries_watermarks = wants;
        }
    }
    return f.dataflow;
}

const FusedOperator *stage_find_operator(const Stage *stage, const Plan *plan) {
    LIST_EACH (fused, stage->operators) {
        if ((*fused)->plan == plan) {
            return *fused;
        }
    }
    UNREACHABLE();
}

const char *stage_title(Compiler *c, const Stage *stage) {
    const Plan *head = stage->head;
    switch (head->kind) {
    case PLAN_RANK: return head->rank.is_clause ? "sort" : "rank";
    case PLAN_JOIN: return "join";
    case PLAN_SCAN: return FORMAT(c, "scan %s", head->scan.table->name);
    case PLAN_LOOKUP: return FORMAT(c, "lookup %s", head->lookup.table->name);
    case PLAN_SINK: return head->sink.table ? head->sink.table->name : "result";
    case PLAN_VALUES: return "values";
    case PLAN_FILTER: return "filter";
    case PLAN_PROJECT: return "project";
    case PLAN_UNNEST: return "unnest";
    case PLAN_NORMALIZE: return "normalize";
    case PLAN_MATERIALIZE: return "materialize";
    case PLAN_EXPAND: return "expand";
    case PLAN_WATERMARK: return "watermark";
    case PLAN_UNION: return "union";
    case PLAN_AGGREGATE: return "aggregate";
    case PLAN_WINDOW: return "window";
    case PLAN_WINDOW_AGGREGATE: return "window aggregate";
    case PLAN_MATCH: return "match";
    case PLAN_OVER: return "over window";
    }
    UNREACHABLE();
}
