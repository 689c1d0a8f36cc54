// launch: grid=2 block=64
#define STASH(thread, slot) stash[slot][thread]

__global__ void column_tile(float* out, const float* in) {
  __shared__ float stash[8][64];
  for (int k = 0; k < 8; ++k) STASH(threadIdx.x, k) = in[(blockIdx.x * 8 + k) * 64 + threadIdx.x];
  __syncthreads();
  for (int k = 0; k < 8; ++k) out[(blockIdx.x * 8 + k) * 64 + threadIdx.x] = STASH(63 - threadIdx.x, 7 - k);
}
