// Files and Kafka are left to Flink's own connectors. In a task, their place is taken by stand-ins:
// sources that give the bytes which Java has fed them, and sinks that post blocks for it to take.
#pragma once
#include "runtime/connector.h"

// Does nothing to the table of any other connector.
void rt_endpoint_use_stand_in(RtEndpoint *table);
