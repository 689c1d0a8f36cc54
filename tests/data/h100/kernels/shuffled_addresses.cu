// launch: grid=2 block=64 n=90
__global__ void shuffled_addresses(float* out, const float* in, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
  const bool keep = t % 3 != 0 && t < n;
  const unsigned kept = __ballot_sync(0xffffffff, keep);
  const int rank = __popc(kept & ((1u << lane) - 1));
  const int partner = __shfl_xor_sync(0xffffffff, t * 3, 5, 16) + __shfl_up_sync(0xffffffff, lane, 3);
  if (keep) out[t - lane + rank] = in[partner];
}
