#include "runtime/connectors/output/console.h"

#include "runtime/screen.h"
#include "stdlib/display.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FULL_SIZE = 64 << 10 }; // What a pipe holds.

static bool is_terminal(RtConsole *console) {
    if (console->reader == RT_READER_UNKNOWN) {
        console->reader = isatty(console->descriptor) ? RT_READER_TERMINAL : RT_READER_PROGRAM;
    }
    return console->reader == RT_READER_TERMINAL;
}

static void escape_for_terminal(RtOutBuffer *buffer) {
    StdBytes text = {buffer->data, (int32_t)MIN(buffer->size, INT32_MAX)};
    size_t length = std_display_lines(NULL, 0, text);
    if (length == buffer->size) {
        return;
    }
    RtOutBuffer shown = {0};
    rt_out_append_repeated(&shown, '\0', length + 1);
    if (!shown.is_exhausted) {
        shown.size = std_display_lines(shown.data, shown.size, text);
    }
    rt_out_destroy(buffer);
    *buffer = shown;
}

// The program at the other end of a pipe may well print to the same terminal.
static void clear_the_way(const RtConsole *console) {
    struct stat status;
    RtScreen *screen = console->host->screen;
    if (screen && fstat(console->descriptor, &status) == 0 && S_ISFIFO(status.st_mode)) {
        rt_screen_take(screen);
        rt_screen_release(screen);
    }
}

bool rt_console_flush(void *sink, RtError *error) {
    RtConsole *console = sink;
    RtOutBuffer *buffer = &console->buffer;
    if (!buffer->is_exhausted && is_terminal(console)) {
        escape_for_terminal(buffer);
    }
    if (buffer->is_exhausted) {
        return rt_out_of_memory(error);
    }
    if (buffer->size == 0) {
        return true;
    }
    clear_the_way(console);
    RtScreen *screen = is_terminal(console) ? console->host->screen : NULL;
    rt_screen_take(screen);
    flockfile(stdout); // Keeps the lines of sinks on different threads whole.
    bool is_written = rt_write_all(console->host, console->descriptor, buffer->data, buffer->size);
    int cause = errno;
    funlockfile(stdout);
    rt_screen_release(screen);
    buffer->size = 0;
    if (!is_written) {
        rt_error(error, "cannot write to standard %s: %s",
                 console->descriptor == console->host->output ? "output" : "error",
                 strerror(cause));
        error->is_output_closed = cause == EPIPE;
    }
    return is_written;
}

bool rt_console_flush_if_full(RtConsole *console, RtError *error) {
    return console->buffer.size < FULL_SIZE || rt_console_flush(console, error);
}

void rt_console_close(void *sink) {
    RtConsole *console = sink;
    rt_out_destroy(&console->buffer);
    free(sink);
}

StdBytes rt_row_kind_text(int32_t kind) {
    static const char *const names[] = {[RT_INSERT] = "+I",
                                        [RT_UPDATE_BEFORE] = "-U",
                                        [RT_UPDATE_AFTER] = "+U",
                                        [RT_DELETE] = "-D"};
    return (StdBytes){names[kind], 2};
}
