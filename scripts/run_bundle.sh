#!/usr/bin/env bash
# The bundle's run.sh. It needs only bash and coreutils, and writes nothing into the bundle.
set -uo pipefail

here=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")" && pwd)
budget=${NDLIFE_BUNDLE_SECONDS:-470}
grace=3 # seconds between SIGTERM and SIGKILL
system_folders=(/usr/lib64 /lib64 "/usr/lib/$(uname -m)-linux-gnu" /usr/lib)
# Where Debian, container runtimes, Apptainer and NixOS put NVIDIA's libraries.
driver_folders=("/usr/lib/$(uname -m)-linux-gnu/nvidia/current" /usr/local/nvidia/lib{64,} /.singularity.d/libs
    /run/opengl-driver/lib)

usage() {
    cat <<'END'
usage: run.sh [REPORT]        run the self-test and the large benchmark within 8 minutes, and write a report
       run.sh ndlife ARGS...  run any ndlife command with the bundle's libraries
The report is ndlife-HOST-TIME.txt in the current folder by default. NDLIFE_DEVICE chooses the device.
END
}

die() {
    echo "run.sh: $*" >&2
    exit 2
}

# ---- Finding the driver and a C library ----

find_nvidia_opencl() {
    local folder folders
    IFS=: read -ra folders <<<"${LD_LIBRARY_PATH-}"
    folder=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null | grep -m 1 'libnvidia-opencl\.so\.1 .*64')
    folder=${folder#*=> }
    for folder in ${folders[@]+"${folders[@]}"} "${folder%/*}" "${driver_folders[@]}" "${system_folders[@]}"; do
        [[ $folder && -f $folder/libnvidia-opencl.so.1 ]] && echo "$folder/libnvidia-opencl.so.1" && return
    done
}

# Containers often get NVIDIA's library without the ICD file that names it. The other vendors stay visible.
register_nvidia() {
    local vendors=${OCL_ICD_VENDORS:-/etc/OpenCL/vendors} library
    icd_note="from $vendors"
    [[ -d $vendors || -z ${OCL_ICD_VENDORS-} ]] || return 0 # the user named one driver
    grep -qs libnvidia-opencl "$vendors"/*.icd && return
    library=$(find_nvidia_opencl) || return 0
    mkdir "$scratch/vendors"
    cp "$vendors"/*.icd "$scratch/vendors" 2>/dev/null
    echo "$library" >"$scratch/vendors/nvidia-found.icd"
    export OCL_ICD_VENDORS=$scratch/vendors/
    libraries+=:${library%/*} # it loads its compiler from beside itself
    icd_note+=", and $library, which has no ICD file"
}

# A driver may need a glibc as new as the node's, and the program one as new as the bundle's. A newer glibc serves
# both, so the bundle's is used only if the program cannot start on the node's. For `view`, its server must load too.
choose_glibc() {
    local server=
    [[ " $* " != *" view "* ]] || server=libmicrohttpd.so.12
    glibc_note="the node's, $(getconf GNU_LIBC_VERSION 2>/dev/null)"
    ndlife=(env "LD_LIBRARY_PATH=$libraries" "$here/bin/ndlife")
    env "LD_LIBRARY_PATH=$libraries" "LD_PRELOAD=$server" "$here/bin/ndlife" --version >/dev/null 2>&1 && return
    glibc_note="the bundle's, since the program does not start on $glibc_note"
    libraries=$here/glibc:$libraries$(printf ':%s' "${system_folders[@]}")
    ndlife=("$here/glibc/ld.so" --library-path "$libraries" "$here/bin/ndlife")
}

# The program replaces this script, so that a signal reaches it. A pipe that closes at its end starts the clean-up.
become_ndlife() {
    exec 9> >(trap '' HUP INT TERM && read -r; rm -rf "$scratch")
    exec "${ndlife[@]}" "$@"
}

# ---- The report ----

note() { echo "$*" | tee -a "$report"; }

is_running() { kill -0 "$child" 2>/dev/null; }

wait_until() { while is_running && ((SECONDS < $1)); do sleep 0.2; done; }

# Never waits for the end, which a process that hangs in a driver may not reach even after SIGKILL.
stop_child() {
    disown "$child" 2>/dev/null
    kill -TERM "$child" 2>/dev/null
    wait_until $((SECONDS + grace))
    ! is_running || kill -KILL "$child"
}

# stage TITLE SECONDS COMMAND...: output goes straight into the report, so that it survives a lost node.
stage() {
    local title=$1 start=$SECONDS deadline=$((SECONDS + $2)) shown status=1 outcome="stopped at its time limit"
    ((deadline < budget - grace)) || deadline=$((budget - grace))
    note $'\n'"== $title"
    shown=$(wc -c <"$report")
    "${@:3}" </dev/null >>"$report" 2>&1 &
    child=$!
    wait_until "$deadline"
    if is_running; then
        stop_child
    else
        wait "$child"
        status=$?
        outcome="FAILED with status $status"
        ((status)) || outcome=ok
    fi
    child=
    tail -c +$((shown + 1)) "$report"
    note "== $title: $outcome, after $((SECONDS - start)) s"
    return "$status"
}

interrupt() {
    [[ -z ${child-} ]] || stop_child
    note "== interrupted; the report so far is $report"
    exit "$1"
}

# Takes the report's path, or makes one up in a writable folder.
open_report() {
    local name
    name=ndlife-$(uname -n)-$(date +%Y%m%d-%H%M%S).txt
    report=${1:-$PWD/$name}
    [[ ${1-} || -w $PWD ]] || report=${TMPDIR:-/tmp}/$name
    [[ ! -e $report ]] || die "$report exists already"
    touch -- "$report" 2>/dev/null || die "cannot write $report"
}

describe_node() {
    note "$("${ndlife[@]}" --version 2>&1), $(date -u '+%F %T UTC')"
    note "system: $(uname -srm)"
    note "processor: $(nproc) of$(grep -m 1 'model name' /proc/cpuinfo | cut -d : -f 2)"
    note "glibc: $glibc_note"
    note "OpenCL drivers: $icd_note"
    if command -v nvidia-smi >/dev/null; then stage nvidia-smi $((budget / 20 + 2)) nvidia-smi; fi
    stage devices $((budget / 20 + 2)) "${ndlife[@]}" devices
}

# A failed self-test does not end the run: the node may not be had again, and other engines may still work.
write_report() {
    local status=0
    open_report "$@"
    trap 'interrupt 129' HUP
    trap 'interrupt 130' INT
    trap 'interrupt 143' TERM
    describe_node
    stage selftest $((budget / 4)) "${ndlife[@]}" selftest || status=1
    stage bench "$budget" "${ndlife[@]}" bench --workloads large --profile || status=1
    echo $'\n'"The report is $report"
    return "$status"
}

case $#:${1-} in
*:ndlife | 0: | 1:[!-]*) ;;
1:-h | 1:--help) usage && exit ;;
*) usage >&2 && exit 2 ;;
esac
[[ $budget =~ ^[1-9][0-9]{1,5}$ ]] || die "NDLIFE_BUNDLE_SECONDS must be a whole number from 10 to 999999"
[[ $here != *[:\;]* ]] || die "move the bundle: a library path cannot hold the : or ; of $here"
scratch=$(mktemp -d) || die "set TMPDIR to a writable folder"
trap 'rm -rf "$scratch"' EXIT
libraries=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
register_nvidia
choose_glibc "$@"
if [[ ${1-} == ndlife ]]; then become_ndlife "${@:2}"; else write_report "$@"; fi
