// The extensions of x86-64 that a compiler may use of its own accord, as a set with a bit for each.
#pragma once
#include <stdint.h>

uint64_t std_processor_features(void); // Those of this machine.

// The name that LLVM and GCC give to the feature of that bit, or NULL past the last.
const char *std_processor_feature_name(int bit);
