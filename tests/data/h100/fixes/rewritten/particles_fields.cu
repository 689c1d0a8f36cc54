// launch: grid=4 block=128 n=500
struct Particle {
  float3 position;
  float3 velocity;
  float mass;
  int hits;
};

template <size_t Count>
struct Float3Arrays {
  float x[Count];
  float y[Count];
  float z[Count];
  __host__ __device__ float3 get(size_t i) const {
    float3 value;
    value.x = x[i];
    value.y = y[i];
    value.z = z[i];
    return value;
  }
  __host__ __device__ void set(size_t i, float3 value) {
    x[i] = value.x;
    y[i] = value.y;
    z[i] = value.z;
  }
};

template <size_t Count>
struct ParticleArrays {
  Float3Arrays<Count> position;
  Float3Arrays<Count> velocity;
  float mass[Count];
  int hits[Count];
  __host__ __device__ Particle get(size_t i) const {
    Particle value;
    value.position = position.get(i);
    value.velocity = velocity.get(i);
    value.mass = mass[i];
    value.hits = hits[i];
    return value;
  }
  __host__ __device__ void set(size_t i, Particle value) {
    position.set(i, value.position);
    velocity.set(i, value.velocity);
    mass[i] = value.mass;
    hits[i] = value.hits;
  }
};

constexpr size_t ALL_COUNT = 512;

__global__ void particles(ParticleArrays<ALL_COUNT>* all, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const size_t p = i;
  const float3 v = all->velocity.get(p);
  float3 at = all->position.get(i);
  at.x += v.x;
  at.y += v.y;
  at.z += v.z * all->mass[p];
  all->position.set(i, at);
  ++all->hits[p];
}
