#include "views/figures/notes/notetargets.h"

#include "model/analysis/storedshape.h"
#include "model/memory/bankrules.h"
#include "model/memory/rules.h"

#include <algorithm>
#include <string>
#include <utility>

namespace coalescope {

namespace {

using SpotKind = Hotspot::Kind;
using TargetKind = CalloutTarget::Kind;

class PaneSpots {
public:
    PaneSpots(const Scene& scene, int pane, const Exhibit& exhibit)
        : m_exhibit(exhibit)
        , m_service(serveRequest(exhibit.workload->gpu(), exhibit.shown.request()))
    {
        for (const Hotspot& spot : scene.hotspots) {
            if (spot.pane == pane)
                m_spots.push_back(&spot);
        }
    }

    std::optional<QRectF> locate(const CalloutTarget& target) const
    {
        switch (target.kind) {
        case TargetKind::Lane: return lane(target.index);
        case TargetKind::Bank: return bank(target.index);
        case TargetKind::Transaction: return transaction(target.index);
        case TargetKind::Element: break;
        }
        const std::optional<Address> address = addressOfElement(m_exhibit, target);
        return address ? element(*address, target.array) : std::nullopt;
    }

private:
    template <typename Test>
    std::optional<QRectF> first(Test test) const
    {
        const auto found
            = std::find_if(m_spots.begin(), m_spots.end(), [&](const Hotspot* spot) { return test(*spot); });
        return found == m_spots.end() ? std::nullopt : std::optional((*found)->rect);
    }

    /// Memory is drawn after the arrays and tiles that lie in it.
    template <typename Test>
    std::optional<QRectF> last(Test test) const
    {
        const auto found
            = std::find_if(m_spots.rbegin(), m_spots.rend(), [&](const Hotspot* spot) { return test(*spot); });
        return found == m_spots.rend() ? std::nullopt : std::optional((*found)->rect);
    }

    std::optional<QRectF> numbered(SpotKind kind, int index) const
    {
        return first([&](const Hotspot& spot) { return spot.kind == kind && spot.index == index; });
    }

    static bool isCell(const Hotspot& spot) { return spot.kind == SpotKind::Element || spot.kind == SpotKind::Piece; }

    std::optional<QRectF> lane(int index) const
    {
        if (const auto chip = numbered(SpotKind::Lane, index); chip || index >= maxLanes)
            return chip;
        return first([&](const Hotspot& spot) { return isCell(spot) && (spot.lanes & laneBit(index)); });
    }

    std::optional<QRectF> bank(int index) const
    {
        if (const auto head = numbered(SpotKind::Bank, index); head || !m_service.bankRule)
            return head;
        const auto isIn = [&](const Hotspot& spot) {
            const int start = banks::bankOf(*m_service.bankRule, spot.address);
            return isCell(spot) && index >= start
                && index < start + std::max(spot.bytes / m_service.bankRule->bankBytes, 1);
        };
        const auto used = last([&](const Hotspot& spot) { return spot.lanes && isIn(spot); });
        return used ? used : last([&](const Hotspot& spot) { return spot.bytes > 0 && isIn(spot); });
    }

    std::optional<QRectF> transaction(int index) const
    {
        const auto at = static_cast<std::size_t>(index);
        if (at < m_service.wavefronts.size()) {
            const auto row = numbered(SpotKind::Wavefront, index);
            return row ? row : last([&](const Hotspot& spot) {
                return isCell(spot) && (spot.lanes & m_service.wavefronts[at].lanes);
            });
        }
        // Another part of the access may have more transfers than the shown one.
        if (const auto box = numbered(SpotKind::Transfer, index); box || at >= m_service.transfers.size())
            return box;
        const Transfer& transfer = m_service.transfers[at];
        if (const auto stack = first([&](const Hotspot& spot) {
                return spot.kind == SpotKind::Transfer && spot.address == transfer.address;
            }))
            return stack;
        const auto moved = numbered(SpotKind::Memory, index);
        return moved ? moved : last([&](const Hotspot& spot) { return isCell(spot) && (spot.lanes & transfer.lanes); });
    }

