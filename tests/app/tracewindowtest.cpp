#include "tests/support/program.h"
#include "tests/support/windowdriver.h"
#include "views/charts/tracechart.h"

#include <QtWidgets>

namespace coalescope::test {

class TraceWindowTest : public QObject {
    Q_OBJECT

    /// Four warps, each with a coalesced load, then a store whose stride is 4 B in warps 0 to 2 and 64 B in warp 3.
    static QString writeTrace(WindowDriver& user)
    {
        QString text = "-kernel name = _Z4copyPf\n-kernel id = 1\n-grid dim = (1,1,1)\n-block dim = (128,1,1)\n-binary "
                       "version = 70\n"
                       "-nvbit version = 1.5.5\n-accelsim tracer version = 3\n\n#BEGIN_TB\nthread block = 0,0,0\n";
        for (int warp = 0; warp < 4; ++warp) {
            text += QString("warp = %1\ninsts = 2\n0010 ffffffff 1 R2 LDG.E 1 R4 4 1 0x7f000000%3 4 \n"
                            "0020 ffffffff 0 STG.E 2 R4 R2 4 1 0x7f100000%3 %2 \n")
                        .arg(warp)
                        .arg(warp == 3 ? 64 : 4)
                        .arg(QString::number(warp) + "000");
        }
        return user.write("kernel-1.traceg", (text + "#END_TB\n").toStdString());
    }

    static void clickItem(WindowDriver& user, QTreeWidget* tree, QTreeWidgetItem* item)
    {
        QTest::mouseClick(tree->viewport(), Qt::LeftButton, {}, tree->visualItemRect(item).center());
        user.settle();
    }

private slots:
    void goesFromKernelToInstructionToPattern()
    {
        WindowDriver user;
        user.drop(writeTrace(user));
        QCOMPARE(user.scenario().gpu.id, "sm_70");
        VERIFY_CONTAINS(user.picture(), "32 sectors where 4 would do");
        auto* tree = user.find<QTreeWidget>("Trace instructions");
        QCOMPARE(tree->topLevelItem(0)->text(0), "copy");
        QTreeWidgetItem* store = tree->topLevelItem(0)->child(0);
        VERIFY_CONTAINS(store->text(0), "STG.E");
        clickItem(user, tree, store);
        QTest::keyClick(tree, Qt::Key_Right);
        QCOMPARE(store->child(0)->text(0) + '|' + store->child(0)->text(1), "4 sectors, coalesced|3");
        clickItem(user, tree, store->child(0));
        VERIFY_CONTAINS(user.picture(), "request 1 ");
    }

    void filtersPlaysAndSwitchesGpu()
    {
        WindowDriver user;
        user.drop(writeTrace(user));
        user.click("Previous request");
        VERIFY_CONTAINS(user.picture(), "request 6 ");
        user.type("Warp filter", "2");
        VERIFY_CONTAINS(user.label("Totals status"), "2 requests");
        user.choose("Operation filter", "Stores");
        VERIFY_CONTAINS(user.picture(), "request 5 ");
        user.choose("GPU", "gfx942");
        VERIFY_CONTAINS(user.picture(), "Coalesced: 1 line");
        VERIFY_CONTAINS(user.label("Warnings"), "64");
        user.click("Edit as lanes");
        QCOMPARE(user.scenario().input.lanes.addresses.at(1), Address{0x7f1000002004});
    }

    void aPointOfEachChartOpensItsRequest()
    {
        WindowDriver user;
        user.drop(writeTrace(user));
        QTabBar* tabs = user.find<QTabWidget>("Drawer")->tabBar();
        for (int tab = 0; tab < tabs->count(); ++tab) {
            if (tabs->tabText(tab) == "Charts")
                QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
        }
        auto* chart = user.find<TraceChart>("Trace chart");
        for (const auto& [kind, point, request] :
             {std::tuple{"Cost", 2, "request 2 "}, {"Addresses", 5, "request 5 "}, {"Histogram", 1, "request 7 "}}) {
            user.choose("Chart kind", kind);
            const QPoint at = chart->positionOf(chart->points().at(point).x, chart->points().at(point).y);
            QTest::mouseClick(chart->childAt(at), Qt::LeftButton, {}, at);
            user.settle();
            VERIFY_CONTAINS(user.picture(), request);
        }
    }

    void aScenarioOutlivesItsTrace()
    {
        WindowDriver user;
        const QString trace = writeTrace(user);
        user.drop(trace);
        user.type("Number", "3");
        const QString saved = user.folder.filePath("saved.coalescope");
        user.onFileDialog(saved);
        user.press("Ctrl+S");
        VERIFY_CONTAINS(fileText(saved.toStdString()), R"("path": "kernel-1.traceg")");
        QVERIFY(QFile::remove(trace));

        WindowDriver reader;
        reader.drop(saved);
        VERIFY_CONTAINS(reader.picture(), "request 3 ");
        VERIFY_CONTAINS(reader.label("Trace error"), "kernel-1.traceg");
        QCOMPARE(runProgram({"render", saved, "-o", user.folder.filePath("a.svg")}).status, 0);
    }
};

COALESCOPE_SUITE(TraceWindowTest)

} // namespace coalescope::test

#include "tracewindowtest.moc"
