// launch: grid=2 block=80 n=9
enum Role { Copy, Add, Skip, Count };

__global__ void switch_by_lane(int* out, const int* in, long long* wide, char* narrow, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  switch (t % 5) {
    case Copy: out[t] = in[2 * t]; break;
    case Add: wide[t] += 3; break;
    case Skip: return;
    default: narrow[3 * t] = t;
  }
  __syncwarp(__activemask());
}
