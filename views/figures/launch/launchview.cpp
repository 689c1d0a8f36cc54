#include "views/figures/launch/launchview.h"

#include "model/text/dim3text.h"
#include "model/text/wording.h"
#include "views/figures/launch/arraylayout.h"
#include "views/figures/launch/launchmaps.h"
#include "views/figures/launch/memoryrow.h"
#include "views/scene/qttext.h"

#include <QRectF>
#include <QStringList>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace coalescope {

namespace {

QString joinedWords(QStringList words)
{
    words.removeAll(QString());
    return words.join(" · ");
}

std::optional<LaunchPlace> placeOf(const LaunchReplay& replay, int warp)
{
    const Kernel* kernel = replay.exhibit.workload->kernel();
    if (!kernel)
        return std::nullopt;
    return LaunchPlace{kernel->grid, kernel->block, replay.gpu().warpSize, {replay.position().block, warp}};
}

/// Another pane plays from its first step to its last, and is at its shown request when the live one is at its own.
double timeBeside(const LaunchReplay& pane, const LaunchReplay& live, double time)
{
    if (&pane == &live || std::isinf(time))
        return time;
    const auto after = [](const LaunchReplay& replay) {
        return static_cast<double>(std::ssize(replay.steps) - 1 - replay.shownStep);
    };
    const double step = std::ceil(time) - live.shownStep;
    if (step <= 0)
        return step < 0 ? std::round(pane.shownStep * (1 + step / live.shownStep)) : pane.shownStep;
    return pane.shownStep + std::round(after(pane) * step / std::max(after(live), 1.0));
}

/// "A[row*n + k] · the warp walks down a column".
QString actionOf(const LaunchMoment& moment)
{
    if (!moment.lead)
        return "__syncthreads()";
    const IssuedRequest& issued = moment.lead->issued;
    const ArrayShape* array
        = issued.array < 0 ? nullptr : &moment.replay.arrays[static_cast<std::size_t>(issued.array)];
    const std::string walk = array && moment.showsCost() ? walkOf(*array, issued.request) : "";
    const std::string& condition = moment.replay.exhibit.shown.condition;
    const QString label = qt(moment.replay.labels[static_cast<std::size_t>(issued.site)]);
    const QString verb = moment.replay.exhibit.workload->kernel() && !issued.request.instruction.matrices
        ? qt(capitalized(std::string(issued.request.instruction.verb()))) + ' '
        : "";
    return joinedWords({verb + label + (condition.empty() ? "" : " if " + qt(condition)),
                        walk.empty() ? "" : "the warp " + qt(walk),
                        array && array->isTooSmall ? qt("the shape given to " + array->name + " is too small") : ""});
}

QString whereOf(const LaunchMoment& moment, bool withValues = true)
{
    const LaunchReplay& replay = moment.replay;
    const Kernel* kernel = replay.exhibit.workload->kernel();
    const bool hasWarps
        = moment.lead && (replay.exhibit.shown.warps > 1 || (!kernel && !replay.exhibit.workload->isOneAccess()));
    return joinedWords(
        {kernel && kernel->grid.volume() > 1 ? "block " + qt(positionText(kernel->grid, replay.position().block)) : "",
         hasWarps ? QString("warp %1").arg(moment.lead->issued.position.warp) : "",
         moment.lead ? qt(countersText(replay, moment.lead->issued)) : "",
         withValues ? qt(replay.exhibit.shown.values) : ""});
}

/// "so far 45 sectors", for the global memory of the warp or block that is followed.
QString tallyOf(const LaunchMoment& moment)
{
    const LaunchReplay& replay = moment.replay;
    if (!moment.showsCost() || replay.startsLate || replay.steps.size() < 2)
        return {};
    std::uint64_t cost = 0;
    for (const LaunchReplay::Beat& beat : replay.beats) {
        if (beat.step <= moment.step && beat.issued.request.instruction.space == Space::Global)
            cost += beat.cost;
    }
    if (cost == 0)
        return {};
    return qt(fmt::format("{} so far for this {}", counted(cost, costUnit(replay.gpu(), {})),
                          followNames.at(static_cast<std::size_t>(replay.follow))));
}

class LaunchPane {
public:
    LaunchPane(const LaunchMoment& moment, const FigureParts& parts)
        : m_moment(moment)
        , m_parts(parts)
        , m_sketch(moment.theme)
    {
    }

