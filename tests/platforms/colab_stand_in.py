"""A machine as the notebook finds one: an empty disk, a Drive, and stand-ins for Colab's modules."""

import contextlib
import io
import json
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any
from unittest import mock

CHECKOUT = Path(__file__).resolve().parents[2]
NOTEBOOK = json.loads((CHECKOUT / "platforms/colab/gpu_timing_labs.ipynb").read_bytes())
CELLS = {c["id"]: "".join(c["source"]) for c in NOTEBOOK["cells"] if c["cell_type"] == "code"}

# In place of the launcher's build: the real workbook, on labs whose compiler is a shell script.
LAUNCHER = """#!/usr/bin/env bash
if [[ ! -d build/bin ]]; then
  mkdir -p build/{bin,recipes} && cp WORKBOOK build/bin/workbook && chmod +x tools/*
  printf '#!/bin/sh\\n[ "$1" != -E ] || exec "%s" "$@"\\nexec "%s" "$@"\\n' CMAKE \\
    "$PWD/tools/cmake" >build/cmake && chmod +x build/cmake
  printf '%s\\n' "$PWD" sim "$PWD/build/cmake" "$PWD/tools/ctest" fake >build/workspace.txt
  for name in 01_first 02_second; do
    printf '%s\\n' "$PWD/tools/compile" '{source}' '{program}' >"build/recipes/$name.txt"
  done
fi
exec build/bin/workbook "$@"
"""


def make_course(course: Path, workbook: str, cmake: str) -> None:
    shutil.copytree(CHECKOUT / "tests/workbook/fake_course", course)
    shutil.copytree(CHECKOUT / "platforms/colab", course / "platforms/colab")
    shutil.copytree(CHECKOUT / "docs", course / "docs")
    for path in [course / "tools/cmake", *course.glob("labs/*/lab.json")]:
        path.write_text(path.read_text().replace("measure.txt", "measure.cu"))
    for starter in course.glob("labs/*/.starter"):
        shutil.copy(starter, starter.with_name("measure.cu"))
        starter.with_name("README.md").write_text(
            f"# Lesson {starter.parent.name}\n<!-- end -->See the [`primer`](../../docs/primer.md)."
            "\n```cpp\n[&](int i) {}\n```\n![A plot](plot.svg)\n"
        )
        starter.with_name("plot.svg").write_text("<svg/>")
    launcher = LAUNCHER.replace("CMAKE", shlex.quote(cmake))
    (course / "lab").write_text(launcher.replace("WORKBOOK", shlex.quote(workbook)))


class Machine:
    def __init__(self, disk: Path, drive: Path) -> None:
        disk.mkdir()
        self.disk, self.drive = disk, drive
        self.root = disk / "gpu-timing-labs"
        self.colab = mock.Mock()
        self.colab.drive.mount = self.mount
        self.variables: dict[str, Any] = {}

    def mount(self, place: str) -> None:
        if not Path(place).exists():
            Path(place).symlink_to(self.drive)

    def run(self, cell: str, **form: object) -> str:
        """Runs a cell with its form filled in, and returns what it showed."""
        code = CELLS[cell].replace('"/content"', repr(str(self.disk)))
        for field, value in form.items():
            line = re.search(rf"^{field} = .*# @param", code, re.MULTILINE)
            assert line, f"{cell} has no field {field}"
            code = code.replace(line[0], f"{field} = {value!r}  #")
        display = mock.Mock(Markdown=str, display=print)
        sys.modules.update({"google.colab": self.colab, "IPython.display": display})
        with contextlib.redirect_stdout(io.StringIO()) as shown:
            exec(code, self.variables)  # noqa: S102
        return shown.getvalue()

    def stop_python(self) -> None:
        """As Colab does it: with no chance to save."""
        if "course" in self.variables:
            self.variables["course"].closed.set()
            self.variables["course"].saver.join()
        self.variables = {}
