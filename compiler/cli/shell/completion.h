// The Tab key: puts in what all completions share, or else lists them.
#pragma once
#include "compiler/api/stc.h"

#include <histedit.h>

// `earlier` is the statement's lines before the one being edited. Returns libedit's CC_ code.
unsigned char completion_apply(EditLine *line, FILE *screen, StcEnvironment *env,
                               const char *earlier);

// Completes the word if there is just one way to, and returns whether it did.
bool completion_apply_sole(EditLine *line, StcEnvironment *env, const char *earlier);