    /// `ownValues` are those of a comparison's pane, if the other panes do not share them.
    Scene compose(const QSizeF& room, bool isCompared, const QString& ownValues) &&
    {
        const bool isNatural = room.height() <= 0;
        m_sketch.beginPart("heading");
        const qreal headingHeight = drawHeading(room, isCompared, ownValues);
        const qreal memory = memoryHeight(room.height(), isCompared);
        QRectF rest(0, headingHeight, room.width(),
                    isNatural ? 0 : std::max(room.height() - headingHeight - memory, metrics::hair));
        const std::optional<LaunchPlace> launch
            = (isCompared && !isNatural) || isNarrow(room.width()) ? std::nullopt : mappedLaunch();

        // The maps stand beside the arrays, unless those need the width.
        const qreal mapsWidth
            = std::clamp(room.width() / 7, metrics::usualArrows - metrics::gap, 1.6 * metrics::usualArrows);
        ArrayLayout layout = layOutArrays(m_moment, rest);
        const bool mapsAreBelow = launch && needsWholeWidth(layout, isNatural ? layout.height * 2 : rest.height());
        qreal mapsHeight = 0;
        if (launch && !mapsAreBelow) {
            mapsHeight = drawMaps(
                *launch,
                {rest.topLeft(),
                 QSizeF(mapsWidth,
                        isNatural ? metrics::longestArrows : std::max(rest.height(), mapsWidth + metrics::hair))});
            rest.setLeft(mapsWidth + metrics::wideSpace);
            layout = layOutArrays(m_moment, rest);
        }
        const std::vector<Touch> touched = touchesOfPointedThread();
        LaneRects lanes;
        qreal curvesTop = 0;
        for (const ArrayPanel& panel : layout.panels) {
            m_sketch.beginPart("array");
            drawPanelFrame(m_sketch, m_moment, panel);
            const LaneRects drawn = drawArrayGrid(m_sketch, m_moment, panel.grid, touched);
            if (m_moment.isIn(panel.grid.array)) {
                lanes = drawn;
                curvesTop = panel.grid.rect().bottom() + metrics::hair;
            }
            // From below another array, curves would seem to be that one's.
            if (curvesTop > 0 && panel.heading.top() > curvesTop)
                lanes = {};
        }

        qreal bottom = rest.top() + std::max(layout.height, mapsHeight);
        if (layout.leftOut > 0) {
            m_sketch.text({room.width(), bottom + metrics::arrayRuler / 2},
                          qt(counted(static_cast<std::uint64_t>(layout.leftOut), "more array")) + " not drawn",
                          type::fine, m_moment.theme.muted, Label::Align::Right);
            bottom += metrics::arrayRuler;
            curvesTop = bottom;
        }
        if (memory > 0) {
            const qreal height = isNatural ? memory : std::clamp(room.height() - bottom, memory, 1.6 * memory);
            QRectF below(0, bottom, room.width(), height);
            if (mapsAreBelow) {
                const qreal width = launch->grid.volume() > 1 ? 1.7 * mapsWidth : mapsWidth;
                const qreal side = std::min(height - metrics::wideSpace, mapsWidth);
                drawMaps(*launch, {0, below.bottom() - side, width, side});
                below.setLeft(width + metrics::wideSpace);
            }
            m_sketch.beginPart("memory");
            drawMemoryRow(m_sketch, m_moment, below, lanes, curvesTop);
            bottom += height;
        }
        m_sketch.scene().size = {room.width(), bottom};
        return std::move(m_sketch.scene());
    }

private:
    /// A comparison that is short of room keeps it for the arrays.
    static qreal memoryHeight(qreal room, bool isCompared)
    {
        constexpr qreal usual = 104;
        constexpr qreal least = 74;
        if (room <= 0)
            return usual;
        return isCompared && room < 3.6 * least ? 0 : std::clamp(room * 0.3, least, usual);
    }

    /// Returns its height.
    qreal drawHeading(const QSizeF& room, bool isCompared, const QString& ownValues)
    {
        const qreal width = room.width();
        const Theme& theme = m_moment.theme;
        const Exhibit& exhibit = m_moment.replay.exhibit;
        const qreal y = metrics::textLine / 2;
        const QString tally = m_parts.numbers ? tallyOf(m_moment) : QString();
        const QString gpu = qt(m_moment.replay.gpu().caption());
        QString left = whereOf(m_moment);
        QString right
            = textWidth(left + tally + gpu, type::section) + metrics::margin < width ? joinedWords({tally, gpu}) : gpu;
        if (isCompared) {
            left = joinedWords({qt(exhibit.role.empty() ? exhibit.gpu : exhibit.role), ownValues, actionOf(m_moment)});
            right = tally;
        }
        const TextStyle& style = isCompared ? type::paneTitle : type::section;
        const QColor& colour = isCompared ? theme.ink : theme.muted;
        if (isNarrow(width) || (room.height() <= 0 && textWidth(left + right, style) + metrics::wideSpace > width))
            return drawWrappedHeading(m_sketch, left, colour, right, width);
        const qreal taken = m_sketch.text({width, y}, elided(right, type::note, width * 0.7), type::note, theme.muted,
                                          Label::Align::Right);
        m_sketch.text({0, y}, elided(left, style, width - taken - metrics::wideSpace), style, colour);
        return metrics::laneHeight - 2 * metrics::hair;
    }

