#!/usr/bin/env bash
# A set number of the fuzzer's inputs, from a fixed seed and a fresh corpus. It prints the input of a finding.
#   brief.sh LIBRARY
set -euo pipefail

library=$1 runs=8000
source "$(dirname "$0")/fuzzer.sh"
source "$(dirname "$0")/../support/checks.sh"

finds_new_paths_and_no_fault() {
    exits_with 0 build_fuzzer "$library"
    exits_with 0 run_fuzzer -seed=1 -runs=$runs -reload=0
    holds output "^Done $runs runs"
    holds output '^stat::new_units_added: +[1-9][0-9]{2,}$' # so the readers were instrumented
}

compgen -G "$(clang -print-resource-dir 2>/dev/null)/lib/*/libclang_rt.fuzzer*" >/dev/null ||
    skip "it needs clang and libclang-rt-dev"
finds_new_paths_and_no_fault
