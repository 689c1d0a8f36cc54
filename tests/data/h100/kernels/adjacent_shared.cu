// launch: grid=1 block=64 shift=1
__global__ void adjacent_shared(float* out, const float* in, int shift) {
  __shared__ float quads[256], pairs[128], odd[320], moved[320];
  const int t = threadIdx.x;
  const float value = in[t];
  for (int i = 0; i < 4; ++i) quads[4 * t + i] = value + i;
  for (int i = 0; i < 2; ++i) pairs[2 * t + i] = value * (i + 2);
  for (int i = 0; i < 5; ++i) odd[5 * t + i] = moved[64 * i + t] = value - i;
  __syncthreads();
  const int u = 63 - t;
  out[t] = quads[4 * u] * quads[4 * u + 1] * quads[4 * u + 2] + pairs[2 * u] * pairs[2 * u + 1]
      + odd[4 * u + 1] * odd[4 * u + 2] * odd[4 * u + 3] * odd[4 * u + 4] + moved[4 * u + shift] * moved[4 * u + shift + 1];
}
