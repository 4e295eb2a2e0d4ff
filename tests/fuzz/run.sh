#!/usr/bin/env bash
# Fuzzes the readers and the rule parser under ASan and UBSan, on one core. Needs clang and its libclang-rt package.
# Usage: tests/fuzz/run.sh [SECONDS]. The corpus grows from run to run in build/fuzz/corpus; findings land beside it.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-600}
folder=build/fuzz
seeds=$folder/seeds

cmake -B $folder -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DNDLIFE_SANITIZE=ON \
    -DCMAKE_C_FLAGS="-O1 -gline-tables-only -fsanitize=fuzzer-no-link" >/dev/null
cmake --build $folder --target ndlife-cli >/dev/null
clang -std=c11 -D_GNU_SOURCE -O1 -g -fsanitize=fuzzer,address,undefined -Ihost/include tests/fuzz/readers.c \
    $folder/libndlife.a -lOpenCL -lz -lm -o $folder/readers

mkdir -p $folder/corpus $seeds
for extension in txt.gz cells lif npy ndl; do
    $folder/ndlife convert data/acorn.rle $seeds/acorn.$extension >/dev/null
done
printf '%s\n' B3/S23 b36s23V 23/3 B2/S34H B13-14,17/S13-26 4555 3D5..7/6F 13-26/13-14,17/2/M 5,34,45,34,58 \
    R5,C0,M1,S34..58,B34..45,NC R2,C2,S6-9,12,B7-8,NN | while read -r rule; do
    printf %s "$rule" >"$seeds/${rule//\//_}"
done

exec $folder/readers -max_total_time="$seconds" -max_len=2048 -timeout=20 -print_final_stats=1 \
    -dict=tests/fuzz/words.dict -artifact_prefix=$folder/ $folder/corpus $seeds tests/formats/cases data
