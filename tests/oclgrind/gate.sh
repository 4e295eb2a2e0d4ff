#!/bin/sh
# Runs a program under Oclgrind, on a simulated device with small limits. Fails if the program does, or on any data
# race, access out of bounds, use of an unset value or misuse of the API.
# usage: gate.sh PROGRAM [ARGS...]
set -eu

report=$(mktemp)
trap 'rm -f "$report"' EXIT
unset NDLIFE_DEVICE NDLIFE_KERNEL_SHAPE
export ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 # Oclgrind preloads itself, and the shim keeps buffers

# Optimised or inlined kernels use intrinsics that Oclgrind lacks.
status=0
oclgrind --data-races --uninitialized --check-api --max-errors 20 --max-wgsize 256 --local-mem-size 16384 \
    --build-options '-cl-opt-disable -Dalways_inline=' "$@" 2>"$report" || status=$?
cat "$report" >&2

# Oclgrind's own exit status ignores its findings.
if grep -Eq 'Kernel: |OCLGRIND FATAL|Oclgrind - ' "$report"; then
    echo "gate: Oclgrind found a fault in $1" >&2
    exit 1
fi
exit "$status"
