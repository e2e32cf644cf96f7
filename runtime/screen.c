#include "runtime/screen.h"

#include <stdio.h>

#define ERASE_TO_END "\033[K"

// The cursor is left at the start of the line, for any other program that writes there.
void rt_screen_draw(RtScreen *screen, const char *text) {
    pthread_mutex_lock(&screen->mutex);
    dprintf(screen->descriptor, "\r%s" ERASE_TO_END "\r", text);
    screen->is_drawn = true;
    pthread_mutex_unlock(&screen->mutex);
}

void rt_screen_take(RtScreen *screen) {
    if (!screen) {
        return;
    }
    pthread_mutex_lock(&screen->mutex);
    if (screen->is_drawn) {
        dprintf(screen->descriptor, "\r" ERASE_TO_END);
        screen->is_drawn = false;
    }
}

void rt_screen_release(RtScreen *screen) {
    if (screen) {
        pthread_mutex_unlock(&screen->mutex);
    }
}
