#include "model/analysis/touches.h"
#include "model/lessons/course.h"
#include "tests/support/scenarios.h"
#include "tests/support/scenechecks.h"
#include "tests/support/suites.h"
#include "views/export/figureexport.h"
#include "views/figures/launch/launchview.h"
#include "views/scene/markup.h"

#include <QDir>
#include <QFileInfo>
#include <QObject>
#include <QRectF>
#include <QRegularExpression>
#include <QSizeF>
#include <QString>
#include <QStringList>
#include <QTest>

#include <array>
#include <map>
#include <string>
#include <utility>

namespace coalescope::test {

class LaunchViewTest : public QObject {
    Q_OBJECT

    /// The canvas in a window of 1280 × 720, the same while presenting, and a figure.
    static constexpr std::array rooms{QSizeF(608, 400), QSizeF(780, 380), QSizeF(900, 0)};

    static Drawing drawingOf(const Scenario& scenario, View view = View::Launch)
    {
        const Exhibit live = exhibitOf(scenario);
        return typeOf(view).draw({live, exhibitsOf(scenario, live), {.follow = scenario.follow}}, {});
    }

    static Scene sceneAt(const Drawing& drawing, PictureState state = {})
    {
        return drawing.compose(state, {}, Theme::of(Theme::Kind::Light), {900, 0});
    }

    static QString faultsOf(const Scenario& scenario, View view, const QString& name)
    {
        Drawing drawing;
        if (!refusal([&] { drawing = drawingOf(scenario, view); }).isEmpty())
            return {};
        for (const QSizeF& room : rooms) {
            for (const double time : {static_cast<double>(drawing.restStep()), drawing.lastStep() * 0.37,
                                      static_cast<double>(drawing.lastStep())}) {
                const Scene scene
                    = drawing.compose({time}, {.maps = room.width() > 700}, Theme::of(Theme::Kind::Dark), room);
                if (const QString fault = textFault(scene); !fault.isEmpty())
                    return QString("%1, %2 wide, at %3: %4\n").arg(name).arg(room.width()).arg(time).arg(fault);
                // The window shrinks a scene by this much before it scrolls.
                if (room.height() > 0 && scene.size.height() * 0.72 > room.height() && scenario.comparison.size() < 2)
                    return QString("%1 is %2 high\n").arg(name).arg(scene.size.height());
            }
        }
        return {};
    }

    /// Where the lanes of the request are, by lane.
    static std::map<int, QRectF> laneCells(const Scene& scene)
    {
        std::map<int, QRectF> cells;
        for (const Hotspot& spot : scene.hotspots) {
            for (int lane : Lanes(spot.kind == Hotspot::Kind::Element ? spot.lanes : 0))
                cells.try_emplace(lane, spot.rect);
        }
        return cells;
    }

private slots:
    void noLabelOfAnyKernelOrPageOverlapsOrIsClipped()
    {
        QString faults;
        for (const View view : {View::Launch, View::Caches}) {
            for (const QFileInfo& file : QDir(asQString(sourcePath("tests/data/h100/kernels"))).entryInfoList({"*.cu"}))
                faults += faultsOf(kernelScenario(fileText(file.filePath().toStdString())), view, file.fileName());
            for (const Lesson& lesson : builtInLessons()) {
                for (const LessonPage& page : lesson.pages)
                    faults += faultsOf(page.scenario, view, asQString(lesson.id + ' ' + page.example));
            }
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults));
    }

