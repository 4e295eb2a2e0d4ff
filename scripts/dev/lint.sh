# shellcheck shell=bash
# Part of dev: the command `lint`.
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

check_kernel() {
    local clang=(clang -x cl -cl-std=CL1.2 -fsyntax-only -pedantic -Wall -Wextra -Wconversion -Wno-constant-logical-operand -Werror -Ikernels)
    "${clang[@]}" -DGPU_SHAPE=0 -DGROUP_SIZE=1 "$1" && "${clang[@]}" -DGPU_SHAPE=1 -DGROUP_SIZE=256 "$1"
}

# clang-tidy counts the warnings that it hides in system headers, even when told to be quiet.
tidy() {
    printf '%s\0' "$@" | xargs -0 -n 1 -P "$jobs" clang-tidy -p build --quiet 2>&1 |
        { grep -v ' generated\.$' || true; }
}

# Tests are not type-checked.
lint_python() {
    local file status=0 typed=() ruff=$root/build-tools/bin/ruff
    require_from_pip ruff 'ruff~=0.17.8' # Debian has none, and its formatter may change between minor versions
    require python3-numpy mypy
    for file; do [[ $file == "$root"/tests/* ]] || typed+=("$file"); done
    "$ruff" check --quiet "$@" || status=1
    "$ruff" format --quiet --diff "$@" || status=1
    [[ ${#typed[@]} == 0 ]] || quietly "$(python_with 'mypy, numpy')" -m mypy "${typed[@]}" || status=1
    return "$status"
}

# The modules are type-checked as a whole. Debian's ESLint finds its own modules only through NODE_PATH.
lint_page() {
    local status=0
    require node-typescript eslint
    tsc --project viewer || status=1
    NODE_PATH=/usr/share/nodejs eslint --format unix "$@" || status=1
    return "$status"
}

lint_files() {
    local file status=0 formatted=() sources=() python=() modules=()
    for file; do
        case $file in
        *.c) formatted+=("$file") sources+=("$file") ;;
        *.h | *.cl | *.cpp) formatted+=("$file") ;;
        *.py | *.pyi) python+=("$file") ;;
        *.js) modules+=("$file") ;;
        */dev | */.ci/run | *.sh | *.bash) shellcheck --external-sources --source-path=SCRIPTDIR "$file" || status=1 ;;
        esac
        if [[ $file == "$root"/kernels/*.cl ]]; then check_kernel "$file" || status=1; fi
    done
    [[ ${#formatted[@]} == 0 ]] || clang-format --dry-run --Werror "${formatted[@]}" || status=1
    [[ ${#python[@]} == 0 ]] || lint_python "${python[@]}" || status=1
    [[ ${#modules[@]} == 0 ]] || lint_page "${modules[@]}" || status=1
    [[ ${#sources[@]} == 0 ]] || tidy "${sources[@]}" || status=1
    return "$status"
}

lint() {
    require "${build_packages[@]}" "${viewer_packages[@]}" libcmocka-dev libgif-dev libopenmpi-dev \
        clang clang-format clang-tidy shellcheck
    local file files=() status=0
    for file; do
        [[ -f $file ]] || die "no such file: $file"
        files+=("$(cd "$(dirname "$file")" && pwd)/$(basename "$file")")
    done
    cd "$root" || exit
    configure_everything -DNDLIFE_WERROR=ON
    if [[ $# == 0 ]]; then
        files=("$root/dev" "$root/.ci/run")
        while IFS= read -r file; do files+=("$file"); done < <(
            find "$root"/{bench,cmake,host,kernels,python,scripts,tests,viewer} -type f | sort
        )
        build build || status=1
    fi
    lint_files "${files[@]}" || status=1
    [[ $status == 0 ]] || die "lint failed"
    say "lint passed"
}
