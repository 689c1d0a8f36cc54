// launch: grid=2 block=128 bits=8
struct __align__(8) Phasor {
  float re, im;
  Phasor() = default;
  __device__ Phasor(float r, float i) : re(r), im(i) {}
  __device__ Phasor operator+(const Phasor& o) const { return Phasor(re + o.re, im + o.im); }
  __device__ Phasor operator-(const Phasor& o) const { return {re - o.re, im - o.im}; }
  __device__ Phasor& operator*=(const Phasor& o) {
    const float r = re * o.re - im * o.im;
    im = re * o.im + im * o.re;
    re = r;
    return *this;
  }
};

__global__ void fft_radix2(Phasor* data, int bits) {
  __shared__ Phasor tile[256];
  const int n = 1 << bits;
  data += blockIdx.x * n;
  for (int i = threadIdx.x; i < n; i += blockDim.x) tile[__brev(i) >> (32 - bits)] = data[i];
  for (int span = 1; span < n; span <<= 1) {
    __syncthreads();
    const int k = threadIdx.x & (span - 1);
    const int low = 2 * (threadIdx.x - k) + k;
    float s, c;
    sincospif(-k / float(span), &s, &c);
    tile[low + span] *= Phasor(c, s);
    __syncthreads();
    const Phasor a = tile[low], b = tile[low + span];
    tile[low] = a + b;
    tile[low + span] = a - b;
  }
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = tile[i];
}
