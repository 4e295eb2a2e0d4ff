#!/usr/bin/env bash
# Asks the bash completion what it offers, as bash would.
#   completion.sh PROGRAM
set -euo pipefail

program=$1
source "$(dirname "$0")/../support/checks.sh"
source "$checkout/scripts/completion.bash"

# completes WORD...: the last is being typed.
completes() {
    COMP_WORDS=("$program" "$@") COMP_CWORD=$#
    _ndlife "$program" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    echo "${COMPREPLY[*]}" >output
}

offers_commands() {
    completes ''
    holds output '^run .* selftest$'
    completes con
    holds output '^convert$'
    completes vi
    holds output '^view$'
}

offers_the_options_of_the_command() {
    completes run glider.txt --che
    holds output '^--checkpoint --checkpoint-every$'
    completes view --po
    holds output '^--port$'
    completes --json devices -
    holds output '--json'
    lacks output '--generations'
}

offers_values() {
    completes run -e cl
    holds output '^cl-sort cl-brick cl-tile$'
    completes run --engine = cpu-
    holds output '^cpu-hash cpu-brick cpu-tile$'
    completes run --device ''
    holds output '^gpu cpu$'
    completes convert --format rl
    holds output '^rle rle3$'
    completes info --input-format ''
    holds output '^txt .* mc\b'
    lacks output '\b(a|or|by)\b'
    completes run --view ''
    holds output '^flat cubes slices$'
    completes info --print pop
    holds output '^population$'
    completes bench --workloads =
    holds output '^quick standard large$'
}

leaves_files_and_numbers_to_the_user() {
    local before
    for before in run -o --checkpoint -g --json --rule --size --axes --angle --caption; do
        completes run "$before" ''
        lacks output .
    done
}

offers_commands
offers_the_options_of_the_command
offers_values
leaves_files_and_numbers_to_the_user
