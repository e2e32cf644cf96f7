// Runs the generated code that tells from a split's attributes whether any of its rows can be
// wanted, so that a source need not open the others, or whether an overwrite replaces them.
#pragma once
#include "runtime/connector.h"

typedef struct RtSplitFilter RtSplitFilter;

// The endpoint has a split_test. The caller owns the filter. Returns NULL on failure.
RtSplitFilter *rt_split_filter_open(const RtEndpoint *endpoint, RtHost *host, RtError *error);
void rt_split_filter_close(RtSplitFilter *filter); // Takes NULL too.

bool rt_split_filter_test(RtSplitFilter *filter, const StdBytes *attributes, bool *is_wanted,
                          RtError *error);
