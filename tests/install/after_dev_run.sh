#!/usr/bin/env bash
# In a fresh copy of the sources, `./dev run` leaves a build folder that installs.
set -euo pipefail

source "$(dirname "$0")/../support/checks.sh"

# Unoptimised, since this is about which targets are built.
runs_and_installs() {
    cp -R "$checkout"/{CMakeLists.txt,dev,bench,cmake,data,docs,host,kernels,scripts,viewer} .
    exits_with 0 cmake -B build -DCMAKE_C_FLAGS_RELEASE=-O0
    exits_with 0 ./dev run data/glider.txt -g 4
    exits_with 0 cmake --install build --prefix prefix
    exits_with 0 prefix/bin/ndlife run data/glider.txt -d 4 -g 6 --print population
    holds output '^848$'
    exits_with 0 ls prefix/share/man/man1/ndlife.1 prefix/lib*/libndlife.so
}

runs_and_installs
