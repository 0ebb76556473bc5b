// A CUDA C++ kernel calls argand's device functions, and gets the bits of argand's own kernels.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "argand.h"

constexpr size_t N = 1 << 16;

static void check(cudaError_t code) {
    if (code != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(code));
        std::exit(1);
    }
}

template <class X, class Y, Y (*function)(X)>
__global__ void call(const X *x, Y *out) {
    size_t k = blockIdx.x * blockDim.x + threadIdx.x;
    out[k] = function(x[k]);
}

// Runs `ours`, and the ready kernel `argand_<name>`, on the same inputs.
template <class X, class Y>
static void compare(const std::string &folder, const std::string &name, void (*ours)(const X *, Y *)) {
    std::vector<X> values(N);
    for (size_t k = 0; k < N; k++) {
        values[k].x = (k % 251) / 31.0 - 4;
        values[k].y = k % 7 ? (k % 241) / 29.0 - 4 : 1e7 * k;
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
    compare(argv[1], "exp_cf32", call<float2, float2, argand_exp_cf32>);
    compare(argv[1], "arg_cf32", call<float2, float, argand_arg_cf32>);
    compare(argv[1], "tanh_cf64", call<double2, double2, argand_tanh_cf64>);
    compare(argv[1], "asin_cf64", call<double2, double2, argand_asin_cf64>);
}
