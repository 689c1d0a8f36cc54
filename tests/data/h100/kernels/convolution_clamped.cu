// launch: grid=4 block=96 n=350 radius=3
__device__ inline int clampIndex(int i, int n) { return min(max(i, 0), n - 1); }

__global__ void convolution_clamped(short* out, const short* __restrict__ in, int n, int radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int sum = 0, d = -radius;
  do {
    sum += __ldg(&in[clampIndex(i + 5 * d, n)]);
  } while (++d <= radius);
  out[i] = sum;
}
