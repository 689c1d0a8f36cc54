#include "model/text/wording.h"
#include "views/figures/request/figure.h"
#include "views/scene/sketch.h"

namespace coalescope {
namespace {

QString sentenceOfLanes(LaneMask lanes)
{
    return qt(capitalized(laneList(lanes)));
}

QString describeTransfer(const Picture& picture, int index)
{
    const Transfer& transfer = picture.service.transfers.at(static_cast<std::size_t>(index));
    return QString("The %1 B %2 at %3 serves %4, and %5 B of it are used.")
        .arg(transfer.bytes)
        .arg(qt(costUnit(picture.service)), picture.address(transfer.address), qt(laneList(transfer.lanes)))
        .arg(transfer.usedBytes);
}

QString describeLane(const Picture& picture, int lane)
{
    const Service& service = picture.service;
    QString text = QString("Lane %1").arg(lane);
    const Shown& shown = picture.shown;
    if (shown.block && shown.selection.position) {
        const auto thread = static_cast<std::uint64_t>(shown.selection.position->warp * service.warpSize + lane);
        const Dim3 at = shown.block->position(thread);
        text += thread < shown.block->volume() ? QString(" · threadIdx (%1, %2, %3)").arg(at.x).arg(at.y).arg(at.z)
                                               : QString(" · past the end of the block");
    }
    if (!(service.request.addressingLanes() & laneBit(lane)))
        return text + (service.request.mask & laneBit(lane) ? "\nIts address is not used." : "\nInactive.");
    text += QString("\n%1 B at %2%3")
                .arg(service.request.instruction.width)
                .arg(service.request.instruction.space == Space::Local ? "private offset " : "",
                     picture.address(service.request.addresses[lane]));
    for (std::size_t i = 0; i < service.transfers.size(); ++i) {
        if (service.transfers[i].lanes & laneBit(lane))
            return text + '\n' + describeTransfer(picture, static_cast<int>(i));
    }
    for (std::size_t i = 0; i < service.wavefronts.size(); ++i) {
        for (const BankVisit& visit : service.wavefronts[i].visits) {
            if (!(visit.lanes & laneBit(lane)))
                continue;
            const QString bank = service.bankRule->banks > 1 ? QString("Bank %1, served").arg(visit.bank) : "Served";
            return text + QString("\n%1 in wavefront %2.").arg(bank).arg(i + 1);
        }
    }
    return text;
}

QString describeMemory(const Hotspot& spot, const Picture& picture, qreal x)
{
    const auto& pieces = picture.service.pieces;
    const Address address = spot.addressAt(x, pieces.empty() ? 4 : pieces.front().bytes);
    const QString where = "Address " + picture.address(address);
    if (spot.index < 0)
        return where + ": not moved";
    const bool wanted
        = std::any_of(pieces.begin(), pieces.end(), [&](const Piece& piece) { return piece.address == address; });
    return QString("%1: %2\n%3")
        .arg(where, wanted ? "requested by " + qt(laneList(spot.lanes)) : "moved, not used",
             describeTransfer(picture, spot.index));
}

QString describePiece(const Hotspot& spot, const Picture& picture)
{
    QString text = spot.note + "\nAt byte " + picture.address(spot.address);
    if (const std::optional<BankRule>& rule = picture.service.bankRule)
        text += QString(", in bank %1")
                    .arg(spot.address / static_cast<Address>(rule->bankBytes) % static_cast<Address>(rule->banks));
    return spot.lanes ? text + '\n' + sentenceOfLanes(spot.lanes) : text;
}

} // namespace

QString describeHotspot(const Hotspot& spot, const Picture& picture, qreal x)
{
    switch (spot.kind) {
    case Hotspot::Kind::Lane: return describeLane(picture, spot.index);
    case Hotspot::Kind::Memory: return describeMemory(spot, picture, x);
    case Hotspot::Kind::Transfer:
        if (spot.lanes == picture.service.transfers.at(static_cast<std::size_t>(spot.index)).lanes)
            return describeTransfer(picture, spot.index);
        return QString("The %1 B at %2 move more than once, for %3.")
            .arg(spot.bytes)
            .arg(picture.address(spot.address), qt(laneList(spot.lanes)));
    case Hotspot::Kind::Bank: return QString("Bank %1: %2").arg(spot.index).arg(qt(laneList(spot.lanes)));
    case Hotspot::Kind::Visit:
        return QString("%1: address %2, in wavefront %3")
            .arg(sentenceOfLanes(spot.lanes), picture.address(spot.address))
            .arg(spot.index + 1);
    case Hotspot::Kind::Wavefront:
        return QString("Wavefront %1, %2: %3")
            .arg(spot.index + 1)
            .arg(picture.service.wavefronts.at(static_cast<std::size_t>(spot.index)).pass ? "a conflict" : "required",
                 qt(laneList(spot.lanes)));
    case Hotspot::Kind::Piece: return describePiece(spot, picture);
    case Hotspot::Kind::Fold:
    case Hotspot::Kind::Note:
    case Hotspot::Kind::Element:
    case Hotspot::Kind::Thread:
    case Hotspot::Kind::Block: break;
    }
    return spot.note;
}

} // namespace coalescope
