#include "compiler/cli/report.h"

#include "stdlib/display.h"

#include <stdio.h>

bool report_line(const char *format, ...) {
    char message[STD_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    std_display_message(message, sizeof message);
    fprintf(stderr, "%s\n", message);
    return false;
}
