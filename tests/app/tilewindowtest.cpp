#include "model/inputs/tile/tilepresets.h"
#include "tests/support/program.h"
#include "tests/support/scenarios.h"
#include "tests/support/scenechecks.h"
#include "tests/support/suites.h"
#include "tests/support/windowdriver.h"
#include "views/export/figureexport.h"
#include "views/widgets/picture/sceneview.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QJsonArray>
#include <QJsonValue>
#include <QObject>
#include <QPlainTextEdit>
#include <QPointF>
#include <QSlider>
#include <QString>
#include <QStringList>
#include <QTemporaryDir>
#include <QTest>

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>

namespace coalescope::test {

class TileWindowTest : public QObject {
    Q_OBJECT

    static std::uint64_t conflicts(WindowDriver& user)
    {
        return user.window.workspace().evaluator.report()->totals.sum().conflicts();
    }

    static void clickBest(WindowDriver& user)
    {
        auto* view = user.find<SceneView>("Layouts");
        const QPointF at = view->scene().hotspots.at(user.window.session().tiles.grid()->best).rect.center();
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->fromScene(at).toPoint());
        user.settle();
    }

private slots:
    void slidersWriteTheLayoutAndFollowIt()
    {
        WindowDriver user;
        user.click("Tile");
        QCOMPARE(user.label("Access 2 verdict"), "32-way");
        user.type("swizzle B value", "4");
        QCOMPARE(user.scenario().input.tile.layout, "Sw<4,0,5> o (32,32):(32,1)");
        QCOMPARE(user.label("Access 2 verdict"), "2-way");
        user.paste("Tile layout", "using L = // padded\nLayout<Shape<_32,_32>, Stride<Int<33>,_1>>;");
        QCOMPARE(user.find<QSlider>("pad slider")->value(), 1);
        QCOMPARE(conflicts(user), 0U);
        user.paste("Tile layout", "(32,32):(32");
        VERIFY_CONTAINS(user.label("Layout error"), "Expected");
        VERIFY_CONTAINS(user.picture(), "(32,32):(33,1)");
    }

    void accessesAreAddedEditedAndRemoved()
    {
        WindowDriver user;
        user.click("Tile");
        user.window.findChild<QAction*>("Add mma.m16n8k8.a")->trigger();
        user.settle();
        VERIFY_CONTAINS(user.label("Access 3 note"), "4 requests");
        user.paste("Access 3", "load(lane, 99)");
        VERIFY_CONTAINS(user.label("Access 3 note"), "outside the tile");
        user.click("Remove access 3");
        user.click("Remove access 2");
        QCOMPARE(conflicts(user), 0U);
    }

    void aLayoutIsCopiedOut()
    {
        WindowDriver user;
        user.click("Tile");
        clickBest(user);
        user.click("Triton");
        user.click("Copy the layout");
        QCOMPARE(QApplication::clipboard()->text(),
                 "#ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 32, order = [1, 0]}>");
        user.click("TMA");
        VERIFY_CONTAINS(user.label("Layout refusal"), "No TMA mode");
    }

    void hoverLinksAPieceToItsPlace()
    {
        WindowDriver user;
        user.click("Tile");
        const auto outlines = [&] {
            return std::ranges::count_if(user.find<SceneView>("Picture")->scene().shapes, [](const Shape& shape) {
                return std::holds_alternative<Box>(shape) && std::get<Box>(shape).strokeWidth == metrics::boldStroke;
            });
        };
        QCOMPARE(outlines(), 0);
        WindowDriver::hover(user.canvas(), user.spot(Hotspot::Kind::Piece, 33));
        QTRY_COMPARE(outlines(), 2);
    }

    void anArrayGoesToTheWorkbenchAndBack()
    {
        WindowDriver user;
        user.drop(asQString(sourcePath("tests/data/h100/kernels/transpose_tiled.cu")));
        const std::string source = user.scenario().input.source;
        user.click("Open in Tile");
        clickBest(user);
        user.click("Try on the array");
        QVERIFY(conflicts(user) == 0 && user.scenario().input.source == source);
        user.click("Count tile as written");
        QCOMPARE(conflicts(user), 64U * 32 * 31);

        user.click("Tile");
        user.click("Rewrite source");
        VERIFY_CONTAINS(user.label("Rewrite proof"), "The same");
        VERIFY_CONTAINS(user.find<QPlainTextEdit>("Diff")->toPlainText(), "-    tile[threadIdx.y + j][threadIdx.x] =");
        user.click("Apply");
        QVERIFY(conflicts(user) == 0 && user.scenario().input.source != source
                && user.scenario().input.kernelOptions.relayouts.empty());
    }

