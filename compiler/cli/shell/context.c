#include "compiler/cli/shell/context.h"

#include <stdio.h>
#include <stdlib.h>

char *shell_user_path(const char *variable, const char *fallback, const char *name) {
    const char *folder = getenv(variable);
    const char *home = getenv("HOME");
    char *path = NULL;
    int length = -1;
    if (folder && *folder == '/') {
        length = asprintf(&path, "%s/stc/%s", folder, name);
    } else if (home && *home) {
        length = asprintf(&path, "%s/%s/stc/%s", home, fallback, name);
    }
    return length >= 0 ? path : NULL;
}
