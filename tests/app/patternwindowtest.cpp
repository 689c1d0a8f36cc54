#include "app/window/stage/stage.h"
#include "tests/support/windowdriver.h"
#include "views/charts/generationchart.h"
#include "views/controls/appearance.h"
#include "views/widgets/picture/requestcanvas.h"
#include "views/widgets/picture/transport.h"

#include <QtWidgets>

namespace coalescope::test {

class PatternWindowTest : public QObject {
    Q_OBJECT

private slots:
    void aNumberBoxHasRoomForItsNumber()
    {
        WindowDriver user;
        const QWidget* box = user.find("stride value");
        QVERIFY(box->findChild<QLineEdit*>()->width() > box->width() / 2);
    }

    void opensOnAWorkingExample()
    {
        WindowDriver user;
        QVERIFY(user.window.windowTitle().endsWith("Coalescope"));
        VERIFY_CONTAINS(user.picture(), "5 sectors where 4 would do");
        QCOMPARE(user.label("Figure 3"), "160");
        QCOMPARE(user.label("Confidence"), "measured on H100");
    }

    void anErrorIsUnderlinedWhileThePictureStays()
    {
        WindowDriver user;
        user.paste("Index", "threadIdx.x * 2");
        QTest::keyClicks(user.find("Index"), " $");
        user.settle();
        VERIFY_CONTAINS(user.picture(), "8 sectors where 4 would do");
        QVERIFY(!user.label("Pattern error").isEmpty());
        QCOMPARE(user.find<QPlainTextEdit>("Index")->extraSelections().back().cursor.selectedText(), "$");
        user.press("Backspace");
        QVERIFY(!user.shows("Pattern error"));
    }

    void tabGoesFromTheExpressionsToTheirSliders()
    {
        WindowDriver user;
        user.type("Index", "threadIdx.x * gap");
        for (const char* next : {"gap slider", "gap value", "Memory space"}) {
            user.press("Tab");
            QCOMPARE(QApplication::focusWidget()->objectName(), next);
        }
    }

    void aSliderDragIsOneUndoStep()
    {
        WindowDriver user;
        user.type("Index", "threadIdx.x * gap");
        user.choose("Memory space", "Shared");
        auto* slider = user.find<QSlider>("gap slider");
        user.drag(slider, {10, slider->height() / 2}, {slider->width() + 20, slider->height() / 2});
        VERIFY_CONTAINS(user.picture(), "32-way bank conflict");
        user.press("Ctrl+Z");
        VERIFY_CONTAINS(user.picture(), "Conflict-free");
        user.press("Ctrl+Shift+Z");
        QCOMPARE(user.find<QDoubleSpinBox>("gap value")->value(), 64);
    }

    void draggingAnArrowMakesLanesUndoably()
    {
        WindowDriver user;
        const Scenario before = user.scenario();
        user.drag(user.canvas(), user.spot(Hotspot::Kind::Lane, 31), user.address(0));
        QVERIFY(user.scenario().input.kind == InputKind::Lanes);
        QCOMPARE(user.scenario().input.lanes.addresses[31], 0U);
        VERIFY_CONTAINS(user.picture(), "Coalesced: 4 sectors");
        QTest::mouseClick(user.canvas(), Qt::LeftButton, {}, user.spot(Hotspot::Kind::Lane, 5));
        user.settle();
        QVERIFY(!user.scenario().input.lanes.addresses[5]);
        user.press("Ctrl+Z");
        user.press("Ctrl+Z");
        QVERIFY(user.scenario() == before);
    }

    void draggingToABankMovesTheLaneThere()
    {
        WindowDriver user;
        user.type("Index", "threadIdx.x * 33");
        user.choose("Memory space", "Shared");
        user.drag(user.canvas(), user.spot(Hotspot::Kind::Lane, 2), user.spot(Hotspot::Kind::Bank, 7));
        QCOMPARE(user.scenario().input.lanes.addresses[2], 4U * (64 + 7));
        VERIFY_CONTAINS(user.label("Why"), "Lanes 2, 7 want different words of bank 7");
    }

    void selectedLanesShiftAndReverse()
    {
        WindowDriver user;
        user.click("Lanes");
        QTest::mouseClick(user.canvas(), Qt::LeftButton, Qt::ControlModifier, user.spot(Hotspot::Kind::Lane, 0));
        QTest::mouseClick(user.canvas(), Qt::LeftButton, Qt::ShiftModifier, user.spot(Hotspot::Kind::Lane, 2));
        QCOMPARE(user.find<QTableView>("Lane addresses")->selectionModel()->selectedRows().size(), 3);
        user.click("Shift lanes down");
        user.click("Reverse lanes");
        const ThreadAddresses& addresses = user.scenario().input.lanes.addresses;
        QVERIFY(ThreadAddresses(addresses.begin(), addresses.begin() + 4) == (ThreadAddresses{8, 4, 0, 16}));
    }

