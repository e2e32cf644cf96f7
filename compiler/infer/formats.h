// Each finds the columns of a sample in its format, and the options that read it.
#pragma once
#include "compiler/infer/guess.h"

// They add the columns as the members of `row`.
bool infer_csv(Inference *in, Guess *row);
bool infer_json(Inference *in, Guess *row);
