#include "compiler/cli/shell/context.h"

#include "stdlib/display.h"

#include <stdio.h>
#include <stdlib.h>

bool shell_complain(const char *format, ...) {
    char message[STD_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    std_display_message(message, sizeof message);
    fprintf(stderr, "%s\n", message);
    return false;
}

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
