// launch: grid=4,8 block=32,4 width=101
constexpr int WIDTH_ALIGNED = 104; // width = 101, rounded up

__global__ void odd_rows(float* out, const float* in, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width) out[y * WIDTH_ALIGNED + x] = in[y * WIDTH_ALIGNED + x] + width;
}
