"""Runs clang-tidy on every source file of the project, once, and remembers the clean results.

clang-tidy 14 can't parse the CUDA Toolkit's headers, so a .cu file is linted as the simulator
translates it. A source file that no command reaches is an error.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Unit:
    """One file to lint, and the compiler's command for it, without input or output."""

    file: Path
    command: list[str]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=ROOT).stdout


def units_of(build: Path) -> list[Unit]:
    """The C++ files that CMake compiles there, with the generated ones brought up to date."""
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        if entry["file"].endswith((".cpp", ".cxx")):
            units.append(Unit(Path(entry["file"]), words[: words.index("-o")]))
    translated = [str(u.file.relative_to(build)) for u in units if u.file.name.endswith(".cu.cpp")]
    if translated:
        output_of("cmake", "--build", build, "--target", *translated)
    return units


def sources_of(unit: Unit) -> set[Path]:
    """The project's files that a unit stands for: itself, or those it was generated from."""
    named = re.findall(r'(?m)^#(?:line 1|include) "(.+\.(?:cpp|cu))"', unit.file.read_text())
    return {(unit.file.parent / name).resolve() for name in named} | {unit.file}


def translate_for_lint(source: Path, sim_build: Path) -> Unit:
    """For a .cu file that only the real build compiles."""
    translated = sim_build / "lint" / f"{source.relative_to(ROOT)}.cpp"
    translated.parent.mkdir(parents=True, exist_ok=True)
    output_of(sim_build / "bin/sim_translate", source, translated)
    folders = [ROOT / "common/sim/include", *sorted(ROOT.glob("common/**/include"))]
    flags = [f"-I{folder}" for folder in folders]
    return Unit(translated, ["c++", "-std=c++20", f"-iquote{source.parent}", *flags])


def choose_units(builds: list[Path], only: str) -> tuple[list[Unit], set[Path]]:
    """Enough units to reach each source file, and the files that none reaches."""
    tracked = output_of("git", "ls-files", "-z", "*.cpp", "*.cu").split("\0")
    left = {ROOT / name for name in tracked if name and re.search(only, name)}
    chosen = []
    for unit in (unit for build in builds for unit in units_of(build)):
        if reached := sources_of(unit) & left:
            chosen.append(unit)
            left -= reached
    chosen += [translate_for_lint(file, builds[0]) for file in sorted(left) if file.suffix == ".cu"]
    return chosen, {file for file in left if file.suffix != ".cu"}


def fingerprint(unit: Unit, linter: str) -> str:
    """Covers all that a result depends on. Comments stay in, since NOLINT is one."""
    text = output_of(*unit.command, "-E", "-fdirectives-only", "-C", "-w", unit.file)
    settings = (ROOT / ".clang-tidy").read_text()
    everything = "\0".join([linter, settings, *unit.command, text]).replace(str(ROOT), "")
    return hashlib.sha256(everything.encode()).hexdigest()


def is_clean(unit: Unit, cache: Path, linter: str) -> bool:
    note = cache / fingerprint(unit, linter)
    if note.exists():
        return True
    options = ["--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    if unit.file.parent.name == "Unity":  # CMake's unit of several files includes them
        options.append("--checks=-bugprone-suspicious-include")
    # g++ has already given its warnings, and knows some flags that clang doesn't.
    flags = [*unit.command[1:], "-w"]
    started = time.monotonic()
    result = subprocess.run(
        ["clang-tidy", *options, unit.file, "--", *flags],
        capture_output=True,
        text=True,
        check=False,
    )
    print(f"{time.monotonic() - started:5.1f} s  {os.path.relpath(unit.file, ROOT)}", flush=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    note.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path, help="build folders, the simulator's first")
    parser.add_argument("--cache", type=Path, default=ROOT / "build/tidy-cache")
    parser.add_argument("--only", default="", help="lint only the sources that match this pattern")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)

    units, unreached = choose_units([build.resolve() for build in arguments.builds], arguments.only)
    linter = output_of("clang-tidy", "--version").splitlines()[0] + Path(__file__).read_text()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        clean = list(pool.map(lambda unit: is_clean(unit, arguments.cache, linter), units))
    for file in sorted(unreached):
        print(f"{file.relative_to(ROOT)} is in no build, so it can't be linted")
    print(f"clang-tidy: {sum(clean)} of {len(units)} units are clean")
    return 0 if all(clean) and not unreached else 1


if __name__ == "__main__":
    sys.exit(main())
