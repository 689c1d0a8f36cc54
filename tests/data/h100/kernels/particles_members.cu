// launch: grid=2 block=64
struct __align__(16) Particle { float x, y, z, mass; };
struct Tagged { char tag; double weight; short group; };

__global__ void particles_members(Particle* moved, float* out, const Particle* particles, const Tagged* tags) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = particles[i].x, y = particles[i].y, z = particles[i].z, mass = particles[i].mass;
  const float scale = tags[i].weight * tags[i].group;
  moved[i].x = x * scale;
  moved[i].y = y * scale;
  moved[i].z = z * scale;
  moved[i].mass = mass;
}
