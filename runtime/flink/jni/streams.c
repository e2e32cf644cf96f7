// Debian's static archives are built for executables, and reach the standard streams as if they
// were their own, which a shared library cannot. The linker's --wrap points them to these copies.
#include <stdio.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern FILE *__real_stdin, *__real_stdout, *__real_stderr;
FILE *__wrap_stdin, *__wrap_stdout, *__wrap_stderr;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

__attribute__((constructor)) static void copy_streams(void) {
    __wrap_stdin = __real_stdin;
    __wrap_stdout = __real_stdout;
    __wrap_stderr = __real_stderr;
}
