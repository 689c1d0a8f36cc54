// Each namespace starts with the CUDA that `coalescope layout` gives for one pair of measured.json, unchanged.
#include <cuda_fp16.h>

#define SHARED(element) static_cast<unsigned>(__cvta_generic_to_shared(&element))
#define LOAD(kind, results, element) \
  asm volatile("{ .reg .b32 r<4>; " kind " " results ", [%1]; mov.b32 %0, r0; }" : "=r"(out[lane]) : "r"(SHARED(element)) : "memory")
#define STORE(kind, values, element) asm volatile(kind " [%0], " values ";" :: "r"(SHARED(element)), "r"(lane) : "memory")

namespace pair0 {
__shared__ __align__(128)
  half tile[4096];
__device__
int at(int row, int col) {
  return row * 64 + col;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ldmatrix.sync.aligned.m8n8.x4.shared.b16", "{r0, r1, r2, r3}", tile[at(lane%16, lane/16*8)]);
}
}

namespace pair1 {
__shared__ __align__(128)
  half tile[4096];
__device__
int at(int row, int col) {
  int i = row * 64 + col;
  i ^= (i >> 6 & 1) << 3;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ldmatrix.sync.aligned.m8n8.x4.shared.b16", "{r0, r1, r2, r3}", tile[at(lane%16, lane/16*8)]);
}
}

namespace pair2 {
__shared__ __align__(128)
  half tile[4096];
__device__
int at(int row, int col) {
  int i = row * 64 + col;
  i ^= (i >> 6 & 3) << 3;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ldmatrix.sync.aligned.m8n8.x4.shared.b16", "{r0, r1, r2, r3}", tile[at(lane%16, lane/16*8)]);
}
}

namespace pair3 {
__shared__ __align__(128)
  half tile[4096];
__device__
int at(int row, int col) {
  int i = row * 64 + col;
  i ^= (i >> 6 & 7) << 3;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ldmatrix.sync.aligned.m8n8.x4.shared.b16", "{r0, r1, r2, r3}", tile[at(lane%16, lane/16*8)]);
}
}

namespace pair4 {
__shared__ __align__(128)
  half tile[5120];
__device__
int at(int row, int col) {
  return row * 80 + col;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ldmatrix.sync.aligned.m8n8.x4.shared.b16", "{r0, r1, r2, r3}", tile[at(lane%16, lane/16*8)]);
}
}

namespace pair5 {
__shared__ __align__(128)
  half tile[4608];
__device__
int at(int row, int col) {
  int i = row * 72 + col;
  i ^= (i >> 6 & 7) << 3;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ldmatrix.sync.aligned.m8n8.x4.shared.b16", "{r0, r1, r2, r3}", tile[at(lane%16, lane/16*8)]);
}
}

namespace pair6 {
__shared__ __align__(128)
  half tile[4608];
__device__
int at(int row, int col) {
  int i = row * 72 + col;
  i ^= (i >> 6 & 7) << 3;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  STORE("st.volatile.shared.v4.b32", "{%1, %1, %1, %1}", tile[at(lane/8, lane%8*8)]);
}
}

namespace pair7 {
__shared__ __align__(128)
  half tile[1024];
__device__
int at(int row, int col) {
  return row * 32 + col;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16", "{r0, r1, r2, r3}", tile[at(lane%8+lane/16*8, lane/8%2*8)]);
}
}

namespace pair8 {
__shared__ __align__(128)
  half tile[1024];
__device__
int at(int row, int col) {
  int i = row * 32 + col;
  i ^= (i >> 6 & 3) << 3;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16", "{r0, r1}", tile[at(lane%16, 0)]);
}
}

namespace pair9 {
__shared__ __align__(128)
  half tile[1024];
__device__
int at(int row, int col) {
  return row * 64 + col;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  STORE("stmatrix.sync.aligned.m8n8.x4.shared.b16", "{%1, %1, %1, %1}", tile[at(lane%16, lane/16*8)]);
}
}

namespace pair10 {
__shared__ __align__(128)
  half tile[2048];
__device__
int at(int row, int col) {
  int i = row * 128 + col;
  i ^= (i >> 7 & 3) << 3;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  STORE("stmatrix.sync.aligned.m8n8.x2.shared.b16", "{%1, %1}", tile[at(lane%8, lane/8%2*8)]);
}
}

