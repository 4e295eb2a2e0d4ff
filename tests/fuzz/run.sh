#!/usr/bin/env bash
# Fuzzes the readers and the rule parser under ASan and UBSan, on one core. Needs clang and its libclang-rt package.
# Usage: tests/fuzz/run.sh [SECONDS]. The corpus grows from run to run in build/fuzz/corpus; findings land beside it.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-600}
folder=build/fuzz
seeds=$folder/seeds
mkdir -p $folder/corpus $seeds

# The engines come from the ordinary library: instrumented, they take minutes to compile and drown the coverage.
[[ -f build/CMakeCache.txt ]] || cmake -B build >/dev/null
cmake --build build --target ndlife-cli >/dev/null
clang -std=c11 -D_GNU_SOURCE -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    -Dcrc32=zero_checksum -Ihost/include -Ihost -Ikernels \
    tests/fuzz/readers.c host/formats/*.c host/core/rule*.c host/base/*.c \
    build/libndlife.a -lOpenCL -lz -lgmp -lpng -lcgif -lm -o $folder/readers

for extension in txt.gz cells lif npy; do
    build/ndlife convert data/acorn.rle $seeds/acorn.$extension >/dev/null
done
# A snapshot of three cells, with checksums of zero and a block that is stored, not deflated.
{
    printf '\x89NDL\r\n\x1a\n'
    printf '%b\0\0\0' '\x01' '\x02' '\0' '\x06' '\x07' '\0' '\x03' '\0' '\0' '\0' '\0' '\0'
    printf 'B3/S23\0\0\0\0\x0b\0\0\0\x01\x06\0\xf9\xff\x02\x04\x03\x01\0\x01'
    head -c 12 /dev/zero
} >$seeds/three.ndl
printf '%s\n' B3/S23 b36s23V 23/3 B2/S34H B13-14,17/S13-26 4555 3D5..7/6F 13-26/13-14,17/2/M 5,34,45,34,58 \
    R5,C0,M1,S34..58,B34..45,NC R2,C2,S6-9,12,B7-8,NN | while read -r rule; do
    printf %s "$rule" >"$seeds/${rule//\//_}"
done

exec $folder/readers -max_total_time="$seconds" -max_len=2048 -timeout=20 -print_final_stats=1 \
    -dict=tests/fuzz/words.dict -artifact_prefix=$folder/ $folder/corpus $seeds tests/formats/cases data
