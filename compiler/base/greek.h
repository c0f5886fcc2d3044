/* The Greek alphabet, as the language and LaTeX spell it. */
#ifndef BASE_GREEK_H
#define BASE_GREEK_H

enum { GREEK_LETTERS = 25 };

/* LaTeX has no command for a letter that looks like a Latin one. */
typedef struct {
    const char *name; /* of the small letter */
    enum { LATEX_NEITHER, LATEX_SMALL, LATEX_BOTH } in_latex;
} greek_letter;

/* In the order of Unicode, which has the final sigma before the usual one. */
extern const greek_letter greek_letters[GREEK_LETTERS];

#endif
