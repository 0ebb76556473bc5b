"""Draws the charts in docs/ from docs/performance.json. Needs matplotlib."""

import json
from collections.abc import Callable
from typing import Any

from matplotlib import pyplot
from publish import DATA

Row = dict[str, Any]

#: A colour and a marker for each library.
STYLES = {
    "argand": ("#0072b2", "o"),
    "libcu++": ("#009e73", "s"),
    "jax.jit": ("#009e73", "s"),
    "CuPy": ("#e69f00", "^"),
    "cupy.fuse": ("#d55e00", "v"),
    "PyTorch": ("#cc79a7", "x"),
}
#: Errors are of either part, so only functions that promise that much are shown.
LEFT_OUT = ("add_", "mul_", "conj_", "powc_", "fast_")


def dots(
    panel: Any, rows: list[Row], libraries: list[str], value: Callable[[Row, str], float | None]
) -> None:
    """A line for each row, with a point for each library that has a value."""
    for name in reversed(libraries):
        points = [(x, y) for y, row in enumerate(rows) if (x := value(row, name))]
        panel.scatter(*zip(*points), s=22, c=STYLES[name][0], marker=STYLES[name][1], label=name, zorder=2)
    panel.grid(axis="y", color="0.9")


def save(figure: Any, labels: list[str], title: str, file: str) -> None:
    figure.axes[0].set(yticks=range(len(labels)), yticklabels=labels, ylim=(len(labels), -1))
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5, reverse=True
    )
    figure.suptitle(title, fontsize=10)
    figure.savefig(DATA.with_name(file), dpi=100)


def functions(table: Row) -> None:
    def speed(row: Row, name: str) -> float | None:
        return (row["GB/s" if name == "argand" else name] or {}).get("median")

    def error(row: Row, name: str) -> float | None:
        return row["ULP" if name == "argand" else f"{name} ULP"]

    figure, panels = pyplot.subplots(1, 4, figsize=(10, 6), sharey=True, layout="constrained")
    libraries = ["argand", "libcu++", "CuPy", "PyTorch"]
    for k, kind in enumerate(("cf32", "cf64")):
        rows = [
            row
            for row in table["rows"]
            if row["kernel"].endswith(kind) and not row["kernel"].startswith(LEFT_OUT)
        ]
        dots(panels[2 * k], rows, libraries, speed)
        dots(panels[2 * k + 1], rows, libraries, error)
        panels[2 * k].set(xlabel=f"{kind}: GB/s at 1 GiB", xlim=(0, None))
        panels[2 * k + 1].set(xlabel=f"{kind}: worst error, ULP", xscale="log")
    save(figure, [row["kernel"][:-5] for row in rows], table["on"].split(",")[0], "speed-and-error.png")


def jobs(tables: Row) -> None:
    figure, panels = pyplot.subplots(1, 2, figsize=(10, 3.8), sharey=True, layout="constrained")
    libraries = ["argand", "jax.jit", "cupy.fuse", "CuPy", "PyTorch"]
    for panel, kind in zip(panels, ("cf32", "cf64")):
        table = tables[f"Whole jobs in {kind}"]
        dots(panel, table["rows"], libraries, lambda row, name: row["ms" if name == "argand" else name])
        panel.set(xlabel=f"{kind}: ms at 1 GiB", xscale="log")
    save(figure, [row["job"] for row in table["rows"]], table["on"].split(",")[0], "jobs.png")


if __name__ == "__main__":
    everything = json.loads(DATA.read_bytes())
    functions(everything["Functions at 1 GiB, on an H100"])
    jobs(everything)
