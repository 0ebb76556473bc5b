"""Draws speed against error from bench.json. Needs matplotlib.

usage: python3 benches/chart.py bench.json docs/speed-and-error.png
"""

import json
import sys
from pathlib import Path

from matplotlib import pyplot

# Each library's columns of speed and of error, its colour and its marker.
LIBRARIES = {
    "argand": ("GB/s", "ULP", "#0072b2", "o"),
    "libcu++": ("libcu++", "libcu++ ULP", "#009e73", "s"),
    "CuPy": ("CuPy", "CuPy ULP", "#e69f00", "^"),
    "PyTorch": ("PyTorch", "PyTorch ULP", "#cc79a7", "x"),
}
# Errors are of either part, so only functions that promise that much are shown.
LEFT_OUT = ("add_", "mul_", "conj_", "powc_", "fast_")


def main() -> None:
    results = json.loads(Path(sys.argv[1]).read_text())
    rows = [row for row in results["Functions at 1 GiB"] if not row["kernel"].startswith(LEFT_OUT)]
    figure, panels = pyplot.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
    for panel, kind in zip(panels, ("cf32", "cf64")):
        for name, (speed, error, colour, marker) in LIBRARIES.items():
            shown = [row for row in rows if row["kernel"].endswith(kind) and row[speed]]
            errors, speeds = [row[error] for row in shown], [row[speed]["median"] for row in shown]
            panel.scatter(errors, speeds, s=22, c=colour, marker=marker, label=name, alpha=0.8)
        panel.set(xscale="log", xlabel="worst error of either part, ULP", title=kind, ylim=(0, None))
    panels[0].set_ylabel("GB/s at 1 GiB")
    panels[1].legend(loc="lower center")
    figure.suptitle(f"A point for each function. {results['setting'].split(',')[0]}", fontsize=10)
    figure.savefig(sys.argv[2], dpi=110)


if __name__ == "__main__":
    main()