    void beforeAndAfterSaysWhetherTheResultHolds()
    {
        WindowDriver user;
        user.click("Kernel");
        user.press("Ctrl+B");
        user.type("PAD value", "1");
        VERIFY_CONTAINS(user.label("Proof"), "The result: the same");
        user.paste("Kernel source", asQString(user.scenario().input.source).replace("tile[x][y]", "tile[y][x]"));
        VERIFY_CONTAINS(user.label("Proof"), "not the same. out[1] differs");
    }

    void everyPresetIsDrawnCleanly()
    {
        for (const TilePreset& preset : tilePresets()) {
            for (const char* layout : {"Sw<2,3,3> o (64,64):(72,1)", "(64,256):(1,64)"}) {
                const TileInput tile{.layout = layout,
                                     .type = preset.name.ends_with("k32.a") || preset.name.ends_with("k32.b") ? "char"
                                                                                                              : "half",
                                     .uses = {{preset.name}},
                                     .showsBits = true};
                Scenario scenario{.gpu = {preset.group == "mfma" ? "gfx942" : "sm_90"},
                                  .input = {.kind = InputKind::Tile, .tile = tile}};
                if (preset.name.starts_with("mma.m8n8k4"))
                    scenario.input.tile.type = "double";
                for (const FigureOptions& options : {FigureOptions{}, FigureOptions{.size = {600, 400}}}) {
                    const QString fault = textFault(stillOf(scenarioFigure(scenario), options));
                    QVERIFY2(fault.isEmpty(), qPrintable(asQString(preset.name) + ": " + fault));
                }
            }
        }
    }

    void theCommandsWorkHeadless()
    {
        const QStringList tile{"--tile", "128B",   "--shape", "64x64",       "--type", "half",
                               "--use",  "vector", "--use",   "ldmatrix.x4", "--json"};
        QCOMPARE(runProgram(QStringList{"analyze"} + tile).total("shared", "load", "wavefronts"), 4);
        QCOMPARE(runProgram({"advise", "--tile", "32x32", "--use", "column", "--json"}).json()["fixes"][0]["source"],
                 "Sw<5,0,5> o (32,32):(32,1)");
        QCOMPARE(runProgram({"layout", "(2,2):(3,1)", "--json"}).json()["offsets"], QJsonValue(QJsonArray{0, 3, 1, 4}));
        VERIFY_CONTAINS(runProgram({"layout", "(2,2):(3"}).errors, "layout:1:9: expected");
        const QTemporaryDir folder;
        QCOMPARE(
            runProgram({"render", "--tile", "32x32", "--use", "row", "--bits", "-o", folder.filePath("a.svg")}).status,
            0);
        VERIFY_CONTAINS(fileText(folder.filePath("a.svg").toStdString()), "choose the bank");

        const auto kernel = [](const char* name) {
            return asQString(sourcePath(fmt::format("tests/data/h100/kernels/{}.cu", name)));
        };
        QCOMPARE(runProgram({"analyze", kernel("transpose_tiled"), "--relayout", "tile=pad:1", "--json"})
                     .total("shared", "load", "conflicts"),
                 0);
        const Outcome same = runProgram({"verify", kernel("transpose_tiled"), kernel("transpose_padded"), "--json"});
        QVERIFY(same.status == 0 && same.json()["same"] == true);
        const Outcome other = runProgram({"verify", kernel("transpose_tiled"), kernel("offset_copy"), "--json"});
        QVERIFY(other.status == 3 && other.json()["same"] == false);
        const QString rewritten
            = runProgram({"advise", kernel("molecules_aos"), "--json"}).json()["fixes"][0]["source"].toString();
        QCOMPARE(runProgram({"verify", kernel("molecules_aos"), "-"}, rewritten.toStdString()).status, 0);
    }
};

COALESCOPE_SUITE(TileWindowTest)

} // namespace coalescope::test

#include "tilewindowtest.moc"
