# shellcheck shell=bash
# conda_create PREFIX PLATFORM PACKAGE...: makes an environment from conda-forge, for this or another system.

conda_with_micromamba() {
    command -v micromamba >/dev/null &&
        CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --no-rc --root-prefix "$1/mamba" --prefix "$2" \
            --platform "$3" --channel conda-forge "${@:4}"
}

# Its calls change from release to release. This one is the last that runs on Python 3.9.
conda_with_rattler() {
    rm -rf "$2"
    python3 -m venv "$1/venv" && "$1/venv/bin/pip" install --quiet py-rattler==0.25.0 &&
        "$1/venv/bin/python" - "$@" <<'PYTHON'
import asyncio, os, sys
from pathlib import Path
import rattler

async def main(scratch, prefix, platform, *packages):
    gateway = rattler.Gateway(cache_dir=Path(scratch, "index"))
    windows = rattler.GenericVirtualPackage(rattler.PackageName("__win"), rattler.Version("10"), "0")
    system = [windows] if platform.startswith("win") else rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], packages, gateway, platforms=[platform, "noarch"], virtual_packages=system)
    await rattler.install(
        records, prefix, cache_dir=Path(scratch, "packages"), platform=rattler.Platform(platform), show_progress=False
    )

asyncio.run(main(*sys.argv[1:]))
os._exit(0)  # The library's threads can crash an interpreter that is shutting down.
PYTHON
}

conda_create() (
    scratch=$(mktemp -d "$1.XXXXXX") || exit
    trap 'rm -rf "$scratch"' EXIT
    rm -rf "$1"
    conda_with_micromamba "$scratch" "$@" || conda_with_rattler "$scratch" "$@"
)

# conda_cached NAME WHAT PACKAGE...: the same for this machine, once, as NAME in the user's cache.
conda_cached() (
    cache=${XDG_CACHE_HOME:-$HOME/.cache}/gpuready
    prefix=$cache/$1
    [[ -e $prefix/complete ]] && exit 0
    mkdir -p "$cache" && exec 9>"$prefix.lock" || exit
    flock 9
    [[ -e $prefix/complete ]] && exit 0

    echo "Fetching $2 from conda-forge into $prefix."
    if conda_create "$prefix" "$(conda_platform)" "${@:3}"; then
        touch "$prefix/complete"
    else
        rm -rf "$prefix"
        exit 1
    fi
)

conda_platform() { uname -m | sed 's/^x86_64$/64/; s/^/linux-/'; }
