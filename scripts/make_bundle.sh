#!/usr/bin/env bash
# Makes a folder that runs on a Linux node of this architecture with nothing installed but a GPU driver.
#   make_bundle.sh PROGRAM FOLDER
set -euo pipefail

program=$1 folder=${2%/}
here=$(cd "$(dirname "$0")" && pwd)
# Parts of glibc that the program lacks but a driver may load. They must match the bundled libc.
glibc_for_drivers=(libdl.so.2 libpthread.so.0 librt.so.1 libutil.so.1 libresolv.so.2 libanl.so.1)
server=libmicrohttpd.so.12 # `ndlife view` loads it at run time

die() {
    echo "make_bundle: $*" >&2
    exit 1
}

system_library() { "${CC:-cc}" -print-file-name="$1"; }

# needed_libraries [LIBRARY]: those of the program, and of one that it loads later.
# Takes the system's ICD loader even if a vendor's is first on the path: those may ignore OCL_ICD_VENDORS.
needed_libraries() {
    env "LD_LIBRARY_PATH=$(dirname "$(system_library libOpenCL.so.1)"):${LD_LIBRARY_PATH-}" "LD_PRELOAD=${1-}" \
        LD_TRACE_LOADED_OBJECTS=1 "$program" |
        sed -nE 's|^\s*(\S+ => )?(/.*) \(0x.*|\2|p'
}

copy_libraries() {
    local library name
    while IFS= read -r library; do
        case ${library##*/} in
        ld-linux* | ld64.so*) cp -L "$library" "$draft/glibc/ld.so" ;;
        libc.so* | libm.so* | libdl.so* | libpthread.so* | librt.so*) cp -L "$library" "$draft/glibc/" ;;
        *) cp -L "$library" "$draft/lib/" ;;
        esac
    done < <(needed_libraries "$server")
    for name in "${glibc_for_drivers[@]}"; do
        library=$(system_library "$name")
        [[ ! -f $library ]] || cp -L "$library" "$draft/glibc/"
    done
}

# The server's library brings GnuTLS, libffi and others, and a driver may need its own versions of those. So the
# bundle's get names that no driver asks for.
rename_server_libraries() {
    local library name names=() replacements=()
    for library in "$draft"/lib/*; do
        name=${library##*/}
        [[ $name == "$server" || $(needed_libraries)$'\n' == *"/$name"$'\n'* ]] || names+=("$name")
    done
    for name in "${names[@]}"; do
        mv "$draft/lib/$name" "$draft/lib/ndlife-$name"
        patchelf --set-soname "ndlife-$name" "$draft/lib/ndlife-$name"
        replacements+=(--replace-needed "$name" "ndlife-$name")
    done
    for name in "${names[@]/#/ndlife-}" "$server"; do patchelf "${replacements[@]}" "$draft/lib/$name"; done
}

# Those of the font and of three.js, and those of the packages that gave the libraries, where dpkg knows them.
copy_licences() {
    local patterns package
    mapfile -t patterns < <(needed_libraries "$server" | sed -E 's|.*(/[^/]+/[^/]+)$|*\1|')
    cp "$here/../docs/font-licence.txt" "$draft/licences/font"
    cp "$here/../docs/three-licence.txt" "$draft/licences/three"
    for package in $(dpkg-query --search "${patterns[@]}" 2>/dev/null | sed -n 's/^\([^ :]*\):.*/\1/p' | sort -u); do
        [[ ! -f /usr/share/doc/$package/copyright ]] || cp "/usr/share/doc/$package/copyright" "$draft/licences/$package"
    done
}

getconf GNU_LIBC_VERSION >/dev/null 2>&1 || die "a bundle can be made only on Linux with glibc"
if [[ -e $folder && ! -f $folder/glibc/ld.so && -n $(ls -A "$folder") ]]; then
    die "$folder exists and is not a bundle"
fi
if ! grep -qF "$server" "$program"; then
    server=
elif ! command -v patchelf >/dev/null || [[ $(needed_libraries "$server" 2>/dev/null) != *"/$server"* ]]; then
    echo "make_bundle: without patchelf and $server here, \`ndlife view\` needs that library on the node" >&2
    server=
fi
draft=$(mktemp -d)
trap 'rm -rf "$draft"' EXIT
mkdir "$draft"/{bin,lib,glibc,licences}
cp "$program" "$draft/bin/ndlife"
cp "$here/run_bundle.sh" "$draft/run.sh"
copy_libraries
[[ -z $server ]] || rename_server_libraries
copy_licences
[[ -f $draft/lib/libOpenCL.so.1 ]] || die "$program finds no libOpenCL.so.1"

# Reports in an earlier bundle stay.
mkdir -p "$folder"
rm -rf "${folder:?}"/{bin,lib,glibc,licences,run.sh}
mv "$draft"/* "$folder"
echo "$folder ($(du -sm "$folder" | cut -f 1) MB) is ready: copy it to the node, and run its run.sh"