namespace pair11 {
__shared__ __align__(128)
  half tile[2048];
__device__
int at(int row, int col) {
  int i = row % 8 * 32 + row / 8 * 256 + col % 32 + col / 32 * 1024;
  i ^= (i >> 6 & 3) << 3;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  STORE("st.volatile.shared.v4.b32", "{%1, %1, %1, %1}", tile[at(lane/8, lane%8*8)]);
}
}

namespace pair12 {
__shared__ __align__(128)
  half tile[1024];
__device__
int at(int row, int col) {
  int i = row % 32 + row / 32 * 256 + col % 8 * 32 + col / 8 * 512;
  i ^= (i >> 6 & 3) << 3;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.v4.b32", "{r0, r1, r2, r3}", tile[at(lane%8*8, lane/8)]);
}
}

namespace pair13 {
__shared__ __align__(128)
  half tile[1024];
__device__
int at(int row, int col) {
  return row * 64 + col;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+0, lane%4*2+0)]);
  out += 32;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+0, lane%4*2+8)]);
  out += 32;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+8, lane%4*2+0)]);
  out += 32;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+8, lane%4*2+8)]);
  out += 32;
}
}

namespace pair14 {
__shared__ __align__(128)
  half tile[1024];
__device__
int at(int row, int col) {
  int i = row * 64 + col;
  i ^= (i >> 7 & 3) << 3;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+0, lane%4*2+0)]);
  out += 32;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+0, lane%4*2+8)]);
  out += 32;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+8, lane%4*2+0)]);
  out += 32;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+8, lane%4*2+8)]);
  out += 32;
}
}

namespace pair15 {
__shared__ __align__(128)
  half tile[256];
__device__
int at(int row, int col) {
  return row + col * 16;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.u16", "{r0}", tile[at(lane/4, lane%4*2+0)]);
  out += 32;
  LOAD("ld.volatile.shared.u16", "{r0}", tile[at(lane/4, lane%4*2+1)]);
  out += 32;
  LOAD("ld.volatile.shared.u16", "{r0}", tile[at(lane/4, lane%4*2+8)]);
  out += 32;
  LOAD("ld.volatile.shared.u16", "{r0}", tile[at(lane/4, lane%4*2+9)]);
  out += 32;
}
}

namespace pair16 {
__shared__ __align__(128)
  float tile[512];
__device__
int at(int row, int col) {
  return row * 32 + col;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  STORE("st.volatile.shared.v2.b32", "{%1, %1}", tile[at(lane/4+0, lane%4*2)]);
  STORE("st.volatile.shared.v2.b32", "{%1, %1}", tile[at(lane/4+8, lane%4*2)]);
}
}

namespace pair17 {
__shared__ __align__(128)
  float tile[576];
__device__
int at(int row, int col) {
  return row * 36 + col;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  STORE("st.volatile.shared.v2.b32", "{%1, %1}", tile[at(lane/4+0, lane%4*2)]);
  STORE("st.volatile.shared.v2.b32", "{%1, %1}", tile[at(lane/4+8, lane%4*2)]);
}
}

namespace pair18 {
__shared__ __align__(128)
  float tile[640];
__device__
int at(int row, int col) {
  return row * 40 + col;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+0, lane%4+0)]);
  out += 32;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+0, lane%4+4)]);
  out += 32;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+8, lane%4+0)]);
  out += 32;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+8, lane%4+4)]);
  out += 32;
}
}

namespace pair19 {
__shared__ __align__(128)
  double tile[128];
__device__
int at(int row, int col) {
  return row * 16 + col;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.v2.b32", "{r0, r1}", tile[at(lane/4, lane%4)]);
}
}

namespace pair20 {
__shared__ __align__(128)
  char tile[2048];
__device__
int at(int row, int col) {
  int i = row * 128 + col;
  i ^= (i >> 7 & 1) << 4;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+0, lane%4*4+0)]);
  out += 32;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+0, lane%4*4+16)]);
  out += 32;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+8, lane%4*4+0)]);
  out += 32;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4+8, lane%4*4+16)]);
  out += 32;
}
}

namespace pair21 {
__shared__ __align__(128)
  float tile[1088];
__device__
int at(int row, int col) {
  return row * 34 + col;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane, 0)]);
}
}

namespace pair22 {
__shared__ __align__(128)
  float tile[1024];
__device__
int at(int row, int col) {
  int i = row * 32 + col;
  i ^= (i >> 5 & 7) << 2;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane, 0)]);
}
}

