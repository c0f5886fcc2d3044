#include "base/greek.h"

const greek_letter greek_letters[GREEK_LETTERS] = {
    {"alpha", LATEX_SMALL},   {"beta", LATEX_SMALL},  {"gamma", LATEX_BOTH},      {"delta", LATEX_BOTH},
    {"epsilon", LATEX_SMALL}, {"zeta", LATEX_SMALL},  {"eta", LATEX_SMALL},       {"theta", LATEX_BOTH},
    {"iota", LATEX_SMALL},    {"kappa", LATEX_SMALL}, {"lambda", LATEX_BOTH},     {"mu", LATEX_SMALL},
    {"nu", LATEX_SMALL},      {"xi", LATEX_BOTH},     {"omicron", LATEX_NEITHER}, {"pi", LATEX_BOTH},
    {"rho", LATEX_SMALL},     {"sigma", LATEX_BOTH},  {"sigma", LATEX_BOTH},      {"tau", LATEX_SMALL},
    {"upsilon", LATEX_BOTH},  {"phi", LATEX_BOTH},    {"chi", LATEX_SMALL},       {"psi", LATEX_BOTH},
    {"omega", LATEX_BOTH},
};
