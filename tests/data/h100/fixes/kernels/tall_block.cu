// launch: grid=4,2 block=8,32 n=64
__global__ void tall_block(float* out, const float* in, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  out[row * n + column] = in[row * n + column] + row;
}
