// launch: grid=2 block=128
__global__ void four_each(float* __restrict__ out, const float* __restrict__ in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0.0f;
  __align__(16) float inValues[4];
  reinterpret_cast<int4*>(inValues)[0] = reinterpret_cast<const int4*>(&in[4 * i])[0];
#pragma unroll
  for (int k = 0; k < 4; ++k) sum += inValues[k];
  __align__(8) float outValues[2];
  outValues[0] = sum;
  outValues[1] = -sum;
  reinterpret_cast<int2*>(&out[2 * i])[0] = reinterpret_cast<const int2*>(outValues)[0];
}
