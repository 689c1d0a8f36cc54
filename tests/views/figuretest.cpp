#include "model/analysis/variations.h"
#include "model/lessons/course.h"
#include "model/scenario/scenariofile.h"
#include "tests/support/scenarios.h"
#include "tests/support/scenechecks.h"
#include "tests/support/suites.h"
#include "views/formats/figureformats.h"

#include <QByteArray>
#include <QColor>
#include <QImage>
#include <QObject>
#include <QPainterPath>
#include <QPointF>
#include <QRectF>
#include <QRegularExpression>
#include <QRegularExpressionMatch>
#include <QString>
#include <QStringList>
#include <QVector3D>
#include <QXmlStreamReader>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace coalescope::test {

class FigureTest : public QObject {
    Q_OBJECT

    static Scenario noted(Scenario scenario, const std::vector<std::string>& targets)
    {
        for (const std::string& target : targets)
            scenario.framing.add({parseCalloutTarget(target), "a note on " + target});
        return scenario;
    }

    static Scenario tileScenario(const std::string& layout)
    {
        return {.gpu = {"classroom"},
                .input = {.kind = InputKind::Tile, .tile = {.layout = layout, .uses = {{"load(lane, 2)"}}}},
                .view = View::Banks};
    }

    /// Each note's dot and then its bubble, as they are drawn.
    static std::vector<std::pair<QPointF, QRectF>> notesIn(const Scene& scene)
    {
        std::vector<std::pair<QPointF, QRectF>> notes;
        for (const ScenePart& part : scene.parts) {
            if (part.name == "note")
                notes.emplace_back(boundsOf(scene.shapes.at(part.firstShape + 1)).center(),
                                   boundsOf(scene.shapes.at(part.firstShape + 2)));
        }
        return notes;
    }

    /// Machado, Oliveira and Fernandes (2009), at full severity. The result is in CIE L*a*b*.
    static QVector3D seenWith(int deficiency, const QColor& colour)
    {
        const std::array<std::array<QVector3D, 3>, 3> matrices{{{{{0.152286F, 1.052583F, -0.204868F},
                                                                  {0.114503F, 0.786281F, 0.099216F},
                                                                  {-0.003882F, -0.048116F, 1.051998F}}},
                                                                {{{0.367322F, 0.860646F, -0.227968F},
                                                                  {0.280085F, 0.672501F, 0.047413F},
                                                                  {-0.011820F, 0.042940F, 0.968881F}}},
                                                                {{{1.255528F, -0.076749F, -0.178779F},
                                                                  {-0.078411F, 0.930809F, 0.147602F},
                                                                  {0.004733F, 0.691367F, 0.303900F}}}}};
        const auto linear = [](float value) {
            return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
        };
        QVector3D seen;
        for (int row = 0; row < 3; ++row)
            seen[row] = std::clamp(
                QVector3D::dotProduct(matrices.at(deficiency).at(row),
                                      {linear(colour.redF()), linear(colour.greenF()), linear(colour.blueF())}),
                0.0F, 1.0F);
        const auto root = [&](const QVector3D& weights) { return std::cbrt(QVector3D::dotProduct(weights, seen)); };
        const float y = root({0.2126F, 0.7152F, 0.0722F});
        return {116 * y, 500 * (root({0.4339F, 0.3762F, 0.1899F}) - y), 200 * (y - root({0.0177F, 0.1095F, 0.8728F}))};
    }

private slots:
    void bubblesCoverNothing()
    {
        std::mt19937 random(15);
        for (const char* example : {"misaligned", "product-naive", "product-tiled", "down-a-column"}) {
            for (const qreal width : {320, 900}) {
                const std::vector<std::string> targets{"lane:" + std::to_string(random() % 8), "lane:0",
                                                       "transaction:0"};
                const Scene scene = stillOf(scenarioFigure(noted(exampleNamed(example), targets)), {.size = {width}});
                QCOMPARE(notesIn(scene).size(), 3U);
                QVERIFY2(textFault(scene).isEmpty(), qPrintable(textFault(scene)));
                Scene bare = scene;
                bare.shapes.resize(std::ranges::find(scene.parts, "note", &ScenePart::name)->firstShape);
                const QImage image = toImage(bare, {.scale = 1});
                for (const auto& [dot, bubble] : notesIn(scene)) {
                    QImage blank = image.copy(bubble.toRect());
                    blank.fill(scene.background);
                    QVERIFY2(image.copy(bubble.toRect()) == blank, example);
                }
            }
        }
    }

