"""Times CuPy and PyTorch as their users call them, and judges everyone's accuracy.

The benchmark gives it a folder with `request.json` and, for each row, the inputs and the other
libraries' outputs. It prints JSON. The reference is the C library in 80-bit long double.
"""

import importlib
import json
import sys
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

WARM_UPS, RUNS, GIB = 3, 15, 1 << 30
DTYPES = {"cf32": np.complex64, "cf64": np.complex128, "f32": np.float32, "f64": np.float64}
NAMES = {
    "mul": "multiply",
    "div": "divide",
    "inv": "reciprocal",
    "ln": "log",
    "ln_1p": "log1p",
    "powc": "power",
    "arg": "angle",
}


def function(library: Any, name: str) -> Callable[..., Any]:
    if name == "mul_conj":
        return lambda x, y: library.conj(x) * y
    if name == "cis":
        return lambda x: library.exp(1j * x)
    if library.__name__ == "torch":
        return getattr(
            library, {**NAMES, "powc": "pow", "conj": "conj_physical", "from_polar": "polar"}.get(name, name)
        )
    if name == "from_polar":
        return lambda r, theta: r * library.exp(1j * theta)
    if name == "rsqrt":
        return lambda x: 1 / library.sqrt(x)
    return getattr(
        library, "arc" + name[1:] if name[:4] in ("asin", "acos", "atan") else NAMES.get(name, name)
    )


def products(*pairs: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """The sum of the pairs' products, from halves whose products are exact, so that it may cancel."""
    highs = [tuple(x.astype(np.float32).astype(x.dtype) for x in pair) for pair in pairs]
    rest = sum((a - a_high) * b + a_high * (b - b_high) for (a, b), (a_high, b_high) in zip(pairs, highs))
    return np.asarray(sum(a * b for a, b in highs) + rest)


def reference(name: str, inputs: list[np.ndarray]) -> np.ndarray:
    z, *others = (x.astype(np.result_type(x, np.longdouble)) for x in inputs)
    a, b = z.real, z.imag
    if name == "div":
        c, d = others[0].real, others[0].imag
        return (products((a, c), (b, d)) + 1j * products((b, c), (-a, d))) / (c * c + d * d)
    if name == "ln_1p":
        excess = products((a, a), (b, b), (a, np.full_like(a, 2)))
        return np.where(excess < -0.5, np.log(1 + z), np.log1p(excess) / 2 + 1j * np.angle(1 + z))
    return function(np, name)(z, *others)


def read(path: Path, kind: str) -> np.ndarray:
    return np.fromfile(path, DTYPES[kind])


def worst_ulp(found: np.ndarray, right: np.ndarray) -> float:
    """Of either part, where the true value is finite."""
    part = found.real.dtype
    with np.errstate(all="ignore"):
        pairs = [(found.real, right.real), (found.imag, right.imag)]
        errors = [abs(ours - true) / np.spacing(abs(true.astype(part))) for ours, true in pairs]
        finite = np.isfinite(right.astype(found.dtype))
    return float(min(np.nan_to_num(np.maximum(*errors)[finite], nan=np.inf, posinf=np.inf).max(), 1e300))


def judged(name: str, inputs: list[np.ndarray], outputs: dict[str, np.ndarray]) -> dict[str, float]:
    right = reference(name, inputs)
    return {who: worst_ulp(found, right) for who, found in outputs.items()}


class Peer:
    def __init__(self, name: str) -> None:
        self.library: Any = importlib.import_module(name)
        self.is_torch = name == "torch"

    def tiled(self, values: np.ndarray, length: int) -> Any:
        on_device = self.library.from_numpy(values).cuda() if self.is_torch else self.library.asarray(values)
        return self.library.tile(on_device, (length // len(values),))

    def to_host(self, values: Any) -> np.ndarray:
        return values.cpu().numpy() if self.is_torch else values.get()

    def seconds(self, call: Callable[..., Any], inputs: list[Any], n: int, calls: int) -> list[float]:
        """Each call takes the next n elements, so that none finds its data in the cache."""
        cuda, length = self.library.cuda, len(inputs[0])
        starts = [k * n % length for k in range((WARM_UPS + RUNS) * calls)]
        operands = iter([[x[start : start + n] for x in inputs] for start in starts])
        new_event = partial(cuda.Event, enable_timing=True) if self.is_torch else cuda.Event
        marks = [new_event() for _ in range(WARM_UPS + RUNS)]
        # Or the allocator would give each result the same memory, which a short one would find in the cache.
        results: deque[Any] = deque(maxlen=16 if calls > 1 else 0)
        for mark in marks:
            for _ in range(calls):
                results.append(call(*next(operands)))
            mark.record()
        marks[-1].synchronize()
        between = cuda.Event.elapsed_time if self.is_torch else cuda.get_elapsed_time
        return [between(a, b) / 1e3 / calls for a, b in zip(marks[WARM_UPS - 1 :], marks[WARM_UPS:])]


def main() -> None:
    folder, peers = Path(sys.argv[1]), {}
    for name in ("cupy", "torch"):
        try:
            peers[name] = Peer(name)
        except ImportError as error:
            print(f"{name} is missing: {error}", file=sys.stderr)

    answer: dict[str, Any] = {"versions": {name: peer.library.__version__ for name, peer in peers.items()}}
    cases = {}
    for row in json.loads((folder / "request.json").read_text()):
        stem, name = row["stem"], row["function"]
        inputs = [read(folder / f"{stem}.{k}", kind) for k, kind in enumerate(row["inputs"])]
        outputs = {who: read(folder / f"{stem}.{who}", row["output"]) for who in row["judge"]}
        seconds = {}
        for who, peer in peers.items() if row["sizes"] else ():
            call, operands = (
                function(peer.library, name),
                [peer.tiled(x, row["sizes"][-1][0]) for x in inputs],
            )
            outputs[who] = peer.to_host(call(*(x[: len(inputs[0])] for x in operands)))
            seconds[who] = [peer.seconds(call, operands, n, calls) for n, calls, _ in row["sizes"]]
        answer[stem], cases[stem] = {"seconds": seconds}, (name, inputs, outputs)

    # Only now, so that it takes no processor from the timed calls.
    with ThreadPoolExecutor() as pool:
        for stem, errors in zip(cases, pool.map(lambda case: judged(*case), cases.values())):
            answer[stem]["ulp"] = errors

    if "torch" in peers:
        torch, n = peers["torch"].library, GIB // 8
        x, h = (torch.randn(n, dtype=torch.complex64, device="cuda") for _ in range(2))
        operands = [x, h, torch.randn(n, device="cuda")]
        answer["chain"] = peers["torch"].seconds(
            lambda x, h, phi: (0.5 - 2j) * x * h.conj() * torch.exp(1j * phi), operands, n, 1
        )
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
