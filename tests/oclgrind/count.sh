#!/bin/sh
# Counts the bytes of global memory that a workload's kernels read and write, on Oclgrind's simulated GPU. Caches play
# no part: a word that two work-items read counts twice. Fails if the bytes for each unit of work are above MOST.
# usage: count.sh build/tests/oclgrind/oclgrind_count WORKLOAD [MOST]
set -eu

counts=$(mktemp)
trap 'rm -f "$counts"' EXIT
unset NDLIFE_DEVICE NDLIFE_KERNEL_SHAPE
export ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 # Oclgrind preloads itself

oclgrind --inst-counts --max-wgsize 256 --build-options '-cl-opt-disable -Dalways_inline=' "$1" "$2" >"$counts"

# Atomics and copies of structs show only as calls. The structs are keys, which have 4 bytes in every workload.
awk -v workload="$2" -v most="${3:-}" '
    function add(bytes) { total += bytes; of[kernel] += bytes }
    $1 == "begin" { counting = 1 }
    $1 == "end" { counting = 0; units = $2; $1 = $2 = ""; unit = substr($0, 3) }
    $1 == "note:" { note = $0 }
    !counting { next }
    /^Instructions executed/ { kernel = substr($5, 2, length($5) - 3) }
    /(load|store) global/ { add(substr($5, 2)) }
    /call .*atomic_.*AS1/ { add(8 * $1) }
    /call llvm.memcpy/ { add(4 * $1 * gsub(/\.p1/, "")) }
    END {
        if (!total || !units) { print workload ": Oclgrind counted nothing"; exit 1 }
        printf "%s: %.2f bytes a %s\n", workload, total / units, unit
        for (kernel in of) printf "  %-18s %10.2f\n", kernel, of[kernel] / units
        if (note) print note
        if (most != "" && total / units > most + 0) { print "that is above " most; exit 1 }
    }' "$counts"