    void aLeaderTouchesItsBubble()
    {
        for (const qreal width : {320, 500, 900}) {
            const Scenario scenario = noted(patternScenario("threadIdx.x + 1"), {"transaction:4"});
            const Scene scene = stillOf(scenarioFigure(scenario), {.size = {width}});
            const std::size_t first = std::ranges::find(scene.parts, "note", &ScenePart::name)->firstShape;
            const QPointF start = std::get<Polyline>(scene.shapes.at(first)).points.front();
            const auto& bubble = std::get<Box>(scene.shapes.at(first + 2));
            QPainterPath outline;
            outline.addRoundedRect(bubble.rect, bubble.radius, bubble.radius);
            QVERIFY(outline.intersects(QRectF(start - QPointF(0.5, 0.5), QSizeF(1, 1))));
        }
    }

    void aNoteStaysOnItsTargetAndIsSaved()
    {
        for (const int offset : {0, 5, 20}) {
            const Scenario scenario
                = noted(patternScenario("threadIdx.x + " + std::to_string(offset)), {"transaction:1"});
            QVERIFY(readScenario(writeScenario(scenario)) == scenario);
            const Scene scene = stillOf(scenarioFigure(scenario), {});
            const auto second = std::ranges::find_if(scene.hotspots, [](const Hotspot& spot) {
                return spot.kind == Hotspot::Kind::Transfer && spot.index == 1;
            });
            QCOMPARE(second->address % 256, static_cast<Address>(offset * 4 / 32 * 32 + 32));
            QVERIFY(second->rect.adjusted(-1, -1, 1, 1).contains(notesIn(scene).at(0).first));
        }
        VERIFY_CONTAINS(
            framingFaults(scenarioFigure(noted(patternScenario("threadIdx.x"), {"transaction:4"})), {}).at(0),
            "does not show transaction:4");
        for (const char* wrong : {"lane", "lane:-1", "lane:1:2", "row:1", "element:A,1", "element:,1,2", "bank:0@0"})
            VERIFY_CONTAINS(refusal([&] { parseCalloutTarget(wrong); }), "nothing to point at");
    }

    void aClickNamesWhatTheNoteThenFinds()
    {
        for (const Scenario& scenario :
             {exampleNamed("product-naive"), tileScenario("Sw<3,0,3> o (8,8):(8,1)"), tileScenario("(8,8):(9,1)")}) {
            const FigureSource source = scenarioFigure(scenario);
            const Scene scene = stillOf(source, {});
            int elements = 0;
            for (const Hotspot& spot : scene.hotspots) {
                const auto target = spot.kind == Hotspot::Kind::Element && !spot.lanes
                    ? source.targets->targetAt(spot, scene)
                    : std::nullopt;
                if (target && ++elements % 7 == 1)
                    QCOMPARE(source.targets->locate(*target, scene).value_or(QRectF()), spot.rect);
            }
            QVERIFY(elements >= 56);
        }
    }

    void theBanksViewNumbersEachCell()
    {
        // Row r of the padded tile starts at word 9 r, so in bank r.
        const QString padded = textOf(stillOf(scenarioFigure(tileScenario("(8,8):(9,1)")), {})).simplified();
        VERIFY_CONTAINS(padded, "3 3 4 5 6 7 0 1 2 4 4 5 6 7 0 1 2 3");
        VERIFY_CONTAINS(padded, "1 wavefront · 288 B");
        VERIFY_CONTAINS(textOf(stillOf(scenarioFigure(tileScenario("(8,8):(8,1)")), {})).simplified(),
                        "×8 8 wavefronts · 256 B");
    }

    void everyExampleFitsAColumnAndTurnsDark()
    {
        const FigureOptions column{.followsScheme = true, .size = parseFigureSize("240pt")};
        QCOMPARE(column.size.width, 320.0);
        for (const LessonPage* example : builtInExamples()) {
            for (const ViewType& type : viewTypes()) {
                Scenario scenario = example->scenario;
                scenario.view = type.view;
                FigureSource source;
                if (!refusal([&] { source = scenarioFigure(scenario); }).isEmpty())
                    continue;
                // The smallest type that textFault lets pass is 8 pixels, which is 6 pt.
                const Scene scene = stillOf(source, column);
                QVERIFY2(textFault(scene).isEmpty(),
                         qPrintable(asQString(example->example) + ", " + type.title + ": " + textFault(scene)));
                QCOMPARE(stillOf(source, column.darkened()).shapes.size(), scene.shapes.size());
            }
        }
    }

