#include "tests/model/kernel/kernels.h"
#include "tests/support/scenarios.h"

namespace coalescope::test {

class MergeTest : public QObject {
    Q_OBJECT

    /// The width of each request of one warp to a space.
    static QString widths(const std::string& body, Space space = Space::Shared, bool merge = true)
    {
        const Kernel kernel = Counted(oneWarpKernel("float v = 0; " + body), {.merge = merge}).kernel;
        QStringList all;
        for (const IssuedRequest& issued : requestsOfWarp(kernel)) {
            if (issued.request.instruction.space == space)
                all << QString::number(issued.request.instruction.width);
        }
        return all.join(" ");
    }

    static QString floats(const std::string& body) { return widths("__shared__ float s[512]; " + body); }

private slots:
    /// As nvcc 13.0 compiles them.
    void onlyDeclaredAlignmentJoinsAcrossAnotherSharedArray()
    {
        const std::string stores
            = " float a[64], b[64]; a[2 * t] = 1; b[2 * t] = 2; a[2 * t + 1] = 3; b[2 * t + 1] = 4;";
        QCOMPARE(Counted(oneWarpKernel("__shared__" + stores), {.merge = true})
                     .total(Space::Shared, Operation::Store)
                     .requests,
                 4U);
        QCOMPARE(Counted(oneWarpKernel("__shared__ __align__(16)" + stores), {.merge = true})
                     .total(Space::Shared, Operation::Store)
                     .requests,
                 2U);
    }

    void aCopyWhoseMembersAreNotAllUsedIsNotCalledExact()
    {
        const auto warningsOf = [](const std::string& use) {
            return Counted(oneWarpKernel("float4 v = ((float4*)x)[t]; " + use)).warnings();
        };
        VERIFY_CONTAINS(warningsOf("out[t] = v.x * v.w;"), "only the members that are used");
        QCOMPARE(warningsOf("out[t] = v.x * v.y * v.w;"), "");
        QCOMPARE(warningsOf("v.x = 1; ((float4*)out)[t] = v;"), "");
    }

    /// The widths are those in the sm_90 code of nvcc 13.0.
    void sharedAccessesJoinAsInTheCompiler()
    {
        QCOMPARE(floats("v = s[4 * t] * s[4 * t + 1] * s[4 * t + 3];"), "16");
        QCOMPARE(floats("v = s[4 * t] * s[4 * t + 2];"), "4 4");
        QCOMPARE(floats("v = s[4 * t + 1] * s[4 * t + 2];"), "4 4");
        QCOMPARE(floats("v = s[t] * s[t];"), "4");
        QCOMPARE(floats("s[4 * t] = 1; s[4 * t + 1] = 2; s[4 * t + 2] = 3;"), "8 4");
        QCOMPARE(floats("s[2 * t] += 1; s[2 * t + 1] += 2;"), "4 4 4 4");
        QCOMPARE(floats("v = s[2 * t]; if (t < n) x[t] = v; v = s[2 * t + 1];"), "8");
        QCOMPARE(floats("\n#pragma unroll 2\nfor (int k = 0; k < 4; k++) v += s[k];"), "8 8");
        QCOMPARE(widths("extern __shared__ float s[]; for (int k = 0; k < 4; ++k) v += s[4 * t + k];"), "16");
        QCOMPARE(widths("__shared__ float s[8][33]; for (int k = 0; k < 4; ++k) v += s[t / 4][k];"), "4 4 4 4");
        QCOMPARE(widths("__shared__ float s[8][34]; for (int k = 0; k < 4; ++k) v += s[t / 4][k];"), "8 8");
        QCOMPARE(widths("__shared__ half s[256]; for (int k = 0; k < 8; ++k) v += __half2float(s[8 * t + k]);"), "8 8");
        QCOMPARE(widths("__shared__ char s[256]; v = s[2 * t] * s[2 * t + 1];"), "1 1");
    }

    void globalAccessesJoinOnlyByTheirType()
    {
        const auto global
            = [](const std::string& body) { return widths("float4* q = (float4*)x; " + body, Space::Global); };
        QCOMPARE(global("v = q[t].x * q[t].y;"), "8");
        QCOMPARE(global("v = q[t].x * q[t].y * q[t].z;"), "16");
        QCOMPARE(global("v = q[t].y * q[t].z;"), "4 4");
        QCOMPARE(global("q[t].x += 1; q[t].y += 1; q[t].z *= 3; q[t].w *= 2;"), "16 16");
        QCOMPARE(global("v = x[2 * t] * x[2 * t + 1];"), "4 4");
        QCOMPARE(global("v = q[t].x; out[t] = 0; v = q[t].y;"), "4 1 4");
    }

    void whatCannotBeProvedStaysApart()
    {
        QCOMPARE(floats("v = s[t * (n - 1)] * s[t * (n - 1) + 1];"), "4 4");
        QCOMPARE(floats("v = s[t * blockDim.x / 8] * s[t * blockDim.x / 8 + 1];"), "4 4");
        QCOMPARE(floats("v = s[2 * t]; __syncthreads(); v = s[2 * t + 1];"), "4 4");
        QCOMPARE(floats("v = s[2 * t]; if (t < n) v = s[2 * t + 1];"), "4 4");
        QCOMPARE(floats("v = s[2 * t]; if (t > n) return; v = s[2 * t + 1];"), "4 4");
        QCOMPARE(floats("v = s[2 * t]; s[n] = 0; v = s[2 * t + 1];"), "4 4 4");
        QCOMPARE(floats("volatile float* p = s; v = p[2 * t] * p[2 * t + 1];"), "4 4");
        QCOMPARE(floats("for (int i = 0; i < n; i += 3) v += s[i] * s[i + 1];"), "4 4 4 4");
        QCOMPARE(floats("for (int i = 0; i < n; i += 4) v += s[i] * s[i + 1];"), "8 8");
    }

    void anUnsignedIndexThatWrapsIsAnotherAddress()
    {
        const auto global = [](const std::string& body) { return widths(body, Space::Global); };
        // Lane 0 reads element 2^32 - 1 with one, and element -1 with the other.
        QCOMPARE(global("v = x[threadIdx.x - 1] * x[t - 1];"), "4 4");
        QCOMPARE(global("v = x[threadIdx.x - n] * x[t - n];"), "4 4");
        QCOMPARE(global("int j = (t - 9) / 2; v = x[(unsigned)j] * x[j];"), "4 4");
        QCOMPARE(global("v = x[threadIdx.x - 1] * x[threadIdx.x - 2 + 1];"), "4");
        QCOMPARE(global("v = x[threadIdx.x + 1] * x[t + 1];"), "4");
        QCOMPARE(floats("if (t) v = s[2 * threadIdx.x - 2] * s[2 * threadIdx.x - 1];"), "8");
    }

    void withoutMergingTheSitesAreOnlyMarked()
    {
        const Counted counted(h100Source("gemm_tiled"));
        QStringList marked;
        for (const AccessSite& site : counted.kernel.sites) {
            QCOMPARE(site.instruction.width, 4);
            if (site.mergeable)
                marked << asQString(site.label);
        }
        QCOMPARE(marked, QStringList{"as[ty][k]"});
    }
};

COALESCOPE_SUITE(MergeTest)

} // namespace coalescope::test

#include "mergetest.moc"
