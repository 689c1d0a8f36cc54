#include "model/advice/advice.h"
#include "model/analysis/verify.h"
#include "tests/support/scenarios.h"
#include "tests/support/suites.h"

#include <QObject>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <vector>

namespace coalescope::test {

class VerifyTest : public QObject {
    Q_OBJECT

    static Equivalence compared(const std::string& old, const std::string& now, const ProofOptions& options = {})
    {
        return verifyEdit(kernelScenario(old).input, kernelScenario(now).input, GpuChoice().resolve(), options);
    }

    static std::string transpose(const std::string& tile, const std::string& stored, const std::string& loaded,
                                 const char* barrier = "__syncthreads();")
    {
        return fmt::format("// launch: grid=1 block=32,32\n__global__ void k(float* out, const float* in) "
                           "{{\n__shared__ float {};\nint x = threadIdx.x, y = threadIdx.y;\n"
                           "{} = in[y * 32 + x];\n{}\nout[y * 32 + x] = {};\n}}",
                           tile, stored, barrier, loaded);
    }

    static std::string oneWarp(const std::string& body, const std::string& type = "float")
    {
        return fmt::format("// launch: grid=2 block=32\n__global__ void k({0}* out, const {0}* a, const {0}* b, float "
                           "alpha, float beta) {{ int i = blockIdx.x * 32 + threadIdx.x; {1} }}",
                           type, body);
    }

    /// A kernel that passes integers through a tile, in a form that can also be run here.
    struct Shuffler {
        unsigned storeMask, loadMask, pitch, turn, factor;
        bool swapsOperands, branches;

        unsigned place(unsigned row, unsigned column, unsigned mask) const
        {
            return row * pitch + (column ^ (row & mask));
        }

        std::string source() const
        {
            return fmt::format(
                "// launch: grid=1 block=8,8\n__global__ void k(unsigned* out, const unsigned* in) {{ __shared__ "
                "unsigned t[128]; unsigned x = threadIdx.x, y = threadIdx.y, r = (x + {}) % 8;\n"
                "t[y * {} + (x ^ (y & {}))] = in[y * 8 + x]; __syncthreads(); unsigned v = t[r * {} + (y ^ (r & {}))], "
                "w = in[x] * {}; v = {}; {} }}",
                turn, pitch, storeMask, pitch, loadMask, factor, swapsOperands ? "w + v" : "v + w",
                branches ? "if (v < w) out[y * 8 + x] = w; else out[y * 8 + x] = v;"
                         : "out[y * 8 + x] = v < w ? w : v;");
        }

        std::vector<unsigned> run(const std::vector<unsigned>& in) const
        {
            std::array<unsigned, 128> tile{};
            for (unsigned thread = 0; thread < 64; ++thread)
                tile.at(place(thread / 8, thread % 8, storeMask)) = in[thread];
            std::vector<unsigned> out;
            for (unsigned thread = 0; thread < 64; ++thread) {
                const unsigned w = in[thread % 8] * factor;
                out.push_back(std::max(w, w + tile.at(place((thread % 8 + turn) % 8, thread / 8, loadMask))));
            }
            return out;
        }
    };

    const std::string m_plain = transpose("t[32][32]", "t[y][x]", "t[x][y]");

private slots:
    void paddingAndSwizzlingKeepTheTranspose()
    {
        QVERIFY(compared(h100Source("transpose_tiled"), h100Source("transpose_padded")).same == true);
        std::string swizzled = h100Source("transpose_swizzled");
        VERIFY_CONTAINS(compared(h100Source("transpose_tiled"), swizzled).why, "n is 256 in the old version and 128");
        swizzled.replace(0, swizzled.find('\n'), "// launch: grid=8,8 block=32,32 n=256");
        QVERIFY(compared(h100Source("transpose_tiled"), swizzled).same == true);
        QVERIFY(compared(h100Source("transpose_naive"), h100Source("transpose_tiled")).same == true);
    }

