#include "runtime/flink/stand_ins.h"

void rt_endpoint_use_stand_in(RtEndpoint *table) {
    (void)table;
}
