// The bytes that are typed or pasted, without the marks that a terminal puts around a paste.
#pragma once
#include "compiler/cli/shell/terminal.h"

typedef struct Keyboard {
    bool is_pasting;
    char ahead[sizeof TERMINAL_PASTE_START]; // Read from the terminal, and not yet taken.
    int ahead_count;
} Keyboard;

// Whether a byte can be taken without waiting.
bool keyboard_has_backlog(const Keyboard *keyboard);

typedef enum { KEYBOARD_BYTE, KEYBOARD_MARK, KEYBOARD_END } KeyboardInput;
KeyboardInput keyboard_take(Keyboard *keyboard, char *byte);

// The byte that comes next, or -1 if none has come yet.
int keyboard_peek(Keyboard *keyboard);

// Takes the end of a paste if nothing else is left, or a job would read it as a row.
void keyboard_finish_line(Keyboard *keyboard);
