#include "model/memory/catalog.h"
#include "model/memory/rules.h"
#include "tests/support/requests.h"
#include "tests/support/suites.h"

#include <map>

namespace coalescope::test {

/// The worked examples of the vendors' guides, and figures derived from their rules on paper.
class RuleVectorsTest : public QObject {
    Q_OBJECT

    static constexpr Instruction global(int width) { return {Space::Global, Operation::Load, width}; }
    static constexpr Instruction shared(int width) { return {Space::Shared, Operation::Load, width}; }

    static Counts countOn(const char* id, const Request& request, const Modes& modes = {})
    {
        return countRequest(architectureNamed(id).withModes(modes), request);
    }

    /// Sizes with their counts, largest first: "1x128 2x32".
    static QString sizesOn(const char* id, const Request& request)
    {
        std::map<int, int, std::greater<>> sizes;
        for (const Transfer& transfer : serveRequest(architectureNamed(id), request).transfers)
            ++sizes[transfer.bytes];
        QStringList parts;
        for (const auto& [bytes, count] : sizes)
            parts << QString("%1x%2").arg(count).arg(bytes);
        return parts.join(' ');
    }

    /// Transfers in order, with repeats counted: "7x32@128 64@192".
    static QString transfersOn(const char* id, const Request& request, const Modes& modes = {})
    {
        QStringList all;
        for (const Transfer& transfer : serveRequest(architectureNamed(id).withModes(modes), request).transfers)
            all << QString("%1@%2").arg(transfer.bytes).arg(transfer.address);
        QStringList distinct = all;
        distinct.removeDuplicates();
        for (QString& item : distinct)
            item = all.count(item) > 1 ? QString("%1x%2").arg(all.count(item)).arg(item) : item;
        return distinct.join(' ');
    }

    static int waysOn(const char* id, const Request& request, const Modes& modes = {})
    {
        int ways = 0;
        for (const Wavefront& wavefront : serveRequest(architectureNamed(id).withModes(modes), request).wavefronts)
            ways = std::max(ways, wavefront.pass + 1);
        return ways;
    }

    static Request words(const std::array<int, 32>& word)
    {
        return requestOf(shared(4), [&](int lane) { return 4 * word[lane]; });
    }

private slots:
    void guideFigureOfGlobalMemory()
    {
        const Request aligned = stridedRequest(global(4), 4, 128);
        Request swapped = aligned;
        std::swap(swapped.addresses[3], swapped.addresses[4]);
        std::swap(swapped.addresses[25], swapped.addresses[26]);
        const Request shifted = stridedRequest(global(4), 4, 132);

        QCOMPARE(transfersOn("sm_10", aligned), "64@128 64@192");
        QCOMPARE(transfersOn("sm_11", swapped), "8x32@128 8x32@160 8x32@192 8x32@224");
        QCOMPARE(transfersOn("sm_10", shifted), "7x32@128 8x32@160 8x32@192 8x32@224 32@256");
        QCOMPARE(transfersOn("sm_12", aligned), "64@128 64@192");
        QCOMPARE(transfersOn("sm_13", swapped), "64@128 64@192");
        QCOMPARE(transfersOn("sm_13", shifted), "128@128 64@192 32@256");
        for (const char* id : {"sm_20", "sm_21", "sm_35", "sm_37"}) {
            QCOMPARE(transfersOn(id, aligned, {false}), "32@128 32@160 32@192 32@224");
            QCOMPARE(transfersOn(id, swapped, {false}), "32@128 32@160 32@192 32@224");
            QCOMPARE(transfersOn(id, shifted, {false}), "32@128 32@160 32@192 32@224 32@256");
            QCOMPARE(transfersOn(id, aligned, {true}), "128@128");
            QCOMPARE(transfersOn(id, swapped, {true}), "128@128");
            QCOMPARE(transfersOn(id, shifted, {true}), "128@128 128@256");
        }
    }

