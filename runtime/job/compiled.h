// What `stc compile` defines for the entry point of a job, which is `main` or a JVM.
#pragma once
#include "runtime/declare.h"
#include "stdlib/processor.h"

void stc_declare_job(RtJob *job);
extern const uint64_t stc_job_features; // What the generated code may use.

// An older processor would stop at the first unknown instruction, or take it for another.
static inline bool rt_check_processor(uint64_t features, RtError *error) {
    uint64_t lacking = features & ~std_processor_features();
    return lacking == 0 ||
           rt_error(error,
                    "this processor lacks %s, which the job was compiled to use; compile it with "
                    "'--cpu x86-64' to run on any",
                    std_processor_feature_name(__builtin_ctzll(lacking)));
}
