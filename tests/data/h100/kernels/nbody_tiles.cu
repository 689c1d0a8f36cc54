// launch: grid=2 block=64 n=128
__device__ float3 attract(float4 self, float4 other, float3 sum) {
  const float3 r = make_float3(other.x - self.x, other.y - self.y, other.z - self.z);
  const float inverse = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + 0.01f);
  const float pull = other.w * inverse * inverse * inverse;
  sum.x += r.x * pull;
  sum.y += r.y * pull;
  sum.z += r.z * pull;
  return sum;
}

__global__ void nbody_tiles(float3* accelerations, const float4* bodies, int n) {
  extern __shared__ float4 staged[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 self = bodies[i];
  float3 sum = {0.0f, 0.0f, 0.0f};
  for (int first = 0; first < n; first += blockDim.x) {
    staged[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < blockDim.x; j++) sum = attract(self, staged[j], sum);
    __syncthreads();
  }
  accelerations[i] = sum;
}
