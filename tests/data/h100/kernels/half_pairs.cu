// launch: grid=3 block=64 n=700
#include <cuda_fp16.h>
#define HALF2(value) (reinterpret_cast<half2*>(&(value))[0])

__global__ void half_pairs(half* a, half* b, half* c, int n) {
  const int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i + 3 >= n) return;
  const half2 low = __hadd2(HALF2(a[i]), HALF2(b[i]));
  const half2 high = __hadd2(HALF2(a[i + 2]), HALF2(b[i + 2]));
  HALF2(c[i]) = low;
  HALF2(c[i + 2]) = high;
}
