// Chooses between streaming and batch mode for a step, where the settings leave that open.
#pragma once
#include "compiler/plan/script.h"

typedef bool StepBinder(Compiler *c, Step *step, const void *what);

// Calls `bind`, perhaps several times, of which only the last has an effect. In automatic mode the
// step is a batch if all that it reads is bounded and only inserts. One without sinks, such as a
// view's definition, need only be valid in either mode. With no mode set, a step that reads a path
// in quotes is a batch too, unless that is a pipe whose rows come slowly. In any mode, such a
// step's settings have `is_ad_hoc`.
bool bind_in_mode(Compiler *c, Step *step, StepBinder *bind, const void *what);
