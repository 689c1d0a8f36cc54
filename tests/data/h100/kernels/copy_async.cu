// launch: grid=2 block=128 pitch=36
#define COPY_ASYNC(to, from, bytes) asm volatile("cp.async.cg.shared.global [%0], [%1], %2;\n" ::"r"(to), "l"(from), "n"(bytes))

__global__ void copy_async(float* out, const float* in, int pitch) {
  __shared__ __align__(16) float tile[16][32];
  const int row = threadIdx.x / 8, column = threadIdx.x % 8 * 4;
  const unsigned to = __cvta_generic_to_shared(&tile[row][column]);
  COPY_ASYNC(to, &in[(blockIdx.x * 16 + row) * pitch + column], 16);
  asm volatile("cp.async.commit_group;\n" ::);
  asm volatile("cp.async.wait_group 0;\n" ::);
  __syncthreads();
  out[blockIdx.x * 128 + threadIdx.x] = tile[threadIdx.x % 16][threadIdx.x / 16];
}
