#!/usr/bin/env bash
# Builds Qt and the other libraries for Windows, from Debian's source packages, into the user's cache.
# An interrupted run goes on with the library that it was building.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
toolchain=$(readlink -f "$here/../../cmake/mingw.cmake")
# shellcheck source=installer/dependencies.sh
source "$here/../dependencies.sh"
export GPUREADY_WINDOWS_LIBRARIES=$windows_libraries
prefix=$windows_libraries

mkdir -p "$prefix"
exec 9>"$prefix.lock"
flock 9

# A library uses whatever it finds in the folder, so after any change all are built again, in an empty one.
recipes=$(cat "$0" "$here/qcustomplot.cmake" "$toolchain" | grep -vE '^ *(#|$)' | sha256sum)
[[ $(cat "$prefix/built/recipes" 2>/dev/null) == "$recipes" ]] || rm -rf "$prefix"
mkdir -p "$prefix/built" "$prefix/include" "$prefix/licences"
echo "$recipes" >"$prefix/built/recipes"

rm -rf "$prefix"/scratch.*
scratch=$(mktemp -d "$prefix/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

# apt with a list of its own, for the sources of the mirror that this machine uses. It needs no root.
apt_sources() {
    apt-get -qq -o Dir::Etc::SourceList="$scratch/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch/apt" -o APT::Sandbox::User="$(id -un)" "$@"
}

unpack() {
    if [[ ! -e $scratch/sources.list ]]; then
        mkdir -p "$scratch/lists/partial" "$scratch/apt"
        # shellcheck disable=SC2016 # apt fills these in
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Codename: bookworm' 'Origin: Debian' |
            sort -u >"$scratch/sources.list"
        apt_sources update
    fi
    (cd "$scratch" && apt_sources source --download-only "$1" && dpkg-source --extract "$1"_*.dsc "$1")
    cp "$scratch/$1/debian/copyright" "$prefix/licences/$1.txt"
}

once() {
    [[ ! -e $prefix/built/$1 ]] || return 0
    echo "Building $1 for Windows, once${2:+ ($2)}." >&2
    # Not inside "if", where a failed step would not stop the recipe.
    set +e
    (set -e && "$1") >"$prefix/$1.log" 2>&1
    local status=$?
    set -e
    if ((status)); then
        tail -n 40 "$prefix/$1.log" >&2
        echo "$1 could not be built. The whole log is $prefix/$1.log." >&2
        exit 1
    fi
    touch "$prefix/built/$1"
}

cross_build() {
    local build
    build=$(mktemp -d "$scratch/build.XXXXXX")
    cmake -S "$1" -B "$build" -G Ninja --toolchain "$toolchain" -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O1 -DNDEBUG -w" -DBUILD_SHARED_LIBS=OFF "${@:2}"
    ninja -C "$build" -j "$(build_jobs)" install
}

qt() {
    # Debian removes the headers of tabletevent. direct2d must stay on, or programs don't link.
    local unused=(network sql xml dbus concurrent opengl vulkan freetype tabletevent sessionmanager systemtrayicon gif ico
        jpeg textodfwriter textmarkdownreader textmarkdownwriter graphicsview mdiarea dockwidget wizard calendarwidget
        datetimeedit colordialog fontdialog fontcombobox columnview undoview undogroup undostack undocommand dial lcdnumber
        splashscreen toolbox datawidgetmapper printdialog printpreviewwidget style_windowsvista direct2d1_1
        testlib androiddeployqt windeployqt qmake pkg_config)
    unused=("${unused[@]/#/-DFEATURE_}")
    unpack qt6-base
    cross_build "$scratch/qt6-base" -DQT_USE_DEFAULT_CMAKE_OPTIMIZATION_FLAGS=ON -DQT_QMAKE_TARGET_MKSPEC=win32-clang-g++ \
        -DINPUT_opengl=no -DFEATURE_system_zlib=ON "${unused[@]/%/=OFF}"
}

qcustomplot() {
    unpack qcustomplot
    cp "$here/qcustomplot.cmake" "$scratch/qcustomplot/CMakeLists.txt"
    cross_build "$scratch/qcustomplot"
}

sqlite() {
    unpack sqlitecpp
    cross_build "$scratch/sqlitecpp" -DSQLITECPP_RUN_{CPPLINT,CPPCHECK}=OFF -DSQLITECPP_USE_STACK_PROTECTION=OFF
    cp "$scratch/sqlitecpp/sqlite3/sqlite3.h" "$prefix/include/"
}

re2() {
    unpack re2
    # Debian ships these tables as the scripts that make them.
    make -C "$scratch/re2" REBUILD_TABLES=1 PATH=/usr/bin:/bin re2/{perl_groups,unicode_groups,unicode_casefold}.cc
    cross_build "$scratch/re2" -DRE2_BUILD_TESTING=OFF
}

zstd() {
    unpack libzstd
    cross_build "$scratch/libzstd/build/cmake" -DZSTD_{BUILD_PROGRAMS,BUILD_SHARED,LEGACY_SUPPORT}=OFF
}

libzip() {
    unpack libzip
    cross_build "$scratch/libzip" -DBUILD_{TOOLS,REGRESS,EXAMPLES,DOC}=OFF \
        -DENABLE_{GNUTLS,MBEDTLS,OPENSSL,WINDOWS_CRYPTO,BZIP2,LZMA}=OFF \
        -DCMAKE_C_FLAGS_RELEASE="-O1 -w -Wno-incompatible-function-pointer-types"
}

yaml_cpp() {
    unpack yaml-cpp
    cross_build "$scratch/yaml-cpp" -DYAML_CPP_BUILD_{TESTS,TOOLS,CONTRIB}=OFF
}

googletest() { cross_build /usr/src/googletest; }

once qt "about 15 minutes on two cores"
for library in qcustomplot sqlite re2 zstd libzip yaml_cpp googletest; do
    once "$library"
done
cp -ru /usr/include/{nlohmann,toml++,CL} "$prefix/include/"
