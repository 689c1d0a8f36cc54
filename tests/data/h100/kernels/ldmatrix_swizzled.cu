// launch: grid=1 block=128 mask=3
#include <stdint.h>

__device__ __forceinline__ uint32_t sharedAddress(const void* pointer) {
  uint32_t address;
  asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }" : "=r"(address) : "l"(pointer));
  return address;
}

__global__ void ldmatrix_swizzled(uint4* out, const uint4* in, int mask) {
  __shared__ uint4 tile[64][8];
  auto chunk = [&](int row, int column) -> uint4& { return tile[row][column ^ (row & mask)]; };
  for (int i = threadIdx.x; i < 512; i += 128) chunk(i / 8, i % 8) = in[i];
  __syncthreads();
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
#pragma unroll
  for (int step = 0; step < 4; ++step) {
    uint4 r;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(r.x), "=r"(r.y), "=r"(r.z), "=r"(r.w)
                 : "r"(sharedAddress(&chunk(warp * 16 + lane % 16, step * 2 + lane / 16))));
    out[step * 128 + threadIdx.x] = r;
  }
}
