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
        one.size.height = 0;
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

Scene bareScene(const FigureSource& source, double time, const FigureOptions& options)
{
    const Theme theme = options.colours();
    Scene scene = source.sceneAt({.time = time}, options.parts, theme, {options.size.width, options.size.height});
    keepLabelsLegible(scene, theme);
    return scene;
}

std::span<const Callout> calloutsOf(const FigureSource& source)
{
    return source.targets ? source.scenario->framing.callouts : std::span<const Callout>();
}

std::vector<SceneGap> addCallouts(Scene& scene, const FigureSource& source, const FigureOptions& options)
{
    std::vector<SceneGap> gaps;
    for (const Callout& callout : calloutsOf(source)) {
        const std::optional<QRectF> target = source.targets->locate(callout.target, scene);
        if (!target)
            continue;
        if (const auto gap = addBubble(scene, *target, qt(callout.text), options.colours()))
            gaps.push_back(*gap);
        scene.description
            += QString(" Note on %1: %2").arg(qt(callout.target.text()).replace(':', ' '), qt(callout.text));
    }
    return gaps;
}

/// The request view leaves the other lanes out. The other views make them pale.
Drawing::Composer withLanesInFocus(const Drawing::Composer& compose, const NumberRange& range)
{
    LaneMask lanes = 0;
    for (int lane = 0; lane < maxLanes; ++lane)
        lanes |= range.contains(lane) ? laneBit(lane) : 0;
    return [=](PictureState state, const FigureParts& parts, const Theme& theme, const QSizeF& room) {
        state.selected = lanes;
        return compose(state, parts, theme, room);
    };
}

} // namespace

FigureOptions FigureOptions::darkened() const
{
    FigureOptions dark = *this;
    dark.theme = Theme::Kind::Dark;
    return dark;
}

Scene sceneOf(const FigureSource& source, double time, const FigureOptions& options)
{
    Scene scene = bareScene(source, time, options);
    addCallouts(scene, source, options);
    return scene;
}

FigureFilm::FigureFilm(const FigureSource& source, const FigureOptions& options)
    : m_source(source)
    , m_options(options)
    , m_still(bareScene(source, source.stillStep(), options))
{
    m_gaps = addCallouts(m_still, source, options);
}

Scene FigureFilm::frameAt(double time) const
{
    if (time == m_source.stillStep())
        return m_still;
    Scene scene = bareScene(m_source, time, m_options);
    for (const SceneGap& gap : m_gaps)
        scene.insertGap(gap.y, gap.height);
    return scene;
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

FigureSource figureOf(const Scenario& scenario, ViewSubject subject)
{
    const auto isEmpty = [](const Exhibit& exhibit) { return exhibit.shown.parts.empty(); };
    if (std::all_of(subject.exhibits.begin(), subject.exhibits.end(), isEmpty)
        || (isEmpty(subject.live) && !typeOf(scenario.view).editsLanes))
        throw InputError("there is nothing to draw: " + subject.live.shown.absence);
    subject.style.framing = scenario.framing;
    const Drawing drawing = typeOf(scenario.view).draw(subject, {});
    FigureSource source{drawing.compose,
                        drawing.lastStep(),
                        scenario,
                        true,
                        drawing.restStep(),
                        subject,
                        std::make_shared<const NoteTargets>(subject.exhibits),
                        drawing.describe};
    if (scenario.framing.lanes && !typeOf(scenario.view).editsLanes)
        source.sceneAt = withLanesInFocus(drawing.compose, *scenario.framing.lanes);
    return source;
}

std::vector<std::string> framingFaults(const FigureSource& source, const FigureOptions& options)
{
    if (!source.subject)
        return {};
    std::vector<std::string> faults;
    const Framing& framing = source.scenario->framing;
    if ((framing.addresses || framing.countsElements) && !typeOf(source.scenario->view).editsLanes)
        faults.emplace_back("only the request view takes a range of addresses, or an axis in elements");
    for (Picture& picture : picturesOf(source.subject->exhibits, {})) {
        if ((framing.lanes || framing.addresses) && !picture.narrowTo(framing.lanes, framing.addresses))
            faults.push_back(
                fmt::format("no active lane is in the chosen range on {}", picture.heading().toStdString()));
    }
    const std::vector<int> steps = options.steps.empty() ? std::vector{source.stillStep()} : options.steps;
    for (const Callout& callout : framing.callouts) {
        if (std::none_of(steps.rbegin(), steps.rend(), [&](int step) {
                return source.targets->locate(callout.target, bareScene(source, step, options)).has_value();
            }))
            faults.push_back(fmt::format("the figure does not show {}, where the note {} points", callout.target.text(),
                                         inQuotes(callout.text)));
    }
    return faults;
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
    return sceneOf(source, options.steps.empty() ? source.stillStep() : options.steps.front(), options);
}

} // namespace coalescope
