#include "runtime/flink/stand_ins.h"

#include "runtime/flink/files.h"
#include "runtime/formats/converter.h"

void rt_endpoint_use_stand_in(RtEndpoint *table) {
    bool has_files = strcmp(rt_endpoint_option(table, "connector", ""), "filesystem") == 0;
    if (has_files && table->source) {
        rt_endpoint_replace_source(table, rt_fed_file_source());
    } else if (has_files && table->sink) {
        table->sink = rt_posting_file_sink();
    }
}
