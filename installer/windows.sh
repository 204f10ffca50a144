#!/usr/bin/env bash
# Installs what is missing, cross-builds for Windows, and writes build/gpuready-VERSION-setup.exe and a portable .zip.
# Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."

# Qt is built from Debian's source, and must be of the same version as the tools that build it.
if ! grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then
    echo "The Windows programs are made on Debian 12. See docs/maintaining.md." >&2
    exit 2
fi

source installer/dependencies.sh
install_dependencies "${windows_packages[@]}"
export GPUREADY_WINDOWS_LIBRARIES=$windows_libraries
installer/windows/libraries.sh

cmake --preset windows --log-level=WARNING "$@"
cmake --build --preset windows --parallel "$(build_jobs)"

build=$PWD/build/windows
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
files="$build/package/GPU Ready"
rm -rf "$build/package"
cmake --install "$build" --prefix "$files" >/dev/null

# Wine has DLLs that Windows lacks, so no test would notice such an import.
strangers=$(x86_64-w64-mingw32-objdump -p "$files"/*.exe "$build"/installer/windows/*.exe |
    awk '/DLL Name:/ { print tolower($3) }' | sort -u | grep -vxFf installer/windows/system_dlls.txt || true)
if [[ -n $strangers ]]; then
    echo "The programs import DLLs that Windows 10 is not known to have: ${strangers//$'\n'/ }" >&2
    exit 1
fi

# shellcheck disable=SC2016 # NSIS fills it in
find "$files" -mindepth 1 -depth \( -type d -printf 'RMDir' -o -printf 'Delete' \) -printf ' "$INSTDIR/%P"\n' |
    tr / '\134' >"$build/package/removals.nsh"
installer=$PWD/build/gpuready-$version-setup.exe
archive=$PWD/build/gpuready-$version-windows.zip
makensis -V2 -WX -DVERSION="$version" -DOUTPUT="$installer" -DFILES="$files" -DREMOVALS="$build/package/removals.nsh" \
    -DPATH_TOOL="$build/installer/windows/gpuready-path.exe" installer/windows/setup.nsi
rm -f "$archive"
(cd "$build/package" && zip -qr "$archive" "GPU Ready")
du -h "$installer" "$archive"
