// Runs a script on a virtual clock, which starts at 0 and jumps to whatever the job waits for.
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// The options of a CSV table that reads one of the inputs, which are numbered from 1 to 4.
#define TIMED_INPUT(number)                                                                        \
    " WITH ('connector' = 'socket', 'hostname' = '127.0.0.1', 'port' = '" #number "',"             \
    " 'format' = 'csv');"

// Text that arrives on an input. Every input ends after the last arrival, at its time.
typedef struct Arrival {
    int64_t at_ms;
    int input;
    const char *text; // May be empty, to let time pass.
} Arrival;

// Asserts the result, on both back ends: a line "@TIME +I[a, 1]" for each row, in UTC.
void assert_timed_result(const char *script, const Arrival *arrivals, int count,
                         const char *expected);

// Each line of the two texts starts with "@TIME ".
typedef struct TimedRun {
    char *printed;
    char *notices;
    int sleep_count;
} TimedRun;

// On one back end. The caller destroys the result.
TimedRun timed_run(const char *script, const Arrival *arrivals, int count);
void timed_run_destroy(TimedRun *done);

#define ARRIVALS(...)                                                                              \
    (const Arrival[]){__VA_ARGS__}, (int)(sizeof((Arrival[]){__VA_ARGS__}) / sizeof(Arrival))
