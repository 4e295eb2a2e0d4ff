# shellcheck shell=bash
# What holds for the program, however it was installed.
source "$(dirname "${BASH_SOURCE[0]}")/viewer.sh"

# is_a_whole_program PREFIX
is_a_whole_program() {
    local engine
    exits_with 0 diff -r "$checkout/data" "$1/share/ndlife/data"
    exits_with 0 ls "$1"/share/{bash-completion/completions/ndlife,doc/ndlife/{usage.md,{font,three}-licence.txt},man/man1/ndlife.1*}
    for engine in cl-sort cl-brick cl-tile; do
        exits_with 0 without_checkout "$1/bin/ndlife" run "$1/share/ndlife/data/glider.txt" -d 4 -g 6 -e $engine --json
        holds output '"population": ?848\b'
        holds output "\"engine\": ?\"$engine\""
    done
    serves_the_page "$1/bin/ndlife"
    writes_the_page without_checkout "$1/bin/ndlife"
    ! grep -qF "$checkout" "$1/bin/ndlife" || fail "the program names the checkout"
}
