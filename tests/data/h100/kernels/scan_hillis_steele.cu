// launch: grid=2 block=256 n=500
#define SECTION 256

__global__ void scan_hillis_steele(float* out, const float* in, unsigned n) {
  __shared__ float first[SECTION], second[SECTION];
  float* from = first;
  float* to = second;
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  from[threadIdx.x] = i < n ? in[i] : 0.0f;
  for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
    __syncthreads();
    float sum = from[threadIdx.x];
    if (threadIdx.x >= distance) sum += from[threadIdx.x - distance];
    to[threadIdx.x] = sum;
    float* held = from;
    from = to;
    to = held;
  }
  __syncthreads();
  if (i < n) out[i] = from[threadIdx.x];
}
