// launch: grid=5 block=128 columns=333
__inline__ __device__ float warpMax(float value) {
  for (int offset = 16; offset > 0; offset >>= 1) value = fmaxf(value, __shfl_xor_sync(~0u, value, offset));
  return value;
}

__global__ void softmax_rows(float* out, const float* in, int columns) {
  __shared__ float best[32];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  const float* x = in + (size_t)blockIdx.x * columns;
  float most = -INFINITY;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) {
    const float value = x[i];
    if (value > most) most = value;
  }
  most = warpMax(most);
  if (lane == 0) best[warp] = most;
  __syncthreads();
  most = warpMax(lane < blockDim.x / 32 ? best[lane] : -INFINITY);
  for (int i = threadIdx.x; i < columns; i += blockDim.x) out[blockIdx.x * columns + i] = expf(x[i] - most);
}