    void whatIsNotFollowedIsNeverTheSame()
    {
        const auto kernel = [](const std::string& body) {
            return "// launch: grid=1 block=32\n__global__ void k(float* out, const float* in, int w, int h) "
                   "{\n__shared__ float s[32]; int t = threadIdx.x;\n"
                + body + "}";
        };
        const std::string exchange = "s[t] = in[t]; __syncwarp(); out[t] = s[t ^ 1];";
        const std::string copy = "__pipeline_memcpy_async(s + t, in + t, 4); __pipeline_commit();";
        const std::vector<std::array<std::string, 3>> cases{
            {exchange, "s[t] = in[t]; out[t] = s[t ^ 1];", "no __syncwarp"},
            {"if (t == 0) out[0] += 1;", "out[0] += 1;", "no __syncwarp"},
            {"__syncthreads(); out[t] = in[t];", "if (t < 16) __syncthreads(); out[t] = in[t];", "missed a barrier"},
            {copy + "__pipeline_wait_prior(0); out[t] = s[t];", copy + "out[t] = s[t];", "wait differently"},
            {"out[t] = __shfl_xor_sync(0xffffffff, in[t], 16);", "out[t] = __shfl_xor_sync(0xffff, in[t], 16);",
             "mask"},
            {"out[t] = s[t];", "out[t] = s[31 - t];", "nothing has written"},
            {"out[t] = in[t * w];", "out[t] = in[t * h];", "is not given"},
            {"s[t] = in[t];", "s[t] = 0;", "nothing to compare"},
            {"out[t] = in[t];", "struct Zero { float* p; __device__ ~Zero() { *p = 0; } } z{out + t}; out[t] = in[t];",
             "destructor"}};
        for (const auto& [old, now, cause] : cases) {
            const Equivalence result = compared(kernel(old), kernel(now));
            VERIFY_CONTAINS(result.why, asQString(cause));
            QVERIFY(!result.same.has_value());
        }
        QVERIFY(compared(kernel(exchange), kernel("out[t] = in[t ^ 1];")).same == true);
        QVERIFY(compared(kernel("out[t] = in[t ^ 1];"), kernel(exchange)).same == true);
    }

    void theClassicMistakesAreNamed()
    {
        const Equivalence copy = compared(m_plain, transpose("t[32][32]", "t[y][x]", "t[y][x]"));
        QVERIFY(copy.same == false);
        VERIFY_CONTAINS(copy.why,
                        "out[1] differs. The old version takes it from in[32] (line 7, thread (1, 0)). The new one "
                        "takes it from in[1]");
        QVERIFY(compared(m_plain, transpose("t[32][32]", "t[y][x]", "t[x][y ^ x]")).same == false);
        QVERIFY(compared(m_plain, transpose("t[1024]", "t[y * 31 + x]", "t[x * 31 + y]")).same == false);
        const Equivalence unsynchronised = compared(m_plain, transpose("t[32][33]", "t[y][x]", "t[x][y]", ""));
        QVERIFY(unsynchronised.same == false);
        VERIFY_CONTAINS(unsynchronised.why, "no barrier");
        VERIFY_CONTAINS(compared(m_plain, transpose("t[1024]", "t[y * 33 + x]", "t[x * 33 + y]")).why, "out of range");
    }

    void itSeesThroughWhatOnlyMovesData()
    {
        const std::vector<std::array<const char*, 3>> pairs{
            {"for (int j = 0; j < 4; ++j) out[4 * i + j] = a[4 * i + j];", "((int4*)out)[i] = ((const int4*)a)[i];",
             "float"},
            {"out[2 * i] = a[2 * i + 1]; out[2 * i + 1] = a[2 * i];",
             "unsigned v = ((const unsigned*)a)[i]; ((unsigned*)out)[i] = v >> 16 | v << 16;", "half"},
            {"out[i] = a[8 * i + 5];", "half r[8]; *(int4*)r = ((const int4*)a)[i]; out[i] = r[5];", "half"},
            {"out[i] = a[i ^ 1];", "out[i] = __shfl_xor_sync(~0u, a[i], 1);", "float"},
            {"out[i] = alpha * a[i] + expf(b[i]);", "float e = expf(b[i]); out[i] = e + a[i] * alpha;", "float"},
            {"out[i] = a[i] > 0 ? a[i] : b[i];", "float v; if (!(a[i] > 0)) v = b[i]; else v = a[i]; out[i] = v;",
             "float"},
            {"out[i] = (a[i] + b[i]) + a[0];", "out[i] = a[i] + (b[i] + a[0]);", "int"},
            {"atomicAdd(out, a[i]);", "atomicAdd(out, a[63 - i]);", "float"},
            {"out[i] = a[b[i]];", "__shared__ int s[32]; s[threadIdx.x] = b[i]; out[i] = a[s[threadIdx.x]];", "int"}};
        for (const auto& [old, now, type] : pairs) {
            const Equivalence proof = compared(oneWarp(old, type), oneWarp(now, type));
            QVERIFY2(proof.same == true, (now + proof.why).c_str());
        }
    }

