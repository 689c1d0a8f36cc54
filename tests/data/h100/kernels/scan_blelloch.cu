// launch: grid=1 block=256 n=512
#define LOG_BANKS 5
#define PADDED(i) ((i) + ((i) >> LOG_BANKS))

__global__ void scan_blelloch(int* out, const int* in, int n) {
  extern __shared__ int tree[];
  const int t = threadIdx.x;
  int spacing = 1;
  tree[PADDED(t)] = in[t];
  tree[PADDED(t + n / 2)] = in[t + n / 2];
  for (int workers = n >> 1; workers > 0; workers >>= 1) {
    __syncthreads();
    if (t < workers) {
      int left = spacing * (2 * t + 1) - 1, right = spacing * (2 * t + 2) - 1;
      tree[PADDED(right)] += tree[PADDED(left)];
    }
    spacing *= 2;
  }
  if (t == 0) tree[PADDED(n - 1)] = 0;
  for (int workers = 1; workers < n; workers *= 2) {
    spacing >>= 1;
    __syncthreads();
    if (t < workers) {
      int left = PADDED(spacing * (2 * t + 1) - 1), right = PADDED(spacing * (2 * t + 2) - 1);
      int carried = tree[left], total = tree[right];
      tree[left] = total;
      tree[right] = total + carried;
    }
  }
  __syncthreads();
  out[t] = tree[PADDED(t)];
  out[t + n / 2] = tree[PADDED(t + n / 2)];
}
