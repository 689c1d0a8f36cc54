// launch: grid=2,2 block=32 n=16 k=64
#include <cuda_fp16.h>
#include <stdint.h>

#define COPY_128(to, from) (*reinterpret_cast<uint4*>(&(to)) = *reinterpret_cast<const uint4*>(&(from)))
#define LOAD_MATRICES_4(r, address)                                             \
  asm volatile("ldmatrix.sync.aligned.x4.m8n8.shared.b16 {%0, %1, %2, %3}, [%4];\n" \
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(address))
#define LOAD_MATRICES_2_TRANSPOSED(r, address)                                  \
  asm volatile("ldmatrix.sync.aligned.x2.trans.m8n8.shared.b16 {%0, %1}, [%2];\n" \
               : "=r"(r[0]), "=r"(r[1]) : "r"(address))

__global__ void gemm_tensor_core(half* c, const half* a, const half* b, int n, int k) {
  __shared__ __align__(16) half as[16][16], bs[16][8];
  const int lane = threadIdx.x % warpSize;
  uint32_t sum[2] = {0, 0};
  for (int done = 0; done < k; done += 16) {
    COPY_128(as[lane / 2][lane % 2 * 8], a[(blockIdx.y * 16 + lane / 2) * k + done + lane % 2 * 8]);
    if (lane < 16) COPY_128(bs[lane][0], b[(done + lane) * n + blockIdx.x * 8]);
    __syncthreads();
    uint32_t ra[4], rb[2];
    const uint32_t aAddress = __cvta_generic_to_shared(&as[lane % 16][lane / 16 * 8]);
    const uint32_t bAddress = __cvta_generic_to_shared(&bs[lane % 16][0]);
    LOAD_MATRICES_4(ra, aAddress);
    LOAD_MATRICES_2_TRANSPOSED(rb, bAddress);
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1};\n"
                 : "+r"(sum[0]), "+r"(sum[1])
                 : "r"(ra[0]), "r"(ra[1]), "r"(ra[2]), "r"(ra[3]), "r"(rb[0]), "r"(rb[1]));
    __syncthreads();
  }
  for (int i = 0; i < 2; ++i)
    *(uint32_t*)&c[(blockIdx.y * 16 + lane / 4 + 8 * i) * n + blockIdx.x * 8 + lane % 4 * 2] = sum[i];
}
