#include "app/window/stage/stage.h"
#include "tests/support/scenarios.h"
#include "tests/support/windowdriver.h"
#include "views/widgets/editors/codeeditor.h"
#include "views/widgets/picture/requestcanvas.h"
#include "views/widgets/picture/transport.h"

#include <QSlider>
#include <QtWidgets>

namespace coalescope::test {

class KernelWindowTest : public QObject {
    Q_OBJECT

    static void pasteKernel(WindowDriver& user, const std::string& source)
    {
        user.click("Kernel");
        user.paste("Kernel source", asQString(source));
    }

    static QString row(WindowDriver& user, int index)
    {
        const QAbstractItemModel* model = user.find<QTableView>("Accesses")->model();
        QStringList cells;
        for (int column = 0; column < model->columnCount(); ++column)
            cells << model->index(index, column).data().toString();
        return cells.join('|');
    }

private slots:
    void aParameterKeepsItsRowAndTheFocusWhileItChanges()
    {
        WindowDriver user;
        pasteKernel(user, h100Source("transpose_tiled"));
        const QPointer<QWidget> box = user.find("PAD value");
        const QPoint place = box->pos();
        box->setFocus();
        for (int i = 0; i < 3; ++i)
            user.press("Up");
        QVERIFY(box && box->hasFocus() && box->pos() == place);
        QVERIFY((user.scenario().input.kernelOptions.values == std::map<std::string, std::string>{{"PAD", "3"}}));
    }

    void aSliderFollowsTheMouseToTheEndOfADrag()
    {
        WindowDriver user;
        pasteKernel(user, h100Source("transpose_tiled"));
        auto* slider = user.find<QSlider>("PAD slider");
        const QPoint before = slider->mapTo(&user.window, QPoint());
        user.drag(slider, {5, slider->height() / 2}, {slider->width() / 2, slider->height() / 2});
        QVERIFY(std::stoi(user.scenario().input.kernelOptions.values.at("PAD")) > slider->maximum() / 3);
        QCOMPARE(slider->mapTo(&user.window, QPoint()), before);
    }

    void aDoubtfulReadingChangesWithOneClick()
    {
        WindowDriver user;
        pasteKernel(user, "buffer[threadIdx.x * 2] = 0;");
        user.click("Read buffer as shared");
        VERIFY_CONTAINS(user.picture(), "2-way bank conflict");
        user.click("Read buffer as global");
        VERIFY_CONTAINS(user.picture(), "8 sectors");

        user.drop(user.write("list.txt", "0 8 16 24 32 40 48 56"));
        VERIFY_CONTAINS(user.picture(), "2 sectors");
        user.click("Read as elements");
        VERIFY_CONTAINS(user.picture(), "8 sectors");
    }

    void theExportedSourceHasTheValuesThatWereSet()
    {
        WindowDriver user;
        pasteKernel(user, h100Source("transpose_tiled"));
        user.type("PAD value", "1");
        const QString path = user.folder.filePath("padded.cu");
        user.onFileDialog(path);
        user.trigger("Kernel source");
        VERIFY_CONTAINS(fileText(path.toStdString()), "#define PAD 1\n");

        user.type("n value", "512");
        user.onMessage(QMessageBox::No);
        user.trigger("Kernel source");
        VERIFY_CONTAINS(user.message, "n = 512");
    }

    void anIncludeFolderSuppliesAMissingHeader()
    {
        WindowDriver user;
        user.write("sizes.h", "#define WIDE\n");
        pasteKernel(user,
                    "// launch: grid=1 block=32\n#include \"sizes.h\"\n#ifdef WIDE\n#define STEP 8\n#else\n#define "
                    "STEP 1\n#endif\n"
                    "__global__ void k(float* a) { a[threadIdx.x * STEP] = 0; }");
        VERIFY_CONTAINS(user.picture(), "4 sectors");
        QVERIFY(!user.window.workspace().evaluator.report()->exact());
        user.onFileDialog(user.folder.path());
        user.click("Add include folder");
        VERIFY_CONTAINS(user.picture(), "32 sectors");
        QVERIFY(user.window.workspace().evaluator.report()->exact());
    }
    void aStructOfArraysIsDrawnAsWords()
    {
        WindowDriver user;
        user.drop(user.write("k.cu",
                             "struct P { float x[1024], v[1024]; };\n"
                             "__global__ void k(P* p) { p->v[threadIdx.x] = 0; }"));
        user.click("Launch");
        const auto& spots = user.window.stage().canvas().scene().hotspots;
        const auto lit = std::find_if(spots.begin(), spots.end(), [](const Hotspot& spot) { return spot.lanes == 2; });
        QVERIFY(lit != spots.end());
        VERIFY_CONTAINS(user.picture(), "1,056");
        QCOMPARE(lit->address % 8192, 1025U * 4);
    }

