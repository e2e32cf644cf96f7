#include "runtime/error.h"

#include "runtime/screen.h"
#include "stdlib/display.h"

#include <stdarg.h>
#include <stdio.h>

bool rt_error(RtError *error, const char *format, ...) {
    RtError next = {0}; // The arguments may quote the previous message.
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next.message, sizeof next.message, format, arguments);
    va_end(arguments);
    *error = next;
    return false;
}

bool rt_out_of_memory(RtError *error) {
    return rt_error(error, "out of memory");
}

bool rt_attempt(StdFailure *failure, void (*work)(void *), void *argument, RtError *error) {
    return std_failure_catch(failure, work, argument) || rt_error(error, "%s", failure->message);
}

void rt_notice(RtHost *host, const char *format, ...) {
    char line[STD_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    std_display_message(line, sizeof line);
    rt_screen_take(host->screen);
    host->notice(host, line);
    rt_screen_release(host->screen);
}
