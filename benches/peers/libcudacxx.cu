// libcu++'s complex functions, in the two launch shapes that suit them, and in compute-bound loops
// that mirror kernels/src/lib.rs. Kernels are named after argand's operations.

#include <cuda/std/complex>
#include <cuda/std/version>

using cuda::std::complex;
using cf32 = complex<float>;
using cf64 = complex<double>;

template <class T, int N>
struct alignas(N * sizeof(T)) Pack { T lanes[N]; };

// n is a multiple of what a block takes. A function of one input never loads y.
template <class Z, class X, class Y, int PACKS, class Function>
__device__ void map(const X *x, const X *y, Y *out, Function function) {
    constexpr int LANES = 16 / sizeof(Z);
    size_t first = size_t(blockIdx.x) * blockDim.x * PACKS + threadIdx.x;
    Pack<X, LANES> xs[PACKS], ys[PACKS];
#pragma unroll
    for (int p = 0; p < PACKS; p++) {
        xs[p] = reinterpret_cast<const Pack<X, LANES> *>(x)[first + p * blockDim.x];
        ys[p] = reinterpret_cast<const Pack<X, LANES> *>(y)[first + p * blockDim.x];
    }
#pragma unroll
    for (int p = 0; p < PACKS; p++) {
        Pack<Y, LANES> result;
#pragma unroll
        for (int k = 0; k < LANES; k++) result.lanes[k] = function(xs[p].lanes[k], ys[p].lanes[k]);
        reinterpret_cast<Pack<Y, LANES> *>(out)[first + p * blockDim.x] = result;
    }
}

#define MAP(name, Z, X, Y, PACKS, value) \
    extern "C" __global__ void name##_##Z##_##PACKS(const X *xs, const X *ys, Y *out) { \
        map<Z, X, Y, PACKS>(xs, ys, out, [](X x, X y) { return value; }); \
    }

#define LOOP(name, Z, ...) \
    extern "C" __global__ void loop_##name##_##Z(unsigned steps, const Z *xs, const Z *ys, Z *out) { \
        using R = Z::value_type; \
        size_t k = size_t(blockIdx.x) * blockDim.x + threadIdx.x; \
        out[k] = __VA_ARGS__(steps, xs[k], ys[k]); \
    }

#define ALONG_A_LINE(argument, value) \
    [](unsigned steps, auto z, auto y) { \
        decltype(z) step = y * R(1e-3), sum = 0; \
        for (unsigned k = 0; k < steps; k++) { \
            auto x = argument; \
            sum += decltype(z)(value); \
            z += step; \
            y -= step; \
        } \
        return sum; \
    }

#define TYPED(name, Z, X, Y, argument, value) \
    MAP(name, Z, X, Y, 1, value) MAP(name, Z, X, Y, 2, value) LOOP(name, Z, ALONG_A_LINE(argument, value))
#define COMPLEX(name, value) TYPED(name, cf32, cf32, cf32, z, value) TYPED(name, cf64, cf64, cf64, z, value)
#define TO_REAL(name) TYPED(name, cf32, cf32, float, z, name(x)) TYPED(name, cf64, cf64, double, z, name(x))
#define PLAIN(name) COMPLEX(name, name(x))

COMPLEX(add, x + y) COMPLEX(mul, x * y) COMPLEX(mul_conj, conj(x) * y) COMPLEX(div, x / y)
COMPLEX(inv, decltype(x)(1) / x) COMPLEX(ln, log(x)) COMPLEX(powc, pow(x, y))
PLAIN(conj) PLAIN(sqrt) PLAIN(exp) PLAIN(log10) TO_REAL(abs) TO_REAL(arg)
PLAIN(sin) PLAIN(cos) PLAIN(tan) PLAIN(sinh) PLAIN(cosh) PLAIN(tanh)
PLAIN(asin) PLAIN(acos) PLAIN(atan) PLAIN(asinh) PLAIN(acosh) PLAIN(atanh)
TYPED(cis, cf32, float, cf32, z.real(), cuda::std::polar(1.0f, x))
TYPED(cis, cf64, double, cf64, z.real(), cuda::std::polar(1.0, x))
// polar itself refuses a negative length.
#define FROM_POLAR(Z, R, PACKS) MAP(from_polar, Z, R, Z, PACKS, x * cuda::std::polar(R(1), y))
FROM_POLAR(cf32, float, 1) FROM_POLAR(cf32, float, 2) FROM_POLAR(cf64, double, 1) FROM_POLAR(cf64, double, 2)

template <class Z>
__device__ Z horner(unsigned steps, Z x, Z y) {
    x *= typename Z::value_type(0.125);
    Z sum = y;
    for (unsigned k = 0; k < steps; k++) {
#pragma unroll
        for (int j = 0; j < 8; j++) sum = sum * x + y;
    }
    return sum;
}

template <class Z>
__device__ Z matrix_powers(unsigned steps, Z x, Z y) {
    using R = typename Z::value_type;
    Z factor[9], power[9], sum = 0;
#pragma unroll
    for (int k = 0; k < 9; k++) power[k] = factor[k] = (x + y * R(k)) * R(0.01);
    for (unsigned step = 0; step < steps; step++) {
#pragma unroll
        for (int row = 0; row < 9; row += 3) {
            Z a = power[row], b = power[row + 1], c = power[row + 2];
#pragma unroll
            for (int k = 0; k < 3; k++) power[row + k] = a * factor[k] + b * factor[3 + k] + c * factor[6 + k];
        }
    }
#pragma unroll
    for (int k = 0; k < 9; k++) sum += power[k];
    return sum;
}

LOOP(mul_add, cf32, horner) LOOP(mul_add, cf64, horner)
LOOP(matrix_3x3, cf32, matrix_powers) LOOP(matrix_3x3, cf64, matrix_powers)

// CUDA's own real functions.
#define REAL_LOOP(name, suffix, R, value) \
    extern "C" __global__ void loop_##name##_##suffix(unsigned steps, const R *xs, const R *ys, R *out) { \
        size_t k = size_t(blockIdx.x) * blockDim.x + threadIdx.x; \
        R x = fabs(xs[k]), y = fabs(ys[k]), step = y * R(1e-3), sum = 0; \
        for (unsigned j = 0; j < steps; j++) { \
            sum += value; \
            x += step; \
            y -= step; \
        } \
        out[k] = sum; \
    }
#define REAL(name, theirs, ...) \
    REAL_LOOP(name, f32, float, theirs##f(__VA_ARGS__)) REAL_LOOP(name, f64, double, theirs(__VA_ARGS__))

REAL(sin, sin, x) REAL(exp, exp, x) REAL(ln, log, x) REAL(atan2, atan2, y, x) REAL(powf, pow, x, y)

#define VERSION_KERNEL(version) VERSION_KERNEL_NAMED(version)
#define VERSION_KERNEL_NAMED(version) extern "C" __global__ void cccl_##version() {}
VERSION_KERNEL(CCCL_VERSION)
