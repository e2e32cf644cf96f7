// Finds how a CSV file is laid out: its delimiter, any lines of title, and whether it has a header.
#pragma once
#include "compiler/infer/sample.h"

// Sets the options for those three that were not given, and *width to the number of columns.
bool csv_find_layout(Inference *in, int *width);
