#include "model/analysis/reuse.h"
#include "model/analysis/sweep.h"
#include "model/program/ir/limits.h"
#include "tests/model/kernel/kernels.h"
#include "tests/support/scenarios.h"

#include <fmt/format.h>

#include <random>

namespace coalescope::test {

class KernelLimitsTest : public QObject {
    Q_OBJECT

    static std::string repeated(const std::string& text, int times)
    {
        std::string all;
        while (times-- > 0)
            all += text;
        return all;
    }

    /// `format` gets a number and the one before it.
    static std::string chained(const char* format, int times)
    {
        std::string all;
        for (int i = 1; i <= times; ++i)
            all += fmt::format(fmt::runtime(format), i, i - 1);
        return all;
    }

    static QString error(const std::string& body, const std::string& declarations = {})
    {
        return refusal([&] { Counted(oneWarpKernel(body, declarations)); });
    }

private slots:
    void anEndlessLoopIsStopped()
    {
        VERIFY_CONTAINS(error("for (unsigned i = 0; i >= 0; ++i) x[(t * i) ^ i] = 0;"),
                        "line 4, column 22: this loop is still running");
    }

    void recursionMustEnd()
    {
        VERIFY_CONTAINS(error("out[f(t)] = 0;", "int f(int v) { return v ? f(v - 1) : 0; }"), "recursion must end");
        VERIFY_CONTAINS(error("out[S<1>::v] = 0;", "template <int N> struct S { static const int v = S<N + 1>::v; };"),
                        "limit");
        VERIFY_CONTAINS(error("out[a] = 0;", "const int a = b; const int b = a;"), "limit");
        VERIFY_CONTAINS(error("S s;", "struct S { S inner; };"), "holds itself");
        VERIFY_CONTAINS(
            error("out[f40(t)] = 0;",
                  "int f0(int v) { return v; }" + chained("int f{0}(int v) {{ return f{1}(v) + f{1}(v + 1); }}", 40)),
            "limit");
    }

    void macrosCannotExplode()
    {
        VERIFY_CONTAINS(error("M60;", chained("#define M{0} M{1} M{1}\n", 60)), "macros expand past the limit");
        VERIFY_CONTAINS(error(repeated("D(", 40) + "t" + repeated(")", 40), "#define D(v) v v"), "limit");
    }

    void nestingIsBounded()
    {
        constexpr int deep = 20'000;
        for (const std::string& body :
             {"out[" + repeated("(", deep) + "t" + repeated(")", deep) + "] = 0;",
              repeated("{", deep) + repeated("}", deep), "out[" + repeated("- ", deep) + "t] = 0;",
              "out[t" + repeated("+t", deep) + "] = 0;", repeated("if (t) ", deep) + ";",
              "int a" + repeated("[1]", deep) + ";", "out" + repeated("[0]", deep) + ";"})
            VERIFY_CONTAINS(error(body), "limit");
        VERIFY_CONTAINS(error("S99 s;", "struct S0 { int v; };" + chained("struct S{0} {{ S{1} v; }};", 99)), "limit");
        QCOMPARE(error(chained("for (int i{0} = 0; i{0} < n / 5; ++i{0}) {{ n += 0; ", 30) + "out[t] = 0;"
                       + repeated("}", 30)),
                 "");
    }

    void sizesAreBounded()
    {
        VERIFY_CONTAINS(error(std::string(ir::limits::sourceBytes, ' ')), "longer than the limit");
        VERIFY_CONTAINS(error("int " + repeated("a", 4097) + ";"), "this name is longer than the limit of 4 KiB");
        VERIFY_CONTAINS(error("__shared__ float s[1 << 30][1 << 30];"), "larger than the limit");
        VERIFY_CONTAINS(error("S s = *(S*)x;", "struct S { float v[100000]; };"), "limit");
        VERIFY_CONTAINS(Counted(oneWarpKernel("int big[1 << 28] = {}; out[big[3]] = 0;")).warnings(),
                        "too large to follow");
        VERIFY_CONTAINS(refusal([] { Counted(oneWarpKernel(""), {.grid = Dim3{1U << 31, 1U << 31, 1U << 31}}); }),
                        "limit");
        const Counted noisy(oneWarpKernel(chained("f{0}({1});", 200)));
        QCOMPARE(noisy.kernel.warnings.size(), mostWarnings + 1);
        QVERIFY(noisy.kernel.warnings.back().clearsExact());
    }

