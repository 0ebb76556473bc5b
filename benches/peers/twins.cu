// The twins of kernels/src/twins.rs, line for line, and of three loops in kernels/src/lib.rs through argand's header.

#include <cuda/std/complex>

#include "../../ptx/argand.cuh"
#include "lines.cu"

extern "C" __global__ void scatter(size_t n, const float2 *terms, const unsigned *keys, unsigned mask, float2 *sums) {
    for (size_t k = size_t(blockIdx.x) * blockDim.x + threadIdx.x; k < n; k += size_t(gridDim.x) * blockDim.x) {
        float2 *sum = sums + (keys[k] & mask), term = terms[k];
#if __CUDA_ARCH__ >= 900
        atomicAdd(sum, term);
#else
        atomicAdd(&sum->x, term.x);
        atomicAdd(&sum->y, term.y);
#endif
    }
}

template <class Z>
__device__ Z exponentials(unsigned steps, Z x, Z y) {
    Z step = y * typename Z::value_type(1e-3), sum = 0;
    for (unsigned k = 0; k < steps; k++) {
        sum += argand::exp(x);
        x = argand::add(x, step);
    }
    return sum;
}

template <class Z>
__device__ Z horner(unsigned steps, Z x, Z y) {
    x *= typename Z::value_type(0.125);
    Z sum = y;
    for (unsigned k = 0; k < steps; k++) {
#pragma unroll
        for (int j = 0; j < 8; j++) sum = argand::mul_add(sum, x, y);
    }
    return sum;
}

// Allowing for no steps, nvcc would load x only once y had arrived. rustc loads both at once.
#define LOOP(name, R, function) \
    extern "C" __global__ void name(unsigned steps, const cuda::std::complex<R> *xs, \
                                    const cuda::std::complex<R> *ys, cuda::std::complex<R> *out) { \
        __builtin_assume(steps > 0); \
        size_t k = size_t(blockIdx.x) * blockDim.x + threadIdx.x; \
        out[k] = function(steps, xs[k], ys[k]); \
    }

LOOP(loop_exp_cf32, float, exponentials) LOOP(loop_exp_cf64, double, exponentials)
LOOP(loop_mul_add_cf32, float, horner) LOOP(loop_mul_add_cf64, double, horner)
