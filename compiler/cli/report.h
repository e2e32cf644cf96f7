// Tells the user what went wrong.
#pragma once
#include "stdlib/helper.h"

#include <stdbool.h>

// Prints a line on standard error, where what it quotes cannot steer a terminal. Returns false.
bool report_line(const char *format, ...) STD_PRINTF(1);
