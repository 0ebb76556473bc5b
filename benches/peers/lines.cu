// What a CUDA programmer would write by hand for two of the jobs in lines.py.

constexpr int THREADS = 256, EACH = 9, TAPS = 64, BINS = 256;

// A thread makes a few adjacent results from a tile in shared memory, and the block stores them together.
extern "C" __global__ void fir(const float2* x, const float* taps, float2* y, long long n) {
    __shared__ float2 tile[THREADS * EACH + TAPS - 1];
    __shared__ float own_taps[TAPS];
    const long long first = blockIdx.x * (long long)(THREADS * EACH);
#pragma unroll
    for (int turn = 0; turn <= EACH; turn++) {
        const int k = threadIdx.x + turn * THREADS;
        if (turn < EACH || threadIdx.x < TAPS - 1) tile[k] = first + k < n ? x[first + k] : float2{};
    }
    if (threadIdx.x < TAPS) own_taps[threadIdx.x] = taps[threadIdx.x];
    __syncthreads();

    float2 sums[EACH] = {};
#pragma unroll
    for (int j = 0; j < TAPS; j++)
#pragma unroll
        for (int k = 0; k < EACH; k++) {
            const float2 sample = tile[threadIdx.x * EACH + k + j];
            sums[k].x += sample.x * own_taps[j];
            sums[k].y += sample.y * own_taps[j];
        }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < EACH; k++) tile[threadIdx.x * EACH + k] = sums[k];
    __syncthreads();
#pragma unroll
    for (int turn = 0; turn < EACH; turn++) {
        const int k = threadIdx.x + turn * THREADS;
        if (first + k + TAPS <= n) y[first + k] = tile[k];
    }
}

// Of the samples' powers. The counts start at zero.
extern "C" __global__ void histogram(const float2* x, unsigned* counts, long long n) {
    __shared__ unsigned own[BINS];
    own[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll 4
    for (long long k = blockIdx.x * THREADS + threadIdx.x; k < n; k += gridDim.x * THREADS) {
        const float2 z = x[k];
        atomicAdd(&own[(int)fminf(32 * (z.x * z.x + z.y * z.y), BINS - 1)], 1);
    }
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}
