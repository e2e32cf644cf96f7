// Writes the command's help.
#pragma once
#include "compiler/cli/commands.h"

#include <stdio.h>

// Of one command, or for NULL, of stc as a whole.
void help_print(FILE *out, const CommandInfo *topic);
