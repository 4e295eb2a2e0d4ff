#!/usr/bin/env bash
# Writes the man page from the program's own help, so that the two cannot disagree.
#   make_man_page.sh PROGRAM PAGE
set -euo pipefail

program=$1 page=$2

# Hyphens must stay ASCII, so that a command can be pasted.
ask() { "$program" "$@" | sed -e 's/\\/\\e/g' -e 's/-/\\-/g'; }

# section HEADING: of the help on standard input, the lines between that heading and the next.
section() { awk -v heading="$1" '/^[^ ]/ { inside = index($0, heading) == 1; next } inside'; }

# One space after an option comes the name of its value, if it takes one, and then its meaning.
describe_options() {
    sed -E -e '/^$/d' \
        -e 's/^ +((\\-., )?\\-\\-[^ ]+) ([^ ]*) +/.TP\n\\fB\1\\fR \\fI\3\\fR\n\\\&/' \
        -e 's/^ +/\\\&/'
}

describe_command() {
    local help
    help=$(ask "$1" --help)
    printf '.SS %s\n' "$1"
    section Usage: <<<"$help" | sed 's/^ */\\\&/; /^\\&$/d'
    printf '.TP\nOptions:\n'
    section Options: <<<"$help" | sed -nE 's/^ +(\\-., )?(\\-\\-[^ ]+).*/\2/p' | paste -sd ' ' -
    printf '.TP\nFields:\n'
    section Fields <<<"$help" | sed 's/^ *//; /^$/d'
}

write_page() {
    local overview command
    overview=$(ask --help)
    cat <<END
.TH NDLIFE 1 "" "$(ask --version)"
.nh
.ad l
.SH NAME
ndlife \\- Life-like automata in any number of dimensions
.SH SYNOPSIS
.nf
$(section Usage: <<<"$overview" | sed -n 's/^  \(ndlife [a-z]*\)/\\fB\1\\fR/p')
.fi
.SH DESCRIPTION
$(sed '/^$/,$d' <<<"$overview")
.SH OPTIONS
$(section Options: <<<"$overview" | describe_options)
.SH COMMANDS
Each takes the options named under it. Its fields are those of \\fB\\-\\-json\\fR and \\fB\\-\\-print\\fR.
END
    for command in $(section Usage: <<<"$overview" | sed -n 's/^  ndlife \([a-z]*\).*/\1/p'); do
        describe_command "$command"
    done
    cat <<END
.SH EXAMPLES
.nf
$(section Examples: <<<"$overview" | sed 's/^ *//; /^$/d')
.fi
.SH EXIT STATUS
$(sed -n 's/^Exit status: //p' <<<"$overview")
.SH FILES
Under the prefix where ndlife is installed, such as \\fI/usr\\fR:
.TP
.I share/ndlife/data/
the sample patterns that the examples use
.TP
.I share/doc/ndlife/
the whole manual
END
}

write_page >"$page.draft"
mv "$page.draft" "$page"
