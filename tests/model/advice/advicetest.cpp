#include "tests/model/advice/inputs.h"

#include <filesystem>

namespace coalescope::test {

class AdviceTest : public QObject {
    Q_OBJECT

    /// The fixes, one "title: gain" to a line, with a complaint wherever one breaks a promise that all fixes make.
    static QString adviceFor(const UserInput& input, const GpuChoice& gpu = {})
    {
        std::string text;
        const std::vector<Fix> fixes = suggestFixes(input, {gpu});
        const auto rank = [](const Fix& fix) {
            const bool isUndone
                = !fix.rewrite.notes.empty() && fix.rewrite.notes[0].starts_with("If the compiler merges");
            return std::tuple(isUndone, fix.costs[0].after.sum().excess(), fix.rewrite.memoryBytes);
        };
        for (const Fix& fix : fixes) {
            UserInput alone = input;
            (input.kind == InputKind::Pattern ? alone.pattern.index : alone.source) = fix.source;
            const bool holds = alone == fix.rewrite.input && totalsOf(input, gpu) == fix.costs[0].before
                && totalsOf(alone, gpu) == fix.costs[0].after
                && fix.costs[0].after.sum().cost() < fix.costs[0].before.sum().cost()
                && (&fix == fixes.data() || rank(*(&fix - 1)) <= rank(fix));
            if (!holds || fixes.size() > 5)
                return asQString("broken: " + fix.source);
            text += fix.title + ": " + fix.gain + '\n';
        }
        return asQString(text);
    }

private slots:
    void aTransposeIsFixedByPaddingOrBySwizzling()
    {
        // 64 blocks read 32 columns, each with 31 conflicts.
        const UserInput input = storedKernel("kernels/transpose_tiled.cu");
        QCOMPARE(adviceFor(input),
                 "Swizzle tile: column ^= row: 63,488 → 0 conflicts · no extra memory\n"
                 "Set PAD to 1: 63,488 → 0 conflicts · 128 B more memory\n");
        QVERIFY(suggestFixes(input, {GpuChoice()}).at(0).exact);
    }

    void aCombinedFixStatesEachKindOfMemory()
    {
        // A column of 32 floats more in the tile, and rows of 104 floats for 100.
        const UserInput input = kernelInput("// launch: grid=1 block=32,32 h=100\n"
                                            "__global__ void k(float* out, int h) { __shared__ float tile[32][32];\n"
                                            "out[threadIdx.y * h + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; }");
        VERIFY_CONTAINS(adviceFor(input), "128 B more memory · 16 B more memory per row");
        const std::vector<Fix> fixes = suggestFixes(input, {GpuChoice()});
        const auto both
            = std::find_if(fixes.begin(), fixes.end(), [](const Fix& fix) { return fix.memory.size() > 1; });
        QVERIFY(both != fixes.end());
        QVERIFY((both->memory == std::map<std::string, std::int64_t>{{"", 128}, {"row", 16}}));
        QCOMPARE(both->rewrite.memoryBytes, 128 + 16);
    }

    void tooMuchPaddingIsTakenBack()
    {
        UserInput input = storedKernel("kernels/transpose_tiled.cu");
        input.source.replace(input.source.find("PAD 0"), 5, "PAD 8");
        QCOMPARE(adviceFor(input),
                 "Set PAD to 0, swizzle tile: column ^= row: 14,336 → 0 conflicts · 1 KiB less memory\n"
                 "Set PAD to 1: 14,336 → 0 conflicts · 896 B less memory\n");
    }

    void aValueThatTheUserSetsCannotUndoAFix()
    {
        VERIFY_CONTAINS(adviceFor(storedKernel("kernels/transpose_tiled.cu", {{"PAD", "8"}, {"n", "256"}})),
                        "Pad the rows of tile by 1 in place of PAD: 14,336 → 0 conflicts · 896 B less memory");
        VERIFY_CONTAINS(adviceFor(storedKernel("kernels/offset_copy.cu", {{"offset", "11"}})), "offset of 16");
        UserInput strided = patternInput(Space::Global, "threadIdx.x * stride");
        strided.patternOptions.values["stride"] = "3";
        VERIFY_CONTAINS(adviceFor(strided), "struct of arrays: 12 → 4 sectors");
    }

    void paddingByOneIsNotAssumed()
    {
        VERIFY_CONTAINS(adviceFor(storedKernel("fixes/kernels/wide_tile.cu")),
                        "Pad the rows of tile by 2 elements: 960 → 0 conflicts");
    }

