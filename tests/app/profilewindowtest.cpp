#include "tests/support/program.h"
#include "tests/support/scenarios.h"
#include "tests/support/windowdriver.h"

#include <QtWidgets>

namespace coalescope::test {

class ProfileWindowTest : public QObject {
    Q_OBJECT

    static QString sample(const std::string& name) { return asQString(sourcePath("tests/data/profiles/" + name)); }
    static QString kernel(const std::string& name) { return sample("../h100/kernels/" + name + ".cu"); }

    static QString tableRow(WindowDriver& user, int row)
    {
        const auto* table = user.find<QTableWidget>("Profile");
        QStringList cells;
        for (int column = 0; column < table->columnCount(); ++column)
            cells << table->item(row, column)->text().trimmed();
        return cells.join('|');
    }

    static constexpr const char* bulkKernel
        = "// launch: grid=3 block=32\n__global__ void k(const float* in) {\n__shared__ float s[64];\n"
          "if (threadIdx.x == 0) asm(\"cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], "
          "256, "
          "[%2];\" :: \"r\"(0), \"l\"(in), \"r\"(256));\n}\n";

private slots:
    void aDroppedExportStandsBesideTheKernelAndFollowsItsEdits()
    {
        WindowDriver user({1280, 720});
        user.drop(kernel("gemm_tiled"));
        const Scenario before = user.scenario();
        user.drop(sample("three.metrics.txt"));
        QVERIFY(user.scenario() == before);
        QCOMPARE(tableRow(user, 0), "Shared load requests|10,240|16,384|≠ joined accesses");
        VERIFY_CONTAINS(user.label("Profile reason"), "joined adjacent accesses");
        user.click("Join them");
        QCOMPARE(user.label("Profile verdict"), "All 16 counts agree");
        user.press("Ctrl+Z");
        QCOMPARE(user.label("Profile verdict"), "14 of 16 counts agree");

        user.drop(kernel("transpose_tiled"));
        VERIFY_CONTAINS(user.find<QComboBox>("Profiled launch")->currentText(), "1: transpose_tiled");
        QCOMPARE(user.label("Profile verdict"), "All 16 counts agree");
        user.choose("Profiled launch", "0: gemm_tiled");
        VERIFY_CONTAINS(tableRow(user, 0), "another kernel");
        user.drop(user.write("other.cu", "__global__ void other(float* a) { a[threadIdx.x] = 0; }"));
        VERIFY_CONTAINS(user.label("Profile notes"), "no launch of 'other'");
        user.click("Remove the profile");
        QVERIFY(!user.shows("Profile verdict"));
    }

    void anExportMayComeBeforeItsKernelWhoseLaunchItGives()
    {
        WindowDriver user;
        user.drop(sample("three.metrics.csv"));
        QCOMPARE(user.label("Profile verdict"), "Open its kernel to compare");
        std::string source = h100Source("transpose_tiled");
        user.drop(user.write("small.cu", source.replace(source.find("grid=8,8"), 8, "grid=2,2")));
        QCOMPARE(tableRow(user, 0), "Global load requests|2,048|128|≠ another launch size");
        user.click("Use its launch");
        QCOMPARE(user.label("Profile verdict"), "All 16 counts agree");
    }

    void aRowShowsItsAccess()
    {
        WindowDriver user;
        user.drop(kernel("gemm_tiled"));
        user.drop(sample("gemm_tiled.source-lines.csv"));
        auto* table = user.find<QTableWidget>("Profile");
        const QTableWidgetItem* item = table->findItems("Line 11: global sectors", Qt::MatchExactly).value(0);
        QVERIFY(item);
        table->scrollToItem(item);
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualItemRect(item).center());
        user.settle();
        QCOMPARE(user.window.workspace().evaluator.live().shown.label, "b[ty * n + tx]");
    }

    void aPastedExportWithoutMetricsGivesACommandToCopy()
    {
        WindowDriver user;
        user.drop(kernel("gemm_tiled"));
        QMimeData pasted;
        pasted.setText("  gemm_tiled (2, 2, 1)x(32, 32, 1), Context 1, Stream 7, Device 0, CC 9.0\n");
        user.window.session().files.openMimeData(&pasted);
        user.settle();
        user.click("Copy the command");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "--kernel-name gemm_tiled --metrics l1tex__");
    }

    void theCommandLineSetsAProfileBesideItsReport()
    {
        const Outcome json = runProgram({"analyze", kernel("transpose_tiled"), "--profile", "-", "--json"},
                                        fileText(sample("three.metrics-de.txt").toStdString()));
        const QJsonValue first = json.json()["profile"][0];
        QCOMPARE(first["metric"], "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum");
        QCOMPARE(first["measured"], 2048);
        QCOMPARE(first["predicted"], 2048);
        VERIFY_CONTAINS(runProgram({"analyze", kernel("gemm_tiled"), "--profile", sample("three.metrics.txt")}).out,
                        "--merge");

        QStringList other{"analyze", kernel("transpose_padded"), "--profile", sample("three.metrics.txt")};
        QCOMPARE(runProgram(other).status, 1);
        VERIFY_CONTAINS(runProgram(other).errors, "--profile-launch");
        VERIFY_CONTAINS(runProgram(other << "--profile-launch" << "1").out, "another kernel");
        QCOMPARE(runProgram(other << "--profile-launch" << "3").status, 2);
    }

    void bulkCopiesAreShownAsWhatTheyMove()
    {
        const char* expected = "line 4: a copy from global to shared memory, 3 times; 768 B in all";
        VERIFY_CONTAINS(runProgram({"analyze", "-"}, bulkKernel).out, expected);
        WindowDriver user;
        user.drop(user.write("bulk.cu", bulkKernel));
        QTabBar* bar = user.find<QTabWidget>("Drawer")->tabBar();
        for (int tab = 0; tab < bar->count(); ++tab) {
            if (bar->tabText(tab) == "Accesses")
                QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
        }
        VERIFY_CONTAINS(user.label("Bulk copies"), expected);
    }
};

COALESCOPE_SUITE(ProfileWindowTest)

} // namespace coalescope::test

#include "profilewindowtest.moc"
