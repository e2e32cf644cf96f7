// The data that linking adds to a job: the processor that it needs, which runtime/job/main.c
// checks, and for a static job, this machine's time zones, on which stdlib/time/zone.c falls back.
#pragma once
#include "codegen/codegen.h"

// As text for the assembler, or NULL if memory has run out.
const char *job_data_assembly(StdArena *arena, const CodegenTarget *target);
