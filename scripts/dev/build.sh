# shellcheck shell=bash
# Part of dev: configures and builds.
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

jobs=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
build_packages=(gcc libc6-dev make cmake ocl-icd-opencl-dev zlib1g-dev libzstd-dev libgmp-dev libpng-dev
    libcgif-dev libjansson-dev libfreetype-dev fonts-dejavu-core)
viewer_packages=(libmicrohttpd-dev libjs-three)

configure() {
    local folder=$1
    shift
    quietly cmake -S "$root" -B "$root/$folder" "$@"
}

build() {
    local folder=$1
    shift
    quietly cmake --build "$root/$folder" --parallel "$jobs" "$@"
}

# Make does not regenerate its files to find a target that is newer than they are, or a package that has come since.
is_configured() {
    [[ $root/build/CMakeFiles/TargetDirectories.txt -nt $root/CMakeLists.txt ]] &&
        ! grep -q '^NDLIFE_.*-NOTFOUND$' "$root/build/CMakeCache.txt"
}

# Also builds the little else that `cmake --install build` needs.
build_program() {
    require "${build_packages[@]}"
    prefer "there is no viewer" "${viewer_packages[@]}"
    [[ -x $root/build/ndlife ]] || say "building build/ndlife"
    is_configured || configure build
    build build --target ndlife-installable
}

# The tests and the lint share build/, with everything switched on.
configure_everything() {
    require python3-dev
    configure build -DNDLIFE_TESTS=ON -DNDLIFE_PYTHON=ON "-DPython_EXECUTABLE=$(command -v "$(python_with_headers)")" "$@"
}
