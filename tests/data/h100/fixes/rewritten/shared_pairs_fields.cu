// launch: grid=2 block=128
struct Range {
  float low;
  float high;
};

template <size_t Count>
struct RangeArrays {
  float low[Count];
  float high[Count];
  __host__ __device__ Range get(size_t i) const {
    Range value;
    value.low = low[i];
    value.high = high[i];
    return value;
  }
  __host__ __device__ void set(size_t i, Range value) {
    low[i] = value.low;
    high[i] = value.high;
  }
};

__global__ void shared_pairs(float* out, const float* in) {
  __shared__ RangeArrays<128> ranges;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  ranges.low[threadIdx.x] = in[i];
  __syncthreads();
  ranges.high[threadIdx.x] = ranges.low[127 - threadIdx.x] + 1.0f;
  __syncthreads();
  out[i] = ranges.high[threadIdx.x ^ 32];
}
