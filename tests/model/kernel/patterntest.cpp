#include "model/memory/elementtype.h"
#include "tests/model/kernel/kernels.h"

namespace coalescope::test {

class PatternTest : public QObject {
    Q_OBJECT

    static Kernel compiled(const Pattern& pattern, const KernelOptions& options = {}, std::string_view gpu = "sm_90")
    {
        return compilePattern(pattern, options, architectureNamed(gpu));
    }

    static std::int64_t elementOf(const std::string& index, int lane)
    {
        const Kernel kernel = compiled({.type = "char", .index = index});
        return offsetOf(kernel, requestsOfWarp(kernel).at(0), lane);
    }

private slots:
    void indicesFollowC()
    {
        QCOMPARE(elementOf("threadIdx.x - 1", 0), 4'294'967'295);
        QCOMPARE(elementOf("(int)threadIdx.x - 1", 0), -1);
        QCOMPARE(elementOf("(threadIdx.x - 1) % 3", 0), 0);
        QCOMPARE(elementOf("((int)threadIdx.x - 8) / 3", 1), -2);
        QCOMPARE(elementOf("((int)threadIdx.x - 8) % 3", 1), -1);
        QCOMPARE(elementOf("-1 < threadIdx.x", 5), 0);
        QCOMPARE(elementOf("threadIdx.x * 0x10000000", 17), 0x10000000);
        QCOMPARE(elementOf("threadIdx.x * 0x10000000ull", 17), 0x110000000);
        QCOMPARE(elementOf("(char)(threadIdx.x * 10) + 010 + 0b11 + 'a'", 20), -56 + 8 + 3 + 97);
        QCOMPARE(elementOf("threadIdx.x >> 1 >= 4 ? warpSize : blockDim.x + gridDim.x", 7), 33);
        QCOMPARE(elementOf("(int)ceilf(threadIdx.x / 4.0f) + (int)log2f(64)", 9), 9);
    }

    void theDefaultIsOneExactWarp()
    {
        for (const auto& [gpu, lanes] : {std::pair("sm_90", 32), {"gfx942", 64}}) {
            const Counted counted(compiled({.index = " threadIdx.x + 1"}, {}, gpu));
            QCOMPARE(counted.warnings(), "");
            QCOMPARE(counted.kernel.sites.at(0).label, "a[threadIdx.x + 1]");
            QCOMPARE(requestsOfWarp(counted.kernel).at(0).request.mask, laneRun(0, lanes));
        }
    }

    void freeNamesAreParameters()
    {
        const Pattern pattern{.index = "threadIdx.x * stride + offset",
                              .when = "blockIdx.x * blockDim.x + threadIdx.x < n"};
        const Counted guessed(compiled(pattern, {.grid = Dim3{3}}));
        QCOMPARE(guessed.parameters(), "n=96? offset=0? stride=1?");
        VERIFY_CONTAINS(guessed.warnings(), "inexact index:1:15: stride has no value, so 1 is assumed");
        QVERIFY(!guessed.warnings().contains("threadIdx"));
        VERIFY_CONTAINS(Counted(compiled({.index = "i * 2"})).warnings(),
                        "so 0 is assumed; for the thread's index, write threadIdx.x");
        const Counted set(compiled(pattern, {.values = {{"n", "8"}, {"offset", "0"}, {"stride", "8"}}}));
        QCOMPARE(set.warnings(), "");
        QCOMPARE(set.total(Space::Global, Operation::Load).sectors, 8U);
        VERIFY_CONTAINS(compiled(pattern, {.values = {{"strid", "2"}}}).unusedValue,
                        "you can set n, stride and offset");
    }

    void everyElementTypeHasItsSize()
    {
        std::vector<ElementType> types = commonElementTypes();
        for (const char* name : {"signed char", "unsigned long", "size_t", "__nv_bfloat162", "__nv_fp8_e5m2",
                                 "ulonglong1", "float8", "bool"})
            types.push_back(elementTypeNamed(name));
        for (const ElementType& type : types) {
            const Kernel kernel = compiled({.type = type.name});
            QCOMPARE(offsetOf(kernel, requestsOfWarp(kernel).at(0), 3), 3 * type.bytes);
            QCOMPARE(kernel.sites[0].parts * kernel.sites[0].instruction.width, type.bytes);
        }
        QCOMPARE(Counted(compiled({.type = "float3"})).instructions(Space::Global), "load 4, load 4, load 4");
    }

    void spacesAndMatrices()
    {
        const Kernel local = compiled({.space = Space::Local, .index = "3", .base = 8});
        QCOMPARE(requestsOfWarp(local).at(0).request.addresses[7], 20U);
        const Counted rows(
            compiled({.space = Space::Shared, .matrices = 4, .type = "half", .index = "threadIdx.x * 64"}));
        QCOMPARE(rows.instructions(Space::Shared), "ldmatrix 16");
        QCOMPARE(rows.total(Space::Shared, Operation::Load).wavefronts, 32U);
    }

    void errorsNameTheirField()
    {
        const auto error = [](const Pattern& pattern, std::string_view gpu = "sm_90") {
            return refusal([&] { Counted(compiled(pattern, {}, gpu)); });
        };
        VERIFY_CONTAINS(error({.index = "threadIdx.x +"}), "index:1:14: expected a value");
        VERIFY_CONTAINS(error({.index = ""}), "index:1:1: expected a value");
        VERIFY_CONTAINS(error({.when = "1 < threadIdx.w"}),
                        "when:1:15: threadIdx is of type dim3, which has no member w");
        VERIFY_CONTAINS(error({.index = "threadidx.x"}), "threadidx is not declared");
        VERIFY_CONTAINS(error({.index = "threadIdx.x * 1.5"}), "must be an integer");
        VERIFY_CONTAINS(error({.index = "b[threadIdx.x]"}), "cannot read memory");
        VERIFY_CONTAINS(error({.index = "swizzle(threadIdx.x)"}), "swizzle is not a function");
        VERIFY_CONTAINS(error({.index = "1 + 64 / (threadIdx.x - 3) * 0"}), "index:1:5: lane 3 divides by zero");
        QCOMPARE(error({.index = "64 / threadIdx.x", .when = "threadIdx.x"}), "");
        VERIFY_CONTAINS(error({.type = "float4", .base = 4}), "not aligned to 16 bytes");
        VERIFY_CONTAINS(error({.space = Space::Shared, .matrices = 4}, "sm_70"), "sm_70 has no ldmatrix");
        VERIFY_CONTAINS(refusal([] { compiled({}, {.block = Dim3{32, 32}}, "sm_11"); }), "sm_11 allows 512 threads");
    }

    void aHugeGridThatIsNeverReadCostsNothing()
    {
        const Counted counted(compiled({}, {.grid = Dim3{1'000'000, 1000}, .block = Dim3{64}}));
        QCOMPARE(counted.total(Space::Global, Operation::Load).sectors, 8'000'000'000U);
        QCOMPARE(counted.warnings(), "");
    }
};

COALESCOPE_SUITE(PatternTest)

} // namespace coalescope::test

#include "patterntest.moc"
