#include "views/formats/figureformats.h"

#include "model/scenario/scenariofile.h"
#include "model/text/wording.h"
#include "views/scene/qttext.h"
#include "views/web/webpages.h"

#include <QByteArray>
#include <QFileInfo>
#include <QString>

#include <array>
#include <cassert>
#include <span>
#include <string>
#include <vector>

namespace coalescope {

namespace {

template <QByteArray (*Write)(const Scene&, const ExportOptions&)>
QByteArray writeStill(const FigureSource& source, const FigureOptions& options, const ExportOptions& file)
{
    return Write(stillOf(source, options), file);
}

QByteArray writePages(const FigureSource& source, const FigureOptions& options, const ExportOptions& file)
{
    return toPdf(options.slides ? slidesOf(source, options) : std::vector{stillOf(source, options)}, file);
}

QByteArray writeAnimation(const FigureSource& source, const FigureOptions& options, const ExportOptions& file)
{
    const FigureFilm film(source, options);
    return toGif([&](double time) { return film.frameAt(time); }, source.lastStep, file.scale, options.job);
}

QByteArray writeSvg(const FigureSource& source, const FigureOptions& options, const ExportOptions& file)
{
    ExportOptions both = file;
    if (options.followsScheme)
        both.dark = stillOf(source, options.darkened());
    return toSvg(stillOf(source, options), both);
}

QByteArray writeWebPage(const FigureSource& source, const FigureOptions& options, const ExportOptions&)
{
    return figurePage(source, options);
}

constexpr const char* carriesScenario
    = "The file carries its scenario, source included, so Coalescope can open it again.";

constexpr std::array figureFormatTable{
    FigureFormat{
        .ending = "svg", .title = "&SVG", .write = writeSvg, .canFollowScheme = true, .remark = carriesScenario},
    FigureFormat{.ending = "pdf", .title = "&PDF", .write = writePages, .hasPages = true},
    FigureFormat{
        .ending = "png", .title = "P&NG", .write = writeStill<toPng>, .isBitmap = true, .remark = carriesScenario},
    FigureFormat{.ending = "gif",
                 .title = "Animated &GIF",
                 .write = writeAnimation,
                 .isBitmap = true,
                 .defaultScale = 1,
                 .isAnimation = true,
                 .remark = "It plays every step and stays under 3 MB."},
    FigureFormat{.ending = "tex", .title = "&TikZ", .write = writeStill<toTikz>},
    FigureFormat{.ending = "html",
                 .title = "&Web page",
                 .write = writeWebPage,
                 .isInteractive = true,
                 .canFollowScheme = true,
                 .remark = "One file that plays in any browser, and loads nothing."},
};

} // namespace

std::span<const FigureFormat> figureFormats()
{
    return figureFormatTable;
}

const FigureFormat* figureFormatOf(const QString& path)
{
    const QString ending = QFileInfo(path).suffix().toLower();
    for (const FigureFormat& format : figureFormats()) {
        if (ending == format.ending)
            return &format;
    }
    return nullptr;
}

const FigureFormat& figureFormat(const QString& ending)
{
    const FigureFormat* format = figureFormatOf("figure." + ending);
    assert(format);
    return *format;
}

QString figureEndingsText()
{
    std::vector<std::string> endings;
    for (const FigureFormat& format : figureFormats())
        endings.push_back(std::string(".") + format.ending);
    return qt(listed(endings, "or"));
}

QByteArray exportFigure(const FigureSource& source, const FigureFormat& format, const FigureOptions& options,
                        const QString& folder)
{
    ExportOptions file{options.transparent,
                       options.scale.value_or(format.defaultScale),
                       {},
                       options.size.isPrinted,
                       options.colours()};
    if (source.scenario)
        file.scenario = qt(writeScenario(withoutIdleInputs(*source.scenario), folder.toStdString()));
    return format.write(source, options, file);
}

} // namespace coalescope
