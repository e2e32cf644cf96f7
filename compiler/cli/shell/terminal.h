// The terminal and the signals of the shell. Signals are blocked and read from a descriptor, so
// none can come at a moment when the terminal's modes could not be put back.
#pragma once
#include <signal.h>
#include <stdbool.h>
#include <termios.h>

typedef struct Terminal {
    bool is_interactive;  // Standard input is a terminal.
    bool is_editing;      // A line is being read.
    struct termios modes; // As the shell found them.
    sigset_t taken;
    sigset_t earlier_mask;
    int signals;       // The descriptor.
    int ending_signal; // One that has told the shell to end, or 0.
} Terminal;

bool terminal_open(Terminal *terminal); // On failure errno is set.

// Leaves the terminal as it was found, and then dies of the ending signal if there is one.
void terminal_close(Terminal *terminal);

// While they are not held, as during a read that may never end, signals do what they usually do.
// But at a prompt Ctrl-C only makes that read fail.
void terminal_hold_signals(const Terminal *terminal, bool holds);

void terminal_restore(const Terminal *terminal);

// While a line is edited, the terminal is asked to put these around what is pasted.
#define TERMINAL_PASTE_START "\033[200~"
#define TERMINAL_PASTE_END "\033[201~"
void terminal_set_editing(Terminal *terminal, bool is_editing);

// Switches off some of the local modes, such as ECHO, until terminal_restore.
void terminal_switch_off(tcflag_t modes);

// Waits for a signal and returns it, having done what Ctrl-Z asks. It returns 0 as soon as the
// descriptor, which may be -1, can be read.
int terminal_wait(Terminal *terminal, int descriptor);

typedef struct Screen {
    int width;
    int height;
} Screen;

Screen terminal_screen(void);
bool terminal_moves_cursor(void);

// Wipes what a live table has left below the cursor, and undoes its modes.
#define TERMINAL_END_LIVE "\r\033[J\033[?7h\033[?25h"
void terminal_end_live(const Terminal *terminal); // Writes that, for a job that cannot.
