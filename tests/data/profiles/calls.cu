#include <cuda_pipeline.h>
__device__ float inner(float* p, int i) {
  return p[i];
}
__device__ float outer(float* p, int i) {
  return inner(p, i * 2);
}
__device__ __noinline__ float apart(float* p, int i) {
  return p[i * 4];
}
__global__ void calls(float* out, float* in, int* bins) {
  __shared__ float s[256];
  int t = threadIdx.x;
  s[t] = outer(in, t);
  __pipeline_memcpy_async(&s[64 + t], &in[256 + t], 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  float x = in[512 + t / 16];
  x += apart(in, t);
  x += apart(s, t);
  asm("" : "+f"(x) :"r"(t),"r"(t)); if (t % 8 == 0) x += s[t];
  atomicAdd(&bins[t / 4], t);
  out[t] = x;
}
__global__ void same(float* out, float* in) {
  out[threadIdx.x / 2] = in[threadIdx.x / 16];
}
int main() {
  float* a;
  cudaMalloc(&a, 1 << 20);
  calls<<<1, 64>>>(a, a + 4096, (int*)a + 8192);
  same<<<1, 64>>>(a, a + 4096);
  cudaDeviceSynchronize();
}
