/* Numbers as spreadsheets write them, in any country. */
#ifndef CLI_INPUTS_NUMERAL_H
#define CLI_INPUTS_NUMERAL_H

#include <stdbool.h>

typedef struct {
    double value;
    char mark;        /* the decimal mark that it has or implies, '.' or ',', or 0 */
    bool is_doubtful; /* like 1,234, where the mark might separate thousands instead */
} numeral;

bool numeral_read(const char *text, numeral *number); /* false unless it is one finite number */

#endif
