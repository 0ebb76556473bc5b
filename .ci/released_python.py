"""Fails if the installed package breaks a call that a release's stubs allow, or the code in its manual.

usage: python3 .ci/released_python.py FOLDER     a folder with that release's python/ and docs/
"""

import ast
import inspect
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import argand


def breaks(module: ModuleType, stub: Path) -> Iterator[str]:
    released = [x for x in ast.parse(stub.read_text()).body if isinstance(x, ast.FunctionDef | ast.ClassDef)]
    assert released
    for old in released:
        if not hasattr(module, old.name):
            yield f"{module.__name__}.{old.name} is gone"
        elif isinstance(old, ast.FunctionDef):
            only, either, named = (
                [x.arg for x in own] for own in (old.args.posonlyargs, old.args.args, old.args.kwonlyargs)
            )
            required = (only + either)[: len(only + either) - len(old.args.defaults)]
            # The shortest call, and the longest by position and by name.
            for args, keywords in [(required, []), (only + either, named), (only, either + named)]:
                try:
                    inspect.signature(getattr(module, old.name)).bind(*args, **dict.fromkeys(keywords))
                except TypeError as error:
                    yield f"{module.__name__}.{old.name}: {error}"


def main() -> None:
    release = Path(sys.argv[1])
    stubs = release / "python/argand"
    if found := [*breaks(argand, stubs / "__init__.pyi"), *breaks(argand.special, stubs / "special.pyi")]:
        sys.exit("\n".join(found))
    blocks = re.findall(r"```python\n(.*?)```", (release / "docs/python.md").read_text(), re.DOTALL)
    exec("\n".join(blocks), {})  # noqa: S102
    print("the Python package keeps the names and parameters of the release")


if __name__ == "__main__":
    main()
