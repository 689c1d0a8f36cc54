#include "model/frontends/cuda/compile.h"
#include "tests/model/kernel/kernels.h"
#include "tests/support/suites.h"

#include <QObject>
#include <QString>
#include <QTest>

#include <cstdint>
#include <string>

namespace coalescope::test {

/// What real programs do, with counts worked out by hand.
class RealCodeTest : public QObject {
    Q_OBJECT

    /// Two warps. Each stores indices, and then reads `x` at those that the other has stored.
    static Counted staged(const std::string& stores, const std::string& between = "__syncthreads();")
    {
        return Counted("// launch: grid=3 block=64\n__global__ void k(float* x, const int* idx) {\n"
                       "__shared__ int s[64]; int t = threadIdx.x;\n"
                       + stores + between + "\nx[s[63 - t]] = 0; }");
    }

    static std::uint64_t storedSectors(const Counted& counted)
    {
        return counted.total(Space::Global, Operation::Store).sectors;
    }

private slots:
    void valuesPassThroughSharedMemory()
    {
        // 6 warps, each with a stride of 2 floats.
        const Counted counted = staged("s[t] = 2 * t;");
        QCOMPARE(counted.warnings(), "");
        QCOMPARE(storedSectors(counted), 6U * 8);
        const IssuedRequest last = requestsOfWarp(counted.kernel, 1, 0).back();
        QCOMPARE(offsetOf(counted.kernel, last, 0), 63 * 8);
        QCOMPARE(storedSectors(staged("s[t] = 0; ((short*)s)[2 * t] = 8 * t;")), 6U * 32);
    }

    void sharedValuesThatCannotBeKnownAreNot()
    {
        VERIFY_CONTAINS(staged("s[t] = t;", "").warnings(), "inexact");
        VERIFY_CONTAINS(staged("s[t] = idx[t];").warnings(), "give contents to idx");
        for (const char* spoiler :
             {"atomicAdd(&s[t], 1);", "s[idx[t]] = 0;", "if (idx[t]) s[t] = 0;", "s[0] = t;", "((float*)s)[t] = x[t];"})
            VERIFY_CONTAINS(staged(std::string("s[t] = t; __syncthreads(); ") + spoiler).warnings(),
                            "it is not counted");
    }

    void aStoreThatOvertakesAnotherWarpsLoadIsFlagged()
    {
        const std::string first = "s[t] = t; __syncthreads(); if (t < 32) x[s[t + 32]] = 0; ";
        VERIFY_CONTAINS(staged(first + "if (t >= 32) s[t] = 0;").warnings(), "no barrier between them");
        QVERIFY(!staged(first + "__syncthreads(); if (t >= 32) s[t] = 0;").warnings().contains("no barrier"));
        VERIFY_CONTAINS(Counted("// launch: block=64\n__global__ void k(float* x) { __shared__ volatile int flag; flag "
                                "= 0; __syncthreads();\n if (threadIdx.x == 32) flag = 1; while (!flag) x[0] += 1; }")
                            .warnings(),
                        "this condition depends on");
    }

    void aNumberFillsACompilersVector()
    {
        const std::string vector = "typedef int v4 __attribute__((ext_vector_type(4)));";
        for (const char* made : {"v4 v = t * 32;", "v4 v = (v4)(t * 32);", "v4 v = v4(t * 32);", "v4 v; v = t * 32;"})
            QCOMPARE(storedSectors(Counted(oneWarpKernel(made + std::string("out[v.z] = 0;"), vector))), 32U);
        QCOMPARE(storedSectors(Counted(oneWarpKernel("v4 v = {t * 32}; out[v.z] = 0;", vector))), 1U);
    }

    /// As nvcc 13 compiles them for sm_90.
    void wideSharedAtomicsAreLoopsUnlessTheyExchange()
    {
        const auto warningsOf = [](const std::string& call) {
            return Counted(oneWarpKernel("__shared__ unsigned long long u[32]; " + call + "(&u[t], t);")).warnings();
        };
        VERIFY_CONTAINS(warningsOf("atomicMax"), "lower bound");
        VERIFY_CONTAINS(warningsOf("atomicOr"), "lower bound");
        QCOMPARE(warningsOf("atomicExch"), "");
    }

