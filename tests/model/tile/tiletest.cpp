#include "model/advice/advice.h"
#include "model/advice/tilefixes.h"
#include "model/advice/tiles/layoutgrid.h"
#include "model/frontends/layout/writelayout.h"
#include "model/json/jsonfield.h"
#include "model/lessons/course.h"
#include "model/scenario/scenariofile.h"
#include "model/text/linediff.h"
#include "model/workloads/tileofarray.h"
#include "tests/support/scenarios.h"
#include "tests/support/suites.h"

#include <QObject>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace coalescope::test {

class TileTest : public QObject {
    Q_OBJECT

    static UserInput tile(const std::string& layout, const std::vector<std::string>& uses,
                          const std::string& type = "half")
    {
        UserInput input{.kind = InputKind::Tile, .tile = {.layout = layout, .type = type}};
        for (const std::string& use : uses)
            input.tile.uses.push_back({use});
        return input;
    }

    static Report reportOf(const UserInput& input, const std::string& gpu = "sm_90")
    {
        return prepareWorkload(input, {gpu})->analyze();
    }
    static std::uint64_t costOf(const UserInput& input, const std::string& gpu = "sm_90")
    {
        return reportOf(input, gpu).totals.sum().cost();
    }

    static UserInput opened(Scenario scenario)
    {
        scenario.input.tile = tileOfArray(scenario.input, scenario.gpu, exhibitOf(scenario).shown);
        scenario.input.kind = InputKind::Tile;
        return scenario.input;
    }

    const std::vector<std::string> m_gemm{"store(lane/8, lane%8*8):16", "ldmatrix.x4(lane%16, lane/16*8)"};

private slots:
    void pairsEqualTheH100AndWereCompiledFromOurCode()
    {
        const std::string source = fileText(sourcePath("tests/data/h100/tiles/pairs.cu"));
        const Json pairs = parseJson(fileText(sourcePath("tests/data/h100/tiles/measured.json")));
        QCOMPARE(pairs.size(), 32U);
        for (std::size_t index = 0; const Json& pair : pairs) {
            UserInput input = tile(pair["layout"], {pair["use"].get<std::string>()}, pair["type"]);
            input.tile.shape = pair.value("shape", Extents());
            QVERIFY2(costOf(input) == pair["wavefronts"], pair.dump().c_str());
            const PlacedTile placed(input.tile, GpuChoice().resolve());
            VERIFY_CONTAINS(
                source,
                asQString(fmt::format("namespace pair{} {{\n{}\n", index++,
                                      layoutNotations().front().write(placed.layout, placed.element).code)));
        }
    }

    void eachBitOfASwizzleHalvesTheConflict()
    {
        QCOMPARE(costOf(tile("(64,64):(64,1)", m_gemm)), 36U);
        QCOMPARE(costOf(tile("Sw<2,3,3> o (64,64):(64,1)", m_gemm)), 12U);
        QCOMPARE(costOf(tile("Sw<3,3,3> o (64,64):(64,1)", m_gemm)), 8U);
    }

    void mfmaOperandsAreThoseOfAmdsManual()
    {
        // Lane l holds row l % 16, and four elements from column l / 16 * 4 on. A result has them in one column.
        const Architecture gpu = architectureNamed("gfx942");
        const TileRequest operand
            = PlacedTile(tile("(16,16):(16,1)", {"mfma.16x16x16.a"}).tile, gpu).accesses.front().requests.at(0);
        QVERIFY(operand.instruction.width == 8 && operand.cells[37] == TileCell(5, 8));
        const auto result
            = PlacedTile(tile("(32,32):(32,1)", {"mfma.32x32x8.c"}, "float").tile, gpu).accesses.front().requests;
        QVERIFY(result.size() == 16 && result[5].cells[33] == TileCell(13, 1));
        VERIFY_CONTAINS(refusal([] { costOf(tile("(16,16):(16,1)", {"mfma.16x16x16.a"})); }), "64 lanes");
    }

    void whatCannotWorkIsFlagged()
    {
        const auto warningOf = [](const UserInput& input) { return reportOf(input).warnings.at(0).cause; };
        VERIFY_CONTAINS(warningOf(tile("(64,64):(24,1)", m_gemm)), "the elements overlap");
        VERIFY_CONTAINS(warningOf(tile("(512,512):(512,1)", m_gemm)), "takes 512 KiB");
        VERIFY_CONTAINS(warningOf(tile("(64,64):(68,1)", m_gemm)), "misaligns");
        VERIFY_CONTAINS(warningOf(tile("Sw<3,2,4> o (64,64):(64,1)", m_gemm)), "splits");
        QVERIFY(!reportOf(tile("(64,64):(68,1)", m_gemm)).exact());
        // The strides interleave, yet the offsets 0 2 4 3 5 7 are all different.
        QVERIFY(reportOf(tile("(2,3):(3,2)", {"load(0, 0)"})).warnings.empty());
    }

