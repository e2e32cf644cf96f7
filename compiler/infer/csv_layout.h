// Finds how a CSV file is laid out: its delimiter and quoting, any titles, and whether it has a
// header.
#pragma once
#include "compiler/infer/sample.h"

// Sets the options for those that were not given, and *width to the number of columns.
bool csv_find_layout(Inference *in, int *width);
