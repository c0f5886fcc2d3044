/* The shortest decimal that reads back to the same double, in any locale. */
#ifndef HOST_DIGITS_H
#define HOST_DIGITS_H

#ifdef __cplusplus
extern "C" {
#endif

enum { DIGITS_ROOM = 32 };

/* Writes at most DIGITS_ROOM - 1 characters, with no terminator, and returns their end. */
char *digits_write(char *out, double value);

/* The same as a string, for messages: printf("%s", digits_of(t).text). */
typedef struct {
    char text[DIGITS_ROOM];
} digit_string;

digit_string digits_of(double value);

#ifdef __cplusplus
}
#endif

#endif
