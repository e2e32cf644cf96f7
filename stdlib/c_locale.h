// Has the calling thread read and write letters and numbers as C does, whatever locale the program
// around stc has set.
#pragma once
#include <locale.h>

// Returns what to give to uselocale afterwards.
static inline locale_t std_use_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", NULL)); // That one is a constant of the C library.
}
