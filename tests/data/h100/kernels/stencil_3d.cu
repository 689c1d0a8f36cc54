// launch: grid=2,3,2 block=8,4,4 nx=15 ny=11 nz=7
struct Volume {
  int nx, ny;
  __device__ size_t operator()(int x, int y, int z) const { return ((size_t)z * ny + y) * nx + x; }
};

__global__ void stencil_3d(double* out, const double* in, int nx, int ny, int nz) {
  const Volume at{nx, ny};
  const int3 p = make_int3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                           blockIdx.z * blockDim.z + threadIdx.z);
  if (p.x < 1 || p.y < 1 || p.z < 1 || p.x >= nx - 1 || p.y >= ny - 1 || p.z >= nz - 1) return;
  const int steps[6][3] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
  double sum = 0;
  for (const auto& step : steps) sum += in[at(p.x + step[0], p.y + step[1], p.z + step[2])];
  out[at(p.x, p.y, p.z)] = sum / 6;
}
