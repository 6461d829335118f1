"""Holds the figures against the targets, as Markdown tables."""

from collections.abc import Callable

SPINS = {"spin_2": 2e-6, "spin_10": 10e-6, "spin_100": 100e-6, "spin_1000": 1000e-6}
REAL_KERNELS = ["memory", "arithmetic", "tiny"]
KERNELS = [*SPINS, *REAL_KERNELS]

Values = dict[tuple[str, str], float]
# A cell is worked out late, so that one whose tool did not run can say so.
Cell = Callable[[str], str]


def table(title: str, names: list[str], columns: dict[str, Cell]) -> str:
    def text(cell: Cell, name: str) -> str:
        try:
            return cell(name)
        except KeyError:
            return "not run"

    rows = [["", *columns], ["---"] * (len(columns) + 1)]
    rows += [[f"`{name}`", *(text(cell, name) for cell in columns.values())] for name in names]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def met(holds: bool) -> str:
    return "yes" if holds else "**no**"


def close(ours: float, theirs: float, seconds: float, fraction: float) -> str:
    return met(abs(ours - theirs) <= max(seconds, fraction * theirs))


def shown(values: Values, figure: str, scale: float = 1e6, digits: int = 2) -> Cell:
    return lambda name: f"{values[name, figure] * scale:,.{digits}f}"


def accuracy(v: Values) -> list[str]:
    def cupti_net(name: str) -> float:
        return v[name, "cupti"] - v["empty", "cupti"]

    spins: dict[str, Cell] = {
        "`measure`, net": shown(v, "net"),
        "NVBench, cold": shown(v, "nvbench"),
        "Triton": shown(v, "triton"),
        "Within 0.3 µs or 0.1%": lambda k: close(v[k, "net"], SPINS[k], 0.3e-6, 0.001),
    }
    real: dict[str, Cell] = {
        "`measure`, net": shown(v, "net"),
        "CUPTI less its empty kernel": lambda k: f"{cupti_net(k) * 1e6:,.2f}",
        "Within 0.5 µs or 1%": lambda k: close(v[k, "net"], cupti_net(k), 0.5e-6, 0.01),
    }
    cold: dict[str, Cell] = {
        "`measure`, raw": shown(v, "raw_flushed"),
        "NVBench, cold": shown(v, "nvbench"),
        "Triton": shown(v, "triton"),
        "Within 0.5 µs or 1% of NVBench": lambda k: close(
            v[k, "raw_flushed"], v[k, "nvbench"], 0.5e-6, 0.01
        ),
    }
    return [
        table("Kernels of known duration, in µs", list(SPINS), spins),
        table("Real kernels, cache hot, in µs", REAL_KERNELS, real),
        table("Cache flushed, in µs", KERNELS, cold),
    ]


def speed(v: Values) -> str:
    def lead(figure: str, target: float) -> Cell:
        def cell(name: str) -> str:
            times = v[name, figure] / max(v[name, "took"], v[name, "took_flushed"])
            return f"{met(times >= target)} (1/{times:.0f})"

        return cell

    columns = {
        "`measure`, hot": shown(v, "took", 1e3, 1),
        "`measure`, flushed": shown(v, "took_flushed", 1e3, 1),
        "NVBench, cold": shown(v, "nvbench_took", 1e3, 0),
        "Triton": shown(v, "triton_took", 1e3, 0),
        "1/50 of NVBench": lead("nvbench_took", 50),
        "1/5 of Triton": lead("triton_took", 5),
    }
    return table("Time to the answer, in ms", [k for k in KERNELS if k != "spin_1000"], columns)


def reliability(v: Values) -> list[str]:
    coverage: dict[str, Cell] = {
        "Net time covered": shown(v, "covered_net", 1, 0),
        "Raw time covered": shown(v, "covered_raw", 1, 0),
        "Median ms a call": shown(v, "took_median", 1e3, 1),
        "Most ms": shown(v, "took_most", 1e3, 1),
        "At least 90": lambda k: met(min(v[k, "covered_net"], v[k, "covered_raw"]) >= 90),
    }
    verdicts: dict[str, Cell] = {
        "2% more work found": shown(v, "found", 1, 0),
        "Equal kernels called different": shown(v, "imagined", 1, 0),
        "Mean ms a call": shown(v, "compare_took", 1e3, 1),
        "At least 95, at most 5": lambda k: met(v[k, "found"] >= 95 and v[k, "imagined"] <= 5),
    }
    return [
        table("The 95% interval, in 100 repeats", having(v, "covered_net"), coverage),
        table("Verdicts of compare, in 100 tries", having(v, "found"), verdicts),
    ]


def having(values: Values, figure: str) -> list[str]:
    return [name for name in KERNELS if (name, figure) in values]


def copies(v: Values) -> list[str]:
    def share(name: str, ours: str, theirs: str, holds: Callable[[float], bool]) -> str:
        ratio = v[name, ours] / v[name, theirs]
        return f"{met(holds(ratio))} ({ratio:.3f})"

    rates: dict[str, Cell] = {
        "`measure`": shown(v, "rate", 1e-9),
        "nvbandwidth": shown(v, "nvbandwidth", 1e-9),
        "At least 0.98": lambda k: share(k, "rate", "nvbandwidth", lambda x: x >= 0.98),
    }
    times: dict[str, Cell] = {
        "`pinned_copies`": shown(v, "took", 1),
        "nvbandwidth": shown(v, "nvbandwidth_took", 1),
        "At most 0.25": lambda k: share(k, "took", "nvbandwidth_took", lambda x: x <= 0.25),
    }
    return [
        table("Pinned copies of 512 MiB, in GB/s", ["to_device", "to_host"], rates),
        table("The whole process for both copies, in s", ["copies"], times),
    ]


def all_tables(values: Values) -> str:
    return "\n".join([*accuracy(values), speed(values), *reliability(values), *copies(values)])
