# shellcheck shell=bash
# What holds for the viewer, however the program was installed.
source "$(dirname "${BASH_SOURCE[0]}")/../support/checks.sh"

is_the_page() {
    holds "$1" 'Copyright .* three\.js authors'
    holds "$1" 'OrbitControls ?= ?function'
    holds "$1" '^const module_main = '
}

# serves_the_page COMMAND...: the command stands for `ndlife`. What it prints on standard error is left in `errors`.
serves_the_page() {
    local url printed server status=0
    exec {printed}< <(exec timeout --foreground 300 "$@" view --soup 8x8x8 --density 1 -e cpu 2>errors)
    server=$!
    read -r url <&"$printed" || fail "no URL: $(tail errors)"
    curl --silent --show-error --fail --noproxy '*' "$url" -o served.html "${url/\?/status?}" -o status.json >output 2>&1 ||
        status=$?
    kill "$server"
    read -rt 100 <&"$printed" || (($? == 1)) || fail "the server outlives SIGTERM"
    exec {printed}<&-
    ((status == 0)) || fail "curl's status is $status"
    is_the_page served.html
    holds status.json '"population":"512"'
}

# writes_the_page COMMAND...
writes_the_page() {
    exits_with 0 "$@" run --soup 8x8x8 -g 2 -e cpu -o run.html
    is_the_page run.html
    [[ $(grep -c '^<script type="text/plain" class="view">' run.html) == 3 ]] || fail "run.html lacks its three frames"
}
