// launch: grid=4,2 block=8,32 n=64
__global__ void tall_block(float* out, const float* in, int n) {
  const unsigned threadX = (threadIdx.y * blockDim.x + threadIdx.x) / blockDim.y;
  const unsigned threadY = (threadIdx.y * blockDim.x + threadIdx.x) % blockDim.y;
  const int row = blockIdx.x * blockDim.x + threadX, column = blockIdx.y * blockDim.y + threadY;
  out[row * n + column] = in[row * n + column] + row;
}
