/* The spelling of C: literals read back, names differ, and no text gets out of its string or comment. */
#include "support/random.h"
#include "support/suite.h"

#include "emit/names.h"
#include "emit/spell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TRIALS = 2000, LONGEST_TEXT = 300 };

static void random_text(uint64_t *seed, char *string)
{
    static const char alphabet[] = "*/?\\\"\n\r %a_1\xce\xb8";
    const int length = random_integer(seed, 0, LONGEST_TEXT);
    for (int i = 0; i < length; i++)
        string[i] = alphabet[random_integer(seed, 0, (int)strlen(alphabet) - 1)];
    string[length] = '\0';
}

START_TEST(literals_read_back)
{
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        const bool single = i % 2;
        const int reach = single ? 120 : 1020;
        const double value = ldexp(random_real(&seed, -1, 1), random_integer(&seed, -reach, reach));
        text out = {0};
        spell_real(&out, value, single);
        char *end = NULL;
        ck_assert(single ? strtof(out.characters, &end) == (float)value
                         : strtod(out.characters, &end) == value);
        ck_assert_str_eq(end, single ? "f" : "");
        ck_assert_ptr_nonnull(strpbrk(out.characters, ".e"));
        text_clear(&out);
    }
}
END_TEST

START_TEST(literals_are_short_and_in_range)
{
    text out = {0};
    spell_real(&out, 100, false);
    spell_real(&out, -0.1, true);
    spell_real(&out, -1e39, true);
    spell_real(&out, 1e-60, true);
    ck_assert_str_eq(text_string(&out), "100.0-0.1f-HAM_INFINITY0.0f");
    text_clear(&out);
}
END_TEST

START_TEST(a_comment_ends_only_at_its_end)
{
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS; i++) {
        char words[LONGEST_TEXT + 1];
        random_text(&seed, words);
        text out = {0};
        spell_comment(&out, 0, "%s", words);
        const char *inside = out.characters + 2;
        ck_assert_str_eq(strstr(inside, "*/"), "*/\n");
        ck_assert(!strstr(inside, "/*") && !strstr(inside, "??") && !strpbrk(inside, "\\\r"));
        text_clear(&out);
    }
}
END_TEST

START_TEST(a_string_reads_back)
{
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        char words[LONGEST_TEXT + 1];
        random_text(&seed, words);
        text out = {0};
        spell_string(&out, words);
        ck_assert_ptr_null(strpbrk(out.characters, "?\n\r"));
        const char *c = out.characters + 1;
        char read[LONGEST_TEXT + 1] = {0};
        for (int k = 0; *c != '"'; c += *c == '\\' ? 4 : 1)
            read[k++] = (char)(*c == '\\' ? (c[1] - '0') * 64 + (c[2] - '0') * 8 + (c[3] - '0') : *c);
        ck_assert_str_eq(read, words);
        ck_assert_str_eq(c, "\"");
        text_clear(&out);
    }
}
END_TEST

START_TEST(taken_names_differ)
{
    static const char *const cases[][2] = {{"q[1]", "q_1"}, {"q_1", "q_1_2"},   {"q_1_2", "q_1_2_2"},
                                           {"int", "int_"}, {"x'", "x_dot"},    {"x_dot", "x_dot_2"},
                                           {"E0", "E0"},    {"NULL", "u_NULL_"}};
    arena *memory = arena_create();
    name_set taken = {0};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *name = name_take(memory, &taken, name_for_local(memory, "model", cases[i][0]));
        ck_assert_str_eq(name, cases[i][1]);
    }
    arena_destroy(memory);
}
END_TEST

Suite *test_suite(void)
{
    return suite_of("spell", (const TTest *const[]){literals_read_back, literals_are_short_and_in_range,
                                                    a_comment_ends_only_at_its_end, a_string_reads_back,
                                                    taken_names_differ, NULL});
}
