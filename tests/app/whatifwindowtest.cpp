#include "app/window/stage/stage.h"
#include "model/scenario/scenariofile.h"
#include "tests/support/program.h"
#include "tests/support/scenarios.h"
#include "tests/support/windowdriver.h"
#include "views/charts/sweepchart.h"
#include "views/widgets/picture/requestcanvas.h"

#include <QtWidgets>

namespace coalescope::test {

class WhatIfWindowTest : public QObject {
    Q_OBJECT

    static void openTab(WindowDriver& user, const QString& name)
    {
        QTabBar* bar = user.find<QTabWidget>("Drawer")->tabBar();
        for (int tab = 0; tab < bar->count(); ++tab) {
            if (bar->tabText(tab) == name)
                QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
        }
        user.settle();
    }

    static void clickChart(WindowDriver& user, double x, double y)
    {
        auto* chart = user.find<SweepChart>("Sweep chart");
        const QPoint at = chart->positionOf(x, y);
        QTest::mouseClick(chart->childAt(at), Qt::LeftButton, {}, at);
        user.settle();
    }

    static std::uint64_t conflicts(WindowDriver& user)
    {
        return user.window.workspace().evaluator.report()->totals.sum().conflicts();
    }

private slots:

    void aSlowSweepClearsTheOldChartAndCanBeCancelled()
    {
        WindowDriver user;
        user.drop(
            user.write("slow.cu",
                       "// launch: grid=64 block=256 stride=3\n__global__ void k(float* a, int stride) {\n"
                       "for (int i = 0; i < 2; ++i) a[(threadIdx.x * stride * (i + blockIdx.x)) % 9973] = 0;\n}\n"));
        openTab(user, "Sweep");
        auto* range = user.find<QLineEdit>("Sweep range");
        range->setText("1..10000");
        QTest::keyClick(range, Qt::Key_Return);
        waitUntil("the sweep to be slow", [&] { return user.shows("Cancel the sweep"); });
        VERIFY_CONTAINS(user.label("Sweep title"), "Sweeping");
        user.click("Cancel the sweep");
        VERIFY_CONTAINS(user.label("Sweep title"), "Cancelled");
    }
    void aComparisonIsExportedThoughItsLivePaneIsEmpty()
    {
        Scenario scenario = kernelScenario("__global__ void k(float* a) { }");
        scenario.comparison = {{"Before", {}, patternScenario("threadIdx.x * 2").input}};
        for (const ViewType& type : viewTypes()) {
            scenario.view = type.view;
            WindowDriver user;
            user.drop(user.write("empty.coalescope", writeScenario(scenario)));
            QApplication::clipboard()->clear();
            user.press("Ctrl+Shift+C");
            QVERIFY2(QApplication::clipboard()->mimeData()->hasImage(), type.title);
        }
    }
    void beforeAndAfterEachNameTheirAccess()
    {
        WindowDriver user;
        user.type("Index", "threadIdx.x * 2");
        user.press("Ctrl+B");
        user.type("Index", "threadIdx.x");
        for (const char* text : {"Before · a[threadIdx.x * 2]", "After · a[threadIdx.x]", "Hopper · CC 9.0"})
            VERIFY_CONTAINS(user.picture(), text);
    }

    void aPinnedBeforeStandsBesideTheLiveAfter()
    {
        WindowDriver user;
        user.press("Ctrl+B");
        user.type("offset value", "0");
        for (const char* text : {"Before and after", "5 sectors · 160 B moved", "4 sectors · 128 B moved"})
            VERIFY_CONTAINS(user.picture(), text);
        QCOMPARE(user.find<QTableWidget>("Differences")->item(0, 2)->text(), "128 B (0.8×) in 4 transactions");
        user.press("Ctrl+G");
        user.choose("Pane 2 GPU", "sm_13");
        VERIFY_CONTAINS(user.picture(), "Tesla · CC 1.3");
        user.find("Picture")->setFocus();
        user.press("Home");
        QCOMPARE(user.picture().count("The warp issues"), 3);
        user.click("Remove pane 1");
        QCOMPARE(user.window.stage().canvas().pictures().size(), 2U);
    }

