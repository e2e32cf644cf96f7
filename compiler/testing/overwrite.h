// What INSERT OVERWRITE does to the rows that earlier statements of the job wrote.
#pragma once
#include "compiler/testing/rows.h"

// Of a sink's rows, the first `earlier_count` came before the dataflow. Returns all that it leaves.
TestRows overwrite_apply(Tester *t, const Port *sink, int flow, TestRows rows, int earlier_count);
