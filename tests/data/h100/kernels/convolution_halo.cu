// launch: grid=3,2 block=32,32 width=75 height=50
#define RADIUS 2
#define IN_TILE 32
#define OUT_TILE (IN_TILE - 2 * RADIUS)
__constant__ float weights[2 * RADIUS + 1][2 * RADIUS + 1];

__global__ void convolution_halo(float* out, const float* in, int width, int height) {
  __shared__ float patch[IN_TILE][IN_TILE];
  const int col = blockIdx.x * OUT_TILE + threadIdx.x - RADIUS;
  const int row = blockIdx.y * OUT_TILE + threadIdx.y - RADIUS;
  const bool inside = row >= 0 && row < height && col >= 0 && col < width;
  patch[threadIdx.y][threadIdx.x] = inside ? in[row * width + col] : 0.0f;
  __syncthreads();
  const int x = threadIdx.x - RADIUS, y = threadIdx.y - RADIUS;
  if (!inside || x < 0 || x >= OUT_TILE || y < 0 || y >= OUT_TILE) return;
  float sum = 0.0f;
  for (int dy = 0; dy < 2 * RADIUS + 1; dy++)
    for (int dx = 0; dx < 2 * RADIUS + 1; dx++) sum += weights[dy][dx] * patch[y + dy][x + dx];
  out[row * width + col] = sum;
}
