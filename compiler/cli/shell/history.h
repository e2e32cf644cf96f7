// The statements that were typed. Each is appended to a private file at once, without its secrets,
// so shells that run side by side lose none.
#pragma once
#include "compiler/api/stc.h"

#include <histedit.h>

typedef struct ShellHistory {
    History *entries;
    char *path; // NULL if nothing is saved.
} ShellHistory;

// Returns false when out of memory. It is to be closed in any case.
bool history_open(ShellHistory *past);
void history_close(ShellHistory *past);

void history_remember(ShellHistory *past, StcEnvironment *env, const char *statement);
