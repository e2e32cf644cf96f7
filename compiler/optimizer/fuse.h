// Fuses an optimized plan into stages. A stage starts at a source, or at an operator whose rows
// come through exchanges, and holds every stateless operator after it.
#pragma once
#include "compiler/optimizer/sink_spread.h"

typedef enum {
    STAGE_SOURCE, // A scan or VALUES.
    STAGE_KEYED,  // An operator with state, which receives the rows of some keys.
    STAGE_MERGE,  // Has no state, but needs its input in order, like a union or a lookup.
    STAGE_SINK,   // A connector that receives records. Its operator encodes them upstream.
} StageKind;

typedef struct Stage Stage;

typedef struct Exchange {
    const Plan *producer;
    Stage *from;
    Stage *to;
    int port;   // Its position in to->inputs.
    int output; // Its position in from->outputs.
    IntList keys;
    bool carries_watermarks;
    bool combines; // A slot stands for several rows of a group.
} Exchange;
typedef LIST(Exchange *) ExchangeList;

// Where an operator's rows go: on to a consumer in the same pipeline, or into an exchange.
typedef struct Outlet {
    const Plan *consumer;
    const Exchange *exchange; // NULL within a pipeline.
} Outlet;

typedef struct FusedOperator {
    const Plan *plan;
    LIST(Outlet) outlets;
} FusedOperator;

struct Stage {
    StageKind kind;
    int index;
    const Plan *head;
    uint64_t fingerprint;            // Of its head.
    LIST(FusedOperator *) operators; // The head first, producers before consumers; none in a sink.
    ExchangeList inputs;
    ExchangeList outputs;
    RtSinkSpread spread; // Of a sink, by the keys of its input.
};

typedef struct Dataflow {
    LIST(Stage *) stages; // Producers before consumers.
} Dataflow;

Dataflow *fuse_pipelines(Compiler *c, PlanList sinks);

const FusedOperator *stage_find_operator(const Stage *stage, const Plan *plan);

// The stage's head in a few words, for messages and profiles: "scan bid".
const char *stage_title(Compiler *c, const Stage *stage);
