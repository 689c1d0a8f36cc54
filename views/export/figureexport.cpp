#include "views/export/figureexport.h"

#include "model/scenario/scenariofile.h"
#include "model/support/wording.h"
#include "views/export/exporters.h"
#include "views/scene/arrayview.h"
#include "views/scene/cacheview.h"

#include <QFileInfo>

#include <fmt/format.h>

namespace coalescope {
namespace {

Scene sceneOf(const FigureSource& source, double time, const FigureOptions& options)
{
    return source.sceneAt(time, options.parts, Theme::of(options.theme), QSizeF(options.width, options.height));
}

/// The title and numbers head the first step, and the legend follows the last.
Scene stripOf(const FigureSource& source, const FigureOptions& options)
{
    Scene strip;
    for (const int& step : options.steps) {
        FigureOptions one = options;
        one.height = 0;
        one.parts.title = options.parts.title && &step == &options.steps.front();
        one.parts.numbers = options.parts.numbers && &step == &options.steps.front();
        one.parts.legend = options.parts.legend && &step == &options.steps.back();
        one.parts.stepNumber = true;
        Scene scene = sceneOf(source, step, one);
        if (strip.size.isEmpty()) {
            strip = std::move(scene);
            continue;
        }
        const qreal top = strip.size.height() - metrics::wideSpace;
        strip.append(scene, {0, top});
        strip.size.setHeight(top + scene.size.height());
    }
    return strip;
}

std::vector<Scene> slidesOf(const FigureSource& source, const FigureOptions& options)
{
    const std::vector<int> steps = options.steps.empty() ? parseSteps("all", source.lastStep) : options.steps;
    std::vector<Scene> pages;
    QSizeF size;
    for (int step : steps) {
        pages.push_back(sceneOf(source, step, options));
        size = size.expandedTo(pages.back().size);
    }
    for (Scene& page : pages)
        page.size = size;
    return pages;
}

} // namespace

std::optional<FigureFormat> figureFormatOf(const QString& path)
{
    const auto found = std::find(figureEndings.begin(), figureEndings.end(), QFileInfo(path).suffix().toLower());
    return found == figureEndings.end() ? std::nullopt
                                        : std::optional(static_cast<FigureFormat>(found - figureEndings.begin()));
}

std::vector<Picture> picturesOf(const std::vector<Exhibit>& exhibits, bool allParts, bool hex)
{
    std::vector<Picture> pictures;
    for (const Exhibit& exhibit : exhibits) {
        const std::size_t parts = exhibit.shown.parts.size();
        if (allParts && exhibits.size() == 1 && parts > 1 && parts <= mostPanes) {
            for (Shown shown = exhibit.shown; pictures.size() < parts;) {
                shown.part = static_cast<int>(pictures.size());
                pictures.emplace_back(exhibit.workload->gpu(), shown, hex).heading
                    = QString("Request %1 of %2 · %3").arg(shown.part + 1).arg(parts).arg(qt(exhibit.heading));
            }
        } else if (parts > 0) {
            const QString part = parts > 1 && exhibits.size() > 1
                ? QString(" · request %1 of %2").arg(exhibit.shown.part + 1).arg(parts)
                : "";
            pictures.emplace_back(exhibit.workload->gpu(), exhibit.shown, hex).heading = qt(exhibit.heading) + part;
        }
    }
    return pictures;
}

FigureSource requestFigure(std::vector<Picture> pictures, const Scenario& scenario)
{
    const int lastStep = lastStepOf(pictures);
    return {[pictures = std::move(pictures)](double time, const FigureParts& parts, const Theme& theme,
                                             const QSizeF& room) {
                return composeFigure(pictures, {time}, parts, theme, room);
            },
            lastStep, scenario};
}

FigureSource cacheFigure(std::shared_ptr<const BlockReplay> replay, const Scenario& scenario)
{
    const int lastStep = lastStepOf(*replay);
    return {
        [replay = std::move(replay)](double time, const FigureParts& parts, const Theme& theme, const QSizeF& room) {
            return composeCacheView(*replay, time, parts, theme, room);
        },
        lastStep, scenario};
}

FigureSource figureOf(const Scenario& scenario, const std::vector<Exhibit>& exhibits, const Exhibit& live,
                      const PictureStyle& style)
{
    if (live.shown.parts.empty())
        throw InputError("there is nothing to draw: " + live.shown.absence);
    if (scenario.view == View::Request)
        return requestFigure(picturesOf(exhibits, style.allParts, style.hex), scenario);
    if (scenario.view == View::Caches)
        return cacheFigure(std::make_shared<BlockReplay>(replayBlock(*live.workload, live.shown)), scenario);
    const ArrayInfo* array = drawableArray(live.workload->kernel(), live.shown);
    if (!array)
        throw InputError("the array view needs a global or shared array of a pattern or kernel");
    return {[array = *array, picture = Picture(live.workload->gpu(), live.shown, style.hex)](
                double, const FigureParts& parts, const Theme& theme, const QSizeF& room) {
                return composeArrayView(array, picture, {}, parts, theme, room);
            },
            0, scenario};
}

FigureSource figureOf(const Scenario& scenario, const PictureStyle& style)
{
    Exhibit live{prepareWorkload(scenario.input, scenario.gpu)};
    live.shown = live.workload->show(scenario.selection);
    return figureOf(scenario, exhibitsOf(scenario, live), live, style);
}

std::vector<int> parseSteps(const QString& text, int lastStep)
{
    std::vector<int> steps;
    const QString list = text.trimmed() == "all" ? QString("1-%1").arg(lastStep + 1) : text;
    for (const QString& item : list.split(',')) {
        const QStringList ends = item.split('-');
        const int first = ends.front().toInt();
        const int last = ends.back().toInt();
        if (ends.size() > 2 || first < 1 || last < first || last > lastStep + 1)
            throw InputError(fmt::format("{} names no step; this animation has steps 1 to {}",
                                         inQuotes(item.toStdString()), lastStep + 1));
        for (int step = first - 1; step < last; ++step) {
            if (std::find(steps.begin(), steps.end(), step) == steps.end())
                steps.push_back(step);
        }
    }
    return steps;
}

Scene stillOf(const FigureSource& source, const FigureOptions& options)
{
    if (options.steps.size() > 1)
        return stripOf(source, options);
    return sceneOf(source, options.steps.empty() ? source.lastStep : options.steps.front(), options);
}

QByteArray exportFigure(const FigureSource& source, FigureFormat format, const FigureOptions& options,
                        const QString& folder)
{
    const ExportOptions file{
        options.transparent, options.scale.value_or(2),
        source.scenario ? qt(writeScenario(withoutIdleInputs(*source.scenario), folder.toStdString())) : QString()};
    switch (format) {
    case FigureFormat::Svg: return toSvg(stillOf(source, options), file);
    case FigureFormat::Pdf:
        return toPdf(options.slides ? slidesOf(source, options) : std::vector{stillOf(source, options)}, file);
    case FigureFormat::Png: return toPng(stillOf(source, options), file);
    case FigureFormat::Tikz: return toTikz(stillOf(source, options), file);
    case FigureFormat::Gif: break;
    }
    return toGif([&](double time) { return sceneOf(source, time, options); }, source.lastStep,
                 options.scale.value_or(1));
}

} // namespace coalescope
