#!/usr/bin/env bash
# Makes an sdist, a wheel from that, and installs the wheel in a new virtual environment.
#   wheel.sh PYTHON
set -euo pipefail

python=$1
source "$(dirname "$0")/program.sh"
unset PYTHONPATH

# Unoptimised, since this is about what the wheel holds, and the library compiles in a fraction of the time.
builds_and_installs() {
    exits_with 0 env CMAKE_ARGS=-DCMAKE_C_FLAGS_RELEASE=-O0 "$python" -m build --outdir dist "$checkout"
    exits_with 0 "$python" -m venv venv
    exits_with 0 venv/bin/pip install --no-compile dist/ndlife-*-cp39-abi3-*.whl
}

has_the_page_in_its_sdist() {
    exits_with 0 tar --list --file dist/*.tar.gz
    holds output '/viewer/index\.html$'
}

is_typed_and_lean() {
    exits_with 0 "$python" -m zipfile --list dist/*.whl
    holds output '^ndlife/py\.typed '
    holds output '^ndlife/_native\.pyi '
    lacks output 'ndlife-mpi|libndlife|\.[ch] '
}

prints_what_the_page_says() {
    exits_with 0 without_checkout venv/bin/python -m doctest venv/share/doc/ndlife/python.md --verbose
    holds output '^[1-9][0-9]+ passed'
}

builds_and_installs
has_the_page_in_its_sdist
is_typed_and_lean
is_a_whole_program "$scratch/venv"
prints_what_the_page_says
