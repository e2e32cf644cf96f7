// Draws a result as Flink's tableau. A streaming one appears row by row; others are held until the
// end, and then fitted to their rows. A prompt one is held only until a flush: from then on it
// appears row by row, with a new header wherever a column has to widen.
#pragma once
#include "runtime/connectors/output/console.h"

typedef struct RtTableau RtTableau;

// The endpoint is that of result.h. The console outlives the tableau. NULL on failure.
RtTableau *rt_tableau_create(const RtEndpoint *endpoint, RtConsole *console, RtError *error);
void rt_tableau_destroy(RtTableau *tableau); // Accepts NULL.

void rt_tableau_add(RtTableau *tableau, const RtRecord *record);

// Whether a prompt one has rows enough to be fitted to, and should be flushed.
bool rt_tableau_holds_enough(const RtTableau *tableau);

// Draws the rows that a prompt one holds. The caller flushes the console.
bool rt_tableau_flush(RtTableau *tableau, RtError *error);

// Draws what is left. The caller flushes the console.
bool rt_tableau_finish(RtTableau *tableau, RtError *error);
