#!/bin/sh
# Checks, compiles and simulates the impacting pendulum and the rolling disk.  Usage: demo.sh HAMC FOLDER
set -eu
hamc=$1
folder=$2

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

demonstrate() {
    name=$1
    model=models/papers/$name.ham
    printf '\n==== %s ====\n' "$model"
    show "$hamc" check "$model"
    rm -rf "${folder:?}/$name"
    show "$hamc" gen "$model" --standalone -o "$folder/$name"
    printf '\n$ cc %s/*.c -lm\n' "$folder/$name"
    # shellcheck disable=SC2086 # CC may hold arguments
    ${CC:-cc} "$folder/$name"/*.c -lm -o "$folder/$name/check"
    show "$folder/$name/check"
    show "$hamc" run "$model" --to "$2" --events "$folder/$name/events.csv" -o "$folder/$name/run.csv" --stats
    printf '\nThe first impacts:\n'
    head -n 5 "$folder/$name/events.csv" | cut -d , -f "$3" | awk -F , '{
        for (i = 1; i <= NF; i++)
            printf($i ~ /^-?[0-9]/ ? "%16.10f" : "%16s", $i)
        print ""
    }'
    if command -v gnuplot >/dev/null; then
        show "$hamc" run "$model" --to "$2" -o /dev/null --axes "$4" --plot "$folder/$name/portrait.png"
    fi
}

demonstrate pendulum 20 1,3-6 theta,p
demonstrate disk 12 1,3,11-13 y,py
printf '\nThe generated C, the results and the pictures are in %s.\n' "$folder"
