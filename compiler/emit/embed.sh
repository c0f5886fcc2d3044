#!/bin/sh
# embed.sh TABLE FILE...  prints C that defines a table of the files; see embedded.h.
set -eu
table=$1
shift

echo '#include "emit/embedded.h"'
number=0
for file; do
    echo "static const unsigned char file_$((number += 1))[] = {"
    od -A n -v -t u1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done

echo "const embedded_file ${table}[] = {"
number=0
for file; do
    echo "    {\"${file##*/}\", file_$((number += 1))},"
done
echo '    {0, 0}};'
