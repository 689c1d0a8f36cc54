// launch: grid=4 block=128 in=4
__global__ void shifted_copy(float* out, const float* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}