    /// Nothing where there is only one warp, or the maps are not wanted.
    std::optional<LaunchPlace> mappedLaunch() const
    {
        const LaunchReplay& replay = m_moment.replay;
        if (!m_parts.maps || replay.exhibit.shown.blocks * static_cast<std::uint64_t>(replay.exhibit.shown.warps) < 2)
            return std::nullopt;
        return placeOf(replay,
                       m_moment.lead && replay.exhibit.workload->isOneAccess() ? m_moment.lead->issued.position.warp
                                                                               : replay.position().warp);
    }

    /// For matrices whose cells are small though there is height to spare.
    static bool needsWholeWidth(const ArrayLayout& layout, qreal height)
    {
        return layout.matrixCell > 0 && layout.matrixCell < metrics::panelPadding
            && layout.height < height - metrics::gap;
    }

    /// Returns their height.
    qreal drawMaps(const LaunchPlace& launch, const QRectF& room)
    {
        const Scene maps = composeLaunchMaps(launch, m_moment.pointedAt(), m_moment.theme, room.size());
        m_sketch.beginPart("maps");
        m_sketch.scene().append(maps, room.topLeft());
        return maps.size.height();
    }

    std::vector<Touch> touchesOfPointedThread() const
    {
        const PictureState& state = m_moment.state;
        if (state.thread)
            return touchesOfThread(m_moment.replay, *state.thread);
        if (!m_moment.lead || laneCount(m_moment.pointedAt()) != 1 || m_moment.replay.steps.size() < 2)
            return {};
        return touchesOfThread(m_moment.replay,
                               m_moment.lead->issued.position.warp * m_moment.replay.gpu().warpSize
                                   + firstLane(m_moment.pointedAt()));
    }

    const LaunchMoment& m_moment;
    const FigureParts& m_parts;
    Sketch m_sketch;
};

/// It names what any step draws, so that it holds still while the picture plays.
std::vector<LegendItem> launchLegend(const LaunchPanes& panes, const LaunchMoment& moment)
{
    using Swatch = LegendItem::Swatch;
    const Theme& theme = moment.theme;
    const CellColours colours(theme);
    const auto anyBeat = [&](auto test) {
        return std::any_of(panes.replays.begin(), panes.replays.end(), [&](const LaunchReplay& replay) {
            return std::any_of(replay.beats.begin(), replay.beats.end(),
                               [&](const LaunchReplay::Beat& beat) { return test(replay, beat); });
        });
    };
    const auto doesEarlier = [&](bool loads) {
        return anyBeat([&](const LaunchReplay& replay, const LaunchReplay::Beat& beat) {
            return beat.step + 1 < std::ssize(replay.steps)
                && (beat.issued.request.instruction.operation == Operation::Load) == loads;
        });
    };
    const auto anyArray = [&](auto test) {
        return anyBeat([&](const LaunchReplay& replay, const LaunchReplay::Beat& beat) {
            return beat.issued.array >= 0 && test(replay, replay.arrays[static_cast<std::size_t>(beat.issued.array)]);
        });
    };

    std::vector<LegendItem> items{{Swatch::Filled, theme.series(0), "this warp"}};
    const auto addIf = [&](bool isDrawn, const LegendItem& item) {
        if (isDrawn)
            items.push_back(item);
    };
    addIf(anyBeat([](const LaunchReplay& replay, const LaunchReplay::Beat&) {
              return replay.beats.size() > replay.steps.size() && replay.follow == Follow::Block;
          }),
          {Swatch::Filled, colours.otherWarps, "other warps"});
    addIf(moment.showsCost()
              && anyArray([](const LaunchReplay&, const ArrayShape& array) { return array.space == Space::Global; }),
          {Swatch::Hatched, {}, "moved, not used"});
    addIf(doesEarlier(true), {Swatch::Filled, colours.read(1), "read"});
    addIf(doesEarlier(false), {Swatch::Filled, colours.written, "written"});
    addIf(moment.replay.steps.size() > 1, {Swatch::Filled, colours.later, "later"});
    addIf(moment.replay.arrays.size() > 1, {Swatch::Outlined, theme.ink, "next"});
    addIf(anyArray([](const LaunchReplay& replay, const ArrayShape& array) {
              return array.space == Space::Global && replay.exhibit.shown.blocks > 1;
          }),
          {Swatch::Outlined, theme.accent,
           moment.replay.shares.empty() || moment.replay.shares.front().cells ? "block's share"
                                                                              : "block's share, roughly"});
    addIf(anyArray([](const LaunchReplay&, const ArrayShape& array) { return array.padding > 0; }),
          {Swatch::Outlined, theme.idle, "padding"});
    addIf(moment.showsCost() && anyBeat([](const LaunchReplay& replay, const LaunchReplay::Beat& beat) {
              return spansRowsOfTile(replay, beat);
          }),
          {Swatch::Dot, theme.poor, "first lane's bank"});
    return items;
}

QString headlineOf(const LaunchPanes& panes, const LaunchMoment& moment)
{
    if (panes.replays.size() > 1)
        return panes.replays[panes.live].exhibit.isAfter ? "Before and after" : "Side by side";
    if (!moment.lead)
        return "A barrier: the block waits";
    return moment.showsCost() ? qt(moment.diagnosis.headline) : "What does this access cost?";
}

} // namespace

