// A terminal whose last line shows progress, and that results and notices are written to as well.
#pragma once
#include "runtime/host.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct RtScreen {
    pthread_mutex_t mutex; // Held by whoever writes to it.
    int descriptor;
    bool is_drawn;
} RtScreen;

// Replaces the last line. The text must fit, and be safe to show. Thread-safe.
void rt_screen_draw(RtScreen *screen, const char *text);

// These go around the writing of whole lines. The progress is erased, until it is drawn again. Both
// accept NULL.
void rt_screen_take(RtScreen *screen);
void rt_screen_release(RtScreen *screen);