    void globalPatterns()
    {
        struct Row {
            Request request;
            const char* strict;
            const char* segments;
            std::uint64_t fermiLines, fermiSectors, pascalGroups, sectors, lines;
        };
        const Request rotated = requestOf(global(4), [](int lane) { return lane ? 128 + 4 * lane : 192; }, 16);
        const std::vector<Row> rows{
            {stridedRequest(global(1), 1), "32x32", "2x32", 1, 1, 4, 1, 1},
            {stridedRequest(global(2), 2), "32x32", "2x32", 1, 2, 4, 2, 1},
            {stridedRequest(global(8), 8), "2x128", "2x128", 2, 8, 8, 8, 2},
            {stridedRequest(global(16), 16), "4x128", "4x128", 4, 16, 16, 16, 4},
            {stridedRequest(global(4), 4, 4), "32x32", "1x128 1x64 1x32", 2, 5, 8, 5, 2},
            {stridedRequest(global(4), 4, 32), "32x32", "1x128 2x32", 2, 4, 4, 4, 2},
            {stridedRequest(global(4), 4, 64), "2x64", "2x64", 2, 4, 4, 4, 2},
            {stridedRequest(global(4), 0), "32x32", "2x32", 1, 1, 4, 1, 1},
            {stridedRequest(global(16), 0), "32x32", "2x32", 4, 4, 16, 1, 1},
            {stridedRequest(global(4), 8), "32x32", "2x128", 2, 8, 8, 8, 2},
            {stridedRequest(global(4), 12), "32x32", "2x128 2x64", 3, 12, 12, 12, 3},
            {stridedRequest(global(4), 32), "32x32", "8x128", 8, 32, 32, 32, 8},
            {stridedRequest(global(4), 128), "32x32", "32x32", 32, 32, 32, 32, 32},
            {rotated, "16x32", "1x128", 1, 3, 3, 3, 1},
        };
        // The finer model of Maxwell and Pascal from NVIDIA's forum is no built-in, but a file can express it.
        const Architecture forumModel = architectureFromJson(R"({"extends": "sm_60", "rules": [
            {"spaces": ["global"], "ops": ["load"], "widths": [1, 2, 4], "rule": "blocks", "groups": 8, "note": "global"},
            {"spaces": ["global"], "ops": ["load"], "widths": [8], "rule": "blocks", "groups": 4, "note": "global"},
            {"spaces": ["global"], "ops": ["load"], "widths": [16], "rule": "blocks", "groups": 2, "note": "global"}]})");
        for (const Row& row : rows) {
            QCOMPARE(sizesOn("sm_11", row.request), row.strict);
            QCOMPARE(sizesOn("sm_12", row.request), row.segments);
            QCOMPARE(countOn("sm_20", row.request).transactions, row.fermiLines);
            QCOMPARE(countOn("sm_20", row.request, {false}).transactions, row.fermiSectors);
            QCOMPARE(countOn("sm_30", row.request).transactions, row.fermiSectors);
            QCOMPARE(countRequest(forumModel, row.request).transactions, row.pascalGroups);
            for (const char* id : {"sm_50", "sm_52", "sm_61", "sm_70", "sm_90", "sm_120"}) {
                QCOMPARE(countOn(id, row.request).transactions, row.sectors);
                QCOMPARE(countOn(id, row.request).lines, row.lines);
            }
        }
    }

    void bestPracticesOffsetsAndStrides()
    {
        for (const auto& [offset, stride, lines, sectors] : std::vector<std::array<unsigned, 4>>{
                 {0, 1, 1, 4}, {32, 1, 1, 4}, {8, 1, 2, 4}, {3, 1, 2, 5}, {0, 2, 2, 8}, {0, 1000, 32, 32}}) {
            const Request request = stridedRequest(global(4), static_cast<int>(4 * stride), 4 * offset);
            QCOMPARE(countOn("sm_20", request).transactions, lines);
            QCOMPARE(countOn("sm_20", request, {false}).transactions, sectors);
            QCOMPARE(countOn("sm_60", request).transactions, sectors);
        }
        QCOMPARE(countOn("sm_90", stridedRequest(global(4), 32)).efficiency(), 0.125);
    }

    void consecutiveShorts()
    {
        const Request shorts = stridedRequest(global(2), 2);
        QCOMPARE(countOn("sm_10", shorts).transactions, 32U);
        QCOMPARE(countOn("sm_20", shorts).efficiency(), 0.5);
        QCOMPARE(countOn("sm_70", shorts).efficiency(), 1.0);
    }

    void strictRuleAllowsHolesAndStoresSkipL1()
    {
        Request holes = stridedRequest(global(4), 4, 0, 16);
        holes.mask &= ~laneBit(0);
        QCOMPARE(transfersOn("sm_11", holes), "64@0");
        QCOMPARE(transfersOn("sm_11", stridedRequest(global(4), 4, 64, 1)), "64@64");
        QCOMPARE(sizesOn("sm_20", stridedRequest({Space::Global, Operation::Store, 4}, 4, 4)), "5x32");
        QCOMPARE(transfersOn("sm_13", stridedRequest(global(4), 4, 60, 2)), "128@0");
    }

    void thirtyTwoBytesPerLane()
    {
        const Request wide = stridedRequest(global(32), 32);
        QCOMPARE(countOn("sm_100", wide).sectors, 32U);
        QCOMPARE(countOn("sm_100", wide).lines, 8U);
        QCOMPARE(countOn("sm_120", wide).efficiency(), 1.0);
        VERIFY_CONTAINS(refusal([&] { issuedRequests(architectureNamed("sm_90"), wide); }), "no 32-byte global load");
    }

    void sharedWordStrides()
    {
        const std::array strides{1, 2, 3, 4, 8, 16, 32, 33, 64};
        const std::array tesla{1, 2, 1, 4, 8, 16, 16, 1, 16};
        const std::array current{1, 2, 1, 4, 8, 16, 32, 1, 32};
        const std::array kepler4{1, 1, 1, 2, 4, 8, 16, 1, 32};
        const std::array kepler8{1, 1, 2, 2, 4, 8, 16, 1, 32};
        for (std::size_t i = 0; i < strides.size(); ++i) {
            const Request request = stridedRequest(shared(4), 4 * strides[i]);
            QCOMPARE(waysOn("sm_13", request), tesla[i]);
            for (const char* id : {"sm_20", "sm_50", "sm_90"})
                QCOMPARE(waysOn(id, request), current[i]);
            QCOMPARE(waysOn("sm_35", request), kepler4[i]);
            QCOMPARE(waysOn("sm_35", request, {.bankBytes = 8}), kepler8[i]);
        }
        QCOMPARE(waysOn("sm_35", stridedRequest(shared(4), 8, 8)), 2);
    }

    void guideFiguresOfSharedMemory()
    {
        const Request left = words({1,  5,  0,  2,  8,  4,  6,  9,  10, 7,  13, 11, 14, 12, 15, 3,
                                    18, 17, 19, 16, 25, 21, 22, 20, 23, 24, 26, 28, 27, 31, 30, 29});
        const Request middle = words({0,  1,  3,  5,  5,  4,  5,  5,  8,  5,  9,  11, 12, 14, 13, 15,
                                      16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 29, 27, 28, 26, 30, 31});
        const Request right = words({12, 12, 12, 12, 12, 12, 12, 20, 12, 12, 12, 12, 12, 12, 12, 20,
                                     12, 20, 20, 20, 20, 20, 20, 12, 20, 20, 12, 20, 20, 12, 20, 20});
        for (const char* id : {"sm_10", "sm_20", "sm_30", "sm_50"}) {
            QCOMPARE(waysOn(id, left), 1);
            QCOMPARE(waysOn(id, middle), 1);
            QCOMPARE(waysOn(id, right), id == std::string("sm_10") ? 2 : 1);
        }
    }

    void teslaSharedMemoryByElementSize()
    {
        QCOMPARE(waysOn("sm_10", stridedRequest(shared(1), 1)), 4);
        QCOMPARE(waysOn("sm_10", stridedRequest(shared(2), 2)), 2);
        QCOMPARE(waysOn("sm_10", stridedRequest(shared(1), 4)), 1);
        for (const auto& [width, ways] : {std::pair{8, 2}, {12, 1}, {16, 4}}) {
            const auto parts = issuedRequests(architectureNamed("sm_13"), stridedRequest(shared(width), width));
            QCOMPARE(static_cast<int>(parts.size()), width / 4);
            for (const Request& part : parts)
                QCOMPARE(waysOn("sm_13", part), ways);
        }
    }

    void wideSharedAccessesNeedPassesWithoutConflict()
    {
        QCOMPARE(countOn("sm_90", stridedRequest(shared(8), 8)).wavefronts, 2U);
        QCOMPARE(countOn("sm_90", stridedRequest(shared(8), 8)).conflicts(), 0U);
        QCOMPARE(countOn("sm_90", stridedRequest(shared(16), 16)).wavefronts, 4U);
        QCOMPARE(countOn("sm_90", stridedRequest(shared(8), 16)).conflicts(), 2U);
        for (const auto& [pitch, ways] : {std::pair{16, 1}, {32, 2}, {64, 4}, {128, 8}, {144, 1}})
            QCOMPARE(waysOn("sm_80", stridedRequest({Space::Shared, Operation::Load, 16, 4}, pitch)), ways);
    }

    void constantAndLocalMemory()
    {
        const Instruction constant{Space::Constant, Operation::Load, 4};
        QCOMPARE(countOn("sm_90", stridedRequest(constant, 0)).wavefronts, 1U);
        QCOMPARE(countOn("sm_90", stridedRequest(constant, 4)).wavefronts, 32U);
        QCOMPARE(countOn("sm_13", stridedRequest(constant, 0)).wavefronts, 2U);
        for (unsigned lines : {1U, 2U, 4U}) {
            const Instruction local{Space::Local, Operation::Load, static_cast<int>(4 * lines)};
            QCOMPARE(countOn("sm_90", stridedRequest(local, 0, 16)).lines, lines);
        }
        const Counts ownWords = countOn("sm_90", stridedRequest({Space::Local, Operation::Load, 4}, 4));
        QCOMPARE(ownWords.sectors, 32U);
        QCOMPARE(ownWords.lines, 32U);
    }

    void amdConflictCyclesOfAnMi300x()
    {
        const std::map<int, std::vector<unsigned>> conflicts{
            {4, {0, 2, 6, 14, 30, 62, 62}}, {8, {0, 4, 12, 28, 60, 60}}, {16, {0, 8, 24, 56, 56}}};
        for (const auto& [width, expected] : conflicts) {
            for (std::size_t i = 0; i < expected.size(); ++i)
                QCOMPARE(countOn("gfx942", stridedRequest(shared(width), width << i, 0, 64)).conflicts(), expected[i]);
        }
    }

    void amdGroupsAndLines()
    {
        QCOMPARE(countOn("gfx90a", stridedRequest(shared(4), 128, 0, 1)).wavefronts, 2U);
        QCOMPARE(countOn("gfx90a", stridedRequest(shared(4), 128, 0, 2)).wavefronts, 3U);
        Request distant{shared(16), laneBit(0) | laneBit(20)};
        distant.addresses[20] = 256;
        QCOMPARE(countOn("gfx942", distant).conflicts(), 1U);
        QCOMPARE(countOn("gfx950", distant).conflicts(), 1U);
        QCOMPARE(countOn("gfx1100", distant).conflicts(), 1U);
        QCOMPARE(countOn("gfx1201", distant).conflicts(), 0U);
        QCOMPARE(sizesOn("gfx906", stridedRequest(global(4), 4, 0, 64)), "4x64");
        QCOMPARE(sizesOn("gfx942", stridedRequest(global(4), 4, 4, 64)), "3x128");
        QCOMPARE(sizesOn("gfx1100", stridedRequest(global(4), 4)), "1x128");
    }
};

COALESCOPE_SUITE(RuleVectorsTest)

} // namespace coalescope::test

#include "rulevectorstest.moc"
