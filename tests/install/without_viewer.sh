#!/usr/bin/env bash
# Without the viewer's packages ndlife builds and names them, and it finds them once they come. Only the files that
# depend on them are compiled; the rest comes from the build folder.
#   without_viewer.sh BUILD_FOLDER THREE_FOLDER
set -euo pipefail

build=$1 three=$2
source "$(dirname "$0")/viewer.sh"
objects=(embedded/viewer_page.c.o host/apps/cli/view/http.c.o host/apps/cli/main.c.o)

configure() { exits_with 0 cmake -S "$checkout" -B build -G 'Unix Makefiles' -DCMAKE_C_FLAGS_RELEASE=-O0 "$@"; }

link() {
    local made libraries
    exits_with 0 make -C build "${objects[@]}"
    mapfile -t made < <(find build/CMakeFiles/ndlife*.dir -name '*.o')
    mapfile -t libraries < <(ldd "$build/ndlife" | awk '/=>/ { print $3 }')
    exits_with 0 "${CC:-cc}" "${made[@]}" "$build"/libndlife{-commands,}.a "${libraries[@]}" -pthread -ldl -o ndlife
}

takes_another_three_for_none() {
    mkdir no-controls
    cp "$three/three.min.js" no-controls
    cp -RL --parents "$three/examples/js/controls" .
    sed -E 's/(REVISION ?= ?.)111/\1150/' "$three/three.min.js" >".$three/three.min.js"
    for folder in "$scratch/no-controls" "$scratch$three"; do
        configure "-DNDLIFE_THREE=$folder"
        holds output 'No three\.js.*libjs-three'
    done
}

names_each_package() {
    configure "-DNDLIFE_THREE=$scratch" "-DNDLIFE_MICROHTTPD=$scratch"
    lacks build/CPackConfig.cmake libmicrohttpd
    link
    exits_with 0 ./ndlife run --soup 8x8 -g 1 -e cpu -o soup.png
    exits_with 2 ./ndlife run --soup 8x8 -g 1 -e cpu -o soup.html
    holds output 'libjs-three'
    exits_with 2 timeout 100 ./ndlife view --soup 8x8 -e cpu
    holds output 'libmicrohttpd-dev'
    configure "-DNDLIFE_THREE=$scratch"
    link
    exits_with 2 timeout 100 ./ndlife view --soup 8x8 -e cpu
    holds output 'libjs-three'
}

finds_them_later() {
    configure
    link
    serves_the_page ./ndlife
    writes_the_page ./ndlife
}

takes_another_three_for_none
names_each_package
finds_them_later
