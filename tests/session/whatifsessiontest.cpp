#include "tests/session/scriptedsession.h"

#include <QObject>

#include <cstdint>

namespace coalescope::test {

class WhatIfSessionTest : public QObject {
    Q_OBJECT

    static Scenario transpose() { return kernelScenario(h100Source("transpose_tiled")); }
    static std::uint64_t conflictsOf(const Session& session)
    {
        return session.workspace.evaluator.report()->totals.sum().conflicts();
    }

    // 8 × 8 blocks read 32 columns each, and a column lies in one bank.
    static constexpr std::uint64_t transposeConflicts = 64 * 32 * 31;

private slots:
    void aFixIsOneUndoStepAndGoesWithItsText()
    {
        ScriptedSession session(transpose());
        session.fixes.setWanted(true);
        session.settle();
        QVERIFY(!session.fixes.fixes().empty());
        session.fixes.apply(session.fixes.fixes().front());
        QVERIFY(session.fixes.fixes().empty());
        session.settle();
        QCOMPARE(conflictsOf(session), 0U);
        session.undo();
        QCOMPARE(conflictsOf(session), transposeConflicts);
    }

    void aPinnedPaneKeepsItsCost()
    {
        ScriptedSession session(patternScenario("threadIdx.x * 8"));
        Differences last;
        connect(&session.comparer, &Comparer::counted, this, [&](const Differences& counted) { last = counted; });
        session.comparer.pinAsBefore();
        session.setIndex("threadIdx.x");
        QCOMPARE(last.rows.at(0).panes.at(0)->sectors, 32U);
        QCOMPARE(last.rows.at(0).panes.at(1)->sectors, 4U);
    }

    void beforeAndAfterChangeTheirGpuTogether()
    {
        ScriptedSession session;
        session.comparer.addGpu();
        session.comparer.pinAsBefore();
        session.workspace.setGpu({"sm_13"});
        QCOMPARE(session.scenario().comparison.front().gpu.id, "sm_20");
        QCOMPARE(session.scenario().comparison.back().gpu.id, "sm_13");
    }

    void aSweepKeepsTheAccessesThatVaryAndNoMore()
    {
        std::string source = "__global__ void k(volatile float* a, int s) {\n";
        for (int line = 0; line < 200; ++line)
            source += "a[threadIdx.x] = 0;\n";
        const Sweep sweep
            = runSweep(kernelScenario(source + "a[threadIdx.x * s] = 0; }").input, {{}}, {"s", 1, 3}, {}, {});
        for (const SweepPoint& point : sweep.runs.front().points) {
            QVERIFY(point.accesses.size() <= 16);
            QCOMPARE(point.accesses.back().second.sectors, static_cast<std::uint64_t>(4 * point.x));
        }
    }

    void aComparisonHasAtMostFourPanes()
    {
        ScriptedSession session;
        for (int i = 0; i < 5; ++i)
            session.comparer.addGpu();
        QCOMPARE(session.scenario().comparison.size(), 3U);
    }

    void movingAlongASweepNeedsNoNewSweep()
    {
        ScriptedSession session(patternScenario("threadIdx.x * stride"));
        session.sweeper.updateAxes();
        waitForSignal(session.sweeper, &Sweeper::finished, [&] { session.sweeper.run({"stride=1..8"}); });
        for (const SweepPoint& point : session.sweeper.sweep().runs.at(0).points)
            QCOMPARE(point.totals->sum().sectors, static_cast<std::uint64_t>(4 * point.x));
        session.settle();
        session.sweeper.moveTo(3, 0);
        session.settle();
        QCOMPARE(session.workspace.evaluator.report()->totals.sum().sectors, 12U);
        session.sweeper.run({"stride=1..8"});
        QVERIFY(!LatestJob::anyRunning());
    }
};

COALESCOPE_SUITE(WhatIfSessionTest)

} // namespace coalescope::test

#include "whatifsessiontest.moc"