    void matrixRowsStayAligned()
    {
        QCOMPARE(adviceFor(storedKernel("fixes/kernels/matrix_tile.cu")),
                 "Swizzle tile: column ^= row % 8 * 8: 896 → 0 conflicts · no extra memory\n"
                 "Pad the rows of tile by 8 elements: 896 → 0 conflicts · 1 KiB more memory\n");
    }

    void asynchronousCopiesStayWhole()
    {
        const UserInput input = kernelInput(R"(// launch: block=64
#define COPY(to, from) asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" :: "r"(to), "l"(from))
__device__ unsigned shared(const void* p) { return __cvta_generic_to_shared(p); }
template <int K = 32> __global__ void k(const half* in, unsigned* out) {
  __shared__ half a[2 * 64 * K];
  for (int i = threadIdx.x; i < 256; i += 64) COPY(shared(a + i / 4 * K + i % 4 * 8), in + 8 * i);
  __syncthreads();
  unsigned r;
  asm("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(r) : "r"(shared(&a[threadIdx.x % 8 * K])));
  out[threadIdx.x] = r;
})");
        // Rows of 64 B put 8 of them into 2 groups of banks: 3 conflicts for each warp.
        VERIFY_CONTAINS(adviceFor(input), "Swizzle a: index ^= index / 64 % 4 * 8: 6 → 0 conflicts");
    }

    void moleculesBecomeArrays()
    {
        const Fix fix = suggestFixes(storedKernel("kernels/molecules_aos.cu"), {GpuChoice()}).at(0);
        QCOMPARE(fix.costs[0].before.at(Space::Global, Operation::Load).sectors, 2304U);
        QCOMPARE(fix.costs[0].after.at(Space::Global, Operation::Load).sectors, 384U);
        VERIFY_CONTAINS(fix.rewrite.notes.at(0), "The host must");
    }

    void goodKernelsGetNoSuggestion()
    {
        for (const std::string name : {"transpose_padded", "transpose_swizzled", "molecules_soa", "gemm_tiled",
                                       "reduce_sequential", "copy_vectorized"})
            QCOMPARE(adviceFor(storedKernel("kernels/" + name + ".cu")), "");
        QVERIFY(suggestFixes({.kind = InputKind::Trace}, {GpuChoice()}).empty());
    }

    void aCostThatOnlyMovesIsNoFix() { QCOMPARE(adviceFor(kernelAround("out[x * 32 + y] = in[y * 32 + x];")), ""); }

    void severalTilesAreFixedTogether()
    {
        const QString advice = adviceFor(kernelAround(R"(__shared__ float as[32][32], bs[32][32];
  float sum = 0;
  for (int base = 0; base < 64; base += 32) {
    as[x][y] = in[y * 64 + base + x];
    bs[y][x] = in[(32 + y) * 64 + base + x];
    __syncthreads();
    for (int k = 0; k < 32; ++k) sum += as[k][y] * bs[x][k];
    __syncthreads();
  }
  out[y * 32 + x] = sum;)"));
        // 64 trips of a warp, each with 33 requests of 31 conflicts.
        VERIFY_CONTAINS(advice.section('\n', 0, 0), "65,472 → 0 conflicts · no extra memory");
        VERIFY_CONTAINS(advice, "pad the rows of as by 1 element: 65,472 → 0 conflicts · 256 B more memory");
    }

    void dynamicMemorySaysHowItGrows()
    {
        const Fix fix = suggestFixes(storedKernel("kernels/reduce_interleaved.cu"), {GpuChoice()}).at(1);
        QCOMPARE(fix.costs[0].after.sum().conflicts(), 0U);
        VERIFY_CONTAINS(fix.rewrite.notes.at(0), "must grow by 4 B for every 128 B");
    }

    void everyFixKeepsItsPromises()
    {
        int withFixes = 0;
        for (const std::string folder : {"kernels/", "fixes/kernels/"}) {
            for (const auto& file : std::filesystem::directory_iterator(sourcePath("tests/data/h100/" + folder))) {
                if (file.path().extension() != ".cu")
                    continue;
                UserInput input = storedKernel(folder + file.path().filename().string());
                for (const char* gpu : {"sm_90", "sm_35", "gfx942"}) {
                    input.kernelOptions.merge = !input.kernelOptions.merge;
                    if (!refusal([&] { prepareWorkload(input, {gpu}); }).isEmpty())
                        continue;
                    const QString advice = adviceFor(input, {gpu});
                    QVERIFY2(!advice.startsWith("broken"), qPrintable(advice));
                    withFixes += !advice.isEmpty();
                }
            }
        }
        QVERIFY(withFixes > 40);
    }

    void doubtfulRewritesAreNotOffered()
    {
        const auto offers = [](const std::string& statements, const char* words) {
            return adviceFor(kernelAround(statements)).contains(words);
        };
        const std::string tile = "__shared__ float t[32][32]; t[y][x] = 0; __syncthreads(); out[y * 32 + x] = t[x][y]";
        QVERIFY(offers(tile + ";", "conflicts"));
        QVERIFY(!offers(tile + " + (&t[0][0])[y * 32 + x];", "conflicts"));

        QVERIFY(offers("out[x * 32 + y] = in[x * 32 + y];", "Swap"));
        QVERIFY(!offers("out[x * 32 + y] = __shfl_down_sync(~0u, in[x * 32 + y], 1);", "Swap"));

        const std::string pair = "int i = 2 * (y * 32 + x); ";
        QVERIFY(offers(pair + "float a = in[i]; float b = in[i + 1]; out[i / 2] = a + b;", "Widen"));
        QVERIFY(!offers(pair + "out[i] = in[i]; out[i + 1] = in[i + 1];", "Widen"));
        QVERIFY(!offers(pair + "float a = in[i]; i += 64; out[y * 32 + x] = a + in[i + 1];", "Widen"));
        QVERIFY(!offers(pair + "out[i / 2] = in[i] + (x < 31 ? in[i + 1] : 0);", "Widen"));
        QVERIFY(!offers(pair + "i += 1; out[i / 2] = in[i] + in[i + 1];", "Widen"));

        const auto rows = [](const std::string& value) {
            return adviceFor(kernelInput("// launch: block=32,4 w=33\n__global__ void k(float* out, int w) {\n"
                                         "  int i = threadIdx.y * w + threadIdx.x;\n  out[i] = "
                                         + value + ";\n}"));
        };
        VERIFY_CONTAINS(rows("w"), "Use a pitch of 40 in place of w: 19 → 16 sectors");
        QVERIFY(!rows("i").contains("pitch"));
    }

    void patternsGetANewIndex()
    {
        QCOMPARE(adviceFor(patternInput(Space::Shared, "threadIdx.x * 32")),
                 "Swizzle a: index ^= index / 32 % 32: 31 → 0 conflicts · no extra memory\n"
                 "Pad the rows of a by 1 element: 31 → 0 conflicts · 128 B more memory\n");
        QCOMPARE(asQString(suggestFixes(patternInput(Space::Global, "threadIdx.x + 1"), {GpuChoice()}).at(0).source),
                 "threadIdx.x + 8");
        QCOMPARE(asQString(suggestFixes(patternInput(Space::Global, "3 * threadIdx.x"), {GpuChoice()}).at(0).source),
                 "threadIdx.x");
        QCOMPARE(adviceFor(patternInput(Space::Global, "threadIdx.x")), "");
    }

    void theSampleComesBeforeTheLaunch()
    {
        // A thousand million blocks, which are never counted: the job ends as soon as the sample is in.
        UserInput input = storedKernel("kernels/transpose_tiled.cu");
        input.kernelOptions.grid = Dim3{32768, 32768};
        std::atomic<bool> cancel = false;
        std::vector<Fix> sampled;
        const auto hear = [&](const std::vector<Fix>& fixes) {
            sampled = fixes;
            cancel = true;
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, suggestFixes(input, {GpuChoice()}, {&cancel}, hear));
        QCOMPARE(sampled.size(), 2U);
        QVERIFY(!sampled[0].exact);
        QCOMPARE(sampled[0].costs[0].before.sum().conflicts(), std::uint64_t{32768} * 32768 * 32 * 31);
        QCOMPARE(sampled[0].costs[0].after.sum().conflicts(), 0U);
    }

    void aFixSaysWhenMergingDoesAsMuch()
    {
        // On the H100, nvcc made one 16-byte load of this kernel's two, which has no conflict.
        VERIFY_CONTAINS(suggestFixes(storedKernel("kernels/complex_pairs.cu"), {GpuChoice()}).at(0).rewrite.notes.at(0),
                        "merges");
        QVERIFY(suggestFixes(storedKernel("fixes/kernels/column_tile.cu"), {GpuChoice()}).at(0).rewrite.notes.empty());
    }

    void unknownAddressesMakeAFixInexact()
    {
        const auto fixes = suggestFixes(
            kernelAround("__shared__ float t[32][32]; t[y][x] = 0; __syncthreads(); out[index[x]] = t[x][y];"),
            {GpuChoice()});
        QVERIFY(!fixes.empty() && !fixes[0].exact);
    }
};

COALESCOPE_SUITE(AdviceTest)

} // namespace coalescope::test

#include "advicetest.moc"
