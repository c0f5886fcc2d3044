/* The rows and cells of a text file that a spreadsheet or a person has saved, one row at a time. */
#ifndef CLI_INPUTS_SHEET_H
#define CLI_INPUTS_SHEET_H

#include "base/text.h"

#include <stdbool.h>
#include <stdio.h>

typedef enum { SHEET_BYTES, SHEET_UTF16_LITTLE, SHEET_UTF16_BIG } sheet_encoding;

enum { SHEET_LOOKAHEAD = 3, SHEET_MAX_ROW_BYTES = 1 << 22 };

typedef struct {
    FILE *stream;
    sheet_encoding encoding;
    int ahead[SHEET_LOOKAHEAD], ahead_count, ahead_used; /* read to tell the encoding */
    bool follows_return;
    const char *fault; /* why it is no table at all, or NULL */

    long number; /* of the row, from 1, as a spreadsheet shows it */
    text row;    /* in UTF-8, with plain spaces and minus signs */
    text cut;
    LIST(char *) cells; /* of the last sheet_split */
} sheet;

sheet sheet_open(FILE *stream);
void sheet_close(sheet *table); /* but not the stream */

bool sheet_next_row(sheet *table); /* false at the end, or with a fault */

/* Cuts the row into cells, without their quotes and the blanks around them, and leaves out empty cells at its
 * end. The separator ' ' stands for any run of blanks. */
void sheet_split(arena *memory, sheet *table, char separator);

#endif
