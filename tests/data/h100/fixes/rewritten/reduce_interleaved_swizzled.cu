// launch: grid=4 block=256
__device__ inline unsigned swizzlePartial(unsigned i) { return i ^ (i / 32 % 8); }

__global__ void reduce_interleaved(int* out, const int* in) {
  extern __shared__ int partial[];
  unsigned t = threadIdx.x;
  partial[swizzlePartial(t)] = in[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    unsigned at = 2 * step * t;
    if (at < blockDim.x) partial[swizzlePartial(at)] += partial[swizzlePartial(at + step)];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[swizzlePartial(0)];
}
