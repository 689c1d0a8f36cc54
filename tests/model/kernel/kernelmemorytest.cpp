#include "model/program/ir/program.h"
#include "tests/model/kernel/kernels.h"

#include <cassert>

namespace coalescope::test {

/// Which instructions an access becomes, and where its array lies.
class KernelMemoryTest : public QObject {
    Q_OBJECT

private slots:
    void aRotatedUpdateOnTheFirstGeneration()
    {
        const KernelOptions options{.block = Dim3{16}, .values = {{"p", "4"}}};
        const auto loads = [&](const char* source) {
            return Counted(source, options, "sm_11").total(Space::Global, Operation::Load).transactions;
        };
        QCOMPARE(loads("p[(threadIdx.x - 1) % blockDim.x] *= 2"), 16U);
        QCOMPARE(loads("if (threadIdx.x == 0) p[blockDim.x - 1] *= 2; else p[threadIdx.x - 1] *= 2;"), 2U);
    }

    void copiesSplitByAlignment()
    {
        const auto copy = [](const std::string& members, const char* gpu = "sm_90") {
            return Counted(oneWarpKernel("S v = ((S*)x)[t];", "struct " + members + ";"), {}, gpu)
                .instructions(Space::Global);
        };
        QCOMPARE(copy("S { float a, b; }"), "load 4, load 4");
        QCOMPARE(copy("__align__(8) S { float a, b; }"), "load 8");
        QCOMPARE(copy("S { float a, b, c; } __attribute__((aligned(16)))"), "load 16");
        QCOMPARE(copy("S { char a; double b; }"), "load 8, load 8");
        QCOMPARE(copy("__attribute__((packed)) S { char a; short b; }"), "load 1, load 1, load 1");
        QCOMPARE(copy("alignas(32) S { float a[8]; }"), "load 16, load 16");
        QCOMPARE(copy("alignas(32) S { float a[8]; }", "sm_100"), "load 32");
    }

    void sitesKnowTheirSource()
    {
        const std::string source
            = oneWarpKernel("  FLOAT4(x[4 * t]) = make_float4(0, 0, 0, 0);\n  ((float3*)x)[t] = {};",
                            "#define FLOAT4(v) (reinterpret_cast<float4*>(&(v))[0])");
        const Kernel kernel = Counted(source).kernel;
        QCOMPARE(kernel.sites.size(), 4U);
        QCOMPARE(kernel.sites[0].label, "FLOAT4(x[4 * t])");
        QVERIFY((kernel.sites[0].place == Place{{}, 4, 3, 16}));
        QCOMPARE(kernel.sites[3].part, 2);
        QCOMPARE(kernel.sites[3].parts, 3);
        QCOMPARE(kernel.sites[1].label, "((float3*)x)[t]");
    }

    void anOperatorOnAStructInMemoryIsOneAccess()
    {
        const Counted counted(
            oneWarpKernel("__shared__ Z tile[32]; tile[t] *= Z{0, 1};",
                          "struct __align__(8) Z { float re, im; __device__ void operator*=(Z o) { float r = re * o.re "
                          "- im * o.im; im = re * o.im + im * o.re; re = r; } };"));
        QCOMPARE(counted.instructions(Space::Shared), "load 8, store 8");
        QCOMPARE(counted.kernel.sites[0].label, "tile[t]");
    }

    void arraysArePlacedAndDescribed()
    {
        const Kernel kernel
            = Counted(oneWarpKernel(
                          "extern __shared__ int rest[]; __shared__ char a[3]; __shared__ M b[2][5]; rest[t] = 0;",
                          "struct M { float3 atom[2]; };"))
                  .kernel;
        const ArrayInfo& structs = kernel.arrays.at(5);
        QCOMPARE(structs.start, 16U);
        QCOMPARE(structs.extents, (std::vector<std::int64_t>{2, 5}));
        QCOMPARE(structs.fields.at(4).name, "atom[1].y");
        QCOMPARE(structs.fields.at(4).offset, 16);
        QCOMPARE(kernel.sharedBytes, 256U);
        QCOMPARE(requestsOfWarp(kernel).at(0).request.addresses[1], 260U);
        QCOMPARE(kernel.arrays[1].origin % 256, 0U);
    }

