// launch: grid=2 block=128
__global__ void four_each(float* __restrict__ out, const float* __restrict__ in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0.0f;
#pragma unroll
  for (int k = 0; k < 4; ++k) sum += in[4 * i + k];
  out[2 * i] = sum;
  out[2 * i + 1] = -sum;
}
