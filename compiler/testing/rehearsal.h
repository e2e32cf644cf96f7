// Runs the job on the steps of one case, and notes what each sink got and when. What was expected
// is compared afterwards. Each dataflow of the job is played all the steps, from the first.
#pragma once
#include "compiler/testing/rows.h"

// A step, with its table found and its rows read.
typedef struct Move {
    const Action *action;
    int port; // Among the sources or the sinks; RT_EVERY_TABLE to end all input.
    Listing listing;
    int64_t time_ms; // Of the clock, after it.
} Move;

typedef struct Rehearsal {
    const Subject *subject;
    int64_t start_ms;
    LIST(Move) moves;
    bool *is_given; // For each source. The job itself fills any other that it reads.

    TestRows *written;   // For each sink.
    const char *failure; // The job's, or NULL.
    Place failure_place; // The row or the step that it was at. Zeroed for none.
    int failure_moment;  // How many steps had begun by then.
    StdText notices;
} Rehearsal;

// Takes a rehearsal whose first four fields are set.
void rehearsal_run(Tester *t, Rehearsal *rehearsal);
