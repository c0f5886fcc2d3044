/* C has no shortest conversion, and printf's 17 digits take six times as long. The C++ library has one, which
 * needs no further package, so this one file is C++. */
#include "host/digits.h"

#include <charconv>
#include <cmath>

/* Between these, numbers are written without an exponent, as Python does. */
static const double LEAST_PLAIN = 1e-4, PLAIN_LIMIT = 1e16;

char *digits_write(char *out, double value)
{
    const double size = std::fabs(value);
    if (size == 0) {
        *out = '0';
        return out + 1;
    }
    const bool is_plain = size >= LEAST_PLAIN && size < PLAIN_LIMIT;
    const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
    return std::to_chars(out, out + DIGITS_ROOM - 1, value, format).ptr;
}

digit_string digits_of(double value)
{
    digit_string digits = {};
    digits_write(digits.text, value);
    return digits;
}