    void aFaultyAccessNamesItsPlace()
    {
        const std::vector<std::tuple<const char*, const char*>> cases{
            {"lod(lane, 0)", "access 2:1:1: 'lod' is no access"},
            {"load(lane, k)", "access 2:1:12: k is not known"},
            {"load(lane, 0):3", "access 2:1:15: a lane moves"},
            {"load(lane * 4, 0)", "lane 16 reaches row 64"},
            {"load(lane, 0", "access 2:1:5: this bracket"},
            {"load(lane)", "a row and a column"},
            {"load(0, 60):16", "column 67"}};
        for (const auto& [use, message] : cases)
            VERIFY_CONTAINS(refusal([&text = use] { costOf(tile("(64,64):(64,1)", {"row", text})); }), message);
        QCOMPARE(costOf(tile("(32,32):(32,1)", {"load(lane // 2, 0) if lane < 8"}, "float")), 4U);
    }

    void theGridCountsEveryPaddingAndSwizzle()
    {
        const LayoutGrid grid = layoutGridOf(tile("Sw<2,3,3> o (64,64):(64,1)", m_gemm).tile, {{}});
        const auto cell = [&](std::size_t bits, std::int64_t padding) {
            return grid.cells.at(
                bits * grid.paddings.size()
                + static_cast<std::size_t>(std::ranges::find(grid.paddings, padding) - grid.paddings.begin()));
        };
        // Both were measured: 23 for the load and 6 for the store.
        QCOMPARE(cell(3, 8).sum().cost(), 29U);
        QVERIFY(cell(0, 8).sum().cost() == 8 && cell(0, 8).bytes == 64 * 72 * 2);
        QVERIFY(cell(0, 4).fault == TileFault::Misaligned && cell(1, 4).fault == TileFault::Split);
        QVERIFY(grid.cells[grid.best].layout == cell(3, 0).layout
                && grid.cells[*grid.current].layout == cell(2, 0).layout);
    }

    /// Two subspaces always have a common complement, so any two linear accesses have a swizzle.
    void anyTwoLinearAccessesGetASwizzle()
    {
        std::mt19937 random(11);
        for (int round = 0; round < 40; ++round) {
            std::array<int, 10> bits{};
            std::iota(bits.begin(), bits.end(), 0);
            std::shuffle(bits.begin(), bits.end(), random);
            const std::string index
                = fmt::format("((lane&1)<<{} | (lane>>1&1)<<{} | (lane>>2&1)<<{} | (lane>>3&1)<<{} | (lane>>4)<<{})",
                              bits[0], bits[1], bits[2], bits[3], bits[4]);
            UserInput input = tile(
                "(32,32):(32,1)",
                {round % 2 ? "column" : "load(lane / 4, lane % 4 * 8)", fmt::format("load({0} / 32, {0} % 32)", index)},
                "float");
            const Derivation derivation = deriveSwizzle(LayoutCosts(input.tile, {{}}));
            QVERIFY2(derivation.found, derivation.why.c_str());
            input.tile.layout = printedLayout(derivation.found->layout.layout());
            QCOMPARE(costOf(input), 2U);
        }
    }

    void whereNoSwizzleExistsItSaysWhy()
    {
        const auto whyNone = [](const UserInput& input) { return deriveSwizzle(LayoutCosts(input.tile, {{}})).why; };
        // A column's 32 words are all the first of their 16 bytes, and only 8 banks hold those.
        VERIFY_CONTAINS(whyNone(tile("(32,32):(32,1)", {"vector", "column"}, "float")),
                        "Pieces of 16 B must stay whole");
        VERIFY_CONTAINS(whyNone(tile("(32,48):(48,1)", {"column"}, "float")), "no power of two");
    }