    void otherOperationsAreNotTheSame()
    {
        const std::vector<std::array<const char*, 3>> pairs{
            {"out[i] = a[i] - b[i];", "out[i] = b[i] - a[i];", "from a[0], the new one"},
            {"out[i] = alpha * a[i] + beta * b[i];", "out[i] = beta * a[i] + alpha * b[i];", "the argument alpha"},
            {"out[i] = sinf(a[i]);", "out[i] = cosf(a[i]);", "cosf"},
            {"out[i] = a[i] * sizeof(float3);", "out[i] = a[i] * sizeof(float4);", "from 12,"},
            {"out[i] = a[i];", "if (i < 63) out[i] = a[i];", "out[63] differs"},
            {"out[i] = a[i];", "if (b[i] > 0) out[i] = a[i];", "out[0] differs"},
            {"out[i] = a[i];", "out[i] = (half)a[i];", "conversion"},
            {"out[i] = a[(int)b[i]];", "out[i] = a[(int)b[i] + 1];", "out[0] differs"},
            {"out[i] = (a[i] + b[i]) + a[64];", "out[i] = a[i] + (b[i] + a[64]);", "another order"}};
        for (const auto& [old, now, why] : pairs) {
            const Equivalence proof = compared(oneWarp(old), oneWarp(now));
            QVERIFY2(proof.same == false, now);
            VERIFY_CONTAINS(proof.why, why);
        }
    }

    void whereItCannotTellItSaysWhy()
    {
        const std::vector<std::array<const char*, 2>> bodies{
            {"out[(int)b[i]] = a[i];", "an address depends on the data"},
            {"out[i] = library(a + i);", "library is not modelled"},
            {"out[0] = a[i];", "two threads write different values"},
            {"float v = a[i]; while (v > 1) v /= 2; out[i] = v;", "the end of a loop"},
            {"out[i] = atomicAdd(out + 64, 1);", "the result of atomicAdd"}};
        for (const auto& [body, why] : bodies) {
            const Equivalence proof = compared(oneWarp(body), oneWarp(body));
            QVERIFY2(!proof.same, body);
            VERIFY_CONTAINS(proof.why, why);
        }
        const Equivalence partial
            = compared(h100Source("transpose_tiled"), h100Source("transpose_padded"), {.budget = 100'000});
        QVERIFY(!partial.same && partial.agreesSoFar);
    }

    void aSwizzleUnderTensorCoresIsFollowed()
    {
        const std::string source = h100Source("ldmatrix_swizzled");
        std::string halfDone = source;
        halfDone[halfDone.rfind('^')] = '|';
        QVERIFY(compared(source, source).same == true && compared(source, halfDone).same != true);
    }

    void aRewriteThatMovesDataIsComparedThroughItsMap()
    {
        const UserInput input = kernelScenario(h100Source("molecules_aos")).input;
        const Fix fix = suggestFixes(input, {{}}).at(0);
        QVERIFY2(fix.proof->same == true, fix.proof->why.c_str());
        QVERIFY(compared(input.source, fix.source).same == false);
    }

    void itAgreesWithRunningBothOnRandomData()
    {
        std::mt19937 random(5);
        const auto pick = [&](unsigned count) { return static_cast<unsigned>(random() % count); };
        int same = 0;
        for (int round = 0; round < 150; ++round) {
            const unsigned mask = pick(8);
            const Shuffler old{0, 0, 8, 0, 3, false, false};
            const Shuffler now{mask,
                               pick(4) ? mask : pick(8),
                               pick(6) ? 8 + pick(4) : 7,
                               pick(8) ? 0 : pick(8),
                               pick(8) ? 3U : 5U,
                               pick(2) == 1,
                               pick(2) == 1};
            bool agrees = true;
            for (int run = 0; run < 4; ++run) {
                std::vector<unsigned> data(64);
                std::generate(data.begin(), data.end(), [&] { return pick(UINT32_MAX); });
                agrees &= old.run(data) == now.run(data);
            }
            same += agrees;
            QVERIFY2(compared(old.source(), now.source()).same == agrees, now.source().c_str());
        }
        QVERIFY(same > 40 && same < 110);
    }
};

COALESCOPE_SUITE(VerifyTest)

} // namespace coalescope::test

#include "verifytest.moc"
