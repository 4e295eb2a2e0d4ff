#!/usr/bin/env bash
# Makes a bundle, moves it, and runs it on mock nodes.
#   bundle.sh PROGRAM MOCK_DRIVER
set -euo pipefail

program=$1 mock_driver=$2
source "$(dirname "$0")/../support/checks.sh"
here=$checkout/tests/portability
make_bundle=$checkout/scripts/make_bundle.sh
getconf GNU_LIBC_VERSION >/dev/null 2>&1 || skip "bundles need Linux with glibc"
bundle="$scratch/moved bundle"
mkdir vendors driver old-glibc
export OCL_ICD_VENDORS=$scratch/vendors
unset NDLIFE_DEVICE

is_small_and_moves() {
    exits_with 0 "$make_bundle" "$program" first
    mv first "$bundle"
    (($(du -sk "$bundle" | cut -f 1) * 1024 < 30000000)) || fail "over 30 MB"
    [[ -z $(find "$bundle" -type l -o -iname '*pocl*') ]] || fail "a link or POCL is inside"
    exits_with 0 env LD_DEBUG=libs "$bundle/run.sh" ndlife run "$checkout/data/glider.txt" -g 4 -e cpu --json
    holds output '"population": ?5\b'
    holds output "calling init: $bundle/lib/libOpenCL.so.1"
    ! grep -q "calling init: $bundle/glibc" output || fail "the node's glibc would have done"
}

carries_every_library() {
    exits_with 0 "$bundle/glibc/ld.so" --library-path "$bundle/lib:$bundle/glibc" --list "$bundle/bin/ndlife"
    holds output "libz\.so.* => $bundle/lib/"
    ! grep -F '=>' output | grep -vF "=> $bundle/" || fail "those come from this machine"
}

keeps_other_files() {
    echo kept >"$bundle/report.txt"
    exits_with 0 "$make_bundle" "$program" "$bundle"
    exits_with 2 "$bundle/run.sh" "$bundle/report.txt"
    holds "$bundle/report.txt" '^kept$'
    exits_with 1 "$make_bundle" "$program" "$scratch"
    holds output 'is not a bundle'
}

finds_a_driver_with_no_icd_file() {
    cp "$mock_driver" driver/libnvidia-opencl.so.1
    LD_LIBRARY_PATH=$scratch/driver "$bundle/run.sh" ndlife devices >output 2>&1 || true
    holds output 'the mock driver was loaded'
    [[ -z $(ls vendors) ]] || fail "the node's vendors folder changed"
}

# Only the program meets the broken libm, since bash and coreutils do not use one.
runs_where_glibc_is_too_old() {
    echo broken >old-glibc/libm.so.6
    LD_DEBUG=libs LD_LIBRARY_PATH=$scratch/old-glibc:$scratch/driver "$bundle/run.sh" ndlife devices >output 2>&1 || true
    holds output "calling init: $bundle/glibc/libc.so.6"
    holds output 'the mock driver was loaded'
}

reports_each_stage() {
    cp "$here/mock_ndlife.sh" "$bundle/bin/ndlife"
    exits_with 0 "$bundle/run.sh"
    holds ndlife-*.txt '^mock ran: selftest$'
    holds ndlife-*.txt '^mock ran: bench --workloads large --profile$'
    holds output '^== bench: ok'
}

goes_on_after_a_failure() {
    exits_with 1 env MOCK_FAILS=selftest "$bundle/run.sh" failed.txt
    holds failed.txt '^== selftest: FAILED with status 1'
    holds failed.txt '^== bench: ok'
}

kills_what_hangs() {
    exits_with 1 env MOCK_HANGS=bench MOCK_PID_FILE=pid NDLIFE_BUNDLE_SECONDS=10 "$bundle/run.sh" hung.txt
    holds hung.txt '^mock ran: bench'
    holds hung.txt '^== bench: stopped at its time limit'
    sleep 1
    ! grep -qs '^State:.[RS]' "/proc/$(<pid)/status" || fail "the program still runs"
}

is_small_and_moves
carries_every_library
keeps_other_files
finds_a_driver_with_no_icd_file
runs_where_glibc_is_too_old
reports_each_stage
goes_on_after_a_failure
kills_what_hangs
