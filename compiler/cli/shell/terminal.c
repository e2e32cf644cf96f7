#include "compiler/cli/shell/terminal.h"

#include "stdlib/helper.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

static void interrupt_call(int number) {
    (void)number;
}

bool terminal_open(Terminal *terminal) {
    static const int taken[] = {SIGINT,  SIGTERM,  SIGHUP,  SIGQUIT,
                                SIGTSTP, SIGWINCH, SIGCHLD, SIGUSR1};
    *terminal = (Terminal){0};
    terminal->is_interactive = tcgetattr(STDIN_FILENO, &terminal->modes) == 0;
    if (terminal->is_interactive) {
        sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt_call}, NULL);
    }
    sigset_t signals;
    sigemptyset(&signals);
    for (int i = 0; i < STD_COUNT(taken); i++) {
        struct sigaction action; // As under nohup, one that was ignored stays so.
        if (sigaction(taken[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&signals, taken[i]);
        }
    }
    terminal->taken = signals;
    terminal->signals = signalfd(-1, &signals, SFD_CLOEXEC);
    return terminal->signals >= 0 && sigprocmask(SIG_BLOCK, &signals, &terminal->earlier_mask) == 0;
}

void terminal_hold_signals(const Terminal *terminal, bool holds) {
    sigprocmask(holds ? SIG_BLOCK : SIG_UNBLOCK, &terminal->taken, NULL);
}

void terminal_restore(const Terminal *terminal) {
    if (terminal->is_interactive) {
        tcsetattr(STDIN_FILENO, TCSANOW, &terminal->modes);
    }
}

// Has a signal do what it would if the shell did not take it.
static void suffer(int number) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    sigprocmask(SIG_BLOCK, &signals, NULL);
}

void terminal_close(Terminal *terminal) {
    terminal_restore(terminal);
    close(terminal->signals);
    if (terminal->ending_signal) {
        suffer(terminal->ending_signal);
    }
}

void terminal_switch_off(tcflag_t modes) {
    struct termios changed;
    if (tcgetattr(STDIN_FILENO, &changed) == 0) {
        changed.c_lflag &= ~modes;
        tcsetattr(STDIN_FILENO, TCSANOW, &changed);
    }
}

static bool takes_escapes(const Terminal *terminal) {
    return terminal->is_interactive && isatty(STDOUT_FILENO) && terminal_moves_cursor();
}

void terminal_set_editing(Terminal *terminal, bool is_editing) {
    if (is_editing != terminal->is_editing && takes_escapes(terminal)) {
        dprintf(STDOUT_FILENO, is_editing ? "\033[?2004h" : "\033[?2004l\r");
    }
    terminal->is_editing = is_editing;
}

void terminal_end_live(const Terminal *terminal) {
    if (takes_escapes(terminal)) {
        dprintf(STDOUT_FILENO, TERMINAL_END_LIVE);
    }
}

// A line that is being edited stays on the screen, and a live table goes.
static void suspend(Terminal *terminal) {
    struct termios current;
    bool has_modes = tcgetattr(STDIN_FILENO, &current) == 0;
    bool is_editing = terminal->is_editing;
    if (is_editing && takes_escapes(terminal)) {
        dprintf(STDOUT_FILENO, "\n");
    }
    terminal_set_editing(terminal, false);
    terminal_end_live(terminal);
    terminal_restore(terminal);
    suffer(SIGTSTP);
    if (has_modes) {
        tcsetattr(STDIN_FILENO, TCSANOW, &current);
    }
    terminal_set_editing(terminal, is_editing);
}

int terminal_wait(Terminal *terminal, int descriptor) {
    struct pollfd watched[] = {{terminal->signals, POLLIN}, {descriptor, POLLIN}};
    while (poll(watched, STD_COUNT(watched), -1) < 0 && errno == EINTR) {
    }
    struct signalfd_siginfo info;
    if (!watched[0].revents || read(terminal->signals, &info, sizeof info) != sizeof info) {
        return 0;
    }
    int number = (int)info.ssi_signo;
    if (number == SIGTSTP) {
        suspend(terminal);
    } else if (number == SIGTERM || number == SIGHUP || number == SIGQUIT ||
               (number == SIGINT && !terminal->is_interactive)) {
        terminal->ending_signal = number;
    }
    return number;
}

Screen terminal_screen(void) {
    struct winsize size = {0};
    ioctl(STDIN_FILENO, TIOCGWINSZ, &size);
    return (Screen){size.ws_col > 0 ? size.ws_col : 80, size.ws_row > 0 ? size.ws_row : 24};
}

bool terminal_moves_cursor(void) {
    const char *name = getenv("TERM");
    return !name || strcmp(name, "dumb") != 0;
}
