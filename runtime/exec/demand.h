// Ends the sources whose further rows would only reach LIMITs that are full.
//
// A stage is sated once it has had as many rows as its limit, or all its consumers are sated.
#pragma once
#include "runtime/exec/run.h"

// Whether any source of the run may become needless.
bool rt_demand_can_end(const RtRun *run);

// Follows a push to the node's first copy. One thread calls it at a time.
void rt_demand_review(RtRun *run, RtNode *node);