    void awkwardPatternsAreLegible()
    {
        QString faults;
        for (const char* gpu : {"classroom4", "classroom", "sm_10", "sm_90", "gfx942"}) {
            for (const char* index :
                 {"threadIdx.x", "threadIdx.x * 7", "threadIdx.x * 1000000", "(int)threadIdx.x * -9",
                  "threadIdx.x * threadIdx.x * 977", "threadIdx.x - 3", "5"}) {
                for (const auto& [space, type] : {std::pair(Space::Global, "char"),
                                                  {Space::Global, "float3"},
                                                  {Space::Shared, "float4"},
                                                  {Space::Local, "float"}})
                    faults += faultsOf(patternScenario(index, gpu, space, type), View::Launch,
                                       QString("%1 %2 %3").arg(gpu, type, index));
            }
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults));
    }

    void aWarpWalksDownAColumnOrAlongARow()
    {
        Scenario naive = exampleNamed("product-naive");
        naive.selection.position->occurrence = 5;
        const Drawing drawing = drawingOf(naive);
        // 16 trips of two loads, and the store.
        QCOMPARE(drawing.stepTitles[drawing.restStep()], "k = 5 · request 11 of 33");
        const Scene scene = sceneAt(drawing);
        for (const char* words : {"8 sectors where 2 would do", "walks down a column", "next · 1 sector", "row 8\n",
                                  "row 15\n", "Block (1, 0)", "n = 16"})
            VERIFY_CONTAINS(textOf(scene), words);
        const auto down = laneCells(scene);
        QCOMPARE(down.at(7).left(), down.at(0).left());
        QCOMPARE(down.at(7).top() - down.at(0).top(), 7 * down.at(0).height());

        const auto along = laneCells(sceneAt(drawingOf(exampleNamed("product-swapped"))));
        QCOMPARE(along.at(7).top(), along.at(0).top());
    }

    void curvesStartUnderTheirLanes()
    {
        const Drawing drawing = drawingOf(exampleNamed("product-tiled"));
        for (const QSizeF& room : rooms) {
            const Scene scene = drawing.compose({0}, {.maps = true}, Theme::of(Theme::Kind::Light), room);
            for (const auto& [lane, cell] : laneCells(scene)) {
                QVERIFY(std::ranges::any_of(scene.shapes, [x = cell.center().x()](const Shape& shape) {
                    const auto* curve = std::get_if<Curve>(&shape);
                    return curve && std::abs(curve->points.front().x() - x) < 1;
                }));
            }
        }
    }

    void aGivenShapeSaysIfItIsTooSmall()
    {
        Scenario scenario = exampleNamed("product-naive");
        for (const auto& [shape, isTooSmall] : {std::pair("4x8", true), {"8x32", false}}) {
            scenario.input.kernelOptions.shapes = {{"A", shape}};
            QCOMPARE(textOf(sceneAt(drawingOf(scenario))).contains("the shape given to A is too small"), isTooSmall);
        }
    }

    void aTileArrivesAndIsUsedAfterTheBarrier()
    {
        const Drawing drawing = drawingOf(exampleNamed("product-tiled"));
        // Twice: four copies, a barrier, 16 reads and a barrier. Then the store.
        QCOMPARE(drawing.stepTitles.size(), 2 * 22 + 1);
        QCOMPARE(drawing.stepTitles[4], "barrier");
        QCOMPARE(drawing.stepTitles[29], "t = 8, k = 1 · round 27 of 41");
        VERIFY_CONTAINS(textOf(sceneAt(drawing, {4})), "A barrier");
        VERIFY_CONTAINS(textOf(sceneAt(drawing, {5})), "As in the banks");
        // Each of 8 warps loads 2 sectors of A and of B in both trips, and stores 2.
        VERIFY_CONTAINS(textOf(sceneAt(drawing, {44})), "80 sectors so far for this block");
    }

    void aHugeMatrixIsSeenThroughALens()
    {
        Scenario scenario = exampleNamed("product-naive");
        scenario.input.kernelOptions = {.grid = Dim3{512, 512}, .values = {{"n", "4096"}}};
        scenario.selection.position = {300, 1, 3000};
        const Drawing drawing = drawingOf(scenario);
        QVERIFY(drawing.playlist->startsLate && drawing.playlist->endsEarly);
        QCOMPARE(drawing.stepTitles[drawing.restStep()], "k = 3000 · request 6,001 of 8,193");
        const Scene scene = sceneAt(drawing);
        for (const char* words : {"4096 × 4096", "row 2400\n", "3000\n", "roughly"})
            VERIFY_CONTAINS(textOf(scene), words);
        QCOMPARE(laneCells(scene).size(), 8U);
    }

    void anElementNamesWhoTouchesIt()
    {
        const LaunchReplay replay = replayLaunch(exhibitOf(exampleNamed("product-naive")), {});
        // Row 9 belongs to thread x = 1 of blocks (1, 0) and (1, 1), in each of their 8 warps.
        const std::string text = whoTouches(replay, 1, {9, 5});
        for (const char* words :
             {"A[9][5]", "lane 1 of warp 0, thread (1, 0), in block (1, 0)", "k = 5", "16 requests in the launch"})
            VERIFY_CONTAINS(text, words);
        QCOMPARE(touchesOfThread(replay, 20).size(), 33U);
    }

    void aQuestionGivesNoCostAway()
    {
        const QString text = textOf(sceneAt(drawingOf(exampleNamed("down-a-column")), {.hideCost = true}));
        QVERIFY2(!text.contains(QRegularExpression("\\d sectors?\n|so far|not used")), qPrintable(text));
    }

    void theCachesTellTheirTwoStories()
    {
        const Drawing rescue = drawingOf(exampleNamed("l1-rescue"), View::Caches);
        // The second warp finds one of its three sectors in L1, and five have come from DRAM by then.
        const QStringList second = textOf(sceneAt(rescue, {2})).split('\n');
        QVERIFY(second.contains("16 B") && second.contains("80 B"));
        const Drawing gather = drawingOf(exampleNamed("l2-gathers"), View::Caches);
        VERIFY_CONTAINS(textOf(sceneAt(gather, {2})), "128 B\nwaiting\nDRAM\n0 B\nwritten");
        VERIFY_CONTAINS(textOf(sceneAt(gather, {3})), "0 B\nwaiting\nDRAM\n128 B\nwritten");
        const Drawing overflow = drawingOf(exampleNamed("l1-overflows"), View::Caches);
        VERIFY_CONTAINS(textOf(sceneAt(overflow, {4.2})), "out\n");
    }

    void markdownLeavesArithmeticAlone()
    {
        const auto html = [](const QString& text) {
            return markupToHtml(text, [](const QString& prose) { return prose.toHtmlEscaped(); });
        };
        QCOMPARE(html("**bold** and *slanted*"), "<b>bold</b> and <i>slanted</i>");
        QCOMPARE(html("i*n + j*k, a * b * c, (x)*y*(z), <b>"), "i*n + j*k, a * b * c, (x)*y*(z), &lt;b&gt;");
        VERIFY_CONTAINS(html("Steps:\n- one\n- `*p*`"),
                        QRegularExpression("^Steps:<ul.*><li>one</li><li><span.*>\\*p\\*</span></li></ul>$"));
        QCOMPARE(html("32. That is all."), "32. That is all.");
        QCOMPARE(withoutMarkup("**a `b`** *c*"), "a b c");
    }
};

COALESCOPE_SUITE(LaunchViewTest)

} // namespace coalescope::test

#include "launchviewtest.moc"
