"""Runs a copy of installer/windows/libraries.sh with stand-ins for apt and the compilers."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).parent.parent
SCRIPT = "installer/windows/libraries.sh"
RECIPE_FILES = [SCRIPT, "installer/windows/qcustomplot.cmake", "cmake/mingw.cmake"]
STAND_INS = {
    "apt-get": "",
    "make": "",
    "ninja": "",
    "cp": "",
    "dpkg-source": "",
    # Notes the source folder, and what earlier builds have installed.
    "cmake": """
        name=$(basename "$2") installed=$GPUREADY_WINDOWS_LIBRARIES/lib
        [ "$name" != "$FAILING" ] || exit 1
        mkdir -p "$installed"
        echo "$name" $(ls "$installed") >>"$BUILDS"
        touch "$installed/$name"
    """,
}


class Cache(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name)
        for name in [*RECIPE_FILES, "installer/dependencies.sh"]:
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, self.root / name)
        (self.root / "bin").mkdir()
        for name, text in STAND_INS.items():
            (self.root / "bin" / name).write_text(f"#!/bin/sh\n{text}\n")
            (self.root / "bin" / name).chmod(0o755)

    def builds(self, failing=""):
        log = self.root / "builds"
        log.write_text("")
        environment = os.environ | {
            "PATH": f"{self.root}/bin:{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(self.root / "cache"),
            "BUILDS": str(log),
            "FAILING": failing,
        }
        run = subprocess.run([self.root / SCRIPT], env=environment, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, 1 if failing else 0, run.stderr)
        return log.read_text().splitlines()

    def append(self, name, line):
        with (self.root / name).open("a") as file:
            file.write(line + "\n")

    def test_a_changed_recipe_builds_what_an_empty_cache_would(self):
        first = self.builds()
        self.assertEqual(first[:2], ["qt6-base", "qcustomplot qt6-base"])
        for name in RECIPE_FILES:
            with self.subTest(name):
                self.append(name, "true")
                self.assertEqual(self.builds(), first)

    def test_a_changed_comment_builds_nothing(self):
        self.builds()
        for name in RECIPE_FILES:
            self.append(name, "\n# A remark.")
        self.assertEqual(self.builds(), [])

    def test_a_failed_run_goes_on_where_it_stopped(self):
        whole = self.builds()
        shutil.rmtree(self.root / "cache")
        before = self.builds(failing="re2")
        self.assertTrue(before)
        self.assertEqual(before + self.builds(), whole)


if __name__ == "__main__":
    unittest.main()
