/* Pieces that arrive in any order leave in the order of their runs, also by way of the temporary file. */
#include "support/random.h"
#include "support/suite.h"

#include "host/sweep/queue.h"

#include <stdlib.h>

enum { FIRST_RUN = 65500 /* so that the ring wraps around */, RUNS = 100, PIECES = 5, PIECE_WORDS = 12000 };

/* The words of all the pieces, in the right order, count up from 0. */
static void expect_next(void *context, const char *bytes, size_t length)
{
    long *next = context;
    const long *words = (const void *)bytes;
    for (size_t i = 0; i < length / sizeof *words; i++)
        if (words[i] != (*next)++)
            ck_abort_msg("word %ld came in place of %ld", words[i], *next - 1);
}

START_TEST(pieces_leave_in_order)
{
    uint64_t seed = 1;
    long next = 0, *words = malloc(PIECE_WORDS * sizeof *words);
    int sent[RUNS] = {0};
    queue *order = queue_create(FIRST_RUN, expect_next, &next);
    for (int left = RUNS * PIECES; left > 0;) {
        /* The first run holds the others up until some 40 MB are waiting. */
        const int run = random_integer(&seed, left > RUNS * PIECES / 10, RUNS - 1);
        if (sent[run] == PIECES)
            continue;
        for (long i = 0; i < PIECE_WORDS; i++)
            words[i] = (run * PIECES + sent[run]) * PIECE_WORDS + i;
        const piece heading = {FIRST_RUN + run, PIECE_WORDS * sizeof *words, ++sent[run] == PIECES};
        ck_assert(queue_put(order, &heading, (const char *)words));
        left--;
    }
    ck_assert_int_eq(next, RUNS * PIECES * PIECE_WORDS);
    queue_destroy(order);
    free(words);
}
END_TEST

Suite *test_suite(void)
{
    return suite_of("sweep queue", (const TTest *[]){pieces_leave_in_order, NULL});
}