    /// Arrays in different memories may have the same addresses.
    bool isOfArray(const Hotspot& spot, const std::string& name) const
    {
        const std::vector<ArrayShape>& shapes = m_exhibit.workload->arrayShapes();
        const auto index = static_cast<std::size_t>(
            spot.kind == SpotKind::Element && spot.index >= 0 ? spot.index : m_exhibit.shown.array);
        return m_exhibit.shown.tile || (index < shapes.size() && shapes[index].name == name);
    }

    std::optional<QRectF> element(Address address, const std::string& array) const
    {
        const int width = m_service.request.instruction.width;
        for (const Hotspot* spot : m_spots) {
            const bool hasAddress = isCell(*spot) || spot->kind == SpotKind::Visit || spot->bytes > 0;
            const Address offset = address - spot->address;
            if (!hasAddress || offset >= static_cast<Address>(std::max(spot->bytes, 1)) || !isOfArray(*spot, array))
                continue;
            if (spot->kind != SpotKind::Memory)
                return spot->rect;
            const qreal scale = spot->rect.width() / spot->bytes;
            return QRectF(spot->rect.left() + static_cast<qreal>(offset) * scale, spot->rect.top(), width * scale,
                          spot->rect.height());
        }
        return std::nullopt;
    }

    const Exhibit& m_exhibit;
    Service m_service;
    std::vector<const Hotspot*> m_spots;
};

int panesIn(const Scene& scene)
{
    int panes = 0;
    for (const Hotspot& spot : scene.hotspots)
        panes = std::max(panes, spot.pane + 1);
    return panes;
}

std::optional<CalloutTarget> targetOfSpot(const Hotspot& spot, const Exhibit& exhibit)
{
    switch (spot.kind) {
    case SpotKind::Lane: return CalloutTarget{TargetKind::Lane, spot.index};
    case SpotKind::Bank: return CalloutTarget{TargetKind::Bank, spot.index};
    case SpotKind::Memory:
    case SpotKind::Transfer:
    case SpotKind::Visit:
    case SpotKind::Wavefront:
        return spot.index < 0 ? std::nullopt : std::optional(CalloutTarget{TargetKind::Transaction, spot.index});
    case SpotKind::Element:
    case SpotKind::Piece:
    case SpotKind::Note: break;
    case SpotKind::Fold:
    case SpotKind::Thread:
    case SpotKind::Block: return std::nullopt;
    }
    if (spot.kind == SpotKind::Note && spot.bytes == 0)
        return std::nullopt;
    if (auto element = elementAt(exhibit, spot.kind == SpotKind::Element ? spot.index : -1, spot.address))
        return element;
    return spot.lanes ? std::optional(CalloutTarget{TargetKind::Lane, firstLane(spot.lanes)}) : std::nullopt;
}

} // namespace

NoteTargets::NoteTargets(std::vector<Exhibit> exhibits)
    : m_exhibits(std::move(exhibits))
{
    std::erase_if(m_exhibits, [](const Exhibit& exhibit) { return exhibit.shown.parts.empty(); });
}

const Exhibit& NoteTargets::exhibitOf(int pane) const
{
    return m_exhibits.at(std::min(static_cast<std::size_t>(pane), m_exhibits.size() - 1));
}

std::optional<QRectF> NoteTargets::locate(const CalloutTarget& target, const Scene& scene) const
{
    for (int pane = 0; pane < panesIn(scene); ++pane) {
        if (target.pane.value_or(pane) != pane)
            continue;
        if (const auto rect = PaneSpots(scene, pane, exhibitOf(pane)).locate(target))
            return rect;
    }
    return std::nullopt;
}

std::optional<CalloutTarget> NoteTargets::targetAt(const Hotspot& spot, const Scene& scene) const
{
    std::optional<CalloutTarget> target = targetOfSpot(spot, exhibitOf(spot.pane));
    if (target && panesIn(scene) > 1)
        target->pane = spot.pane;
    return target;
}

} // namespace coalescope
