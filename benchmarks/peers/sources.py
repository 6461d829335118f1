"""Runs the benchmark's programs and reads each tool's results into one form."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

TIME_LIMIT_SECONDS = 600
DIRECTIONS = {"to_device": "host_to_device_memcpy_ce", "to_host": "device_to_host_memcpy_ce"}
NVBENCH_TAGS = {"nv/cold/time/gpu/mean": "nvbench", "nv/cold/walltime": "nvbench_took"}


class Failure(Exception):
    """One line for the user, and the exit code."""

    def __init__(self, message: str, code: int) -> None:
        super().__init__(message)
        self.code = code


@dataclass
class Figures:
    """Values by kernel (or direction) and figure, and the labels that the programs printed."""

    values: dict[tuple[str, str], float] = field(default_factory=dict)
    labels: list[str] = field(default_factory=list)

    def read_lines(self, text: str) -> None:
        for line in text.splitlines():
            if not line.startswith("# "):
                name, figure, value = line.split()
                self.values[name, figure] = float(value)
            elif line[2:] not in self.labels:
                self.labels.append(line[2:])


def run(command: list[str | Path], environment: dict[str, str] | None = None) -> tuple[str, float]:
    """Returns what the program printed, and how long its whole process took."""
    print("running", Path(command[0]).name, file=sys.stderr)
    start = time.perf_counter()
    try:
        done = subprocess.run(
            command,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | (environment or {}),
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(f"can't run {command[0]}: {error}", 2) from error
    if done.returncode != 0:
        last = (done.stderr.strip() or f"exit code {done.returncode}").splitlines()[-1]
        raise Failure(f"{command[0]} failed: {last}", 77 if done.returncode == 77 else 1)
    return done.stdout, time.perf_counter() - start


def is_stored(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def read_nvbench(path: Path, module: Path, figures: Figures) -> None:
    try:
        with tempfile.TemporaryDirectory() as folder:
            results = path if is_stored(path) else Path(folder, "nvbench.json")
            if not is_stored(path):
                command: list[str | Path] = [path.absolute(), "--devices", "0", "--json", results]
                run(command, {"PEER_KERNELS": str(module)})
            document = json.loads(results.read_text("utf-8-sig"))
        found = {}
        for benchmark in document["benchmarks"]:
            for state in benchmark["states"]:
                axes = {axis["name"]: axis["value"] for axis in state["axis_values"]}
                for summary in state["summaries"]:
                    if summary["tag"] in NVBENCH_TAGS:
                        data = {item["name"]: item["value"] for item in summary["data"]}
                        found[axes["kernel"], NVBENCH_TAGS[summary["tag"]]] = positive(
                            data["value"]
                        )
        if not found:
            raise ValueError("there is no cold time")
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise Failure(f"{path}: not NVBench results with a 'kernel' axis: {error!r}", 2) from error
    figures.values |= found


def read_nvbandwidth(path: Path, figures: Figures) -> None:
    try:
        if is_stored(path):
            text = path.read_text("utf-8-sig")
        else:
            text, took = run([path.absolute(), "--json", "--testcase", *DIRECTIONS.values()])
            figures.values["copies", "nvbandwidth_took"] = took
        cases = {case["name"]: case for case in json.loads(text)["nvbandwidth"]["testcases"]}
        for direction, name in DIRECTIONS.items():
            rate = positive(cases[name]["bandwidth_matrix"][0][0])
            figures.values[direction, "nvbandwidth"] = 1e9 * rate
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise Failure(f"{path}: not nvbandwidth results for both copies: {error!r}", 2) from error


def positive(text: str) -> float:
    value = float(text)
    if not 0 < value < float("inf"):
        raise ValueError(f"{text} is no time or rate")
    return value
