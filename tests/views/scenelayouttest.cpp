#include "model/lessons/course.h"
#include "model/memory/rules.h"
#include "tests/support/requests.h"
#include "tests/support/scenarios.h"
#include "tests/support/scenechecks.h"
#include "views/export/figureexport.h"

#include <QDir>
#include <QRegularExpression>

namespace coalescope::test {

class SceneLayoutTest : public QObject {
    Q_OBJECT

    static constexpr std::array rooms{QSizeF(560, 330), QSizeF(680, 590), QSizeF(900, 0), QSizeF(1400, 560)};
    static const Theme& light() { return Theme::of(Theme::Kind::Light); }

    static std::vector<Picture> picturesFor(const Scenario& scenario)
    {
        return picturesOf(exhibitsOf(scenario, exhibitOf(scenario)), {.allParts = true});
    }

private slots:
    void everyViewOfEveryExampleIsLegible()
    {
        for (const ViewType& type : viewTypes()) {
            int drawn = 0;
            for (const LessonPage* example : builtInExamples()) {
                Scenario scenario = example->scenario;
                scenario.view = type.view;
                Scene scene;
                if (!refusal([&] { scene = stillOf(scenarioFigure(scenario), {}); }).isEmpty())
                    continue;
                ++drawn;
                const QString fault = textFault(scene);
                QVERIFY2(fault.isEmpty(),
                         qPrintable(QString("%1 of %2: %3").arg(type.title, asQString(example->example), fault)));
            }
            QVERIFY2(drawn > 0, type.title);
        }
    }
    void sectorsAreAllNamedOrNoneIs()
    {
        const std::vector<Picture> pictures = picturesFor(patternScenario("threadIdx.x * 3"));
        QSet<qsizetype> counts;
        for (int width = 560; width < 900; width += 5)
            counts << textOf(composeFigure(pictures, {}, {}, light(), QSizeF(width, 0)))
                          .count(QRegularExpression("sector \\d"));
        QCOMPARE(counts, (QSet<qsizetype>{0, 12}));
    }

    void noTextOverlapsOrIsClipped()
    {
        std::mt19937_64 random(5);
        int scenes = 0;
        for (const Architecture& gpu : builtInArchitectures()) {
            for (int i = 0; i < 60; ++i) {
                const Instruction instruction{allSpaces[i % 3 ? random() % 2 : random() % 4],
                                              allOperations[i % 4 ? 0 : random() % 3], 1 << random() % 6};
                if (!gpu.supports(instruction))
                    continue;
                Request request = randomRequest(random, instruction, gpu.warpSize);
                for (Address& address : request.addresses)
                    address += i % 5 == 0 && instruction.space == Space::Global ? 0x7F3A'5C00'0000 : 0;
                const std::vector pictures{
                    Picture(gpu, {.parts = {request}, .label = "tile[threadIdx.y][threadIdx.x]"}, random() % 2)};
                const QSizeF room = rooms[random() % rooms.size()];
                const double last = pictures.front().lastStep();
                for (double time : {last, static_cast<double>(random() % 1000) / 1000 * last}) {
                    const PictureState frame{time, random() % 3 ? 0 : laneBit(static_cast<int>(random() % 32))};
                    const QString fault = textFault(composeFigure(pictures, frame, {}, light(), room));
                    QVERIFY2(fault.isEmpty(),
                             qPrintable(QString("%1, %2, case %3 at %4: %5")
                                            .arg(asQString(gpu.id), asQString(instruction.text()))
                                            .arg(i)
                                            .arg(time)
                                            .arg(fault)));
                    ++scenes;
                }
            }
        }
        QVERIFY(scenes > 2000);
    }

    void aPictureFitsTheRoomItIsGiven()
    {
        for (const Scenario& scenario :
             {patternScenario("threadIdx.x + 1"), patternScenario("threadIdx.x * 1000", "gfx942"),
              patternScenario("threadIdx.x * 32", "sm_90", Space::Shared)}) {
            const Scene scene = composeFigure(picturesFor(scenario), {}, {}, light(), {640, 430});
            QVERIFY2(scene.size.height() < 431, qPrintable(QString::number(scene.size.height())));
        }
    }

    void widePatternsFoldUntouchedLines()
    {
        const QString text
            = textOf(composeFigure(picturesFor(patternScenario("threadIdx.x * 256")), {}, {}, light(), {900, 0}));
        VERIFY_CONTAINS(text, "7 lines skipped");
        VERIFY_CONTAINS(text, "31744\n");
    }

    void aFoldNeverHidesTheCurrentWavefront()
    {
        const std::vector<Picture> pictures = picturesFor(patternScenario("threadIdx.x * 32", "sm_90", Space::Shared));
        for (int wavefront = 0; wavefront < 32; ++wavefront) {
            const Scene scene = composeFigure(pictures, {wavefront + 2.0}, {}, light(), {640, 400});
            QVERIFY(std::any_of(scene.hotspots.begin(), scene.hotspots.end(), [&](const Hotspot& spot) {
                return spot.kind == Hotspot::Kind::Wavefront && spot.index == wavefront;
            }));
        }
    }

    void comparisonsAreCleanToo()
    {
        for (const QFileInfo& file : QDir(asQString(sourcePath("tests/data/h100/kernels"))).entryInfoList({"*.cu"})) {
            Scenario scenario = kernelScenario(fileText(file.filePath().toStdString()));
            scenario.comparison = {{"", {"sm_20"}}, {"", {"gfx950"}}};
            const std::vector<Picture> pictures = picturesFor(scenario);
            for (const QSizeF& room : rooms) {
                const QString fault
                    = pictures.empty() ? QString() : textFault(composeFigure(pictures, {}, {}, light(), room));
                QVERIFY2(fault.isEmpty(), qPrintable(file.fileName() + ": " + fault));
            }
        }
    }
};

COALESCOPE_SUITE(SceneLayoutTest)

} // namespace coalescope::test

#include "scenelayouttest.moc"
