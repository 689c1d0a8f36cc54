// What clang needs to compile a kernel where no CUDA toolkit is installed. Only memory accesses must be as in CUDA's
// own headers, so the arithmetic here is rough.
#include <__clang_cuda_builtin_vars.h>
#include <stddef.h>
#include <stdint.h>

#define __CUDACC__ 1
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define COALESCOPE_INLINE static __device__ __forceinline__

extern "C" {
__device__ int vprintf(const char*, const char*);
__device__ int printf(const char*, ...);
__device__ void* malloc(size_t);
__device__ void free(void*);
COALESCOPE_INLINE void __assert_fail(const char*, const char*, unsigned, const char*) { __builtin_trap(); }
}

#define COALESCOPE_VECTORS(name, T) \
    struct __align__(2 * sizeof(T)) name##2 { T x, y; }; \
    struct name##3 { T x, y, z; }; \
    struct __align__(sizeof(T) < 8 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
    COALESCOPE_INLINE name##2 make_##name##2(T x, T y) { return {x, y}; } \
    COALESCOPE_INLINE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
    COALESCOPE_INLINE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
COALESCOPE_VECTORS(char, signed char)
COALESCOPE_VECTORS(uchar, unsigned char)
COALESCOPE_VECTORS(short, short)
COALESCOPE_VECTORS(ushort, unsigned short)
COALESCOPE_VECTORS(int, int)
COALESCOPE_VECTORS(uint, unsigned)
COALESCOPE_VECTORS(longlong, long long)
COALESCOPE_VECTORS(ulonglong, unsigned long long)
COALESCOPE_VECTORS(float, float)
COALESCOPE_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) { }
};
typedef unsigned uint;
typedef _Float16 half, __half;
typedef struct __align__(4) { half x, y; } half2, __half2;
COALESCOPE_INLINE float __half2float(half value) { return value; }
COALESCOPE_INLINE half __float2half(float value) { return value; }

template <class A, class B> COALESCOPE_INLINE auto min(A a, B b) { return a < b ? a : b; }
template <class A, class B> COALESCOPE_INLINE auto max(A a, B b) { return a < b ? b : a; }
template <class T> COALESCOPE_INLINE T __ldg(const T* address) { return *address; }
COALESCOPE_INLINE int abs(int x) { return __builtin_abs(x); }
COALESCOPE_INLINE int __popc(unsigned x) { return __builtin_popcount(x); }
COALESCOPE_INLINE int __ffs(int x) { return __builtin_ffs(x); }
COALESCOPE_INLINE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
COALESCOPE_INLINE float fabsf(float x) { return __builtin_fabsf(x); }
COALESCOPE_INLINE float floorf(float x) { return __builtin_floorf(x); }
COALESCOPE_INLINE float ceilf(float x) { return __builtin_ceilf(x); }
COALESCOPE_INLINE float sqrtf(float x) { return __builtin_sqrtf(x); }
COALESCOPE_INLINE float rsqrtf(float x) { return __nvvm_rsqrt_approx_f(x); }
COALESCOPE_INLINE float expf(float x) { return __nvvm_ex2_approx_f(x * 1.442695f); }
COALESCOPE_INLINE float __expf(float x) { return expf(x); }
COALESCOPE_INLINE float logf(float x) { return __nvvm_lg2_approx_f(x) * 0.693147f; }
COALESCOPE_INLINE float sinf(float x) { return __nvvm_sin_approx_f(x); }
COALESCOPE_INLINE float cosf(float x) { return __nvvm_cos_approx_f(x); }
COALESCOPE_INLINE float tanhf(float x) { return 1 - 2 / (expf(2 * x) + 1); }
COALESCOPE_INLINE float fminf(float x, float y) { return __builtin_fminf(x, y); }
COALESCOPE_INLINE float fmaxf(float x, float y) { return __builtin_fmaxf(x, y); }
COALESCOPE_INLINE float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }

#define COALESCOPE_ATOMIC(name, builtin) \
    template <class T, class V> COALESCOPE_INLINE T name(T* address, V value) \
    { return builtin(address, T(value), __ATOMIC_RELAXED); }
COALESCOPE_ATOMIC(atomicAdd, __atomic_fetch_add)
COALESCOPE_ATOMIC(atomicSub, __atomic_fetch_sub)
COALESCOPE_ATOMIC(atomicMin, __atomic_fetch_min)
COALESCOPE_ATOMIC(atomicMax, __atomic_fetch_max)
COALESCOPE_ATOMIC(atomicAnd, __atomic_fetch_and)
COALESCOPE_ATOMIC(atomicOr, __atomic_fetch_or)
COALESCOPE_ATOMIC(atomicXor, __atomic_fetch_xor)
COALESCOPE_ATOMIC(atomicExch, __atomic_exchange_n)

#define COALESCOPE_SHUFFLE(name, mode, clamp) \
    template <class T> COALESCOPE_INLINE T name(unsigned mask, T value, int lane, int width = 32) \
    { return __builtin_bit_cast(T, \
        __nvvm_shfl_sync_##mode##_i32(mask, __builtin_bit_cast(int, value), lane, (32 - width) << 8 | clamp)); }
COALESCOPE_SHUFFLE(__shfl_sync, idx, 31)
COALESCOPE_SHUFFLE(__shfl_up_sync, up, 0)
COALESCOPE_SHUFFLE(__shfl_down_sync, down, 31)
COALESCOPE_SHUFFLE(__shfl_xor_sync, bfly, 31)
COALESCOPE_INLINE unsigned __ballot_sync(unsigned mask, int vote) { return __nvvm_vote_ballot_sync(mask, vote); }
COALESCOPE_INLINE void __syncwarp(unsigned mask = ~0u) { __nvvm_bar_warp_sync(mask); }
COALESCOPE_INLINE void __threadfence() { __nvvm_membar_gl(); }
