// launch: grid=4 block=128 n=500
struct Particle {
  float3 position;
  float3 velocity;
  float mass;
  int hits;
};

__global__ void particles(Particle* all, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Particle& p = all[i];
  const float3 v = p.velocity;
  float3 at = all[i].position;
  at.x += v.x;
  at.y += v.y;
  at.z += v.z * p.mass;
  all[i].position = at;
  ++p.hits;
}
