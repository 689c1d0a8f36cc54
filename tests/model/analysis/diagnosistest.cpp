#include "model/explain/steps.h"
#include "model/memory/rules.h"
#include "tests/support/requests.h"
#include "tests/support/scenarios.h"

namespace coalescope::test {

class DiagnosisTest : public QObject {
    Q_OBJECT

    static Service serviceOf(const Scenario& scenario)
    {
        const Exhibit exhibit = exhibitOf(scenario);
        return serveRequest(exhibit.workload->gpu(), exhibit.shown.request());
    }

    static QString titlesOf(const Scenario& scenario)
    {
        QStringList titles;
        for (const AnimationStep& step : stepsOf(serviceOf(scenario)))
            titles << asQString(step.title);
        return titles.join(", ");
    }

private slots:
    void lanesThatShareAWordAreNotSaidToDiffer()
    {
        // Lanes 0 and 16 want word 0, and lanes 8 and 24 word 32.
        const Service service = serviceOf(patternScenario("threadIdx.x % 16 * 4", "sm_90", Space::Shared));
        VERIFY_CONTAINS(diagnose(service).why, "0, 8, 16, 24 want 2 different words of bank 0");
    }

    void namesTheCauseAndTheLanes()
    {
        struct Row {
            Scenario scenario;
            Cause cause;
            const char* headline;
            const char* why;
        };
        Scenario evenLanes = patternScenario("threadIdx.x");
        evenLanes.input.pattern.when = "threadIdx.x % 2 == 0";
        Scenario reversed = patternScenario("31 - threadIdx.x");
        reversed.input.pattern.when = "threadIdx.x != 5";
        Scenario atomic = patternScenario("threadIdx.x / 8");
        atomic.input.pattern.operation = Operation::Atomic;
        const std::vector<Row> rows{
            {patternScenario("threadIdx.x"), Cause::None, "Coalesced: 4 sectors", "Every byte moved is used"},
            {patternScenario("threadIdx.x ^ 5"), Cause::None, "Coalesced: 4 sectors", "not in address order"},
            {patternScenario("threadIdx.x + 1"), Cause::Misaligned, "5 sectors where 4 would do", "lane 31 spills"},
            {patternScenario("threadIdx.x + 1", "sm_20"), Cause::Misaligned, "2 lines where 1 would do",
             "4 bytes past a 128-byte"},
            {patternScenario("threadIdx.x * 2"), Cause::Strided, "8 sectors where 4 would do", "8 bytes apart"},
            {patternScenario("threadIdx.x / 4 * 64 + threadIdx.x % 4"), Cause::Strided, "8 sectors where 4 would do",
             "8 separate runs of 4"},
            {patternScenario("threadIdx.x * threadIdx.x * 8"), Cause::Scattered, "32 sectors where 4 would do",
             "32 separate places"},
            {patternScenario("threadIdx.x == 3 ? 4 : threadIdx.x == 4 ? 3 : threadIdx.x", "sm_11"), Cause::OutOfOrder,
             "17 transactions where 2 would do", "Lanes 3–4 do not"},
            {patternScenario("threadIdx.x - 1"), Cause::Scattered, "5 sectors where 4 would do",
             "Lane 0 landed about 2³²"},
            {patternScenario("0"), Cause::Broadcast, "1 sector, 12.5% used", "All 32 lanes"},
            {evenLanes, Cause::PartlyIdle, "4 sectors where 2 would do", "Lanes 1, 3, 5, … 31 are idle"},
            {patternScenario("threadIdx.x", "sm_10", Space::Global, "short"), Cause::NarrowWords,
             "Uncoalesced: 32 transactions", "4, 8 or 16"},
            {patternScenario("threadIdx.x", "sm_20", Space::Global, "short"), Cause::NarrowWords, "1 line, 50% used",
             "64 of a 128-byte"},
            {reversed, Cause::PartlyIdle, "4 sectors, 97% used", "Lane 5 is idle"},
            {patternScenario("threadIdx.x + 16", "sm_20", Space::Global, "short"), Cause::NarrowWords,
             "1 line, 50% used", "64 of a 128-byte"},
            {patternScenario("threadIdx.x + 4", "sm_13"), Cause::Misaligned, "3 transactions where 2 would do",
             "16 bytes past"},
            {atomic, Cause::RepeatedAtomic, "Lanes take turns: 8 sectors", "8 rounds"},
            {patternScenario("threadIdx.x", "sm_90", Space::Local), Cause::DivergentOffsets,
             "32 sectors where 4 would do", "32 different"},
            {patternScenario("threadIdx.x * 40", "sm_90", Space::Shared), Cause::Conflict, "8-way bank conflict",
             "lanes 0, 4, 8, … 28"},
            {patternScenario("threadIdx.x", "sm_90", Space::Shared, "float2"), Cause::RequiredPasses,
             "2 wavefronts, no conflict", "half-warp"},
            {patternScenario("7", "sm_90", Space::Shared), Cause::Broadcast, "Conflict-free: 1 wavefront", "bank 7"},
            {patternScenario("threadIdx.x % 4", "sm_90", Space::Constant), Cause::Conflict,
             "4 addresses, one at a time", "one address a pass"},
        };
        for (const Row& row : rows) {
            const Diagnosis diagnosis = diagnose(serviceOf(row.scenario));
            QCOMPARE(asQString(diagnosis.headline), row.headline);
            QCOMPARE(nameOf(diagnosis.cause), nameOf(row.cause));
            VERIFY_CONTAINS(diagnosis.why, row.why);
        }
    }

