// launch: grid=3 block=256 n=5000 T=double Threads=256
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

template <class T>
struct DynamicShared {
  __device__ inline operator T*() {
    extern __shared__ __align__(16) unsigned char bytes[];
    return (T*)bytes;
  }
};

template <class T, unsigned int Threads>
__global__ void reduce_groups(T* out, const T* in, unsigned int n) {
  cg::thread_block block = cg::this_thread_block();
  T* partial = DynamicShared<T>();
  const unsigned t = block.thread_rank();
  T sum = 0;
  for (unsigned i = blockIdx.x * Threads * 2 + t; i < n; i += Threads * 2 * gridDim.x) {
    sum += in[i];
    if (i + Threads < n) sum += in[i + Threads];
  }
  partial[t] = sum;
  cg::sync(block);
  if (Threads >= 256 && t < 128) partial[t] = sum = sum + partial[t + 128];
  cg::sync(block);
  if (Threads >= 128 && t < 64) partial[t] = sum = sum + partial[t + 64];
  block.sync();
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  if (warp.meta_group_rank() == 0) {
    if constexpr (Threads >= 64) sum += partial[t + 32];
    for (int offset = warp.size() / 2; offset > 0; offset /= 2) sum += warp.shfl_down(sum, offset);
  }
  if (t == 0) out[blockIdx.x] = sum;
}
