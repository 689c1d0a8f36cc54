#include "model/frontends/cuda/compile.h"
#include "model/memory/catalog.h"
#include "model/program/fold/fold.h"
#include "model/program/fold/warpends.h"
#include "tests/support/suites.h"

#include <QObject>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace coalescope::test {

namespace {

/// Writes kernels whose blocks and trips mostly repeat, with the kinds of edge that folding must notice.
class KernelWriter {
public:
    explicit KernelWriter(unsigned seed)
        : m_chance(seed)
    {
    }

    std::string kernel()
    {
        m_names = {"threadIdx.x", "blockIdx.x", "blockIdx.y", "i", "n"};
        return fmt::format("__global__ void k(float* a, char* b, int n) {{\n__shared__ float s[4096];\n{} i = "
                           "blockIdx.x * blockDim.x + threadIdx.x;\n{}}}\n",
                           pick({"int", "unsigned", "long"}), statements(2));
    }

    std::uint32_t below(std::uint32_t bound) { return m_chance() % bound; }

private:
    std::string pick(const std::vector<std::string>& texts)
    {
        return texts[below(static_cast<std::uint32_t>(texts.size()))];
    }
    std::string number()
    {
        return pick({"1", "2", "3", "4", "7", "8", "31", "32", "33", "64", "96", "255", "1000", "1024", "67108864"});
    }

    std::string expression(int depth)
    {
        if (depth == 0)
            return pick(m_names);
        const std::string left = expression(depth - 1);
        const std::string right = expression(static_cast<int>(below(static_cast<std::uint32_t>(depth))));
        const std::string constant = number();
        const std::string form = pick({"({0} + {1})",
                                       "({0} + {1})",
                                       "({0} - {1})",
                                       "({0} * {2} + {1})",
                                       "({0} * {2})",
                                       "({0} + {2})",
                                       "({0} - {2})",
                                       "({0} / {2})",
                                       "({0} % {2})",
                                       "((int){0} / {2})",
                                       "((int){0} % {2})",
                                       "({0} & {2})",
                                       "({0} & ~{2})",
                                       "({0} | {2})",
                                       "({0} ^ {2})",
                                       "({0} ^ ({1} & 7))",
                                       "({0} ^ ({0} >> 3 & 7) << 2)",
                                       "({0} << 5 | {1})",
                                       "({0} >> 2)",
                                       "({0} * {1})",
                                       "min((int){0}, {2})",
                                       "max((int){0}, (int){1})",
                                       "({0} < {2} ? {0} : {1})",
                                       "(short){0}",
                                       "(unsigned char){0}",
                                       "(unsigned){0}",
                                       "(size_t){0}",
                                       "__shfl_xor_sync(~0u, (int){0}, 1)"});
        return fmt::format(fmt::runtime(form), left, right, constant);
    }

    std::string condition()
    {
        const std::string left = expression(static_cast<int>(below(3)));
        const std::string sign = pick({"<", "<", "<=", ">", "!=", "=="});
        return fmt::format("{} {} {}", left, sign, below(3) ? pick({"n", number()}) : expression(1));
    }

    std::string loop(int depth)
    {
        const std::string counter = fmt::format("k{}", ++m_loops);
        const std::string carried = fmt::format("c{}", m_loops);
        const std::string start = expression(1);
        const std::string head = pick({"int {0} = 0; {0} < n / 8; ++{0}", "int {0} = threadIdx.x; {0} < n; {0} += 8",
                                       "int {0} = i; {0} < 8 * n; {0} += 64", "unsigned {0} = n / 8; {0} != 0; --{0}",
                                       "int {0} = 0; {0} < blockIdx.x + 3; ++{0}"});
        const std::string update
            = pick({"{0} += 32;", "{0} += blockIdx.y;", "{0} ^= 1;", "{0} = ({0} + 1) % 3;", "if (++{0} >= 5) {0} = 0;",
                    "if (threadIdx.x < 9) {0} += 4;", "{0} += 100000000;"});
        m_names.insert(m_names.end(), {counter, counter, carried});
        const std::string body = statements(depth - 1);
        const std::string exit
            = below(4) ? "" : fmt::format("if ({}) {};\n", condition(), pick({"break", "continue", "return"}));
        m_names.resize(m_names.size() - 3);
        return fmt::format("int {0} = {1};\nfor ({2}) {{\n{3}{4}{5}\n}}\nb[{0}] = 1;\n", carried, start,
                           fmt::format(fmt::runtime(head), counter), body, exit,
                           fmt::format(fmt::runtime(update), carried));
    }

