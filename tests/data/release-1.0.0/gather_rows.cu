// launch: grid=4 block=128 n=500
// contents: index = i * 37 % 211
__global__ void gather_rows(float2* out, const float2* table, const int* index, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    const int row = index[i];
    if (row % 3 != 0) out[i] = table[row];
  }
}