    void eachGenerationHasItsOwnProcedure()
    {
        QCOMPARE(titlesOf(patternScenario("threadIdx.x + 1", "sm_10")),
                 "issue, lane groups, addresses, check, 16th transaction, check, 32nd transaction, tally");
        QCOMPARE(titlesOf(patternScenario("threadIdx.x + 1", "sm_13")),
                 "issue, lane groups, addresses, choose, 1st transaction, choose, shrink, 2nd transaction, choose, "
                 "shrink, shrink, 3rd transaction, tally");
        QCOMPARE(titlesOf(patternScenario("threadIdx.x + 1", "sm_20")), "issue, addresses, 1st line, 2nd line, tally");
        QCOMPARE(titlesOf(patternScenario("threadIdx.x * 2", "sm_90", Space::Shared)),
                 "issue, queue, wavefront 1, wavefront 2, tally");
    }

    void everyRequestGetsAVerdictThatFitsItsCounts()
    {
        std::mt19937_64 random(11);
        for (const Architecture& gpu : builtInArchitectures()) {
            for (int i = 0; i < 200; ++i) {
                const Instruction instruction{allSpaces[random() % 4], allOperations[random() % 3], 1 << random() % 5};
                if (!gpu.supports(instruction))
                    continue;
                const Service service = serveRequest(gpu, randomRequest(random, instruction, gpu.warpSize));
                const Diagnosis diagnosis = diagnose(service);
                QVERIFY(service.counts.excess() == 0 || diagnosis.verdict == Verdict::Poor);
                QVERIFY(service.counts.efficiency() == 1 || diagnosis.verdict != Verdict::Ideal);
                for (const char* nonsense : {"serves no lane", "so no lane", "No lane ", " 0 bytes"})
                    QVERIFY2(!asQString(diagnosis.why + diagnosis.summary).contains(nonsense),
                             (gpu.id + ": " + diagnosis.why).c_str());
                std::uint64_t animated = 0;
                for (const AnimationStep& step : stepsOf(service))
                    animated += step.kind == AnimationStep::Kind::Move || step.kind == AnimationStep::Kind::Serve
                        ? step.count
                        : 0;
                QCOMPARE(animated, service.counts.cost());
            }
        }
    }
};

COALESCOPE_SUITE(DiagnosisTest)

} // namespace coalescope::test

#include "diagnosistest.moc"