    void theSourceFollowsTheLaunchViewToABarrier()
    {
        WindowDriver user;
        pasteKernel(user,
                    "// launch: grid=1 block=64\n__global__ void k(float* a) {\n  a[threadIdx.x] = 0;\n"
                    "  __syncthreads();\n  a[63 - threadIdx.x] = 1;\n}");
        user.click("Launch");
        for (const int line : {4, 5}) {
            user.click("Next step");
            QTRY_COMPARE(user.find<CodeEditor>("Kernel source")->shownPlace().value_or(Place()).line, line);
            QTRY_COMPARE(user.window.stage().transport().time(), line - 3);
        }
    }

    void thePositionOfALargeLaunchIsNotClipped()
    {
        WindowDriver user({1280, 720});
        pasteKernel(user,
                    "// launch: grid=128,128 block=32,32\n__global__ void k(float* a) {\n"
                    "for (int k = 0; k < 4096; k++) a[k * 32 + threadIdx.x] = 0; }");
        user.type("Block", "11352");
        for (const QWidget* part :
             user.find("Block")->parentWidget()->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
            QVERIFY(!part->isVisible() || part->width() >= part->sizeHint().width());
    }

    void aBlockThatCannotBeReplayedShowsNoOldCaches()
    {
        WindowDriver user;
        const QString head = "// launch: grid=1 block=64\n__global__ void k(float* a) { a[threadIdx.x] = 0; ";
        user.press("Ctrl+4");
        user.paste("Kernel source", head + "}");
        user.click("Next warp");
        user.click("Previous warp");
        user.click("Caches");
        VERIFY_CONTAINS(user.picture(), "L1");
        user.paste("Kernel source", head + "__shared__ int s[1]; while (threadIdx.x > 31) s[0] = 1; }");
        VERIFY_CONTAINS(user.picture(), "The block cannot be replayed");
        user.window.repaint();
    }

    void theShownAccessIsInViewHoweverTheCodeWraps()
    {
        WindowDriver user({1280, 720});
        user.drop(user.write("k.cu", h100Source("transpose_tiled")));
        auto* editor = user.find<QPlainTextEdit>("Kernel source");
        const QTextCursor access = editor->document()->find("tile[threadIdx.x][threadIdx.y + j]");
        QVERIFY(!access.isNull());
        QTRY_VERIFY(editor->viewport()->rect().contains(editor->cursorRect(access)));
    }

    void aPastedKernelShowsItsWorstAccessFirst()
    {
        WindowDriver user;
        pasteKernel(user, h100Source("transpose_tiled"));
        VERIFY_CONTAINS(user.picture(), "32-way bank conflict");
        QCOMPARE(row(user, 0),
                 "16|tile[threadIdx.x][threadIdx.y + j]|shared load, 4 B|2,048|65,536 / 2,048|3.1%|32-way");
        auto* editor = user.find<CodeEditor>("Kernel source");
        QCOMPARE(editor->badges().at(16).text, "32-way");
        QCOMPARE(editor->badges().at(11).text, "ideal");

        user.type("PAD value", "1");
        VERIFY_CONTAINS(user.picture(), "Conflict-free");
        QCOMPARE(editor->badges().at(16).text, "ideal");
    }

    void badgesAndRowsOpenTheirAccess()
    {
        WindowDriver user;
        pasteKernel(user, h100Source("transpose_tiled"));
        auto* editor = user.find<CodeEditor>("Kernel source");
        QWidget* margin = user.find("Verdicts");
        QTest::mouseClick(margin, Qt::LeftButton, {}, editor->badgeRect(11).center() - margin->pos());
        user.settle();
        VERIFY_CONTAINS(user.picture(), "in[(y + j) * n + x]");

        auto* table = user.find<QTableView>("Accesses");
        QHeaderView* header = table->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(1) + 20, 8});
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(1, 1)).center());
        user.settle();
        VERIFY_CONTAINS(user.picture(), "out[(y + j) * n + x]");
        user.click("Worst");
        VERIFY_CONTAINS(user.picture(), "32-way");
    }

    void oldTotalsTurnGreyIfTheNewOnesAreLate()
    {
        WindowDriver user;
        pasteKernel(user, h100Source("transpose_tiled"));
        auto* table = user.find<QTableView>("Accesses");
        LatestJob& counting = user.window.workspace().evaluator.totalsJob();
        const auto stopsEach
            = connect(&counting, &LatestJob::runningChanged, &counting, &LatestJob::cancel, Qt::QueuedConnection);
        user.type("PAD value", "1");
        QTRY_VERIFY(!table->isEnabled());
        disconnect(stopsEach);
        user.click("Cancel counting");
        QVERIFY(table->isEnabled());
    }

    void anyBlockWarpAndIterationCanBeShown()
    {
        WindowDriver user;
        pasteKernel(user, h100Source("transpose_tiled"));
        user.type("Block", "9");
        user.click("Next warp");
        user.click("Previous iteration");
        VERIFY_CONTAINS(user.picture(), "block (1, 1) · warp 1 · iteration 3");
    }

    void aBlocksWarpsTakeTurnsAndWaitAtBarriers()
    {
        WindowDriver user;
        pasteKernel(
            user,
            "// launch: block=64\n__global__ void k(int* a) {\n if (threadIdx.x >= 32) { a[1] = 0; a[2] = 0; }\n"
            " __syncthreads();\n a[3] = 0;\n}");
        user.choose("Requests of", "block");
        user.click("Play requests");
        user.click("Play requests");
        for (const char* next : {"a[1] · warp 1", "a[2] · warp 1", "a[3] · warp 0", "a[3] · warp 1"}) {
            VERIFY_CONTAINS(user.picture(), next);
            user.click("Next request");
        }
        VERIFY_CONTAINS(user.label("Message"), "last request");
    }

    void aGatherWorksOnceItsIndicesAreGiven()
    {
        WindowDriver user;
        pasteKernel(
            user,
            "// launch: block=32\n__global__ void k(float* out, const int* at) {\n  out[at[threadIdx.x]] = 1;\n}");
        VERIFY_CONTAINS(user.label("Warnings"), "Line 3");
        VERIFY_CONTAINS(user.label("Totals status"), "Not exact");
        QCOMPARE(user.find<CodeEditor>("Kernel source")->badges().at(3).text, "unknown");
        user.choose("at contents", "Formula");
        user.type("at values", "i * 2");
        user.click("Worst");
        VERIFY_CONTAINS(user.picture(), "8 sectors where 4 would do");
        VERIFY_CONTAINS(user.label("Totals status"), "Exact");
    }

    void mergingIsPointedOutAndSwitched()
    {
        WindowDriver user;
        pasteKernel(user, h100Source("complex_pairs"));
        VERIFY_CONTAINS(user.label("Merge note"), "would join some on line 9");
        user.click("Merge");
        QCOMPARE(user.window.workspace().evaluator.report()->totals.at(Space::Shared, Operation::Load).requests, 2U);
    }

    void errorsNameTheirLineAndUndoMendsThem()
    {
        WindowDriver user;
        user.click("Kernel");
        user.paste("Kernel source", "__global__ void k(int* a) {\n  a[threadIdx.x +] = 0;\n}");
        VERIFY_CONTAINS(user.label("Kernel error"), "Line 2");
        VERIFY_CONTAINS(user.picture(), "8-way bank conflict");
        user.press("Ctrl+Z");
        QVERIFY(!user.shows("Kernel error"));
        VERIFY_CONTAINS(user.find<CodeEditor>("Kernel source")->toPlainText(), "tile[x][y]");
    }

    void theLaunchViewIsLinkedToTheLanes()
    {
        WindowDriver user;
        user.click("Kernel");
        user.click("Launch");
        RequestCanvas& canvas = user.window.stage().canvas();
        const auto& spots = canvas.scene().hotspots;
        const Hotspot cell
            = *std::find_if(spots.begin(), spots.end(), [](const Hotspot& spot) { return spot.lanes == laneBit(3); });
        // tile[3][0], in rows of 40.
        QCOMPARE(cell.address, 3U * 40 * 4);
        user.hover(canvas.viewport(), canvas.fromScene(cell.rect.center()).toPoint());
        QCOMPARE(user.window.stage().canvas().frame().hovered, laneBit(3));
    }

    void aHugeLaunchIsEstimatedFirstAndCanBeCancelled()
    {
        WindowDriver user;
        // No two blocks can be proved to cost the same.
        pasteKernel(user,
                    "// launch: block=32,32\n__global__ void k(float* x) { x[blockIdx.x * blockIdx.y * blockIdx.x % "
                    "1001 * threadIdx.x] = 0; }");
        QWidget* grid = user.find("Kernel grid");
        QApplication::clipboard()->setText("12000,12000");
        grid->setFocus();
        QTest::keySequence(grid, QKeySequence::Paste);
        QTRY_VERIFY_WITH_TIMEOUT(user.label("Totals status").startsWith("Estimate"), 60'000);
        VERIFY_CONTAINS(row(user, 0), "≈ 4,608,000,000");
        user.click("Cancel counting");
        VERIFY_CONTAINS(user.label("Totals status"), "Estimate");
        user.paste("Kernel grid", "60000,60000");
        VERIFY_CONTAINS(user.label("Warnings"), "too large to count in full");
        QVERIFY(!user.shows("Cancel counting"));
    }
};

COALESCOPE_SUITE(KernelWindowTest)

} // namespace coalescope::test

#include "kernelwindowtest.moc"
