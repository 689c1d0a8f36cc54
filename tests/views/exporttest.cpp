#include "model/scenario/opening.h"
#include "tests/support/scenarios.h"
#include "tests/support/scenechecks.h"
#include "views/export/exporters.h"
#include "views/export/figureexport.h"
#include "views/export/gifstream.h"
#include "views/formats/figureformats.h"

#include <QBuffer>
#include <QImageReader>
#include <QPainter>
#include <QXmlStreamReader>

#ifdef QT_SVG_LIB
#include <QSvgRenderer>
#endif

namespace coalescope::test {

class ExportTest : public QObject {
    Q_OBJECT

    static constexpr const char* awkwardTitle = "a<b> & 50% $x_1$";

    static FigureSource sourceOf(const Scenario& scenario) { return scenarioFigure(scenario, {}); }

    static QByteArray exported(FigureFormat format, FigureOptions options = {}, const char* index = "threadIdx.x + 1")
    {
        options.parts.titleText = awkwardTitle;
        return exportFigure(sourceOf(patternScenario(index)), format, options);
    }

private slots:
    void svgHasRealTextAndIsTheSameEveryTime()
    {
        const QByteArray svg = exported(figureFormat("svg"));
        QCOMPARE(exported(figureFormat("svg")), svg);
        QMultiMap<QString, QString> texts;
        QXmlStreamReader xml(svg);
        while (!xml.atEnd()) {
            if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() != u"svg" && xml.name() != u"g") {
                const QString name = xml.name().toString();
                texts.insert(name, xml.readElementText());
            }
        }
        QVERIFY(!xml.hasError());
        QVERIFY(texts.contains("text", awkwardTitle) && texts.contains("text", "sector 4") && !texts.contains("image"));
        VERIFY_CONTAINS(texts.value("desc"), "5 sectors where 4 would do");
    }

    void svgLooksLikeTheScreen()
    {
#ifdef QT_SVG_LIB
        Scene scene = stillOf(sourceOf(patternScenario("threadIdx.x * 3")), {});
        // Qt's SVG renderer does not read lists of font families, so only the shapes are compared.
        std::erase_if(scene.shapes, [](const Shape& shape) { return std::holds_alternative<Label>(shape); });
        scene.parts.clear();
        const QImage painted = toImage(scene, {.scale = 1});
        QImage rendered(painted.size(), painted.format());
        QPainter painter(&rendered);
        QSvgRenderer(toSvg(scene, {})).render(&painter);
        painter.end();
        // Compared small, since two renderers put edges on different pixels.
        const auto shrunk = [](const QImage& image) {
            return image.scaled(image.size() / 8, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        };
        const QImage a = shrunk(painted);
        const QImage b = shrunk(rendered);
        int different = 0;
        for (int y = 0; y < a.height(); ++y) {
            for (int x = 0; x < a.width(); ++x)
                different += std::abs(qGray(a.pixel(x, y)) - qGray(b.pixel(x, y))) > 32;
        }
        QVERIFY2(different < a.width() * a.height() / 100, qPrintable(QString::number(different)));
#else
        QSKIP("This Qt has no reader of SVG");
#endif
    }

    void svgAndPngCarryTheirScenario()
    {
        Scenario scenario = patternScenario("threadIdx.x < 5 && (threadIdx.x & 1) ? 7 : threadIdx.x", "sm_13");
        scenario.title = "\"größer\" ]]> <svg>";
        for (FigureFormat format : {figureFormat("svg"), figureFormat("png")}) {
            const QByteArray bytes = exportFigure(sourceOf(scenario), format, {});
            QVERIFY(openInput(Input::fromBytes(bytes.toStdString())).scenario == scenario);
        }
    }

    void pngHasItsScaleAndMayBeTransparent()
    {
        const QImage image
            = QImage::fromData(exported(figureFormat("png"), {.size = {600}, .transparent = true, .scale = 3}));
        QCOMPARE(image.width(), 1800);
        QCOMPARE(qAlpha(image.pixel(0, 0)), 0);
        VERIFY_CONTAINS(refusal([] { exported(figureFormat("png"), {.size = {8000}, .scale = 30}); }), "too large");
    }

    void greyscaleHasNoColour()
    {
        QVERIFY(QImage::fromData(exported(figureFormat("png"), {.theme = Theme::Kind::Grey})).allGray());
    }

    void pdfIsVectorWithAPageForEachStep()
    {
        const QByteArray pdf = exported(figureFormat("pdf"), {.slides = true});
        // Issue, addresses, five sectors, tally.
        QCOMPARE(pdf.count("/Type /Page\n"), 8);
        QVERIFY(pdf.contains("/FontFile2") && !pdf.contains("/Subtype /Image"));
    }

    void tikzEscapesTheTitle()
    {
        VERIFY_CONTAINS(
            QString::fromUtf8(exported(figureFormat("tex"))),
            R"(a{\ttfamily\mdseries\char60}b{\ttfamily\mdseries\char62} \& 50\% {\char36}x{\ttfamily\mdseries\char95}1{\char36})");
    }

    void gifLoopsAndStaysSmall()
    {
        QByteArray gif = exported(figureFormat("gif"), {}, "threadIdx.x * 3 + 1");
        QVERIFY(gif.size() < 3'000'000);
        QBuffer buffer(&gif);
        const QImageReader reader(&buffer);
        QVERIFY(reader.imageCount() > 20);
        QCOMPARE(reader.loopCount(), -1);
    }

    void gifFramesDecodeAsTheyWereGiven()
    {
        const std::vector<QRgb> colours{qRgb(255, 255, 255), qRgb(0, 114, 178), qRgb(213, 94, 0)};
        const std::vector<std::vector<std::uint8_t>> frames{
            {0, 0, 0, 0, 0, 0}, {0, 1, 0, 0, 0, 2}, {0, 1, 0, 0, 0, 2}, {2, 1, 0, 0, 1, 2}};
        GifStream stream({3, 2}, colours);
        for (const auto& frame : frames)
            stream.addFrame(frame, 7);
        QByteArray gif = stream.finish();
        QBuffer buffer(&gif);
        QImageReader reader(&buffer);
        for (const auto& frame : frames) {
            const QImage image = reader.read();
            QCOMPARE(reader.nextImageDelay(), 70);
            for (int i = 0; i < 6; ++i)
                QCOMPARE(image.pixel(i % 3, i / 3), colours.at(frame.at(static_cast<std::size_t>(i))));
        }
    }

    void aStripShowsTheChosenSteps()
    {
        const FigureSource source = sourceOf(patternScenario("threadIdx.x + 1", "sm_13"));
        const Scene strip = stillOf(source, {.steps = parseSteps("6-7,13", source.lastStep)});
        QCOMPARE(textFault(strip), "");
        for (const char* heading : {"Step 6 · choose", "Step 7 · shrink", "Step 13 · tally"})
            VERIFY_CONTAINS(textOf(strip), heading);
        VERIFY_CONTAINS(refusal([&] { parseSteps("14", source.lastStep); }), "steps 1 to 13");
    }
};

COALESCOPE_SUITE(ExportTest)

} // namespace coalescope::test

#include "exporttest.moc"
