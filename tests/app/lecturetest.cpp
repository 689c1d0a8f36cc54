#include "app/window/stage/stage.h"
#include "model/lessons/course.h"
#include "tests/support/scenarios.h"
#include "tests/support/suites.h"
#include "tests/support/windowdriver.h"
#include "views/widgets/editors/codeeditor.h"
#include "views/widgets/picture/requestcanvas.h"
#include "views/widgets/picture/transport.h"
#include "views/widgets/results/glossarylabel.h"

#include <QLineEdit>
#include <QObject>
#include <QPoint>
#include <QTest>

namespace coalescope::test {

/// The launch view in the window, and a lecture given with a clicker.
class LectureTest : public QObject {
    Q_OBJECT

    static void open(WindowDriver& user, const char* example)
    {
        user.window.workspace().document.reset(exampleNamed(example));
        user.settle();
    }

    static void clickAndWait(WindowDriver& user)
    {
        user.press("PgDown");
        user.settle();
        Transport& transport = user.window.stage().transport();
        transport.seek(transport.destination());
        user.settle();
    }

    static QPoint spotOf(SceneView* view, Hotspot::Kind kind, int index)
    {
        for (const Hotspot& spot : view->scene().hotspots) {
            if (spot.kind == kind
                && (kind == Hotspot::Kind::Block ? spot.address == static_cast<Address>(index) : spot.index == index))
                return view->fromScene(spot.rect.center()).toPoint();
        }
        failTest("the map has no such spot");
    }

private slots:
    void theRestOfTheWindowFollowsTheTransport()
    {
        WindowDriver user;
        open(user, "product-naive");
        QCOMPARE(user.label("Step"), "k = 0 · request 1 of 33");
        for (int step = 1; step <= 3; ++step) {
            user.click("Next step");
            waitUntil("the step", [&] { return user.window.stage().transport().time() == step; });
        }
        user.settle();
        QCOMPARE(user.label("Step"), "k = 1 · request 4 of 33");
        QVERIFY(user.scenario().selection == (Selection{1, RequestPosition{1, 2, 1}}));
        QCOMPARE(user.label("Figure 1"), "1");
        QVERIFY(!user.window.workspace().document.edited());

        user.click("Block");
        user.settle();
        QCOMPARE(user.label("Step"), "k = 1 · round 4 of 33");
        VERIFY_CONTAINS(user.picture(), "other warps");
    }

    void playingGoesOnPastTheDrawnStretch()
    {
        WindowDriver user;
        Scenario scenario = exampleNamed("product-naive");
        scenario.input.kernelOptions.values = {{"n", "400"}};
        user.window.workspace().document.reset(scenario);
        user.settle();
        Transport& transport = user.window.stage().transport();
        for (int leap = 0; leap < 10; ++leap) {
            transport.seek(transport.lastStep());
            user.settle();
        }
        QCOMPARE(user.label("Step"), "request 801 of 801");
    }

    void theMapsChooseTheBlockAndTheWarp()
    {
        WindowDriver user;
        open(user, "product-naive");
        auto* maps = user.find<SceneView>("Warps of the kernel");
        QTest::mouseClick(maps->viewport(), Qt::LeftButton, {}, spotOf(maps, Hotspot::Kind::Block, 2));
        user.settle();
        QTest::mouseClick(maps->viewport(), Qt::LeftButton, {}, spotOf(maps, Hotspot::Kind::Thread, 43));
        user.settle();
        VERIFY_CONTAINS(user.picture(), "block (0, 1) · warp 5");

        const std::size_t shapes = user.window.stage().canvas().scene().shapes.size();
        WindowDriver::hover(maps->viewport(), spotOf(maps, Hotspot::Kind::Thread, 9));
        // A row of A, a column of B and an element of C: three outlines of four sides.
        QCOMPARE(user.window.stage().canvas().scene().shapes.size(), shapes + 12);
    }

    void aShapeFollowsASliderAndCanBeOverruled()
    {
        WindowDriver user;
        open(user, "product-naive");
        user.type("n value", "24");
        user.settle();
        QCOMPARE(user.find<QLineEdit>("Shape of B")->placeholderText(), "24 × 24");
        user.type("Shape of B", "48 x 12");
        user.settle();
        VERIFY_CONTAINS(user.picture(), "48 × 12");
        user.press("Ctrl+Z");
        user.settle();
        QCOMPARE(user.find<QLineEdit>("Shape of B")->text(), "");
    }

