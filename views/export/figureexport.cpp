#include "views/export/figureexport.h"

#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "views/scene/qttext.h"

#include <fmt/format.h>

namespace coalescope {
namespace {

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

} // namespace

Scene sceneOf(const FigureSource& source, double time, const FigureOptions& options)
{
    return source.sceneAt(time, options.parts, Theme::of(options.theme), QSizeF(options.width, options.height));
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

FigureSource figureOf(const Drawing& drawing, const Scenario& scenario)
{
    const auto sceneAt
        = [compose = drawing.compose](double time, const FigureParts& parts, const Theme& theme, const QSizeF& room) {
              return compose({.time = time}, parts, theme, room);
          };
    return {sceneAt, drawing.lastStep(), scenario, true, drawing.restStep()};
}

FigureSource figureOf(const Scenario& scenario, const ViewSubject& subject)
{
    if (subject.live.shown.parts.empty())
        throw InputError("there is nothing to draw: " + subject.live.shown.absence);
    return figureOf(typeOf(scenario.view).draw(subject, {}), scenario);
}

FigureSource scenarioFigure(const Scenario& scenario, const PictureStyle& style)
{
    Exhibit live{prepareWorkload(scenario.input, scenario.gpu)};
    live.shown = live.workload->show(scenario.selection);
    return figureOf(scenario,
                    ViewSubject{live, exhibitsOf(scenario, live), {style.hex, style.allParts, scenario.follow}});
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
    return sceneOf(source, options.steps.empty() ? source.restStep.value_or(source.lastStep) : options.steps.front(),
                   options);
}

} // namespace coalescope
