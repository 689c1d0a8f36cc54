// launch: grid=2 block=128
#include <cuda_fp16.h>
#define VECTOR(element) (*reinterpret_cast<float4*>(&(element)))

__global__ void matrix_tile(unsigned* out, const float4* in) {
  __shared__ __align__(16) half tile[64][64];
  for (int i = threadIdx.x; i < 512; i += 128)
    VECTOR(tile[i / 8][(i % 8 * 8) ^ ((i / 8) % 8 * 8)]) = in[blockIdx.x * 512 + i];
  __syncthreads();
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int k = 0; k < 4; ++k) {
    unsigned a, b, c, d;
    const unsigned row = __cvta_generic_to_shared(&tile[warp * 16 + lane % 16][(k * 16 + lane / 16 * 8) ^ ((warp * 16 + lane % 16) % 8 * 8)]);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(row) : "memory");
    out[(blockIdx.x * 4 + k) * 128 + threadIdx.x] = a + 3 * b + 5 * c + 7 * d;
  }
}
