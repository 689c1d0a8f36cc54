// launch: grid=2 block=128 n=1000
// contents: text = i * i % 251
#define BINS 64

__global__ void histogram_private(unsigned* counts, const unsigned char* text, int n) {
  __shared__ unsigned own[BINS];
  if (threadIdx.x < BINS) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(&own[text[i] / 4], i);
  __syncthreads();
  if (threadIdx.x < BINS) atomicAdd(counts + threadIdx.x, own[threadIdx.x]);
}
