#!/usr/bin/env bash
# Cross-builds for Windows, and tests the programs and the installer under Wine.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/../.."

if [[ ${1:-} != --on-display ]]; then
    source installer/dependencies.sh
    install_dependencies "${wine_packages[@]}"
    installer/windows.sh -DGPUREADY_TESTS=ON -DGPUREADY_STRICT="$([[ -n ${CI:-} ]] && echo ON || echo OFF)"
    exec xvfb-run --auto-servernum tests/windows/run.sh --on-display
fi

source tests/windows/wine.sh
trap 'wineserver --kill || true' EXIT
start_wine
ctest --preset windows --parallel "$(nproc)"
installer=$(find build -maxdepth 1 -name 'gpuready-*-setup.exe' | sort -V | tail -n 1)
wine 'C:\Python\python.exe' -B tests/windows/test_installed.py "$installer" 'C:\wheels' </dev/null 2>&1 | cat
