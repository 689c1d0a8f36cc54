// launch: grid=4 block=32,16
__global__ void wide_tile(float* out, const float* in) {
  __shared__ float tile[16][32];
  const int i = threadIdx.y * 32 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x ^ (threadIdx.y % 16 * 2)] = in[blockIdx.x * 512 + i];
  __syncthreads();
  out[blockIdx.x * 512 + i] = tile[i % 16][(i / 16) ^ ((i % 16) % 16 * 2)];
}
