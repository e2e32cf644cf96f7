// Describes a job to the client that submits it, as the JSON of java/Plan.java.
#pragma once
#include "runtime/job/job.h"

// Applies `options`, each a TABLE.KEY=VALUE and a NUL, and the environment. The caller frees the
// text, which is NULL on failure.
char *rt_flink_describe(RtDeclareCode *declare, StdBytes options, RtError *error);