    void aPointerMayChangeItsArrayAndSpace()
    {
        const Counted counted(oneWarpKernel("__shared__ float s[32]; float* p = t < 8 ? s : x;"
                                            "for (int i = 0; i < n; ++i) { p[t] = 0; p = (float*)out; }"));
        QCOMPARE(counted.total(Space::Shared, Operation::Store).requests, 1U);
        QCOMPARE(counted.total(Space::Global, Operation::Store).sectors, 3U + 4 * 4);
        const auto requests = requestsOfWarp(counted.kernel);
        QCOMPARE(counted.kernel.sites[requests[0].site].array, -1);
        QCOMPARE(counted.kernel.arrays[requests.front().array].name, "x");
        QCOMPARE(counted.kernel.arrays[requests.back().array].name, "out");
    }

    void constantDataIsGlobalWithoutAConstantCache()
    {
        const std::string source = oneWarpKernel("x[0] = c[t % 4];", "__constant__ float c[4];");
        QCOMPARE(Counted(source).total(Space::Constant, Operation::Load).wavefronts, 4U);
        QCOMPARE(Counted(source, {}, "gfx942").instructions(Space::Global), "load 4, store 4");
        VERIFY_CONTAINS(refusal([] { Counted(oneWarpKernel("c[0] = 1;", "__constant__ float c[4];")); }),
                        "line 4, column 1: constant memory is read-only");
    }

