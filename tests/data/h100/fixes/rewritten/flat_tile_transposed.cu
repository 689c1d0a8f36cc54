// launch: grid=2,2 block=32,32 n=64
constexpr int SIDE = 32;

__device__ inline unsigned transposeTile(unsigned i) { return i % 32 * 32 + i / 32; }

// One thread for each element.
__global__ void flat_tile(float* out, const float* in, int n) {
  __shared__ float tile[SIDE * SIDE];
  const int tx = threadIdx.x, ty = threadIdx.y;
  tile[transposeTile(ty * SIDE + tx)] = in[(blockIdx.y * SIDE + ty) * n + blockIdx.x * SIDE + tx];
  __syncthreads();
  out[(blockIdx.x * SIDE + ty) * n + blockIdx.y * SIDE + tx] = tile[transposeTile(tx * SIDE + ty)];
}
