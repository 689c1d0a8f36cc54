// A PyTorch extension: the sizes come from tensors, and the launch stands in a dispatcher's lambda.
#include <torch/extension.h>

namespace {
template <typename scalar_t, int Items>
__global__ void clip(const scalar_t* __restrict__ in, scalar_t* out, const int64_t n) {
  const int64_t first = (static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x) * Items;
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    if (first + i >= n) break;
    scalar_t value = in[first + i];
    if (value < scalar_t(0)) value = 0;
    out[first + i] = value > 6 ? 6 : value;
  }
}
template __global__ void clip<float, 2>(const float*, float*, int64_t);
}

torch::Tensor forward(torch::Tensor in) {
  TORCH_CHECK(in.is_cuda(), "the input must be on the GPU");
  auto out = torch::empty_like(in);
  const int64_t count = in.numel();
  const int threads = 128;
  AT_DISPATCH_FLOATING_TYPES(in.scalar_type(), "clip", ([&] {
    clip<scalar_t, 2><<<(count + 2 * threads - 1) / (2 * threads), threads>>>(in.data_ptr<scalar_t>(), out.data_ptr<scalar_t>(), count);
  }));
  return out;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("forward", &forward); }