    void aRangeChangesThePictureAndNoCount()
    {
        Scenario scenario = patternScenario("threadIdx.x + 1");
        scenario.framing = {.lanes = NumberRange{8, 15}, .countsElements = true};
        const Scene scene = stillOf(scenarioFigure(scenario), {});
        QCOMPARE(std::ranges::count(scene.hotspots, Hotspot::Kind::Lane, &Hotspot::kind), 8);
        // Elements 9 to 16 lie in the sectors from element 8 to element 24.
        VERIFY_CONTAINS(textOf(scene).simplified(), "15 8 16 24");
        VERIFY_CONTAINS(textOf(scene), "5 sectors");
        VERIFY_CONTAINS(textOf(scene), "lanes 8–15 of 32 shown");

        scenario.framing = {.addresses = NumberRange{4096, 5000}};
        VERIFY_CONTAINS(framingFaults(scenarioFigure(scenario), {}).at(0), "no active lane");
    }

    void theColourBlindPaletteStaysApart()
    {
        for (const Theme::Kind kind : {Theme::Kind::Light, Theme::Kind::Dark}) {
            const Theme theme = parsePalette("colour-blind").appliedTo(kind);
            for (int deficiency = 0; deficiency < 3; ++deficiency) {
                for (int first = 0; first < 6; ++first) {
                    for (int second = 0; second < first; ++second)
                        QVERIFY(seenWith(deficiency, theme.series(first))
                                    .distanceToPoint(seenWith(deficiency, theme.series(second)))
                                > 30);
                }
            }
        }
    }

    void labelsCanBeReadOnPaleColours()
    {
        const Scene scene
            = stillOf(scenarioFigure(patternScenario("threadIdx.x")), {.palette = parsePalette("#ffff99, navy")});

        const std::vector<Label> labels = labelsOf(scene);
        QCOMPARE(std::ranges::find(labels, "1", &Label::text)->colour, QColor(Qt::black));
        QCOMPARE(std::ranges::find(labels, "9", &Label::text)->colour, QColor(Qt::white));
        VERIFY_CONTAINS(refusal([] { parsePalette("#12345"); }), "no solid colour");
    }

    void anSvgHasNamedGroupsAndAPrintedSize()
    {
        const QByteArray svg
            = exportFigure(scenarioFigure(noted(patternScenario("threadIdx.x"), {"lane:0", "lane:31"})),
                           figureFormat("svg"), {.followsScheme = true, .size = parseFigureSize("3.5in")});
        QStringList ids;
        QXmlStreamReader xml(svg);
        for (; !xml.atEnd(); xml.readNext()) {
            if (xml.isStartElement() && xml.name() == u"g")
                ids << xml.attributes().value("id").toString();
        }
        QVERIFY(!xml.hasError() && ids.removeDuplicates() == 0);
        for (const char* id : {"title", "pane-1", "pane-1-lanes", "pane-1-arrows", "legend", "note", "note-2"})
            QVERIFY2(ids.contains(id), id);
        for (const char* text : {"width=\"252pt\"", "fill-series-1", "prefers-color-scheme: dark", "{fill:#14171f}"})
            QVERIFY2(svg.contains(text), text);
    }

    void noLengthOfATallTikzFigurePassesTheLimitOfTex()
    {
        Scenario scenario = patternScenario("threadIdx.x * 32");
        scenario.input.pattern.space = Space::Shared;
        const FigureSource source = scenarioFigure(scenario);
        const FigureOptions strip{.steps = parseSteps("all", source.lastStep)};
        const QString tex = QString::fromUtf8(exportFigure(source, figureFormat("tex"), strip));
        QVERIFY(stillOf(source, strip).size.height() * 0.75 > 16'384);
        QCOMPARE(tex.count("\\node["), std::ssize(labelsOf(stillOf(source, strip))));
        for (const QRegularExpressionMatch& match : QRegularExpression(R"([(,=]-?(\d{4,})[.,)b])").globalMatch(tex))
            QVERIFY2(match.captured(1).toInt() < 2000, qPrintable(match.captured()));
    }

    void tooManyStatesGetAdvice()
    {
        const auto page = [](const std::vector<SweepAxis>& sliders) {
            return refusal([&] {
                exportFigure(scenarioFigure(patternScenario("threadIdx.x * s + o")), figureFormat("html"),
                             {.sliders = sliders});
            });
        };
        VERIFY_CONTAINS(page({{"s", 1, 100}, {"o", 0, 99}}),
                        "10,000 states, and may have 2,500. Narrow the 100 values of s");
        VERIFY_CONTAINS(page({{"s", 8, 56}, {"o", 0, 48}}), "steps. Narrow the 49 values of s");
        VERIFY_CONTAINS(page({{"x", 0, 1}}), "'x'");
    }
};

COALESCOPE_SUITE(FigureTest)

} // namespace coalescope::test

#include "figuretest.moc"
