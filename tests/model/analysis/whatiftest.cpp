#include "model/analysis/differences.h"
#include "model/analysis/reuse.h"
#include "model/analysis/sweeptext.h"
#include "tests/support/scenarios.h"

#include <nlohmann/json.hpp>

#include <numeric>

namespace coalescope::test {

class WhatIfTest : public QObject {
    Q_OBJECT

    static ReuseCounts reuseOf(const Scenario& scenario) { return countReuse(*exhibitOf(scenario).workload); }

private slots:
    void l1MissesEqualTheH100s()
    {
        int kernels = 0;
        for (const auto& entry : nlohmann::json::parse(fileText(sourcePath("tests/data/h100/kernels/measured.json")))) {
            const std::string file = entry["file"];
            Scenario scenario = kernelScenario(fileText(sourcePath("tests/data/h100/kernels/" + file)));
            const nlohmann::json contents = entry.value("contents", nlohmann::json::object());
            for (const auto& [array, formula] : contents.items())
                scenario.input.kernelOptions.contents[array].formula = formula;
            const std::uint64_t ours = reuseOf(scenario).l1MissSectors();
            QVERIFY2(ours == entry["l1_miss_sectors"],
                     (file + ": " + std::to_string(ours) + " against " + entry["l1_miss_sectors"].dump()).c_str());
            ++kernels;
        }
        QVERIFY(kernels >= 44);
    }

    void l1RescuesFermiButNotTesla()
    {
        Scenario copy = patternScenario("threadIdx.x + 1", "sm_20");
        copy.input.patternOptions.block = Dim3{512};
        QCOMPARE(reuseOf(copy).loadBytesMoved, 16U * 256);
        QCOMPARE(reuseOf(copy).l1MissBytes, 17U * 128);
        copy.gpu = {"sm_13"};
        QCOMPARE(reuseOf(copy).dramReadBytes, 16U * 224);
    }

    void l2GathersTheStoresOfTwoArms()
    {
        Scenario arms = kernelScenario(h100Source("same_store_in_both_arms"));
        QCOMPARE(reuseOf(arms).storeBytesMoved, 256U);
        QCOMPARE(reuseOf(arms).dramWriteBytes, 128U);
    }

    void aFullCacheEvictsItsOldestLine()
    {
        // Eight lines fit. Two passes over eight hit the second time; over nine, LRU misses every time.
        const auto twoPasses = [](int lines) {
            Scenario scenario = kernelScenario("// launch: block=32\n__global__ void k(float* a) { for (int i = 0; i < "
                                               "2 * N; ++i) a[i % N * 32 + threadIdx.x] += 1; }");
            scenario.input.kernelOptions.values["N"] = std::to_string(lines);
            scenario.gpu.custom = R"({"extends": "sm_90", "l1_cache": {"kib": 1}, "l2_cache": {"kib": 1}})";
            return reuseOf(scenario);
        };
        QCOMPARE(twoPasses(8).l1MissBytes, 8U * 128);
        QCOMPARE(twoPasses(8).dramWriteBytes, 8U * 128);
        QCOMPARE(twoPasses(9).l1MissBytes, 18U * 128);
        QCOMPARE(twoPasses(9).dramWriteBytes, 18U * 128);
    }

    void aSweepCountsEachValue()
    {
        const Sweep sweep = runSweep(patternScenario("threadIdx.x * s", "sm_90", Space::Shared).input, {{"sm_90"}},
                                     parseSweepAxis("s=1..33"), {}, {});
        for (const SweepPoint& point : sweep.runs[0].points)
            QCOMPARE(point.totals->sum().wavefronts, static_cast<std::uint64_t>(std::gcd(point.x, 32)));
        QVERIFY(sweepCsv(sweep).starts_with("s,shared_load_requests,shared_load_wavefronts,shared_load_ideal_"
                                            "wavefronts,shared_load_conflicts,exact\n1,1,1,1,0,true\n"));
    }

    void aRefusedPointIsLeftOutAndSaysWhy()
    {
        const Sweep sweep
            = runSweep(patternScenario("threadIdx.x").input, {{"sm_90"}}, parseSweepAxis("base=0..4:2"), {}, {});
        const Json points = sweepJson(sweep)["points"];
        VERIFY_CONTAINS(points[1]["error"].get<std::string>(), "not aligned");
        QCOMPARE(points[2]["totals"]["global"]["load"]["sectors"].get<int>(), 5);
        VERIFY_CONTAINS(refusal([] { parseSweepAxis("s=0..99999999"); }), "at most 10,000");
        VERIFY_CONTAINS(refusal([] { runSweep(patternScenario("threadIdx.x * s").input, {{}}, {"t", 0, 1}, {}, {}); }),
                        "no parameter 't'");
    }

    void aPointThatIsLeftOutIsNamedInFull()
    {
        const Sweep sweep = runSweep(patternScenario("threadIdx.x / (a - b)").input, {{"sm_90"}, {"sm_20"}},
                                     parseSweepAxis("a=1..2"), parseSweepAxis("b=2..3"), {});
        QCOMPARE(sweep.warnings.size(), 2U);
        VERIFY_CONTAINS(sweep.warnings[0].cause, "a = 2, b = 2 is left out on sm_90: ");
        VERIFY_CONTAINS(sweep.warnings[1].cause, "a = 2, b = 2 is left out on sm_20: ");
    }

    void differencesPairUpTheAccesses()
    {
        Scenario scenario = kernelScenario(h100Source("transpose_swizzled"));
        scenario.comparison = {{"Before", {}, kernelScenario(h100Source("transpose_tiled")).input}};
        const Differences differences = differencesOf(exhibitsOf(scenario, exhibitOf(scenario)));
        QCOMPARE(differences.rows.size(), 4U);
        const DifferenceRow& read = differences.rows[2];
        QCOMPARE(read.panes[0]->wavefronts, 65536U);
        QCOMPARE(read.panes[1]->wavefronts, 512U);
    }
};

COALESCOPE_SUITE(WhatIfTest)

} // namespace coalescope::test

#include "whatiftest.moc"
