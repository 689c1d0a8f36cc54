#include "tests/model/kernel/kernels.h"

// The cases mix signs and fall through on purpose.
#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#endif

namespace coalescope::test {
namespace native {

#define DECLARE(...) __VA_ARGS__ const char* const declarations = #__VA_ARGS__;
#define CASE(...)
#include "tests/model/kernel/languagecases.h"
#undef DECLARE
#undef CASE

struct Case {
    const char* text;
    long long (*run)(int, int);
};

const std::vector<Case> cases{
#define DECLARE(...)
#define CASE(...) {#__VA_ARGS__, []([[maybe_unused]] int t, [[maybe_unused]] int n) -> long long { __VA_ARGS__ }},
#include "tests/model/kernel/languagecases.h"
#undef DECLARE
#undef CASE
};

} // namespace native

class LanguageTest : public QObject {
    Q_OBJECT

    /// The index of the last access to `out`, in each lane.
    static std::vector<std::int64_t> indicesOf(const std::string& body, const std::string& declarations = {})
    {
        const Kernel kernel = compileKernel(oneWarpKernel(body, declarations), {}, architectureNamed("sm_90"));
        const IssuedRequest last = requestsOfWarp(kernel).at(0);
        std::vector<std::int64_t> indices;
        for (int lane : Lanes(last.request.mask))
            indices.push_back(offsetOf(kernel, last, lane));
        return indices;
    }

    static std::int64_t inLane(int lane, const std::string& index, const std::string& declarations = {})
    {
        return indicesOf("out[" + index + "] = 0;", declarations).at(lane);
    }

private slots:
    void agreesWithTheHostCompiler()
    {
        for (const native::Case& tested : native::cases) {
            std::vector<std::int64_t> expected(32);
            for (int t = 0; t < 32; ++t)
                expected[t] = tested.run(t, 5);
            const std::string function = std::string("\nlong long f(int t, int n) {") + tested.text + "}";
            std::vector<std::int64_t> ours;
            const QString error
                = refusal([&] { ours = indicesOf("out[f(t, n)] = 0;", native::declarations + function); });
            QVERIFY2(ours == expected, qPrintable(error + tested.text));
        }
    }

    /// As on Linux. The host compiler cannot vouch for this on Windows.
    void aLongTakesEightBytes()
    {
        QCOMPARE(inLane(0, "sizeof(long)"), 8);
        QCOMPARE(inLane(0, "sizeof(unsigned long[3])"), 24);
    }

    void integerIntrinsics()
    {
        QCOMPARE(inLane(11, "__popc(t) + 10 * __ffs(t * 4) + 100 * __clz(t)"), 3 + 30 + 2800);
        QCOMPARE(inLane(0, "__ffs(t) + __clzll(t) + __popcll(-1ll)"), 128);
        QCOMPARE(inLane(3, "__brev(t) >> 27"), 24);
        QCOMPARE(inLane(3, "__umulhi(t << 30, 8) + __mul24(t + (1 << 24), -2)"), 0);
        QCOMPARE(inLane(3, "min(t - 4, 7u) + max(t - 4, -7) + abs(t - 9) + std::min(t, n)"), 7 - 1 + 6 + 3);
        QCOMPARE(inLane(2, "__float_as_int(t) >> 23"), 128);
        QCOMPARE(inLane(7, "make_int2(t, 2).x + dim3(4).y + __float2int_ru(t / 2.f)"), 12);
    }

    void shufflesAndVotes()
    {
        QCOMPARE(inLane(21, "__shfl_sync(~0u, t, 3, 16)"), 19);
        QCOMPARE(inLane(30, "__shfl_down_sync(~0u, t, 2) + 100 * __shfl_up_sync(~0u, t, 2)"), 2830);
        QCOMPARE(inLane(5, "__shfl_xor(t, 6)"), 3);
        QCOMPARE(inLane(0, "__ballot_sync(0xFF, t % 2) + 1000 * __all_sync(~0u, t) + 10000 * __any_sync(~0u, t)"),
                 10'170);
        QCOMPARE(indicesOf("if (t < 3) out[__activemask()] = 0;").at(0), 7);
        QCOMPARE(indicesOf("auto g = cg::tiled_partition<8>(cg::this_thread_block());"
                           "out[g.thread_rank() + 10 * g.meta_group_rank() + 100 * g.shfl(t, 1)] = 0;")
                     .at(19),
                 1723);
    }

    void macros()
    {
        QCOMPARE(inLane(3, "SQUARE(t + 1)", "#define SQUARE(v) v * v"), 7);
        QCOMPARE(inLane(0, "JOIN(0x, 1F) + JOIN(n,)", "#define JOIN(a, b) a##b"), 36);
        QCOMPARE(inLane(2, "CALL(max, t, 9) + n", "#define CALL(f, ...) f(__VA_ARGS__)\n#define n2 n\n#define max max"),
                 14);
        QCOMPARE(
            inLane(0, "V",
                   "#if __CUDA_ARCH__ >= 800 && !defined(V)\n#define V \\\n 1\n#elif 1/0\n#else\n#define V 2\n#endif"),
            1);
        QCOMPARE(inLane(0, "V", "#define V 1\n#undef V\n#ifdef V\n it's off\n#else\n#define V (2 /* two */)\n#endif"),
                 2);
    }

    void aHeadersMacroIsFalse()
    {
        QCOMPARE(inLane(0, "V", "#if __has_include(<a.h>) || OTHER((1), 2) + 1 == 1\n#define V 4\n#endif"), 4);
    }

    void errorsNameTheirPlace()
    {
        const auto error = [](const std::string& body) { return refusal([&] { Counted(oneWarpKernel(body)); }); };
        VERIFY_CONTAINS(error("out[t] = 1\nout[0] = 2;"), "line 5, column 1: expected");
        VERIFY_CONTAINS(error("/* é */ out[t.y] = 1;"), "line 4, column 15: t is of type int, which has no member y");
        VERIFY_CONTAINS(error("goto end; end: ;"), "goto is not supported");
        VERIFY_CONTAINS(error("struct S { int a : 3; } s;"), "bit-fields");
        VERIFY_CONTAINS(error("__shared__ float s[n];"), "n must be an integer constant");
        VERIFY_CONTAINS(error("out[1 / (n - 5)] = 0;"), "line 4, column 5: lane 0 divides by zero");
        VERIFY_CONTAINS(error("out[09] = 0;"), "not a number");
        VERIFY_CONTAINS(error("if (t) { out[0] = 0;"), "never closed");
        VERIFY_CONTAINS(error("#if 1"), "no #endif");
    }
};

COALESCOPE_SUITE(LanguageTest)

} // namespace coalescope::test

#include "languagetest.moc"
