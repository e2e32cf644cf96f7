// Generates pipelines, push style: an operator's code ends by pushing its row to its consumers,
// whose code lands in the same function.
#pragma once
#include "compiler/lower/expr.h"
#include "compiler/lower/record.h"

typedef struct StageLowering StageLowering;

typedef struct Pipeline {
    Lowering l;
    StageLowering *stage;
    const SharedCalls *shared; // Those of the filter that the row at hand has passed, or NULL.
    IrValue record_hash;       // In a sink whose exchange has keys.
} Pipeline;

// Generates the consumers of `producer`, for this row. Call it once for each producer: a second
// call generates all that follows again.
void pipeline_push(Pipeline *p, const Plan *producer, const Row *row);

// Generates one stateless operator, and all that follows it.
void pipeline_consume(Pipeline *p, const Plan *consumer, const Row *row);

// The cases of pipeline_consume for PLAN_UNNEST, PLAN_LOOKUP and PLAN_WINDOW.
void lower_unnest(Pipeline *p, const Plan *plan, const Row *row);
void lower_lookup(Pipeline *p, const Plan *plan, const Row *row);
void lower_window(Pipeline *p, const Plan *plan, const Row *row);

// ---- Sources

// Generates `void decode(RtContext *, RtChunk *)` for a scan. For each record it calls
// pipeline_next_source_row, converts scan.columns and pushes them.
void lower_scan(Pipeline *p, const Plan *scan, IrValue chunk);

// Gives the rows pushed from here on the next position in the chunk.
void pipeline_next_source_row(Pipeline *p);

// Sends the watermark, unless it is NULL or not the highest yet, to all that follows `producer`.
void pipeline_raise_watermark(Pipeline *p, const Plan *producer, SqlValue watermark);

// ---- Sinks

// Generates the code that encodes a row, ending in pipeline_write_record.
void lower_sink(Pipeline *p, const Plan *sink, const Row *row);

// Hands the sink an RtRecord. The bytes must last until the batch is done.
void pipeline_write_record(Pipeline *p, const Plan *sink, IrValue kind, Bytes payload, Bytes route);

// ---- Both

// Generates the calls that describe a scan's or a sink's table to the RtJob, and gives the
// RtEndpoint. This is the only code that names a connector, so a job links only those it uses.
IrValue declare_endpoint(Compiler *c, Ir *ir, IrValue job, const Plan *scan_or_sink);
IrValue declare_lookup_endpoint(Compiler *c, Ir *ir, IrValue job, const Plan *plan);
