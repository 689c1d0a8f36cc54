// launch: grid=3,2 block=16,16 m=30 n=41 k=37
constexpr int kEdge = 16;

__global__ void gemm_ragged(float* c, const float* a, const float* b, int m, int n, int k) {
  __shared__ float left[kEdge][kEdge], right[kEdge][kEdge];
  const int row = blockIdx.y * kEdge + threadIdx.y, col = blockIdx.x * kEdge + threadIdx.x;
  float sum = 0;
  for (int phase = 0; phase < ceilf(k / (float)kEdge); ++phase) {
    const int ak = phase * kEdge + threadIdx.x, bk = phase * kEdge + threadIdx.y;
    left[threadIdx.y][threadIdx.x] = row < m && ak < k ? a[row * k + ak] : 0.0f;
    right[threadIdx.y][threadIdx.x] = bk < k && col < n ? b[bk * n + col] : 0.0f;
    __syncthreads();
    for (int i = 0; i < kEdge; ++i) sum += left[threadIdx.y][i] * right[i][threadIdx.x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}
