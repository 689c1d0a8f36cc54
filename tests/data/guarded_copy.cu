// launch: grid=4194304 block=256 n=1073740824 offset=1
__global__ void guarded_copy(float* out, const float* in, int n, int offset) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i + offset];
}
