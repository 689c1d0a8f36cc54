// launch: grid=2 block=64
__device__ void finishWarp(volatile float* partial, int t) {
#pragma unroll
  for (int distance = 32; distance >= 1; distance /= 2) partial[t] += partial[t + distance];
}

__global__ void reduce_volatile(float* out, const float* in) {
  __shared__ float partial[64];
  partial[threadIdx.x] = in[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32) finishWarp(partial, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}