    void intrinsicsAndPtx()
    {
        const Counted counted(oneWarpKernel(R"(
            __shared__ float s[256]; float a, b;
            atomicAdd(x + t, __ldg(&x[t]));
            unsigned at = __cvta_generic_to_shared(s + 4 * t);
            asm("ld.global.nc.v2.f32 {%0, %1}, [%2 + 8];" : "=f"(a), "=f"(b) : "l"(x + 2 * t));
            asm volatile("{ .reg .pred p;\n setp.ne.b32 p, %2, 0;\n @p st.shared.f32 [%0], %1; }" :: "r"(at), "f"(a), "r"((int)(t < 9)));
            asm volatile("stmatrix.sync.aligned.x1.m8n8.shared.b16 [%0], {%1};" :: "r"(at), "r"(t));
            asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" :: "r"(at), "l"(x + t), "r"(t < 8 ? 4 : 0));
            __pipeline_memcpy_async(&s[4 * t], &x[4 * t], sizeof(float4));)"));
        QCOMPARE(counted.warnings(), "");
        QCOMPARE(counted.instructions(Space::Global), "load 4, atomic 4, load 8, load 4, load 16");
        QCOMPARE(counted.instructions(Space::Shared), "store 4, stmatrix 16, store 4, store 16");
        const auto requests = requestsOfWarp(counted.kernel);
        QCOMPARE(offsetOf(counted.kernel, requests.at(2), 1), 16);
        QCOMPARE(requests.at(3).request.mask, laneRun(0, 9));
        QCOMPARE(requests.at(5).request.mask, laneRun(0, 8));
    }

    /// The first GPUs are those of the PTX manual's target notes.
    void ptxThatAGpuLacksIsRefused()
    {
        const auto refusalOn = [](const char* gpu, const std::string& ptx) {
            const std::string body
                = "__shared__ float s[256]; unsigned at = __cvta_generic_to_shared(s + 4 * t); asm(\"" + ptx
                + "\" :: \"r\"(at), \"l\"(x + 8 * t));";
            return refusal([&] { Counted(oneWarpKernel(body), {}, gpu); });
        };
        for (const auto& [ptx, before, first] :
             {std::array{"cp.async.cg.shared.global [%0], [%1], 16;", "sm_75", "sm_80"},
              {"cp.async.commit_group;", "gfx942", "sm_80"},
              {"ldmatrix.sync.aligned.m8n8.x1.shared.b16 {r}, [%0];", "sm_72", "sm_75"},
              {"stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {r};", "sm_89", "sm_90"},
              {"ld.global.v4.f64 {a, b, c, d}, [%1];", "sm_90", "sm_100"}}) {
            VERIFY_CONTAINS(refusalOn(before, ptx), QString(before) + " has no ");
            QCOMPARE(refusalOn(first, ptx), "");
        }
        VERIFY_CONTAINS(refusalOn("sm_90", "cp.async.ca.shared.global [%0], [%1], 12;"), "not 12");
        VERIFY_CONTAINS(refusalOn("sm_90", "cp.async.cg.shared.global [%0], [%1], 8;"), "not 8");
    }

    void anAtomicAfterAnUnevenLoopIsMadeByEveryLane()
    {
        const auto sectors = [](const std::string& loop) {
            return Counted(oneWarpKernel("int j = 0; " + loop + " atomicAdd((int*)&x[j * 8], 1);"))
                .total(Space::Global, Operation::Atomic)
                .transactions;
        };
        QCOMPARE(sectors("while (j < t) ++j;"), 32U);
        QCOMPARE(sectors("for (;;) { if (j >= t) break; ++j; }"), 32U);
        QCOMPARE(sectors("while (j < n) ++j;"), 1U);
    }

    void aStoreThatEndsBothArmsIsDoubted()
    {
        const auto warnings = [](const std::string& first, const std::string& second) {
            return Counted(oneWarpKernel("float v = 0; if (t & 1) {" + first + "} else {" + second + "}")).warnings();
        };
        VERIFY_CONTAINS(warnings("v = 1; x[t] = v;", "v = idx[t]; x[ t ] = v;"), "both arms end with a store");
        QCOMPARE(warnings("x[t] = 1;", "x[t + 1] = 1;"), "");
        QCOMPARE(warnings("x[t] = 1; v = 1;", "out[t] = 1; v = 1;"), "");
        QCOMPARE(warnings("", "x[t] = 1;"), "");
    }

    void warnsOfWhatTheProgrammerShouldKnow()
    {
        const auto warnings = [](const std::string& body) { return Counted(oneWarpKernel(body)).warnings(); };
        QCOMPARE(
            warnings("__shared__ float s[32]; s[t + 1] = 0;"),
            "line 4, column 25: s[t + 1] is out of range: lane 31 reaches element 32 of s, which ends at element 31\n");
        VERIFY_CONTAINS(warnings("__shared__ float s[32]; s[t - 1] = 0;"), "lane 0 reaches element -1");
        QCOMPARE(warnings("__shared__ float s[32]; if (t) s[t - 1] = 0;"), "");
        VERIFY_CONTAINS(warnings("*(float4*)&x[t] = {};"),
                        "inexact line 4, column 1: *(float4*)&x[t] is misaligned: the address of lane 1, 4,");
        VERIFY_CONTAINS(warnings("float r[8]; r[t % 8] = 1;"), "local memory");
        VERIFY_CONTAINS(warnings("float r[8]; for (int i = 0; i < 8; ++i) r[(i + n) % 8] = 1;"), "local memory");
        QCOMPARE(warnings("float r[8]; for (int i = 0; i < 8; ++i) r[i] = 1;"), "");

        VERIFY_CONTAINS(warnings("x[t] = blockSum(1.f);"), "inexact line 4, column 8: blockSum is not modelled");
        const Counted bulk(
            oneWarpKernel("if (t == 0) asm(\"cp.async.bulk.shared.global [%0], [%1], 64;\" :: \"r\"(t), \"l\"(x));"));
        QVERIFY(bulk.kernel.sites.empty() && bulk.warnings().isEmpty());
        QCOMPARE(bulk.launch.bulkCopies.at(0).bytes, 64U);
        QCOMPARE(warnings("printf(\"%f\", __expf(sinf(x[t])) + rsqrt(2.0)); assert(n > 0);"), "");
    }
};

COALESCOPE_SUITE(KernelMemoryTest)

} // namespace coalescope::test

#include "kernelmemorytest.moc"