    void aFixHoldsOnEveryGpuThatIsAsked()
    {
        const UserInput input = tile("(64,64):(64,1)", {"store row", "column"}, "float");
        const Fix fix = suggestFixes(input, {{"sm_90"}, {"gfx950"}}).at(0);
        for (const char* gpu : {"sm_90", "gfx950"}) {
            QCOMPARE(reportOf(tile(fix.source, {"store row", "column"}, "float"), gpu).totals.sum().conflicts(), 0U);
            VERIFY_CONTAINS(fix.gain, gpu);
        }
        const Fix ofKernel
            = suggestFixes(kernelScenario(h100Source("transpose_tiled")).input, {{"sm_90"}, {"sm_13"}}).at(0);
        QVERIFY(ofKernel.costs.at(1).gpu == "sm_13" && ofKernel.costs[1].after.sum().conflicts() == 0
                && ofKernel.costs[0].after.sum().conflicts() == 0);
    }

    void anArrayOpensWithItsRealAccessesAndTakesTheLayoutBack()
    {
        UserInput input = opened(kernelScenario(h100Source("transpose_tiled")));
        QCOMPARE(input.tile.layout, "(32,32):(32,1)");
        QCOMPARE(costOf(input), 32U + 32 * 32);
        QVERIFY(readScenario(writeScenario({.input = input})).input == input);
        // 64 blocks read 32 columns each.
        for (const auto& [layout, conflicts] :
             {std::pair("(32,32):(34,1)", 1U), {"Sw<4,0,5> o (32,32):(32,1)", 1U}, {"(32,32):(1,33)", 0U}}) {
            input.tile.layout = layout;
            QCOMPARE(reportOf(relaidOrigin(input, GpuChoice().resolve())).totals.sum().conflicts(),
                     conflicts * 64 * 32);
            const Fix fix = rewriteForTile(input, {{}});
            QCOMPARE(reportOf(fix.rewrite.input).totals.sum().conflicts(), conflicts * 64 * 32);
            QVERIFY2(fix.proof->same == true, fix.proof->why.c_str());
        }
    }

    void dynamicMemoryAndTracesOpenToo()
    {
        UserInput input = opened(kernelScenario(
            "// launch: grid=1 block=32\n__device__ float get(const float* p, int r) { return p[r * 64]; }\n"
            "__global__ void k(float* o) { extern __shared__ char raw[]; o[threadIdx.x] = get((float*)raw, "
            "threadIdx.x); }"));
        QCOMPARE(input.tile.layout, "(32,64):(64,1)");
        input.tile.layout = "(32,64):(65,1)";
        QCOMPARE(relaidOrigin(input, GpuChoice().resolve()).kernelOptions.relayouts.at("raw"), "pad:4@256");

        input = opened(
            {.input
             = {.kind = InputKind::Trace,
                .trace
                = {.text = R"({"space": "shared", "op": "load", "width": 4, "addresses": [0, 128, 256, 384]})"}}});
        QCOMPARE(costOf(input), 4U);
        input.tile.layout = suggestFixes(input, {{}}).at(0).source;
        QCOMPARE(costOf(relaidOrigin(input, GpuChoice().resolve())), 1U);
    }

    void aDiffIsAsPatchTakesIt()
    {
        QCOMPARE(unifiedDiff("a\nb\nc\nd\ne\nf\ng\nh\ni\n", "a\nB\nc\nd\ne\nf\ng\nh\nx\ni\n", "k.cu"),
                 "--- k.cu\n+++ k.cu\n@@ -1,4 +1,4 @@\n a\n-b\n+B\n c\n d\n@@ -7,3 +7,4 @@\n g\n h\n+x\n i\n");
        QCOMPARE(unifiedDiff("a\n", "a\n", "k.cu"), "");
    }

    void challengesRefuseAnotherComputation()
    {
        const auto judged = [](const char* lesson, std::size_t page, const std::function<void(UserInput&)>& edit) {
            const LessonPage& challenge = findLesson(lesson)->pages.at(page);
            Scenario attempt = challenge.scenario;
            edit(attempt.input);
            return judgeChallenge(challenge, attempt).status;
        };
        VERIFY_CONTAINS(
            judged("transposing", 2,
                   [](UserInput& input) { input.source.replace(input.source.rfind("[x][y]"), 6, "[y][x]"); }),
            "must still compute the same");
        VERIFY_CONTAINS(
            judged("loading-matrices", 1, [](UserInput& input) { input.patternOptions.values["pitch"] = "24"; }),
            "at least 64");
        VERIFY_CONTAINS(judged("blocks-and-warps", 2, [](UserInput& input) { input.pattern.index = "threadIdx.x"; }),
                        "different elements");
        VERIFY_CONTAINS(judged("swizzles", 3, [](UserInput& input) { input.tile.layout = "(32,32):(24,1)"; }),
                        "as many bytes");
    }
};

COALESCOPE_SUITE(TileTest)

} // namespace coalescope::test

#include "tiletest.moc"
