// launch: grid=2,2 block=32,32 n=64
__global__ void gemm_rows_on_x(float* c, const float* a, const float* b, int n) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.y;
  const unsigned col = blockIdx.y * blockDim.y + threadIdx.x;
  float sum = 0.0f;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}
