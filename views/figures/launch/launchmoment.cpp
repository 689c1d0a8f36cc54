#include "views/figures/launch/launchmoment.h"

#include "model/memory/rules.h"
#include "model/text/wording.h"
#include "views/scene/qttext.h"

#include <algorithm>
#include <cmath>

namespace coalescope {

LaunchMoment::LaunchMoment(const LaunchReplay& played, const PictureState& pictureState, const Theme& colours)
    : replay(played)
    , state(pictureState)
    , theme(colours)
{
    const double time = std::isinf(state.time)
        ? replay.shownStep
        : std::clamp(state.time, 0.0, static_cast<double>(replay.steps.size() - 1));
    step = static_cast<int>(std::ceil(time));
    const qreal linear = 1 - (step - time);
    progress = linear * linear * (3 - 2 * linear);
    if (const auto index = replay.steps[static_cast<std::size_t>(step)].lead) {
        lead = &replay.beats[*index];
        service = serveRequest(replay.gpu(), lead->issued.request);
        diagnosis = diagnose(
            *service, lead->issued.array < 0 ? 0 : replay.arrays[static_cast<std::size_t>(lead->issued.array)].origin);
    }
}

QColor LaunchMoment::colourOf(LaneMask lanes) const
{
    constexpr qreal dimmed = 0.3;
    const LaneMask lit = pointedAt() ? lanes & pointedAt() : lanes;
    return theme.tint(laneColour(firstLane(lit ? lit : lanes), replay.gpu().warpSize, theme), lit ? 1 : dimmed);
}

QColor LaunchMoment::inkOn(LaneMask lanes) const
{
    return !pointedAt() || (lanes & pointedAt()) ? theme.onColour : theme.ink;
}

const LaunchMoment::Beat* LaunchMoment::nextIn(int array) const
{
    if (replay.exhibit.workload->isOneAccess())
        return nullptr;
    const bool isAnyWarp = !replay.exhibit.workload->kernel();
    const auto found = std::find_if(replay.beats.begin(), replay.beats.end(), [&](const Beat& beat) {
        return beat.step > step && beat.issued.array == array
            && (isAnyWarp || beat.issued.position.warp == replay.position().warp);
    });
    return found == replay.beats.end() ? nullptr : &*found;
}

const LaunchMoment::Beat* LaunchMoment::focusIn(int array) const
{
    if (isIn(array))
        return lead;
    // The past comes first, so that a tile stays in view for as long as it is used.
    const auto isBefore = [&](const Beat& beat) { return beat.step <= step && beat.issued.array == array; };
    auto before = std::find_if(replay.beats.rbegin(), replay.beats.rend(), [&](const Beat& beat) {
        return isBefore(beat) && beat.issued.position.warp == replay.position().warp;
    });
    if (before == replay.beats.rend())
        before = std::find_if(replay.beats.rbegin(), replay.beats.rend(), isBefore);
    const Beat* next = nextIn(array);
    const bool isImminent = next && next->step <= step + 1;
    return before == replay.beats.rend() || isImminent ? next : &*before;
}

QString LaunchMoment::costOf(const Beat& beat) const
{
    const Request& request = beat.issued.request;
    return qt(counted(beat.cost, costUnit(replay.gpu(), request.instruction)));
}

CellColours::CellColours(const Theme& theme)
    : plain(theme.tint(theme.rule, 0.5))
    , later(theme.tint(theme.idle, 0.5))
    , written(theme.tint(theme.good, 0.3))
    , otherWarps(theme.tint(theme.muted, 0.75))
    , m_theme(&theme)
{
}

QColor CellColours::read(int times) const
{
    return m_theme->tint(m_theme->accent, 0.24 + 0.075 * std::min(std::log2(times), 4.0));
}

void CellHistory::note(const LaunchReplay::Beat& beat, int step)
{
    if (beat.step > step) {
        isLater = true;
    } else if (beat.step == step) {
        isNow = true;
    } else if (beat.issued.request.instruction.operation == Operation::Load) {
        ++reads;
    } else {
        isWritten = true;
        reads = 0;
    }
}

QColor CellHistory::colour(const CellColours& colours) const
{
    if (isNow)
        return colours.otherWarps;
    if (reads > 0)
        return colours.read(reads);
    if (isWritten)
        return colours.written;
    return isLater ? colours.later : QColor();
}

QColor laneColour(int lane, int warpSize, const Theme& theme)
{
    constexpr int mostTellable = 8;
    if (warpSize > mostTellable)
        return theme.ramp(static_cast<qreal>(lane) / warpSize);
    // The last two are blends of colours that lie far apart.
    return lane < std::ssize(theme.seriesColours)
        ? theme.series(lane)
        : mixed(theme.series(lane % 2 ? 1 : 3), theme.series(lane % 2 ? 2 : 4), 0.5);
}

} // namespace coalescope
