// Files and Kafka are left to Flink's own connectors. In a task, their place is taken by stand-ins:
// sources that give the bytes which Java has fed them, and sinks that post blocks for it to take.
#pragma once
#include "runtime/connector.h"

// Does nothing to a table that has no files. Those of kafka.h are put in place by the linker.
void rt_endpoint_use_stand_in(RtEndpoint *table);
