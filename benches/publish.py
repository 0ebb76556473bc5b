"""Puts a run's tables in docs/performance.json, in place of those with the same titles.

usage: python3 benches/publish.py bench.json [PROCESSOR]     the processor, for a run with no GPU
"""

import json
import sys
from pathlib import Path
from typing import Any

DATA = Path(__file__).parents[1] / "docs/performance.json"
#: How the titles begin of the tables that are kept for each processor.
KEPT_APART = ("Functions at 1 GiB", "Functions on one thread", "Smaller sizes", "The elementary functions")


def rounded(text: str) -> float:
    return float(f"{float(text):.4g}")


def write(tables: dict[str, Any]) -> None:
    """A row to a line, so that a new run makes a readable diff."""

    def spelled(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    def table(title: str) -> str:
        rows = ",\n  ".join(map(spelled, tables[title]["rows"]))
        return f'{spelled(title)}: {{"on": {spelled(tables[title]["on"])}, "rows": [\n  {rows}\n]}}'

    DATA.write_text("{\n" + ",\n".join(map(table, tables)) + "\n}\n", encoding="utf-8")


def main() -> None:
    run = json.loads(Path(sys.argv[1]).read_bytes(), parse_float=rounded)
    setting = [run.pop("setting"), *sys.argv[2:]][-1]
    maker, model = setting.split(",")[0].split()[:2]
    name = model if maker == "NVIDIA" else f"{maker} {model}"
    tables = {
        f"{title}, on an {name}" if title.startswith(KEPT_APART) else title: {"on": setting, "rows": rows}
        for title, rows in run.items()
    }
    write(json.loads(DATA.read_bytes()) | tables)


if __name__ == "__main__":
    main()