    void aLaunchFillsAPackAndAWrapperIsNamed()
    {
        QCOMPARE(
            storedSectors(Counted("template <int... I> __global__ void k(float* a) { ((a[threadIdx.x * I] = 1), ...); "
                                  "}\nint main() { float* a; cudaMalloc(&a, 4096); k<1, 2, 8><<<1, 32>>>(a); }")),
            4U + 8 + 32);
        VERIFY_CONTAINS(
            Counted("__global__ void k(float* a) { a[threadIdx.x] = 0; }\ntemplate <class K> void go(K f, float* a) { "
                    "f<<<2, 64>>>(a); }\nint main() { float* a; cudaMalloc(&a, 4096); go(k, a); k<<<1, 32>>>(a); }")
                .warnings(),
            "may launch k too");
    }

    void foldsGoTheWayOfTheirDots()
    {
        const auto strideOf = [](const std::string& fold) {
            const Counted counted(
                oneWarpKernel("out[t * f<20, 7, 2>] = 0;", "template <int... N> constexpr int f = " + fold + ";"));
            return offsetOf(counted.kernel, requestsOfWarp(counted.kernel).back(), 1);
        };
        QCOMPARE(strideOf("(... - N)"), 20 - 7 - 2);
        QCOMPARE(strideOf("(N - ...)"), 20 - (7 - 2));
        QCOMPARE(strideOf("(100 - ... - N)"), 100 - 20 - 7 - 2);
        QCOMPARE(strideOf("((N > 2) && ...) + sizeof...(N)"), 3);
    }

    void aRuntimeLaunchPassesItsArguments()
    {
        const Counted counted("__global__ void k(float* a, int step) { a[threadIdx.x * step] = 0; }\n"
                              "int main() { float* a; cudaMalloc(&a, 4096); int step = 8; auto chosen = k;\n"
                              "void* all[] = {(void*)&a, &step}; cudaLaunchKernel((const void*)chosen, 2, 32, all); }");
        QCOMPARE(counted.warnings(), "");
        QCOMPARE(storedSectors(counted), 64U);
        const Counted changed("__global__ void k(float* a) { a[threadIdx.x] = 0; }\n__global__ void other(float*) { }\n"
                              "int main() { auto chosen = k; chosen = other; chosen<<<8, 32>>>(0); }");
        VERIFY_CONTAINS(changed.warnings(), "line 3, column 28: the launch is not given");
    }

    void aLoopWithABoundIsNotCalledEndless()
    {
        const QString cause = refusal(
            [] { Counted(oneWarpKernel("for (long k = 0; k < 1000000000000; ++k) x[(t * k) % 4093] = 0;")); });
        VERIFY_CONTAINS(cause, "give it fewer trips");
    }

    void anUndeclaredNameCanBeReadTheOtherWay()
    {
        const Counted shared("buffer[i * 2] = 0;", {.values = {{"buffer", "shared"}, {"i", "threadIdx.x"}}});
        QCOMPARE(shared.total(Space::Shared, Operation::Store).wavefronts, 2U);
        QCOMPARE(storedSectors(Counted("tile[tid * 2] = 0;", {.values = {{"tile", "global"}}})), 8U);
    }

    void amdMovesAnyAddressAndJoinsNeighbours()
    {
        // 64 lanes of 16 bytes from byte 4 end at byte 1027.
        const Counted unaligned(
            "// launch: block=64\n__global__ void k(float* a) { ((float4*)(a + 1))[threadIdx.x].x = "
            "0; ((float4*)(a + 1))[threadIdx.x] = {}; }",
            {.merge = true}, "gfx942");
        QCOMPARE(unaligned.launch.sites.back().counts.transactions, 9U);
        QCOMPARE(unaligned.launch.sites.back().counts.sectors, 33U);
        const Counted joined(oneWarpKernel("out[t] = x[3 * t] + x[3 * t + 1] + x[3 * t + 2];"), {.merge = true},
                             "gfx1100");
        QCOMPARE(joined.instructions(Space::Global), "load 12, store 1");
    }
};

COALESCOPE_SUITE(RealCodeTest)

} // namespace coalescope::test

#include "realcodetest.moc"
