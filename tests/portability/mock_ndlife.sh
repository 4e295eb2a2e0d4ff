#!/usr/bin/env bash
# Stands in for the program. The command named by MOCK_FAILS fails; the one named by MOCK_HANGS ignores SIGTERM too.
echo "mock ran: $*"
if [[ $1 == "${MOCK_HANGS-}" ]]; then
    echo $$ >"$MOCK_PID_FILE"
    trap '' TERM
    exec sleep 100
fi
[[ $1 != "${MOCK_FAILS-}" ]]
