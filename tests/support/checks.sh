# shellcheck shell=bash
# For tests that are scripts. Sourcing this moves to a scratch folder, which is removed at the end.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
touch output

skip() {
    echo "skipped: $*"
    exit 77
}

fail() {
    echo "${FUNCNAME[-2]}: $*"
    cat output
    exit 1
}

# exits_with STATUS COMMAND... leaves what it printed in `output`.
exits_with() {
    local status=0
    "${@:2}" >output 2>&1 || status=$?
    [[ $status == "$1" ]] || fail "status $status, not $1"
}

holds() { grep -qE -- "$2" "$1" || fail "$1 lacks '$2'"; }

lacks() { ! grep -E -- "$2" "$1" || fail "$1 holds '$2'"; }

# Runs a command that cannot see the checkout, where the system lets a user mount things.
without_checkout() {
    if unshare --map-root-user --mount mount -t tmpfs none "$checkout" 2>/dev/null; then
        # shellcheck disable=SC2016
        unshare --map-root-user --mount sh -c 'mount -t tmpfs none "$0" && exec "$@"' "$checkout" "$@"
    else
        "$@"
    fi
}