    void theFirstLectureNeedsOnlyPageDown()
    {
        WindowDriver user({1280, 720});
        const CourseUnit& unit = courseUnits().front();
        QVERIFY(unit.isFirstLecture && unit.minutes() == 15);
        const LessonRun& run = user.window.session().lesson;
        user.window.session().startLesson(builtInLessons().front());
        user.press("F5");
        // The projector, whatever screen the test has.
        user.window.showNormal();
        user.window.resize(1280, 720);
        user.settle();
        const Transport& transport = user.window.stage().transport();
        for (const CourseUnit::Entry& entry : unit.entries) {
            for (const LessonPage& page : findLesson(entry.lesson)->pages) {
                QVERIFY(run.page() == page);
                QCOMPARE(run.awaitsAnswer(), !page.question.empty());
                if (run.awaitsAnswer())
                    clickAndWait(user);
                QVERIFY2(transport.time() == 0 || (!page.question.empty() && page.scenario.view == View::Launch),
                         page.text.c_str());
                QCOMPARE(user.window.stage().canvas().verticalScrollBar()->maximum(), 0);
                if (user.shows("Kernel source"))
                    QCOMPARE(user.find<CodeEditor>("Kernel source")->verticalScrollBar()->maximum(), 0);
                int clicks = 0;
                while (run.page() == page && ++clicks < 12)
                    clickAndWait(user);
                QVERIFY2(clicks <= 9, page.text.c_str());
            }
        }
    }

    void aWrongChoiceIsExplainedAndTheRightOneReveals()
    {
        WindowDriver user;
        user.window.session().lesson.start(*findLesson("first-warp"), 1);
        user.settle();
        user.click("Choice A");
        VERIFY_CONTAINS(user.find<GlossaryLabel>("Lesson result")->words(), "Not quite. That many would hold");
        QVERIFY(user.window.workspace().view.costHidden());
        user.click("Choice C");
        VERIFY_CONTAINS(user.find<GlossaryLabel>("Lesson result")->words(), "Right. Each lane needs");
        VERIFY_CONTAINS(user.picture(), "8 sectors where 2 would do");

        user.trigger("Speaker notes");
        VERIFY_CONTAINS(user.find<GlossaryLabel>("Notes")->words(), "show of hands");
        VERIFY_CONTAINS(user.find<GlossaryLabel>("Answers")->words(), "two lanes to a sector");
    }

    void aMarkedChoiceKeepsItsLargeType()
    {
        WindowDriver user;
        user.window.session().lesson.start(*findLesson("first-warp"), 1);
        user.settle();
        const int small = user.find("Choice B")->fontMetrics().height();
        user.press("F5");
        user.click("Choice A");
        user.click("Choice C");
        const int large = user.find("Choice B")->fontMetrics().height();
        QVERIFY(large > small);
        QCOMPARE(user.find("Choice A")->fontMetrics().height(), large);
        QCOMPARE(user.find("Choice C")->fontMetrics().height(), large);
        user.press("Esc");
        QCOMPARE(user.find("Choice C")->fontMetrics().height(), small);
    }

    void escapeClosesTheNotesBeforeThePresentation()
    {
        WindowDriver user;
        user.window.session().lesson.start(*findLesson("first-warp"), 0);
        user.press("F5");
        user.press("N");
        QVERIFY(user.shows("Notes"));
        QTest::keyClick(user.canvas(), Qt::Key_Escape);
        QVERIFY(!user.shows("Notes") && user.window.presenting());
    }

    void aPageOrAClickSetsTheSpotlight()
    {
        WindowDriver user;
        user.window.session().lesson.start(*findLesson("banks"), 0);
        user.settle();
        // Words 0 and 8 are in bank 0.
        QCOMPARE(user.window.workspace().view.selected(), laneBit(0) | laneBit(4));
        user.window.session().lesson.turnPage(1);
        user.press("F5");
        user.settle();
        QTest::mouseClick(user.canvas(), Qt::LeftButton, {}, user.spot(Hotspot::Kind::Lane, 3));
        QCOMPARE(user.window.workspace().view.selected(), laneBit(3));
        QCOMPARE(user.scenario().input.kind, InputKind::Pattern);
    }

    void turningThePageStopsTheAnimation()
    {
        WindowDriver user;
        user.window.session().lesson.start(*findLesson("warps-and-sectors"), 0);
        user.settle();
        user.click("Play");
        user.click("Next page");
        user.settle();
        QVERIFY(!user.window.stage().transport().playing());
        QVERIFY(std::isinf(user.window.stage().canvas().frame().time));
    }

    void fixesWaitForTheAnswer()
    {
        WindowDriver user;
        LessonRun& run = user.window.session().lesson;
        user.trigger("Suggest a fix");
        for (const int page : {1, 2}) {
            run.start(*findLesson("transposing"), page);
            user.settle();
            QVERIFY(!user.shows("Fixes"));
        }
        user.click("Show a solution");
        user.settle();
        QVERIFY(user.shows("Fixes"));
        run.start(*findLesson("when-padding-fails"), 1);
        user.settle();
        QVERIFY(user.shows("Fixes"));
    }
};

COALESCOPE_SUITE(LectureTest)

} // namespace coalescope::test

#include "lecturetest.moc"
