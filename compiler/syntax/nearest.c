/* Misspellings are found by edit distance. */
#include "syntax/nearest.h"

#include "syntax/limits.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours each count one (Damerau and Levenshtein). */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int rows[3][LIMIT_NAME_BYTES + 1];
    for (int i = 0; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (int j = 0; j <= b_length; j++) {
            if (!i || !j) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *nearest_name(const char *name, const char *const *candidates, int count)
{
    enum { MOST_EDITS = 3 };
    const int length = (int)strnlen(name, LIMIT_NAME_BYTES);
    const char *nearest = NULL;
    /* Any name of one letter is one edit from any other, which says nothing. */
    int allowed = least((length + 1) / 3, MOST_EDITS);
    for (int i = 0; i < count; i++) {
        if (!strcasecmp(name, candidates[i]))
            return candidates[i];
        const int other = (int)strnlen(candidates[i], LIMIT_NAME_BYTES);
        if (abs(other - length) > allowed)
            continue;
        const int distance = edit_distance(name, length, candidates[i], other);
        if (distance <= allowed) {
            nearest = candidates[i];
            allowed = distance - 1;
        }
    }
    return nearest;
}
