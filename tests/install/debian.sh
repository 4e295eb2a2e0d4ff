#!/usr/bin/env bash
# Makes the .deb files, reads their dependencies, and runs what the main one holds.
#   debian.sh BUILD_FOLDER
set -euo pipefail

build=$1
source "$(dirname "$0")/program.sh"
command -v dpkg-shlibdeps >/dev/null || skip "this needs dpkg-dev"

packs() {
    umask 077
    exits_with 0 cpack --config "$build/CPackConfig.cmake" -B "$scratch"
    exits_with 0 dpkg-deb --extract ndlife_*.deb unpacked
    exits_with 0 ls unpacked/usr/include/ndlife.h unpacked/usr/share/man/man1/ndlife.1.gz
    exits_with 0 dpkg-deb --contents ndlife_*.deb
    lacks output '^.{7}-' # what others could not read
}

depends_on_each_library_and_a_driver() {
    local library
    dpkg-deb --field ndlife_*.deb Depends >depends
    holds depends 'pocl-opencl-icd \| opencl-icd'
    holds depends '(^|, )libmicrohttpd12\b'
    for library in $(readelf --dynamic unpacked/usr/bin/ndlife | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p'); do
        dpkg-query --search "*/$library" | grep -v ^diversion | cut -d : -f 1 >owners
        grep -qwFf owners depends || fail "nothing in '$(<depends)' gives $library"
    done
    lacks depends 'mpi|-dev'
}

keeps_mpi_apart() {
    [[ ! -e unpacked/usr/bin/ndlife-mpi ]] || fail "ndlife-mpi is in the main package"
    [[ -n $(find "$build" -type f -name ndlife-mpi) ]] || return 0
    exits_with 0 dpkg-deb --contents ndlife-mpi_*.deb
    holds output 'usr/bin/ndlife-mpi$'
    exits_with 0 dpkg-deb --field ndlife-mpi_*.deb Depends
    holds output 'ndlife \(= .*lib(open)?mpi|lib(open)?mpi.*ndlife \(= '
}

packs
depends_on_each_library_and_a_driver
keeps_mpi_apart
is_a_whole_program "$scratch/unpacked/usr"
