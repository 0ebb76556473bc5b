"""argand's functions on PyTorch's tensors, as they come: transposed, lazily conjugated, and in a CUDA graph."""

import argand
import torch


@argand.fuse
def combine(maps: torch.Tensor, images: torch.Tensor) -> torch.Tensor:
    return (maps.conj() * images).sum(dim=0) / (maps.abs() ** 2).sum(dim=0)


def main() -> None:
    x = torch.randn(317, 317, dtype=torch.complex64, device="cuda")
    for tensor in [x, x.conj(), x.T]:
        exact = tensor.to(torch.complex128).tanh()
        torch.testing.assert_close(argand.tanh(tensor).to(exact.dtype), exact, rtol=2.4e-7, atol=0)

    maps = torch.randn(8, 317, 317, dtype=torch.complex64, device="cuda")
    images, graph = maps * x, torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        image = combine(maps, images)
    graph.replay()
    torch.testing.assert_close(image, x)
    print("tanh is within 2 ULP on PyTorch's tensors, and a captured formula recovers the image")


if __name__ == "__main__":
    main()
