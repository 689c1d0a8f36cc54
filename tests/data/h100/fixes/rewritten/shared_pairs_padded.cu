// launch: grid=2 block=128
struct Range {
  float low;
  float high;
  int padding[1];
};

__global__ void shared_pairs(float* out, const float* in) {
  __shared__ Range ranges[128];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  ranges[threadIdx.x].low = in[i];
  __syncthreads();
  ranges[threadIdx.x].high = ranges[127 - threadIdx.x].low + 1.0f;
  __syncthreads();
  out[i] = ranges[threadIdx.x ^ 32].high;
}