    void aGpusHeadingBreaksToFitAmongFourPanes()
    {
        WindowDriver user({1280, 720});
        user.drop(asQString(sourcePath("tests/data/scenarios/version-1.coalescope")));
        const QHeaderView* header = user.find<QTableWidget>("Differences")->horizontalHeader();
        QCOMPARE(header->count(), 5);
        // The last pane has a user's GPU, whose name is one long word.
        for (const int pane : {1, 2, 3})
            QCOMPARE_LE(header->sectionSizeHint(pane), header->sectionSize(pane));
    }

    void aCopyOfAGpuTakesOtherSizes()
    {
        WindowDriver user;
        user.onDialog([&](QDialog* dialog) {
            user.choose("Sector", "64");
            QTest::keyClick(dialog, Qt::Key_Return);
        });
        user.trigger("Change a copy of this GPU");
        VERIFY_CONTAINS(user.picture(), "3 sectors where 2 would do");
        QCOMPARE(user.label("Confidence"), "assumed");
    }

    void aClickInTheSweepMovesTheSliders()
    {
        WindowDriver user;
        VERIFY_CONTAINS(user.label("Sweep title"), "Transactions as offset varies");
        clickChart(user, 8, 2);
        QCOMPARE(user.scenario().input.patternOptions.values.at("offset"), "8");
        user.choose("Second parameter", "stride");
        user.type("Second range", "1..4");
        clickChart(user, 16, 3);
        QCOMPARE(user.scenario().input.patternOptions.values.at("stride"), "3");
        VERIFY_CONTAINS(user.picture(), "12 sectors where 4 would do");
    }

    void theCacheViewShowsTheRescue()
    {
        WindowDriver user;
        user.choose("GPU", "sm_20");
        user.click("More settings");
        user.type("Block size", "512");
        user.click("Caches");
        VERIFY_CONTAINS(user.picture(), "Loads: 50% per request, 94% after L1");
        user.choose("GPU", "sm_13");
        VERIFY_CONTAINS(user.picture(), "no cache to help");
    }

    void applyingAFixIsOneUndoStep()
    {
        WindowDriver user;
        user.click("Kernel");
        const std::string source = user.scenario().input.source;
        user.click("Suggest a fix");
        user.click("Apply " + user.label("Fix title"));
        QCOMPARE(conflicts(user), 0U);
        VERIFY_CONTAINS(user.label("Fix status"), "No rewrite");
        user.press("Ctrl+Z");
        QCOMPARE(user.scenario().input.source, source);
    }

    void sweepAndAdviseWorkHeadless()
    {
        const QString kernel = asQString(sourcePath("tests/data/h100/kernels/transpose_tiled.cu"));
        const QJsonDocument sweep = runProgram({"sweep", kernel, "--vary", "PAD=0..2", "--json"}).json();
        QCOMPARE(sweep["parameter"], "PAD");
        QCOMPARE(sweep["points"][2]["totals"]["shared"]["load"]["conflicts"], 2048);
        const QJsonValue fix = runProgram({"advise", kernel, "--json"}).json()["fixes"][0];
        QCOMPARE(fix["after"]["shared"]["load"]["conflicts"], 0);
        QCOMPARE(runProgram({"analyze", "-", "--json"}, fix["source"].toString().toStdString()).json()["totals"],
                 fix["after"]);
        QCOMPARE(runProgram({"analyze", kernel, "--json"}).json()["reuse"]["l1_miss_sectors"], 8192);
        QVERIFY(runProgram({"analyze", kernel, "--json", "--reuse", "off"}).json()["reuse"].isUndefined());

        const QTemporaryDir folder;
        QCOMPARE(
            runProgram({"sweep", kernel, "--vary", "PAD=0..4", "--vary", "n=256..260", "-o", folder.filePath("a.svg")})
                .status,
            0);
        const QString svg = asQString(fileText(folder.filePath("a.svg").toStdString()));
        QVERIFY(svg.count("<rect") > 25 && !svg.contains("<image"));
    }
};

COALESCOPE_SUITE(WhatIfWindowTest)

} // namespace coalescope::test

#include "whatifwindowtest.moc"
