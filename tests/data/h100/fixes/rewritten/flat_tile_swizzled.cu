// launch: grid=2,2 block=32,32 n=64
constexpr int SIDE = 32;

__device__ inline unsigned swizzleTile(unsigned i) { return i ^ (i / 32 % 32); }

// One thread for each element.
__global__ void flat_tile(float* out, const float* in, int n) {
  __shared__ float tile[SIDE * SIDE];
  const int tx = threadIdx.x, ty = threadIdx.y;
  tile[swizzleTile(ty * SIDE + tx)] = in[(blockIdx.y * SIDE + ty) * n + blockIdx.x * SIDE + tx];
  __syncthreads();
  out[(blockIdx.x * SIDE + ty) * n + blockIdx.y * SIDE + tx] = tile[swizzleTile(tx * SIDE + ty)];
}
