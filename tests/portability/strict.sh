#!/usr/bin/env bash
# Compiles every program in both shapes as strict OpenCL C 1.2. Exits 77 if the compiler is missing.
#   strict.sh CLANG
set -euo pipefail
shopt -s globstar

clang=$1 root=$(cd "$(dirname "$0")/../.." && pwd)
if ! command -v "$clang" >/dev/null; then
    echo "skipped: this needs $clang, which './dev test --all' installs (Clang 8 only if there is micromamba)"
    exit 77
fi

compile() {
    "$clang" -x cl -cl-std=CL1.2 -Xclang -finclude-default-header -pedantic -Werror -Wno-constant-logical-operand \
        -O0 -S -emit-llvm -o /dev/null -I "$root/kernels" "$@"
}

if compile - <<<$'#define LIST(...) __VA_ARGS__\nkernel void empty(void) {}' 2>/dev/null; then
    echo "$clang accepts a variadic macro, so this check proves nothing"
    exit 1
fi
for program in "$root"/kernels/**/*.cl; do
    echo "${program#"$root"/}"
    compile -DGPU_SHAPE=0 -DGROUP_SIZE=1 "$program"
    compile -DGPU_SHAPE=1 -DGROUP_SIZE=256 -target nvptx64--nvidiacl "$program"
    # These definitions select the code that the defaults leave out.
    compile -DGPU_SHAPE=1 -DGROUP_SIZE=64 -target spir64 -DKEY_BYTES=4 -DRULE_WORDS=8,12 -DLOOPS_ARE_LIMITED "$program"
done
