/* The reports of --json. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include <jansson.h>

json_t *report_number(double value); /* null unless it is finite */
json_t *report_numbers(const double *values, int count);
void report_print(const json_t *report); /* to standard output */

#endif
