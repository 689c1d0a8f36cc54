#include "views/figures/request/picture.h"

#include "model/memory/rules.h"
#include "model/text/wording.h"
#include "views/figures/request/tilegrids.h"
#include "views/scene/sketch.h"

#include <algorithm>
#include <cmath>

namespace coalescope {

Picture::Picture(const Architecture& gpu, Shown shownRequest, bool hexAddresses)
    : shown(std::move(shownRequest))
    , setting(qt(gpu.caption()))
    , service(serveRequest(gpu, shown.request()))
    , diagnosis(diagnoseShown(service, shown))
    , steps(shown.tile ? tileStepsOf(service) : stepsOf(service, shown.origin, hexAddresses))
    , tileGrids(shown.tile ? std::make_shared<const TileGrids>(shown, service) : nullptr)
    , hex(hexAddresses)
{
}

QString Picture::address(Address at) const
{
    return qt(addressText(at, shown.origin, hex));
}

QString Picture::axisText(Address at) const
{
    return axisArray ? axisDistance(static_cast<std::int64_t>(at - axisArray->start)) : address(at);
}

QString Picture::axisDistance(std::int64_t bytes) const
{
    if (!axisArray)
        return qt(addressText(static_cast<Address>(bytes), 0, hex));
    if (bytes % axisArray->elementBytes == 0)
        return QString::number(bytes / axisArray->elementBytes);
    return QString::number(static_cast<double>(bytes) / axisArray->elementBytes, 'f', 1);
}

bool Picture::drawsAnyOf(Address address, int bytes) const
{
    const auto offset = static_cast<std::int64_t>(address - shown.origin);
    return !drawnBytes || (offset <= drawnBytes->last && offset + bytes > drawnBytes->first);
}

bool Picture::narrowTo(const std::optional<NumberRange>& lanes, const std::optional<NumberRange>& bytes)
{
    LaneMask inRange = 0;
    LaneMask reaching = 0;
    NumberRange touched{INT64_MAX, INT64_MIN};
    for (int lane = 0; lane < service.warpSize; ++lane) {
        if (lanes && !lanes->contains(lane))
            continue;
        inRange |= laneBit(lane);
        const auto offset = static_cast<std::int64_t>(service.request.addresses[lane] - shown.origin);
        if (!(service.request.addressingLanes() & laneBit(lane)) || (bytes && !bytes->contains(offset)))
            continue;
        reaching |= laneBit(lane);
        touched
            = {std::min(touched.first, offset), std::max(touched.last, offset + service.request.instruction.width - 1)};
    }
    if (!reaching)
        return false;
    drawnLanes = lanes && !bytes ? inRange : reaching;
    // What moves for local memory lies elsewhere than a lane's own offset.
    if (service.request.instruction.space != Space::Local)
        drawnBytes = bytes.value_or(touched);
    return true;
}

QString Picture::narrowingText() const
{
    const LaneMask all = laneRun(0, service.warpSize);
    return (drawnLanes & all) == all ? QString()
                                     : QString("%1 of %2 shown").arg(qt(laneList(drawnLanes))).arg(service.warpSize);
}

Moment::Moment(const Picture& picture, const PictureState& frame)
    : m_picture(picture)
    , m_hovered(frame.hovered ? frame.hovered : frame.selected)
{
    const double time = std::clamp(frame.blank ? 0.0 : frame.time, 0.0, static_cast<double>(picture.lastStep()));
    m_step = static_cast<int>(std::ceil(time));
    const qreal linear = 1 - (m_step - time);
    m_progress = linear * linear * (3 - 2 * linear);
}

qreal Moment::progressOfStep(int index) const
{
    if (index < m_step)
        return 1;
    return index == m_step ? m_progress : 0;
}

qreal Moment::progressOf(AnimationStep::Kind kind) const
{
    const auto& steps = m_picture.steps;
    const auto found
        = std::find_if(steps.begin(), steps.end(), [&](const AnimationStep& step) { return step.kind == kind; });
    return found == steps.end() ? 0 : progressOfStep(static_cast<int>(found - steps.begin()));
}

qreal Moment::served(int index) const
{
    for (int i = 0; i <= m_step; ++i) {
        const AnimationStep& step = m_picture.steps[static_cast<std::size_t>(i)];
        if ((step.kind == AnimationStep::Kind::Move || step.kind == AnimationStep::Kind::Serve) && index >= step.first
            && index < step.first + step.count) {
            // Transfers that share a step set off one after another.
            const qreal lag = step.count > 1 ? 0.5 * (index - step.first) / (step.count - 1) : 0;
            return std::clamp((progressOfStep(i) - lag) / (step.count > 1 ? 0.5 : 1), 0.0, 1.0);
        }
    }
    return 0;
}

qreal Moment::strength(LaneMask lanes) const
{
    constexpr qreal dimmed = 0.28;
    const auto under = [&](LaneMask spotlight) { return !spotlight || (spotlight & lanes) ? 1 : dimmed; };
    if (!(lanes & m_picture.drawnLanes))
        return dimmed;
    if (m_hovered)
        return under(m_hovered);
    const qreal before = under(m_picture.steps[static_cast<std::size_t>(std::max(m_step - 1, 0))].lanes);
    return before + (under(step().lanes) - before) * std::min(1.0, 3 * m_progress);
}

} // namespace coalescope
