// Hands the results of a job to the program's StcViewer.
#pragma once
#include "compiler/api/job.h"

Attachment *viewer_create(StdArena *arena, const StcViewer *program, bool reads_input);

// Refuses a wrong value of a setting that only a viewer heeds.
bool viewer_check_settings(Compiler *c);
