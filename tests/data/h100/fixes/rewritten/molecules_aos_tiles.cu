// launch: grid=4 block=128
struct Molecule { float3 atom[2]; };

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
struct MoleculeArrays {
  Float3Arrays<Count> atom[2];
  __host__ __device__ Molecule get(size_t i) const {
    Molecule value;
    for (int k = 0; k < 2; ++k) value.atom[k] = atom[k].get(i);
    return value;
  }
  __host__ __device__ void set(size_t i, Molecule value) {
    for (int k = 0; k < 2; ++k) atom[k].set(i, value.atom[k]);
  }
};

__global__ void molecules_aos(float* length2, const MoleculeArrays<32>* molecules) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float3 a = molecules[i / 32].atom[0].get(i % 32);
  float3 b = molecules[i / 32].atom[1].get(i % 32);
  length2[i] = (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z);
}