    void pastedAddressesAreCountedOnEachGpu()
    {
        WindowDriver user;
        QString list;
        for (int lane = 1; lane < 16; ++lane)
            list += QString("Thread %1 -> Address %2\n").arg(lane).arg(128 + 4 * lane);
        user.paste("Picture", list + "T0 → 0xC0");
        QCOMPARE(user.label("Figure 1"), "3");
        user.choose("GPU", "sm_11");
        VERIFY_CONTAINS(user.picture(), "16 transactions where 1 would do");
        user.choose("GPU", "sm_12");
        VERIFY_CONTAINS(user.picture(), "128 B · lanes 0–15");
    }

    void theWarpMapPicksAWarp()
    {
        WindowDriver user;
        user.click("More settings");
        user.type("Block size", "16,4");
        user.type("Index", "threadIdx.y * 16 + threadIdx.x");
        auto* map = user.find<SceneView>("Warps of the block");
        QTest::mouseClick(map->viewport(), Qt::LeftButton, {}, map->scene().hotspots.back().rect.center().toPoint());
        user.settle();
        VERIFY_CONTAINS(user.picture(), "warp 1");
        VERIFY_CONTAINS(user.picture(), "sector 7");
    }

    void eachRequestOfAFloat3CanBeViewed()
    {
        WindowDriver user;
        user.choose("Element type", "float3");
        user.click("3");
        VERIFY_CONTAINS(user.picture(), "access 3 of 3");
        user.click("All");
        QCOMPARE(user.window.stage().canvas().pictures().size(), 3U);
    }

    void theTransportPlaysStepsAndThenRests()
    {
        WindowDriver user;
        const Transport& transport = user.window.stage().transport();
        user.choose("Speed", "8×");
        user.find("Picture")->setFocus();
        user.press("Home");
        VERIFY_CONTAINS(user.picture(), "The warp issues one global load");
        user.press("Right");
        user.click("Next step");
        QTRY_COMPARE(transport.time(), 2.0);
        VERIFY_CONTAINS(user.picture(), "28 of 32 B used");
        user.click("Previous step");
        QTRY_COMPARE(transport.time(), 1.0);
        user.press("Space");
        QVERIFY(transport.playing());
        QTRY_VERIFY_WITH_TIMEOUT(!transport.playing(), 30'000);
        QCOMPARE(user.label("Step"), "Step 8 of 8 · tally");
    }

    void hoverLightsPartnersAndExplains()
    {
        WindowDriver user;
        user.hover(user.canvas(), user.spot(Hotspot::Kind::Transfer, 1));
        QCOMPARE(user.window.stage().canvas().frame().hovered, laneRun(7, 8));
        QHelpEvent help(QEvent::ToolTip, user.spot(Hotspot::Kind::Lane, 31), {});
        QApplication::sendEvent(user.canvas(), &help);
        VERIFY_CONTAINS(QToolTip::text(), "4 B at 128");
    }

    void aBarOfTheChartSwitchesGpu()
    {
        WindowDriver user;
        user.click("On other GPUs");
        QVERIFY(WindowDriver().shows("Generations"));
        auto* chart = user.find<GenerationChart>("Generations");
        QCOMPARE(chart->costs()[0].counts->bytesMoved, 1024U);
        QCOMPARE(chart->costs()[1].counts->bytesMoved, 224U);
        const QPoint bar = chart->positionOf(100, 2);
        QTest::mouseClick(chart->childAt(bar), Qt::LeftButton, {}, bar);
        user.settle();
        VERIFY_CONTAINS(user.picture(), "2 lines where 1 would do");
        user.choose("GPU L1 mode", "L2 only");
        VERIFY_CONTAINS(user.picture(), "5 sectors where 4 would do");
    }

    void hexZoomAndTheme()
    {
        WindowDriver user;
        user.press("Ctrl+H");
        VERIFY_CONTAINS(user.picture(), "0xA0");
        user.press("Ctrl+H");
        user.press("Ctrl+=");
        QVERIFY(user.window.stage().canvas().horizontalScrollBar()->maximum() > 0);
        user.trigger("Dark theme");
        QVERIFY(user.canvas()->grab().toImage().pixelColor(2, 2).lightness() < 50);
        user.trigger("Light theme");
    }

    void fitsAProjector()
    {
        WindowDriver user({1280, 720});
        for (const char* tab : {"Lanes", "Kernel", "Trace", "Pattern"}) {
            user.click(tab);
            QCOMPARE(user.window.size(), QSize(1280, 720));
            QCOMPARE(user.window.stage().canvas().verticalScrollBar()->maximum(), 0);
        }
    }
};

COALESCOPE_SUITE(PatternWindowTest)

} // namespace coalescope::test

#include "patternwindowtest.moc"
