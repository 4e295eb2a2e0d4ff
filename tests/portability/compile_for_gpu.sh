#!/usr/bin/env bash
# Compiles a program's GPU shape for a real GPU, offline, and fails if a kernel keeps private data in memory.
#   compile_for_gpu.sh sm_90|amdgcn FILE.cl GROUP [NAME=VALUE...]
# GROUP names the host's constant for the program's group size. Exits 77 if the compilers are missing.
# For sm_90 it also fails if a kernel's occupancy is under LEAST_OCCUPANCY percent, where that variable is set.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
target=$1 program=$2 group_constant=$3
shift 3
PATH=$PATH:$root/build-tools/bin

skip() {
    echo "skipped: compiling for $target needs $1"
    exit 77
}

# compile TRIPLE [CLANG_ARGS...] writes assembly to standard output.
compile() {
    clang-15 -x cl -cl-std=CL1.2 -O3 -S -target "$@" -Xclang -mlink-builtin-bitcode -Xclang "/usr/lib/clc/$1.bc" \
        -Wno-linker-warnings -Wno-constant-logical-operand -I "$root/kernels" "${defines[@]}" "$program" -o -
}

# Each of these prints a line a function: name, registers, bytes of stack frame, amount spilled, and for sm_90 occupancy.
measure_sm_90() {
    # clang 15 knows no later PTX target, and ptxas assembles this one for any newer GPU.
    compile nvptx64--nvidiacl -march=sm_80 >"$scratch/program.ptx"
    ptxas -v -arch=sm_90 "$scratch/program.ptx" -o "$scratch/program.cubin" 2>&1 | awk -v items="$group_size" '
        function up(number, unit) { return int((number + unit - 1) / unit) }
        function least(a, b) { return a < b ? a : b }
        # A multiprocessor holds 32 groups and 64 warps. Each quarter has 16,384 registers, which a warp takes 256 at a
        # time. It has 228 KiB of local memory, which a group takes 128 bytes at a time, with 1 KiB for the driver.
        function occupancy(item_registers, local_bytes,    warps, groups) {
            warps = up(items, 32)
            groups = int(least(64, 4 * int(64 / up(item_registers, 8))) / warps)
            groups = least(least(groups, 32), int(228 * 8 / (up(local_bytes, 128) + 8)))
            return int(100 * groups * warps / 64)
        }
        /error|fatal/ { print > "/dev/stderr" }
        /Function properties for/ { name = $NF }
        /bytes stack frame/ { stack[name] = $1; spills[name] = $5 + $9 }
        /Used [0-9]+ registers/ {
            registers[name] = $5
            percent[name] = occupancy($5, match($0, /[0-9]+ bytes smem/) ? substr($0, RSTART) + 0 : 0)
        }
        END { for (name in stack) print name, registers[name] + 0, stack[name], spills[name], percent[name] }'
}

# Scalar registers spill into vector registers, not into memory, so they are not counted.
measure_amdgcn() {
    compile amdgcn--amdhsa -mcpu=gfx1030 -nogpulib | awk '
        $1 == ".private_segment_fixed_size:" { stack = $2 }
        $1 == ".symbol:" { name = $2; sub(/\.kd$/, "", name) }
        $1 == ".vgpr_count:" { registers = $2 }
        $1 == ".vgpr_spill_count:" { print name, registers, stack, $2 }'
}

command -v clang-15 >/dev/null || skip clang-15
[[ -f /usr/lib/clc/amdgcn--amdhsa.bc ]] || skip libclc-15
[[ $target != sm_90 ]] || command -v ptxas >/dev/null || skip "ptxas, which './dev test --all' installs"

group_size=$(grep -rhoE "\b$group_constant = [0-9]+" "$root"/host/{engines,analysis} | grep -oE '[0-9]+$' | sort -u) || true
if [[ ! $group_size =~ ^[0-9]+$ ]]; then
    echo "host/ has no one value for $group_constant"
    exit 1
fi
defines=(-DGPU_SHAPE=1 "-DGROUP_SIZE=$group_size" "${@/#/-D}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"measure_$target" | sort | awk -v least="${LEAST_OCCUPANCY:-0}" '
    {
        verdict = $4 ? "SPILLS" : $3 ? "HAS A STACK FRAME" : NF > 4 && $5 < least + 0 ? "HAS LOW OCCUPANCY" : "ok"
        faults += verdict != "ok"
        occupancy = NF > 4 ? sprintf(", occupancy %3d%%", $5) : ""
        printf "%-20s %3d registers, stack frame %4d bytes, spills %4d%s: %s\n", $1, $2, $3, $4, occupancy, verdict
    }
    END { printf "%d of %d kernels failed\n", faults, NR; exit faults || !NR }'
