"""Prints a Markdown table of a card's figures beside those of its simulated likeness.

Both files come from machine_figures. Exits with 1 unless 80% of the figures are within 15%.
"""

import argparse
import json
import sys
from pathlib import Path

TOLERANCE = 0.15
SHARE_REQUIRED = 0.8


def read_figures(path: str) -> dict[str, float]:
    try:
        run = json.loads(Path(path).read_bytes())
        figures = {name: float(time) for name, time in run["microseconds"].items()}
        if run["schema"] == 1 and figures and all(time > 0 for time in figures.values()):
            return figures
    except OSError as error:
        raise argparse.ArgumentTypeError(f"{path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise argparse.ArgumentTypeError(f"{path} is not the output of machine_figures")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=read_figures)
    parser.add_argument("simulated", type=read_figures)
    runs = parser.parse_args()
    if not runs.real.keys() <= runs.simulated.keys():
        parser.error("the two files list different figures: is the description of this card?")

    print("| Figure | Measured, µs | Simulated, µs | Difference |")
    print("| --- | ---: | ---: | ---: |")
    close = 0
    for name, real in runs.real.items():
        simulated = runs.simulated[name]
        difference = simulated / real - 1
        is_close = abs(difference) <= TOLERANCE
        close += is_close
        shown = f"{difference:+.1%}" if is_close else f"**{difference:+.1%}**"
        print(f"| {name} | {real:,.1f} | {simulated:,.1f} | {shown} |")
    print(f"\n{close} of {len(runs.real)} figures are within {TOLERANCE:.0%}.")
    return 0 if close >= SHARE_REQUIRED * len(runs.real) else 1


if __name__ == "__main__":
    sys.exit(main())
