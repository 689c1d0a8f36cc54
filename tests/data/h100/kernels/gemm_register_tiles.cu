// launch: grid=2,1 block=256 n=256 k=32 BM=128 BN=128 BK=8 TM=8 TN=8
#define AS_FLOAT4(value) (reinterpret_cast<float4*>(&(value))[0])

namespace tiles {
template <int Rows, int Columns>
__device__ void accumulate(float (&sums)[Rows * Columns], const float* column, const float* row) {
  for (int r = 0; r < Rows; ++r)
    for (int c = 0; c < Columns; ++c) sums[r * Columns + c] += column[r] * row[c];
}
}

template <const int BM, const int BN, const int BK, const int TM, const int TN>
__global__ void __launch_bounds__(BM * BN / (TM * TN)) gemm_register_tiles(int n, int k, float* a, float* b, float* c) {
  static_assert(BK % 4 == 0, "rows are loaded four floats at a time");
  __shared__ float as[BK * BM];
  __shared__ float bs[BK * BN];
  const unsigned tileColumn = threadIdx.x % (BN / TN), tileRow = threadIdx.x / (BN / TN);
  const unsigned aRow = threadIdx.x / (BK / 4), aColumn = threadIdx.x % (BK / 4) * 4;
  const unsigned bRow = threadIdx.x / (BN / 4), bColumn = threadIdx.x % (BN / 4) * 4;
  a += blockIdx.y * BM * k;
  b += blockIdx.x * BN;
  c += blockIdx.y * BM * n + blockIdx.x * BN;
  float sums[TM * TN] = {0.0f}, column[TM], row[TN];
  for (unsigned done = 0; done < k; done += BK, a += BK, b += BK * n) {
    const float4 four = AS_FLOAT4(a[aRow * k + aColumn]);
    as[(aColumn + 0) * BM + aRow] = four.x;
    as[(aColumn + 1) * BM + aRow] = four.y;
    as[(aColumn + 2) * BM + aRow] = four.z;
    as[(aColumn + 3) * BM + aRow] = four.w;
    AS_FLOAT4(bs[bRow * BN + bColumn]) = AS_FLOAT4(b[bRow * n + bColumn]);
    __syncthreads();
    for (unsigned dot = 0; dot < BK; ++dot) {
      for (unsigned i = 0; i < TM; ++i) column[i] = as[dot * BM + tileRow * TM + i];
      for (unsigned i = 0; i < TN; ++i) row[i] = bs[dot * BN + tileColumn * TN + i];
      tiles::accumulate<TM, TN>(sums, column, row);
    }
    __syncthreads();
  }
  for (unsigned r = 0; r < TM; ++r)
    for (unsigned i = 0; i < TN; i += 4)
      AS_FLOAT4(c[(tileRow * TM + r) * n + tileColumn * TN + i]) = AS_FLOAT4(sums[r * TN + i]);
}