namespace pair23 {
__shared__ __align__(128)
  float tile[1024];
__device__
int at(int row, int col) {
  int i = row * 32 + col;
  i ^= (i >> 1 & 3) << 4;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.b32", "{r0}", tile[at(lane/4, lane%4*2)]);
}
}

namespace pair24 {
__shared__ __align__(128)
  float tile[1024];
__device__
int at(int row, int col) {
  int i = row * 32 + col;
  i ^= (i >> 5 & 3) << 2;
  i ^= (i >> 6 & 1);
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  STORE("st.volatile.shared.b32", "{%1}", tile[at(lane, 0)]);
}
}

namespace pair25 {
__shared__ __align__(128)
  float tile[1024];
__device__
int at(int row, int col) {
  int i = row * 32 + col;
  i ^= (i >> 5 & 7) << 2;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.v2.b32", "{r0, r1}", tile[at(lane, 0)]);
}
}

namespace pair26 {
__shared__ __align__(128)
  half tile[512];
__device__
int at(int row, int col) {
  int i = row * 16 + col;
  i ^= (i >> 6 & 1) << 3;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.v4.b32", "{r0, r1, r2, r3}", tile[at(lane, 0)]);
}
}

namespace pair27 {
__shared__ __align__(128)
  half tile[1024];
__device__
int at(int row, int col) {
  int i = row * 32 + col % 32 + col / 32 * 256;
  i ^= (i >> 6 & 3) << 3;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.v2.b32", "{r0, r1}", tile[at(0, lane*4)]);
}
}

namespace pair28 {
__shared__ __align__(128)
  float tile[1060];
__device__
int at(int row, int col) {
  int i = row * 32 + col + 36;
  i ^= (i >> 5 & 3) << 2;
  return i;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.v4.b32", "{r0, r1, r2, r3}", tile[at(lane, 4)]);
}
}

namespace pair29 {
__shared__ __align__(128)
  char tile[2112];
__device__
int at(int row, int col) {
  return row * 66 + col;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  STORE("st.volatile.shared.u8", "{%1}", tile[at(lane, lane)]);
}
}

namespace pair30 {
__shared__ __align__(128)
  float tile[1056];
__device__
int at(int row, int col) {
  return row + col * 33;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  STORE("st.volatile.shared.b32", "{%1}", tile[at(lane/8, lane%8*2+0)]);
  STORE("st.volatile.shared.b32", "{%1}", tile[at(lane/8, lane%8*2+1)]);
}
}

namespace pair31 {
__shared__ __align__(128)
  double tile[1024];
__device__
int at(int row, int col) {
  return row * 32 + col;
}
__global__ void access(unsigned* out) {
  const int lane = threadIdx.x;
  LOAD("ld.volatile.shared.v2.b32", "{r0, r1}", tile[at(lane/2, 0)]);
}
}

int main() {
  unsigned* out;
  cudaMalloc(&out, 4096);
  pair0::access<<<1, 32>>>(out);
  pair1::access<<<1, 32>>>(out);
  pair2::access<<<1, 32>>>(out);
  pair3::access<<<1, 32>>>(out);
  pair4::access<<<1, 32>>>(out);
  pair5::access<<<1, 32>>>(out);
  pair6::access<<<1, 32>>>(out);
  pair7::access<<<1, 32>>>(out);
  pair8::access<<<1, 32>>>(out);
  pair9::access<<<1, 32>>>(out);
  pair10::access<<<1, 32>>>(out);
  pair11::access<<<1, 32>>>(out);
  pair12::access<<<1, 32>>>(out);
  pair13::access<<<1, 32>>>(out);
  pair14::access<<<1, 32>>>(out);
  pair15::access<<<1, 32>>>(out);
  pair16::access<<<1, 32>>>(out);
  pair17::access<<<1, 32>>>(out);
  pair18::access<<<1, 32>>>(out);
  pair19::access<<<1, 32>>>(out);
  pair20::access<<<1, 32>>>(out);
  pair21::access<<<1, 32>>>(out);
  pair22::access<<<1, 32>>>(out);
  pair23::access<<<1, 32>>>(out);
  pair24::access<<<1, 32>>>(out);
  pair25::access<<<1, 32>>>(out);
  pair26::access<<<1, 32>>>(out);
  pair27::access<<<1, 32>>>(out);
  pair28::access<<<1, 32>>>(out);
  pair29::access<<<1, 32>>>(out);
  pair30::access<<<1, 32>>>(out);
  pair31::access<<<1, 32>>>(out);
  return cudaDeviceSynchronize();
}
