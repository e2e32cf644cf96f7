#include "compiler/cli/shell/keyboard.h"

#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    MARK_SIZE = sizeof TERMINAL_PASTE_START - 1,
    MARK_GAP_MS = 50, // That may pass between two of its bytes.
};

static int waiting_count(void) {
    int count = 0;
    return ioctl(STDIN_FILENO, FIONREAD, &count) == 0 ? count : 0;
}

bool keyboard_has_backlog(const Keyboard *keyboard) {
    return keyboard->ahead_count > 0 || waiting_count() > 0;
}

static bool read_ahead(Keyboard *keyboard, int timeout_ms) {
    bool is_read = poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, timeout_ms) > 0 &&
                   read(STDIN_FILENO, &keyboard->ahead[keyboard->ahead_count], 1) == 1;
    keyboard->ahead_count += is_read;
    return is_read;
}

static bool begins(const Keyboard *keyboard, const char *mark) {
    return memcmp(keyboard->ahead, mark, (size_t)keyboard->ahead_count) == 0;
}

// Reads no further than the first byte that is no mark's.
static bool take_mark(Keyboard *keyboard) {
    while (begins(keyboard, TERMINAL_PASTE_START) || begins(keyboard, TERMINAL_PASTE_END)) {
        if (keyboard->ahead_count == MARK_SIZE) {
            keyboard->is_pasting = begins(keyboard, TERMINAL_PASTE_START);
            keyboard->ahead_count = 0;
            return true;
        }
        if (!read_ahead(keyboard, MARK_GAP_MS)) {
            break;
        }
    }
    return false;
}

KeyboardInput keyboard_take(Keyboard *keyboard, char *byte) {
    if (keyboard->ahead_count == 0 && !read_ahead(keyboard, -1)) {
        return KEYBOARD_END;
    }
    if (take_mark(keyboard)) {
        return KEYBOARD_MARK;
    }
    *byte = *keyboard->ahead;
    memmove(keyboard->ahead, keyboard->ahead + 1, (size_t)--keyboard->ahead_count);
    return KEYBOARD_BYTE;
}

int keyboard_peek(Keyboard *keyboard) {
    return keyboard->ahead_count > 0 || read_ahead(keyboard, 0) ? (unsigned char)*keyboard->ahead
                                                                : -1;
}

void keyboard_finish_line(Keyboard *keyboard) {
    if (keyboard->is_pasting && waiting_count() == MARK_SIZE) {
        take_mark(keyboard);
    }
}
