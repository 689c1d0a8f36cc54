// launch: grid=2 block=64 rows=100
// contents: starts = i * 5 + i * i % 4
// contents: columns = i * 13 % 100
__global__ void spmv_csr(double* y, const int* starts, const int* columns, const double* values, const double* x, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  const int end = starts[row + 1];
  double sum = 0;
#pragma unroll 1
  for (int j = starts[row]; j < end; j++) sum += values[j] * x[columns[j]];
  y[row] = sum;
}
