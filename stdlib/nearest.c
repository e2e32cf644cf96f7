// The nearest name by edit distance (optimal string alignment).
#include "stdlib/nearest.h"

#include <sys/param.h>

#include <ctype.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LENGTH = 128, MAX_EDITS = 4 };

static bool same_letter(char left, char right) {
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

// INT_MAX if the lengths alone rule the pair out.
static int edit_distance(const char *from, const char *to) {
    int from_length = (int)strnlen(from, MAX_LENGTH + 1);
    int to_length = (int)strnlen(to, MAX_LENGTH + 1);
    if (from_length > MAX_LENGTH || to_length > MAX_LENGTH ||
        abs(from_length - to_length) > MAX_EDITS) {
        return INT_MAX;
    }
    int rows[3][MAX_LENGTH + 1] = {0};
    for (int j = 0; j <= to_length; j++) {
        rows[0][j] = j;
    }
    for (int i = 1; i <= from_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3];
        const int *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= to_length; j++) {
            int replace = above[j - 1] + !same_letter(from[i - 1], to[j - 1]);
            row[j] = MIN(replace, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(from[i - 1], to[j - 2]) &&
                same_letter(from[i - 2], to[j - 1])) {
                row[j] = MIN(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[from_length % 3][to_length];
}

const char *std_nearest_name(const char *name, const char *const *candidates, int count) {
    int length = (int)strnlen(name, MAX_LENGTH);
    int limit = MIN((length + 1) / 3, MAX_EDITS);
    const char *nearest = NULL;
    for (int i = 0; i < count; i++) {
        int distance = candidates[i] ? edit_distance(name, candidates[i]) : INT_MAX;
        if (distance <= limit) {
            nearest = candidates[i];
            limit = distance - 1;
        }
    }
    return nearest;
}
