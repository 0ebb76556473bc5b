// A CUDA C++ kernel calls argand's device functions, and gets the bits of argand's own kernels.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda/std/complex>
#include <string>
#include <vector>

#include "argand.cuh"

using cuda::std::complex;

constexpr size_t N = 1 << 16;

static void check(cudaError_t code) {
    if (code != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(code));
        std::exit(1);
    }
}

__device__ size_t place() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void exp_of_pairs(const float2 *x, float2 *out) { out[place()] = argand::exp(x[place()]); }
__global__ void arg_of_classes(const complex<float> *x, float *out) { out[place()] = argand::arg(x[place()]); }
__global__ void asin_of_pairs(const double2 *x, double2 *out) { out[place()] = argand::asin(x[place()]); }
__global__ void tanh_of_classes(const complex<double> *x, complex<double> *out) {
    out[place()] = argand::tanh(x[place()]);
}

// Runs `ours`, and the ready kernel `argand_<name>`, on the same inputs.
template <class X, class Y>
static void compare(const std::string &folder, const std::string &name, void (*ours)(const X *, Y *)) {
    std::vector<X> values(N);
    for (size_t k = 0; k < N; k++) {
        float re = (k % 251) / 31.0 - 4, im = k % 7 ? (k % 241) / 29.0 - 4 : 1e7 * k;
        values[k] = X{re, im};
    }
    X *x;
    Y *out;
    check(cudaMalloc(&x, N * sizeof(X)));
    check(cudaMalloc(&out, 2 * N * sizeof(Y)));
    check(cudaMemcpy(x, values.data(), N * sizeof(X), cudaMemcpyHostToDevice));
    ours<<<N / 256, 256>>>(x, out);

    cudaLibrary_t library;
    cudaKernel_t kernel;
    std::string path = folder + "/" + name + ".ptx";
    check(cudaLibraryLoadFromFile(&library, path.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    check(cudaLibraryGetKernel(&kernel, library, ("argand_" + name).c_str()));
    size_t n = N;
    Y *second = out + N;
    void *arguments[] = {&n, &x, &second};
    check(cudaLaunchKernel(kernel, 64, 256, arguments, 0, nullptr));

    std::vector<Y> found(2 * N);
    check(cudaMemcpy(found.data(), out, 2 * N * sizeof(Y), cudaMemcpyDeviceToHost));
    if (std::memcmp(&found[0], &found[N], N * sizeof(Y)) != 0) {
        std::fprintf(stderr, "argand_%s differs from its kernel\n", name.c_str());
        std::exit(1);
    }
    std::printf("argand_%s gives its kernel's bits\n", name.c_str());
}

int main(int, char **argv) {
    compare(argv[1], "exp_cf32", exp_of_pairs);
    compare(argv[1], "arg_cf32", arg_of_classes);
    compare(argv[1], "tanh_cf64", tanh_of_classes);
    compare(argv[1], "asin_cf64", asin_of_pairs);
}
