#!/usr/bin/env bash
# Makes a bundle, moves it, and runs it on mock nodes.
#   bundle.sh PROGRAM MOCK_DRIVER
set -euo pipefail

program=$1 mock_driver=$2
source "$(dirname "$0")/../install/viewer.sh"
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

carries_the_viewer() {
    exits_with 0 "$bundle/glibc/ld.so" --library-path "$bundle/lib:$bundle/glibc" --list "$bundle/lib/libmicrohttpd.so.12"
    ! grep -F '=>' output | grep -vF "=> $bundle/" || fail "those come from this machine"
    exits_with 0 ls "$bundle"/licences/three
    ! command -v dpkg-query >/dev/null || exits_with 0 ls "$bundle"/licences/lib{microhttpd,gnutls}*
    serves_the_page env LD_DEBUG=libs "$bundle/run.sh" ndlife
    holds errors "calling init: $bundle/lib/libmicrohttpd.so.12"
    lacks errors "calling init: $bundle/glibc"
    writes_the_page "$bundle/run.sh" ndlife
}

# The mock stands for a driver that needs the node's own GnuTLS.
leaves_a_driver_its_own_libraries() {
    mkdir needy-driver
    cp "$mock_driver" needy-driver/libnvidia-opencl.so.1
    patchelf --add-needed libgnutls.so.30 needy-driver/libnvidia-opencl.so.1
    env LD_DEBUG=libs "LD_LIBRARY_PATH=$scratch/needy-driver" timeout 300 \
        "$bundle/run.sh" ndlife view --soup 8x8 -e cl-sort >output 2>&1 || true
    holds output 'the mock driver was loaded'
    holds output "calling init: $bundle/lib/ndlife-libgnutls.so.30"
    holds output "calling init: (/usr)?/lib.*/libgnutls.so.30"
}

# The server's library is made to need a part of glibc that is broken on the node.
serves_where_glibc_is_too_old_for_the_server() {
    mkdir old-resolver
    echo broken >old-resolver/libresolv.so.2
    patchelf --add-needed libresolv.so.2 "$bundle/lib/libmicrohttpd.so.12"
    serves_the_page env LD_DEBUG=libs "LD_LIBRARY_PATH=$scratch/old-resolver" "$bundle/run.sh" ndlife
    holds errors "calling init: $bundle/glibc/libc.so.6"
}

leaves_no_temporary_files() {
    mkdir temporary
    TMPDIR=$scratch/temporary "$bundle/run.sh" ndlife --version | cat >output # the pipe closes after the clean-up
    holds output '^ndlife '
    [[ -z $(ls -A temporary) ]] || fail "$(ls -A temporary) is left"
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
carries_the_viewer
leaves_a_driver_its_own_libraries
serves_where_glibc_is_too_old_for_the_server
leaves_no_temporary_files
keeps_other_files
finds_a_driver_with_no_icd_file
runs_where_glibc_is_too_old
reports_each_stage
goes_on_after_a_failure
kills_what_hangs
