#!/usr/bin/env bash
# Installs under a prefix, moves it, and uses it as the docs say.
#   prefix.sh BUILD_FOLDER
set -euo pipefail

build=$1
source "$(dirname "$0")/program.sh"
prefix=$scratch/moved

installs() {
    exits_with 0 cmake --install "$build" --prefix "$scratch/first"
    mv first "$prefix"
    libraries=$(dirname "$(find "$prefix" -name libndlife.so)")
    version=$("$prefix/bin/ndlife" --version --print version)
}

exports_the_header_and_no_more() {
    grep -oE '^NDLIFE_API [^(]*' "$prefix/include/ndlife.h" | grep -oE '\w+$' | sort >declared
    holds declared '^ndlife_world_step$'
    nm --dynamic --defined-only "$libraries/libndlife.so" | awk '{ print $3 }' | sort >exported
    exits_with 0 diff declared exported
    exits_with 0 readelf --dynamic "$libraries/libndlife.so.$version"
    holds output "SONAME.*\[libndlife\.so\.${version%%.*}\]"
}

has_a_man_page_with_all_of_the_help() {
    local option
    exits_with 0 groff -man -ww -z "$prefix/share/man/man1/ndlife.1"
    lacks output .
    groff -man -Tascii -P-cbou -rLL=400n "$prefix/share/man/man1/ndlife.1" | tr -s ' \n' ' ' >page
    "$prefix/bin/ndlife" --help | sed -n 's/^  *//p' | tr -s ' ' >help_lines
    holds help_lines '^-g, --generations N '
    holds help_lines '^ndlife view '
    holds help_lines '^--port '
    while IFS= read -r option; do
        grep -qF -- "$option" page || fail "the page lacks '$option'"
    done <help_lines
}

# block LANGUAGE: the first such block of the C API's page.
block() { awk -v fence='```' -v language="$1" 'inside && $0 == fence { exit } inside; $0 == fence language { inside = 1 }' "$checkout/docs/c-api.md"; }

prints_what_the_page_says() {
    exits_with 0 without_checkout "$@"
    block text >expected
    mv output printed
    exits_with 0 diff expected printed
}

builds_the_example_with_cmake() {
    mkdir example
    block c >example/glider.c
    block cmake >example/CMakeLists.txt
    (($(wc -l <example/glider.c) <= 30)) || fail "the example has over 30 lines"
    exits_with 0 without_checkout cmake -S example -B example/build "-DCMAKE_PREFIX_PATH=$prefix"
    exits_with 0 without_checkout cmake --build example/build
    prints_what_the_page_says example/build/glider
}

builds_the_example_with_pkg_config() {
    local flags
    # With the system's own .pc files out of sight, a dependency on one would fail.
    export PKG_CONFIG_LIBDIR=$libraries/pkgconfig
    exits_with 0 pkg-config --exact-version "$version" ndlife
    read -ra flags < <(pkg-config --cflags --libs ndlife)
    exits_with 0 "${CC:-cc}" -std=c99 -Wall -Wextra -pedantic -Werror example/glider.c "${flags[@]}" -o glider
    prints_what_the_page_says env "LD_LIBRARY_PATH=$libraries" ./glider
}

asks_callers_for_no_other_library() {
    cat "$libraries"/cmake/ndlife/* >package_files
    lacks package_files 'LINK_LIBRARIES|LINK_DEPENDENT|find_dependency'
}

installs
is_a_whole_program "$prefix"
exports_the_header_and_no_more
has_a_man_page_with_all_of_the_help
builds_the_example_with_cmake
builds_the_example_with_pkg_config
asks_callers_for_no_other_library
