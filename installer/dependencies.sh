# shellcheck shell=bash
# Sourced by the scripts that build. Installs the Debian packages that are missing, saying so first.

build_packages=(g++ cmake ninja-build pkgconf ccache mold python3 python3-venv ca-certificates
    qt6-base-dev qt6-qpa-plugins qt6-wayland libqcustomplot-dev libgl-dev fonts-dejavu-core
    libpci-dev libsqlite3-dev libsqlitecpp-dev nlohmann-json3-dev libre2-dev libtomlplusplus-dev libyaml-cpp-dev
    libzstd-dev libzip-dev zlib1g-dev libvulkan1 opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd)
# shellcheck disable=SC2034 # tests/run.sh reads it
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libamdhip64-dev xvfb xdotool
    qt6-l10n-tools appstream desktop-file-utils zstd fish zsh groff-base)
# shellcheck disable=SC2034 # installer/package.sh reads it
packaging_packages=(appstream desktop-file-utils dpkg-dev libexpat1-dev librsvg2-bin lintian patchelf zstd)
# shellcheck disable=SC2034 # installer/windows.sh reads it
windows_packages=(clang-22 lld-22 g++-mingw-w64-x86-64-posix libz-mingw-w64-dev qt6-base-dev-tools dpkg-dev make
    unicode-data python3-six libgtest-dev nsis zip)
# shellcheck disable=SC2034 # the scripts for Windows read it
windows_libraries=${XDG_CACHE_HOME:-$HOME/.cache}/gpuready/windows
# shellcheck disable=SC2034 # tests/windows/run.sh reads it
wine_packages=(libamdhip64-dev wine wine64 xvfb xauth fonts-liberation)

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "That takes root, and there is no sudo. Have an administrator install them, then run this again." >&2
        return 1
    fi
}

# Reads package names, and prints the highest LLVM version among them that has clang, lld and llvm.
newest_llvm() { sed -nE 's/^(clang|lld|llvm)-([0-9]+)$/\2/p' | sort -rn | uniq -c | awk '$1 == 3 && !found++ { print $2 }'; }

# The newest clang knows the most AMD GPUs. Its lld links their code, and its llvm tools read it.
llvm_packages() {
    local version
    version=$(apt-cache --names-only search '^(clang|lld|llvm)-[0-9]+$' | cut -d' ' -f1 | newest_llvm)
    [[ -z $version ]] || printf '%s\n' "clang-$version" "lld-$version" "llvm-$version"
}

list_requirements() {
    cat >&2 <<'TEXT'
This is no Debian or Ubuntu system, so nothing is installed for you. If the build stops, install these with their
development files:
  g++ 12 or newer, CMake 3.25, Ninja, pkg-config, Python 3.9 with venv
  Qt 6.4, QCustomPlot 2.1 built for Qt 6
  libpci, SQLite, SQLiteCpp, nlohmann-json, RE2, zstd, libzip, zlib, toml++, yaml-cpp
  clang and lld for the AMD tests, and the OpenCL headers and loader for those of OpenCL
  GoogleTest and RapidCheck, for the project's own tests
TEXT
}

find_missing() {
    local package
    missing=()
    for package in "$@" $(llvm_packages); do
        is_installed "$package" || missing+=("$package")
    done
}

# Installs what the build needs, and the packages given. All output goes to standard error.
install_dependencies() {
    local missing
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        list_requirements
    else
        find_missing "${build_packages[@]}" "$@"
        if ((${#missing[@]})); then
            echo "Installing what is missing, with apt-get as root: ${missing[*]}, and the newest clang on offer." >&2
            as_root apt-get update -qq >&2 || echo "Some package lists could not be updated; going on with those at hand." >&2
            find_missing "${build_packages[@]}" "$@"
            as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" >&2
        fi
    fi
    installer/toolchains.sh >&2
}

# A compiler takes up to one and a half gigabytes, so a small machine runs fewer of them than it has cores.
build_jobs() {
    local fitting
    fitting=$(awk '/^MemAvailable/ { print int($2 / 1572864) }' /proc/meminfo)
    echo $((${fitting:-1} < $(nproc) ? (${fitting:-1} > 0 ? ${fitting:-1} : 1) : $(nproc)))
}
