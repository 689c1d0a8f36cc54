// launch: grid=1 block=128 n=256
__device__ inline void order(unsigned& low, unsigned& high, bool ascending) {
  const unsigned a = low, b = high;
  low = ascending ? min(a, b) : max(a, b);
  high = ascending ? max(a, b) : min(a, b);
}

__global__ void bitonic_steps(unsigned* keys, unsigned n) {
  __shared__ unsigned held[256];
  held[threadIdx.x] = keys[threadIdx.x];
  held[threadIdx.x + n / 2] = keys[threadIdx.x + n / 2];
  for (unsigned size = 2; size <= n; size <<= 1) {
    for (unsigned stride = size / 2; stride > 0; stride >>= 1) {
      __syncthreads();
      const unsigned at = 2 * threadIdx.x - (threadIdx.x & (stride - 1));
      order(held[at], held[at + stride], (threadIdx.x & (size / 2)) == 0);
    }
  }
  __syncthreads();
  keys[threadIdx.x] = held[threadIdx.x];
  keys[threadIdx.x + n / 2] = held[threadIdx.x + n / 2];
}
