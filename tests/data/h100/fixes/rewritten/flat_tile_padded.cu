// launch: grid=2,2 block=32,32 n=64
constexpr int SIDE = 32;

// One thread for each element.
__global__ void flat_tile(float* out, const float* in, int n) {
  __shared__ float tile[SIDE * (SIDE + 1)];
  const int tx = threadIdx.x, ty = threadIdx.y;
  tile[ty * (SIDE + 1) + tx] = in[(blockIdx.y * SIDE + ty) * n + blockIdx.x * SIDE + tx];
  __syncthreads();
  out[(blockIdx.x * SIDE + ty) * n + blockIdx.y * SIDE + tx] = tile[tx * (SIDE + 1) + ty];
}