    std::string statements(int depth)
    {
        std::string text;
        for (std::uint32_t left = 1 + below(2); left > 0; --left) {
            const std::uint32_t kind = depth > 0 ? below(4) : 3;
            if (kind == 0 && m_loops < 2) {
                text += loop(depth);
            } else if (kind < 2) {
                const std::string test = condition();
                text += fmt::format("if ({}) {{\n{}}}\n", test, statements(depth - 1));
            } else {
                const std::string array = pick({"a", "a", "b", "s"});
                text += fmt::format("{}[{}] = 0;\n", array, expression(1 + static_cast<int>(below(2))));
            }
        }
        return text;
    }

    std::mt19937 m_chance;
    std::vector<std::string> m_names;
    int m_loops = 0;
};

bool areSame(const LaunchTotals& a, const LaunchTotals& b)
{
    const auto isSame
        = [](const SiteTotals& x, const SiteTotals& y) { return x.counts == y.counts && x.worst == y.worst; };
    return std::ranges::equal(a.sites, b.sites, isSame) && a.warnings == b.warnings;
}

} // namespace

class FoldTest : public QObject {
    Q_OBJECT

    static Counts folded(const char* source, const KernelOptions& options, std::size_t site)
    {
        const std::optional<LaunchTotals> totals
            = foldLaunch(compileKernel(source, options, architectureNamed("sm_90")));
        return totals ? totals->sites.at(site).counts : Counts();
    }

private slots:
    void foldedEqualsUnfolded()
    {
        const auto kernels
            = static_cast<unsigned>(std::max(qEnvironmentVariableIntValue("COALESCOPE_FOLDED_KERNELS"), 300));
        unsigned compared = 0;
        for (unsigned seed = 0; seed < kernels; ++seed) {
            KernelWriter writer(seed);
            const std::string source = writer.kernel();
            const KernelOptions options{.grid = Dim3{1 + writer.below(40), 1 + writer.below(3)},
                                        .block = Dim3{8 + 12 * writer.below(4)},
                                        .values = {{"n", std::to_string(100 + writer.below(600))}}};
            const Kernel kernel = compileKernel(
                source, options, architectureNamed(std::array{"sm_90", "classroom", "sm_13", "gfx942"}.at(seed % 4)));
            if (const std::optional<LaunchTotals> totals = foldLaunch(kernel, {}, {.costOfStep = 0})) {
                QVERIFY2(areSame(*totals, countLaunch(kernel)), fmt::format("seed {}:\n{}", seed, source).c_str());
                ++compared;
            }
        }
        QVERIFY(compared > kernels * 9 / 10);
    }

    void realSizesFold()
    {
        // Each lane of the first load has a row, and so a sector, of its own.
        const char* product
            = "__global__ void k(float* c, const float* a, const float* b, int n) {"
              "unsigned row = blockIdx.x * 32 + threadIdx.x, col = blockIdx.y * 32 + threadIdx.y; float sum = 0;"
              "for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col]; c[row * n + col] = sum; }";
        QCOMPARE(folded(product, {.grid = Dim3{128, 128}, .block = Dim3{32, 32}, .values = {{"n", "4096"}}}, 0).sectors,
                 std::uint64_t{1} << 36);

        // A whole warp reaches into a fifth sector. The last has 24 lanes, whose 96 bytes lie in 4.
        const char* copy = "__global__ void k(float* out, const float* in, int n) {"
                           "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) out[i] = in[i + 1]; }";
        constexpr std::uint64_t floats = (1 << 30) - 1000;
        QCOMPARE(folded(copy, {.grid = Dim3{1 << 22}, .block = Dim3{256}, .values = {{"n", std::to_string(floats)}}}, 0)
                     .sectors,
                 floats / 32 * 5 + 4);
    }

    void theEndsOfAWarpReachAsFarAsAllOfIt()
    {
        const Kernel kernel = compileKernel(
            "__global__ void k(float* a) { for (int i = 0; i < 5000; ++i) a[i * 64 + threadIdx.x] = 0; }", {},
            architectureNamed("sm_90"));
        Address farthest = 0;
        int visits = 0;
        const auto note = [&](const IssuedRequest& issued) {
            farthest = std::max(farthest, issued.request.addresses[31] - kernel.arrays[0].start);
            ++visits;
        };
        QCOMPARE(visitEndsOfWarp(kernel, 0, 0, 20'000, note, {}), 5000U);
        QCOMPARE(farthest, (4999U * 64 + 31) * 4);
        QVERIFY(visits < 500);
    }

    void whatDoesNotRepeatIsGivenUp()
    {
        const KernelOptions options{.grid = Dim3{100'000}, .block = Dim3{32}};
        QVERIFY(!foldLaunch(compileKernel("__global__ void k(float* a) { a[blockIdx.x * threadIdx.x] = 0; }", options,
                                          architectureNamed("sm_90"))));
        QVERIFY(!foldLaunch(
            compileKernel("__global__ void k(float* a) { for (;;) a[0] = 0; }", options, architectureNamed("sm_90"))));
    }
};

COALESCOPE_SUITE(FoldTest)

} // namespace coalescope::test

#include "foldtest.moc"