Scene composeLaunchView(const LaunchPanes& panes, const PictureState& state, const FigureParts& parts,
                        const Theme& theme, const QSizeF& room)
{
    const LaunchReplay& live = panes.replays[panes.live];
    const LaunchMoment moment(live, state, theme);
    const bool isCompared = panes.replays.size() > 1;
    const QString headline = headlineOf(panes, moment);
    const bool shareValues = std::ranges::all_of(panes.replays, [&](const LaunchReplay& replay) {
        return replay.exhibit.shown.values == live.exhibit.shown.values;
    });
    PageText text{headline,
                  isCompared ? joinedWords({whereOf(moment, shareValues), qt(live.exhibit.gpu)}) : actionOf(moment),
                  launchLegend(panes, moment)};
    text.description = joinedWords({headline, actionOf(moment), whereOf(moment)}) + ". "
        + (moment.showsCost() ? qt(moment.diagnosis.why) : "");

    return composePage(text, parts, theme, room, [&](const QSizeF& body) {
        Scene scene;
        qreal y = 0;
        for (std::size_t index = 0; index < panes.replays.size(); ++index) {
            PictureState own = state;
            own.time = timeBeside(panes.replays[index], live, state.time);
            const LaunchMoment paneMoment(panes.replays[index], own, theme);
            y += index > 0 ? metrics::panelPadding : 0;
            const qreal share = body.height() > 0
                ? std::max((body.height() - y) / static_cast<qreal>(panes.replays.size() - index), metrics::hair)
                : 0;
            const Scene pane = LaunchPane(paneMoment, parts)
                                   .compose({body.width(), share}, isCompared,
                                            shareValues ? QString() : qt(paneMoment.replay.exhibit.shown.values));
            scene.append(pane, {0, y}, static_cast<int>(index));
            y += pane.size.height();
        }
        scene.size = {body.width(), y};
        return scene;
    });
}

QString stepTitleOf(const LaunchReplay& replay, int step)
{
    const LaunchReplay::Step& current = replay.steps.at(static_cast<std::size_t>(step));
    if (!current.lead)
        return "barrier";
    const IssuedRequest& issued = replay.beats[*current.lead].issued;
    if (replay.exhibit.workload->isOneAccess())
        return QString("warp %1 of %2").arg(issued.position.warp).arg(replay.exhibit.shown.warps);
    if (current.selection && current.selection->request)
        return "request " + qt(grouped(*current.selection->request));
    const QString number = (replay.follow == Follow::Block ? "round " : "request ") + qt(grouped(current.number));
    return joinedWords(
        {qt(countersText(replay, issued)), replay.total ? number + " of " + qt(grouped(*replay.total)) : number});
}

QString describeLaunchSpot(const LaunchPanes& panes, const Hotspot& spot)
{
    const LaunchReplay& replay = panes.replays.at(static_cast<std::size_t>(spot.pane));
    if (spot.kind == Hotspot::Kind::Thread)
        return describeThread(*placeOf(replay, 0), spot.index);
    if (spot.kind != Hotspot::Kind::Element)
        return spot.note;
    try {
        return qt(whoTouches(replay, spot.index,
                             replay.arrays.at(static_cast<std::size_t>(spot.index)).cellAt(spot.address)));
    } catch (const InputError& error) {
        return qt(capitalized(error.cause())) + '.';
    }
}

} // namespace coalescope
