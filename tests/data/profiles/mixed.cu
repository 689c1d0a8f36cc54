#include "get.h"
__constant__ float w[8];
namespace demo {
template <class T, int N> __global__ void mixed(T* out, float* in, int* bins, int stride) {
  __shared__ int s[256];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  s[t] = 0;
  __syncthreads();
  float x = get(in, i * stride) + w[t % 8];
  if (t < 40) x += get(in, i + 1);
  atomicAdd(&s[t * N % 256], (int)x);
  __syncthreads();
  atomicAdd(&bins[2 * t], s[t]);
  out[i] = x + atomicMax(&bins[512 + t], t);
}
}
__global__ void __maxnreg__(24) spill(float* a, int n) {
  float v[48];
  for (int i = 0; i < 48; ++i) v[i] = a[i * 64 + threadIdx.x];
  while (n--)
    for (int i = 0; i < 48; ++i) v[i] *= v[(i + 7) % 48];
  for (int i = 0; i < 48; ++i) a[i * 64 + threadIdx.x] = v[i];
}
__global__ void busy(float* out, float* in) {
  __shared__ float s[256];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  s[t] = in[i];
  __syncthreads();
  out[i] = s[255 - t];
}
int main() {
  float* a;
  cudaMalloc(&a, 1 << 30);
  float* b = a + (1 << 27);
  demo::mixed<float, 2><<<2, 256>>>(a, b, (int*)a + 4096, 3);
  demo::mixed<float, 2><<<8, 256>>>(a, b, (int*)a + 4096, 3);
  spill<<<1, 64>>>(a, 2);
  busy<<<262144, 256>>>(a, b);
  cudaDeviceSynchronize();
}
