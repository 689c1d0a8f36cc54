__device__ inline float get(const float* p, int i) {
  return p[i];
}
