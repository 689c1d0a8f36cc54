// launch: grid=2 block=128
struct __align__(16) Point { float x, y, z, w; };

__global__ void points(float* out, const Point* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Point p = in[i];
  out[i] = p.x + p.y - p.z + p.w;
}
