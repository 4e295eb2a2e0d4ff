# shellcheck shell=bash
# Builds and starts libFuzzer on the readers and the rule parser, under ASan and UBSan.

sources=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# build_fuzzer LIBRARY makes ./readers. The engines come from that ordinary libndlife.a: instrumented, they take minutes
# to compile and drown the coverage.
build_fuzzer() {
    clang -std=c11 -D_GNU_SOURCE -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
        -I"$sources"/{host/include,host,kernels,tests} \
        "$sources"/{tests/fuzz/readers.c,host/{base,io,rule,formats,formats/text,formats/binary}/*.c,host/files/load.c} \
        "$1" -Wl,--wrap=crc32 -lOpenCL -lz -lzstd -ljansson -lgmp -lpng -lcgif -lm -o readers
}

# run_fuzzer OPTION... adds new inputs to ./corpus, and leaves findings beside it.
run_fuzzer() {
    mkdir -p corpus
    ./readers "$@" -max_len=2048 -timeout=20 -print_final_stats=1 -dict="$sources/tests/fuzz/words.dict" \
        corpus "$sources"/{tests/fuzz/corpus,tests/formats/cases,data}
}
