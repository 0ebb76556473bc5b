"""What this thread is recording, and the report that it is making."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Report:
    """What a call of a fused function became."""

    #: The source line and the cause of each break.
    breaks: list[str] = field(default_factory=list)
    #: The passes and the breaks, in their order.
    lines: list[str] = field(default_factory=list)
    #: What the function returned.
    result: Any = None

    @property
    def passes(self) -> int:
        """The trips through memory that argand made. On a GPU each is a kernel."""
        return len(self.lines) - len(self.breaks)

    def add_passes(self, lines: Iterable[str]) -> None:
        self.lines += [f"pass: {line}" for line in lines]

    def add_break(self, line: str) -> None:
        self.breaks.append(line)
        self.lines.append(f"break: {line}")

    def __str__(self) -> str:
        return "\n".join(self.lines)


class _Thread(threading.local):
    recording: Any = None
    report: Report | None = None


THREAD = _Thread()
