# shellcheck shell=bash
# Part of dev: finds what a command needs, and installs what is missing.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

say() { echo "dev: $*" >&2; }

die() {
    say "$@"
    exit 1
}

# Shows a command's output only if it fails. Standard input is left for ndlife.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) && return
    echo "$output" >&2
    return 1
}

has_command() { command -v "$1" >/dev/null; }

has_header() { echo "#include <$1>" | "${CC:-cc}" -E -x c - >/dev/null 2>&1; }

has_library() { echo 'int main(void) { return 0; }' | "${CC:-cc}" -x c - "-l$1" -o /dev/null 2>/dev/null; }

# Prints a Python that has these modules. The first one on the PATH may not see Debian's.
python_with() {
    local python
    for python in python3 /usr/bin/python3; do
        "$python" -c "import $1" 2>/dev/null && echo "$python" && return
    done
}

python_with_headers() {
    python_with 'os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")'
}

# Looks for what a Debian package provides, since it may have come from elsewhere.
is_present() {
    case $1 in
    gcc) has_command "${CC:-cc}" ;;
    libc6-dev) has_header stdio.h ;;
    ocl-icd-opencl-dev) [[ $OSTYPE == darwin* ]] || { has_header CL/cl.h && has_library OpenCL; } ;;
    pocl-opencl-icd) compgen -G '/etc/OpenCL/vendors/pocl*.icd' >/dev/null ;;
    zlib1g-dev) has_header zlib.h ;;
    libzstd-dev | libjansson-dev | libgmp-dev | libpng-dev | libcgif-dev | libfreetype-dev | libgif-dev | libcmocka-dev)
        local library=${1#lib}
        has_library "${library%-dev}"
        ;;
    libmicrohttpd-dev) has_header microhttpd.h ;;
    libjs-three) [[ -f /usr/share/javascript/three/three.min.js ]] ;;
    node-typescript) has_command tsc ;;
    chromium-driver) has_command chromedriver ;;
    fonts-dejavu-core) [[ -n $(find /usr/share/fonts -name DejaVuSans.ttf 2>/dev/null) ]] ;;
    libopenmpi-dev) has_command mpicc ;;
    openmpi-bin) has_command mpirun ;;
    mesa-opencl-icd) [[ -f /etc/OpenCL/vendors/rusticl.icd ]] ;;
    libclc-15) [[ -f /usr/lib/clc/amdgcn--amdhsa.bc ]] ;;
    libclang-rt-dev) compgen -G "$(clang -print-resource-dir 2>/dev/null)/lib/*/libclang_rt.fuzzer*" >/dev/null ;;
    g++) has_command "${CXX:-c++}" ;;
    libboost-dev) has_header boost/compute/version.hpp ;;
    golly) has_command bgolly ;;
    python3-numpy) python_with numpy >/dev/null ;;
    python3-dev) python_with_headers >/dev/null ;;
    dpkg-dev) has_command dpkg-shlibdeps ;;
    groff-base) has_command groff ;;
    python3-venv) python_with ensurepip >/dev/null ;;
    mypy) python_with 'mypy, numpy' >/dev/null ;;
    *) has_command "$1" ;;
    esac
}

apt_get() { quietly ${as_root:+"$as_root"} env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 "$@"; }

# Asks for sudo's password and updates the package lists at most once.
apt_is_ready() {
    if [[ -z ${apt_state-} ]]; then
        apt_state=unusable as_root=
        has_command apt-get || return 1
        if [[ $(id -u) != 0 ]]; then
            has_command sudo && sudo true </dev/null || return 1
            as_root=sudo
        fi
        apt_state=ready
        apt_get update || true # one unreachable source fails it, and the others may still have the packages
    fi
    [[ $apt_state == ready ]]
}

apt_install() {
    has_command apt-get && say "trying to install $*"
    apt_is_ready && apt_get install -y --no-install-recommends "$@"
}

# Leaves in `missing` the packages that are absent and could not be installed.
provide() {
    local package
    missing=()
    for package; do is_present "$package" || missing+=("$package"); done
    if [[ ${#missing[@]} == 0 ]] || apt_install "${missing[@]}"; then missing=(); fi
}

die_of_missing() { die "please install these, or your system's equivalents of these Debian packages: ${missing[*]}"; }

require() {
    provide "$@"
    [[ ${#missing[@]} == 0 ]] || die_of_missing
}

# prefer CONSEQUENCE PACKAGE...: goes on without the packages if they cannot be had.
prefer() {
    provide "${@:2}"
    [[ ${#missing[@]} == 0 ]] || say "could not install ${missing[*]}, so $1"
}

prefer_pocl() { prefer "the OpenCL engines need another driver" pocl-opencl-icd; }

# require_from_pip MODULES REQUIREMENT...: installs them in build-tools/, unless its Python has the modules.
require_from_pip() {
    local python=$root/build-tools/bin/python
    "$python" -c "import $1" 2>/dev/null && return
    require python3-venv
    say "installing ${*:2} in build-tools/"
    "$python" -c 'import pip' 2>/dev/null || quietly "$(python_with ensurepip)" -m venv --clear "$root/build-tools" ||
        die "could not make build-tools/"
    quietly "$python" -m pip install --no-compile "${@:2}" || die "could not install ${*:2}"
}

# Links ptxas into build-tools/bin from NVIDIA's wheel, unless it is on the PATH. The wheel's dependencies are large,
# and ptxas needs none of them.
prefer_ptxas() {
    local tools=$root/build-tools
    if has_command ptxas || [[ -x $tools/bin/ptxas ]]; then return; fi
    say "installing ptxas in build-tools/"
    if quietly "$tools/bin/python" -m pip install --no-deps --upgrade --target "$tools/nvcc" 'nvidia-cuda-nvcc==13.*'; then
        ln -sf "$tools"/nvcc/nvidia/cu13/bin/ptxas "$tools/bin/ptxas"
    else
        say "could not install ptxas, so the kernels are not compiled for NVIDIA's GPUs"
    fi
}

# It generates code into its own folder, so that is among the build's outputs.
prefer_lifelib() {
    [[ ! -d $root/build/lifelib/lifelib ]] || return 0
    require_from_pip pip pip
    say "installing lifelib in build/"
    quietly "$root/build-tools/bin/python" -m pip install --no-deps --target "$root/build/lifelib" 'python-lifelib==2.5.*' ||
        say "could not install lifelib, so it is not raced"
}

# Debian has no Clang this old.
prefer_clang_8() {
    local folder=$root/build-tools/clang-8
    [[ ! -x $folder/bin/clang ]] || return 0
    if has_command micromamba; then
        say "installing Clang 8 in build-tools/"
        quietly micromamba create --yes --prefix "$folder" --override-channels --channel conda-forge clang=8 && return
    fi
    say "could not install Clang 8 with micromamba, so the kernels do not meet an old compiler"
}
