#!/usr/bin/env python3
"""Times `./lab grade` on made-up classes in which no two files are the same.

    benchmarks/grading/grade_class.py --students 60 --labs 1-12
    benchmarks/grading/grade_class.py --students 60 600 --labs 1 --alike

Of every four students three hand in the solutions and one the starters, each file with a line of
its own. Every other student hands in a zip. The marks are checked, so a fast wrong run fails.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def labs_in(span: str) -> list[Path]:
    first, _, last = span.partition("-")
    numbers = range(int(first), int(last or first) + 1)
    return [lab for lab in sorted(ROOT.glob("labs/[0-9]*")) if int(lab.name[:2]) in numbers]


def solves(student: int) -> bool:
    return student % 4 != 3


def make_class(folder: Path, size: int, labs: list[Path], alike: bool) -> None:
    folder.mkdir()
    for student in range(size):
        files = {}
        for lab in labs:
            solution = next((ROOT / "solutions" / lab.name).glob("measure.*"))
            source = (solution if solves(student) else lab / ".starter").read_text()
            own_line = "" if alike else f"int student_{student} = {student};\n"
            files[f"{lab.name}/{solution.name}"] = source + own_line
            files[f"{lab.name}/answers.md"] = "".join(f"{n}. {'word ' * 80}\n" for n in range(1, 6))
        if student % 2 == 0:
            with zipfile.ZipFile(folder / f"{student}.zip", "w") as archive:
                for name, text in files.items():
                    archive.writestr(name, text)
            continue
        for name, text in files.items():
            path = folder / str(student) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


def peak_mib(process: int) -> float:
    """The most memory that this one process has held."""
    for line in Path(f"/proc/{process}/status").read_text().splitlines():
        if line.startswith("VmHWM:"):
            return int(line.split()[1]) / 1024
    return 0  # it has ended


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check_marks(grades: Path, size: int) -> int:
    """Returns how many students have a stage to review, which a busy machine can cause."""
    marks = json.loads(grades.read_text())["students"]
    wrong = [
        mark["student"]
        for mark in marks
        if mark["points"] != (mark["possible"] - mark["to_review"]) * solves(int(mark["student"]))
    ]
    if len(marks) != size or wrong:
        sys.exit(f"wrong marks for {wrong} in a class of {len(marks)}")
    return sum(mark["to_review"] > 0 for mark in marks)


def grade(size: int, span: str, alike: bool) -> str:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        make_class(scratch / "class", size, labs_in(span), alike)
        (scratch / "secret").write_text("benchmark")
        command = [str(ROOT / "lab"), "grade", "class", "--out", "marks", "--secret", "secret"]
        start, cpu_before, peak = time.monotonic(), cpu_seconds(), 0.0
        # The launcher becomes the grader, under the same process number.
        with subprocess.Popen([*command, "--labs", span], cwd=scratch, stdout=sys.stderr) as grader:
            while grader.poll() is None:
                peak = max(peak, peak_mib(grader.pid))
                time.sleep(0.05)
        wall, cpu = time.monotonic() - start, cpu_seconds() - cpu_before
        if grader.returncode != 0:
            sys.exit(grader.returncode)
        review = check_marks(scratch / "marks" / "grades.json", size)
    largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    return (
        f"{size} students, labs {span}: {wall:.0f} s wall, {cpu:.0f} s CPU, {review} to review; "
        f"peak memory {peak:.1f} MiB in the grader, {largest:.0f} MiB in the largest compiler"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, nargs="+", default=[60])
    parser.add_argument("--labs", default="1-12", help="one lab, or a range such as 1-7")
    parser.add_argument("--alike", action="store_true", help="no line of its own: few compilations")
    arguments = parser.parse_args()
    grade(1, arguments.labs, alike=True)  # builds the harnesses, which is done once in a term
    for size in arguments.students:
        print(grade(size, arguments.labs, arguments.alike), flush=True)


if __name__ == "__main__":
    main()
