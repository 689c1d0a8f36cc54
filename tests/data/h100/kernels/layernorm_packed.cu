// launch: grid=3 block=32,4 rows=10 C=776
#include <cuda_bf16.h>
typedef __nv_bfloat16 floatX;

template <class Element>
struct alignas(16) Packed {
  static constexpr const size_t size = sizeof(int4) / sizeof(Element);
  Packed() = default;
  __device__ explicit Packed(int4 bits) { memcpy(&payload, &bits, sizeof(bits)); }
  __device__ Element& operator[](int index) { return payload[index]; }
  __device__ int4 bits() const {
    int4 result;
    memcpy(&result, &payload, sizeof(result));
    return result;
  }
  Element payload[size];
};

template <class Element>
__device__ Packed<Element> loadPacked(const Element* address) {
  return Packed<Element>{__ldcs(reinterpret_cast<const int4*>(address))};
}

__global__ void layernorm_packed(floatX* __restrict__ out, float* mean, const floatX* __restrict__ in, int rows, int C) {
  using x128 = Packed<floatX>;
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  float sum = 0.0f;
  for (int c = threadIdx.x * x128::size; c < C; c += warpSize * x128::size) {
    x128 values = loadPacked(in + row * C + c);
    for (int k = 0; k < x128::size; ++k) sum += (float)values[k];
  }
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_xor_sync(0xFFFFFFFF, sum, offset);
  if (threadIdx.x == 0 && mean != nullptr) __stcs(mean + row, sum / C);
  for (int c = threadIdx.x * x128::size; c < C; c += warpSize * x128::size) {
    x128 values = loadPacked(in + row * C + c);
    for (int k = 0; k < x128::size; ++k) values[k] = (floatX)((float)values[k] - sum / C);
    *reinterpret_cast<int4*>(out + row * C + c) = values.bits();
  }
}
