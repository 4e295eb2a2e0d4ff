#!/usr/bin/env bash
# Fuzzes the readers and the rule parser on one core. Needs clang and its libclang-rt package.
# Usage: tests/fuzz/run.sh [SECONDS]. The corpus grows from run to run in build/fuzz/corpus; findings land beside it.
set -euo pipefail
source "$(dirname "$0")/fuzzer.sh"

mkdir -p "$sources/build/fuzz"
cd "$sources/build/fuzz"
[[ -f ../CMakeCache.txt ]] || cmake -S "$sources" -B .. >/dev/null
cmake --build .. --target ndlife >/dev/null
build_fuzzer ../libndlife.a
run_fuzzer -max_total_time="${1:-600}"