    void aLaunchOfHoursIsRefusedOrEstimated()
    {
        const auto launch = [](const std::string& body) {
            return prepareWorkload({.kind = InputKind::Kernel,
                                    .source = oneWarpKernel(body),
                                    .kernelOptions = {.grid = Dim3{1U << 30, 8}, .block = Dim3{1024}}},
                                   {});
        };
        const auto huge = launch("x[blockIdx.x * blockIdx.y * blockIdx.x % 1001] = 0;");
        VERIFY_CONTAINS(refusal([&] { huge->analyze(); }), "274,877,906,944 warps of about");
        VERIFY_CONTAINS(refusal([&] { countReuse(*huge); }), "limit of 1,000,000,000,000 steps");
        const Report report = huge->analyze({}, [](const Report&) { });
        QVERIFY(report.estimate && !report.exact());
        QCOMPARE(report.totals.sum().requests, std::uint64_t{1} << 38);

        // Blocks that all do the same are run once.
        QCOMPARE(launch("x[t] = 0;")->analyze().totals.sum().requests, std::uint64_t{1} << 38);
        QCOMPARE(countReuse(*launch("")).l1MissBytes, 0U);
    }

    void aSweepGivesUpIfItsFirstPointsAllMeetALimit()
    {
        const UserInput input{
            .kind = InputKind::Kernel,
            .source = "template <int N> int f() { return f<N - 1>(); } template <> int f<3>() { return 0; } "
                      "template <int N> __global__ void k() { __shared__ char s[32]; s[threadIdx.x + f<N>()] = 0; }",
            .kernelOptions = {.values = {{"N", "3"}}}};
        QCOMPARE(runSweep(input, {{}}, {"N", 1, 3}, {}, {}).runs[0].points.back().totals.value().sum().wavefronts, 1U);
        VERIFY_CONTAINS(refusal([&] { runSweep(input, {{}}, {"N", 0, 3}, {}, {}); }), "recursion must end");
    }

    void aSourceMayEndInsideAnyDirective()
    {
        const auto ending = [](const std::string& last) { return refusal([&] { Counted(oneWarpKernel("") + last); }); };
        QCOMPARE(ending("\n#define"), "");
        QCOMPARE(ending("\n#define // nothing"), "");
        VERIFY_CONTAINS(ending("\n#ifdef"), "needs a condition");
        for (const std::string directive : {"#define F(a, ...) #a ## __VA_ARGS__", "#undef F", "#pragma unroll (2)",
                                            "#if defined(F) || __has_include(<a>)", "#error no"}) {
            for (std::size_t size = 1; size <= directive.size(); ++size) {
                const QString error = ending('\n' + directive.substr(0, size));
                QVERIFY2(error.isEmpty() || error.startsWith("line "), qPrintable(error));
            }
        }
    }

    void damagedKernelsAreRefusedOrCounted()
    {
        std::mt19937 random(3);
        int refused = 0;
        constexpr int rounds = 150;
        for (const char* name : {"fft_radix2", "layernorm_packed", "gemm_tensor_core", "reduce_groups"}) {
            for (int round = 0; round < rounds; ++round) {
                std::string text = h100Source(name);
                const std::string piece = text.substr(random() % text.size(), random() % 12);
                text.replace(random() % text.size(), random() % 12, piece);
                refused += !refusal([&] {
                                int requests = 0;
                                runWarp(compileKernel(text, {}, architectureNamed("sm_90")), 0, 0,
                                        [&](auto&) { return ++requests < 100; });
                            }).isEmpty();
            }
        }
        QVERIFY(refused > rounds && refused < 4 * rounds);
    }
};

COALESCOPE_SUITE(KernelLimitsTest)

} // namespace coalescope::test

#include "kernellimitstest.moc"
