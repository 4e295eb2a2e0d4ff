# shellcheck shell=bash
# Part of dev: the command `test`.
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

run_ctest() {
    local folder=$1
    shift
    (cd "$root/$folder" && ctest --parallel 2 --output-on-failure --timeout 900 "$@")
}

# The cases that make, replace and abandon OpenCL objects. A pattern that matches no case fails.
check_opencl_leaks() {
    local configuration cases
    say "looking for leaked OpenCL objects"
    for configuration in cl-sort-cpu cl-brick-cpu cl-tile-gpu; do
        for cases in '*_in_mid_run' '*buffer*' 'add_and_clear_*' '*_leaves_the_world_whole'; do
            quietly "$root/build-sanitize/tests/test_conformance" "$configuration" "$cases" ||
                die "$configuration failed or leaked in the cases $cases"
        done
    done
}

# The kernel compilers leak, and hiding that hides leaked OpenCL objects too. So some cases run a second time with
# nothing hidden, when the kernel cache spares them the compiler. Oclgrind would only repeat its own checks, and the
# other tests that are left out run the same host code as those that stay.
test_sanitized() {
    local repeats='oclgrind|test_bench|test_selftest|test_tile_variants|cl-(sort|brick)-gpu|cl-tile-cpu|baseline|avx512'
    repeats+='|test_bricks|test_tiles|test_choice|test_cl_sort|test_animations|^mpi$'
    require_from_pip pytest pytest
    say "building the tests with ASan and UBSan"
    configure build-sanitize -DNDLIFE_TESTS=ON -DNDLIFE_SANITIZE=ON -DCMAKE_BUILD_TYPE=RelWithDebInfo \
        '-DCMAKE_C_FLAGS_RELWITHDEBINFO=-O1 -g1' "-DNDLIFE_TEST_PYTHON=$root/build-tools/bin/python"
    build build-sanitize
    if grep -qw avx2 /proc/cpuinfo; then export NDLIFE_SIMD=avx2; fi # the kernels that are instrumented
    export UBSAN_OPTIONS=print_stacktrace=1
    LSAN_OPTIONS="suppressions='$root/tests/compiler_leaks.supp':print_suppressions=0" \
        run_ctest build-sanitize --label-exclude 'slow|exhaustive' --exclude-regex "$repeats" "$@"
    [[ $# != 0 ]] || check_opencl_leaks
}

test_plain() {
    require_from_pip 'pytest, scipy' pytest scipy
    say "building the tests"
    configure_everything "-DNDLIFE_TEST_PYTHON=$root/build-tools/bin/python" ${NDLIFE_WERROR:+"-DNDLIFE_WERROR=$NDLIFE_WERROR"}
    build build
    run_ctest build "$@"
}

provide_for_slow_tests() {
    require pocl-opencl-icd oclgrind golly python3-numpy pkg-config groff-base curl patchelf chromium chromium-driver
    require_from_pip 'build.util, selenium' build selenium
    prefer "the .deb is not tested" dpkg-dev file
    prefer "the readers are not fuzzed" clang libclang-rt-dev
    prefer "the kernels are not compiled for GPUs" clang-15 libclc-15
    prefer_ptxas
    prefer_clang_8
}

run_tests() {
    require "${build_packages[@]}" "${viewer_packages[@]}" libcmocka-dev libgif-dev
    prefer_pocl
    prefer "ndlife-mpi is not tested" libopenmpi-dev openmpi-bin
    if [[ -z ${NDLIFE_DEVICE-} && -f /etc/OpenCL/vendors/pocl.icd ]]; then
        export OCL_ICD_VENDORS=${OCL_ICD_VENDORS:-pocl.icd}
    fi
    # On POCL, saving a binary costs more than the tests would gain. test_binary_cache turns the cache back on.
    export NDLIFE_BINARY_CACHE=${NDLIFE_BINARY_CACHE:-0}
    case ${1-} in
    --sanitize) test_sanitized "${@:2}" ;;
    --all)
        provide_for_slow_tests
        prefer "nothing runs on a second OpenCL implementation" mesa-opencl-icd
        test_plain "${@:2}"
        ;;
    --slow)
        provide_for_slow_tests
        test_plain --label-regex slow "${@:2}"
        ;;
    *)
        prefer "the kernels are not checked for races" oclgrind
        test_plain --label-exclude 'slow|exhaustive' "$@"
        ;;
    esac
}
