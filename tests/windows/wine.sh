# shellcheck shell=bash
# Sourced. Makes a Windows 10 under Wine in build/windows/wine, with a real Python and real wheels, on a display of its own.

source installer/conda.sh

export WINEPREFIX=$PWD/build/windows/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# Without winedbg.exe, a crash waits for no click. Wine 8 lacks functions of ucrtbase that NumPy needs.
export WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;ucrtbase=n,b"
export OCL_ICD_VENDORS=pocl.icd
# Intel's OpenMP, in PyTorch and faster-whisper, would abort on a NUMA call that Wine 8 lacks.
export KMP_AFFINITY=disabled

downloads=${XDG_CACHE_HOME:-$HOME/.cache}/gpuready/wine

fetch_python() {
    [[ ! -e $downloads/python/complete ]] || return 0
    mkdir -p "$downloads"
    conda_create "$downloads/python" win-64 python=3.12
    # lib would hide Lib, and _wmi crashes under Wine 8.
    rm -rf "$downloads/python/"{lib,DLLs/_wmi.pyd}
    touch "$downloads/python/complete"
}

fetch_wheels() {
    local release
    release=$(wine build/windows/bin/gpuready.exe plan onnxruntime --json | grep -o 'onnxruntime==[0-9.]*' | sort -u)
    compgen -G "$downloads/wheels/${release/==/-}-*" >/dev/null && return
    python3 -m venv "$downloads/pip"
    "$downloads/pip/bin/pip" download --quiet --dest "$downloads/wheels" --only-binary :all: --platform win_amd64 \
        --python-version 3.12 "$release" uv==0.12.5
}

start_wine() {
    local drive=$WINEPREFIX/drive_c
    rm -rf "$WINEPREFIX"
    wine wineboot --init
    wine winecfg -v win10
    cp build/windows/tests/windows/bcryptprimitives.dll "$drive/windows/system32/"
    fetch_python
    fetch_wheels
    cp -r "$downloads/python" "$drive/Python"
    cp -r "$downloads/wheels" "$drive/wheels"
    wine reg add 'HKCU\Software\Python\PythonCore\3.12\InstallPath' /ve /d 'C:\Python' /f >/dev/null
}
