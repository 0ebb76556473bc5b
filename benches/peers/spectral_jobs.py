"""Whole jobs around Fourier transforms, each written once for any NumPy-like module `xp`."""

from collections.abc import Callable
from typing import Any, NamedTuple

PLANE = (-2, -1)


class Job(NamedTuple):
    function: Callable[..., Any]
    #: Each operand's shape, after "c" for complex64 or "r" for float32.
    operands: list[tuple[Any, ...]]


def intensity(z: Any) -> Any:
    return z.real**2 + z.imag**2


def matched_filter(xp: Any, echoes: Any, response: Any) -> Any:
    return abs(xp.fft.ifft(xp.fft.fft(echoes) * xp.conj(response)))


def spectrometer(xp: Any, frames: Any, window: Any) -> Any:
    return intensity(xp.fft.fft(frames * window)).mean(0)


def spectrogram(xp: Any, frames: Any, window: Any) -> Any:
    return xp.log(1 + intensity(xp.fft.rfft(frames * window)))


def long_convolution(xp: Any, signals: Any, kernels: Any) -> Any:
    length = signals.shape[-1]
    return xp.fft.irfft(xp.fft.rfft(signals, 2 * length) * xp.fft.rfft(kernels, 2 * length))[..., :length]


def propagate(xp: Any, fields: Any, wavenumbers: Any) -> Any:
    return xp.fft.ifft2(xp.fft.fft2(fields) * xp.exp(0.5j * wavenumbers))


def padded_propagate(xp: Any, fields: Any, transfer: Any) -> Any:
    rows, columns = fields.shape[-2:]
    return xp.fft.ifft2(xp.fft.fft2(fields, transfer.shape[-2:]) * transfer)[..., :rows, :columns]


def sense(xp: Any, images: Any, coils: Any, sampled: Any) -> Any:
    """The normal operator of parallel MRI."""
    views = xp.fft.ifftshift(coils * images, PLANE)
    samples = sampled * xp.fft.fftshift(xp.fft.fft2(views, norm="ortho"), PLANE)
    views = xp.fft.ifft2(xp.fft.ifftshift(samples, PLANE), norm="ortho")
    return (xp.conj(coils) * xp.fft.fftshift(views, PLANE)).sum(1)


def multislice(xp: Any, probes: Any, slices: Any, transfer: Any) -> Any:
    for k in range(slices.shape[0]):
        probes = xp.fft.ifft2(xp.fft.fft2(probes * xp.exp(1j * slices[k])) * transfer)
    return intensity(xp.fft.fft2(probes, norm="ortho"))


def condensate(xp: Any, psi: Any, trap: Any, energies: Any) -> Any:
    kicked = psi * xp.exp(-0.01j * (trap + 0.3 * intensity(psi)))
    return xp.fft.ifftn(xp.fft.fftn(kicked) * xp.exp(-0.01j * energies))


def fibre(xp: Any, pulses: Any, dispersion: Any) -> Any:
    for _ in range(4):
        pulses = xp.fft.ifft(xp.fft.fft(pulses) * dispersion)
        pulses = pulses * xp.exp(0.01j * intensity(pulses))
    return pulses


def range_doppler(xp: Any, echoes: Any, chirp: Any, taper: Any) -> Any:
    profiles = xp.fft.ifft(xp.fft.fft(echoes) * xp.conj(chirp)) * taper
    return 10 * xp.log10(1 + intensity(xp.fft.fftshift(xp.fft.fft(profiles, None, -2), -2)))


def retrieval(xp: Any, estimate: Any, amplitudes: Any, support: Any) -> Any:
    far_field = xp.fft.fft2(estimate)
    return xp.where(support > 0, xp.fft.ifft2(amplitudes * far_field / abs(far_field)), 0)


JOBS = [
    Job(matched_filter, [("c", 16384, 4096), ("c", 4096)]),
    Job(spectrometer, [("c", 65536, 1024), ("r", 1024)]),
    Job(spectrogram, [("r", 262144, 400), ("r", 400)]),
    Job(long_convolution, [("r", 32, 512, 4096), ("r", 512, 4096)]),
    Job(propagate, [("c", 64, 1024, 1024), ("r", 1024, 1024)]),
    Job(padded_propagate, [("c", 3, 1080, 1920), ("c", 3, 2160, 3840)]),
    Job(sense, [("c", 32, 1, 320, 320), ("c", 32, 16, 320, 320), ("r", 320)]),
    Job(multislice, [("c", 512, 256, 256), ("r", 4, 256, 256), ("c", 256, 256)]),
    Job(condensate, [("c", 256, 256, 256), ("r", 256, 256, 256), ("r", 256, 256, 256)]),
    Job(fibre, [("c", 16, 1 << 20), ("c", 1 << 20)]),
    Job(range_doppler, [("c", 64, 256, 4096), ("c", 4096), ("r", 256, 1)]),
    Job(retrieval, [("c", 512, 512), ("r", 512, 512), ("r", 512, 512)]),
]

#: Plain transforms: a function of PyTorch's, the type, and the lengths of the axes that it takes.
PLAIN: list[tuple[str, str, tuple[int, ...]]] = [
    *(("fftn", "cf32", (1 << k,)) for k in (4, 6, 8, 10, 12, 13, 14, 16, 20, 22, 24)),
    *(("fftn", "cf32", (n,)) for n in (60, 320, 1000, 2187, 2401, 3125, 6000, 100_000)),
    *(
        ("fftn", "cf32", own)
        for own in [(256,) * 2, (320,) * 2, (1024,) * 2, (1080, 1920), (4096,) * 2, (256,) * 3]
    ),
    *(
        ("fftn", "cf64", own)
        for own in [(64,), (1000,), (1024,), (4096,), (8192,), (1 << 20,), (1024,) * 2, (128,) * 3]
    ),
    *(
        (name, "cf32", own)
        for name in ("rfftn", "irfftn")
        for own in [(400,), (4096,), (1 << 20,), (1024,) * 2]
    ),
    *((name, "cf64", (2048,)) for name in ("rfftn", "irfftn")),
]
#: Lengths with a factor above 7.
OTHER: list[tuple[str, str, tuple[int, ...]]] = [
    *(("fftn", "cf32", (n,)) for n in (127, 1001, 1009, 1036, 4093, 65_537)),
    ("fftn", "cf64", (1009,)),
]
