#include "model/explain/diagnosis.h"
#include "model/explain/steps.h"
#include "model/memory/transferrules.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace coalescope {
namespace {

/// A cause, with the words that only it can supply.
struct Finding {
    Cause cause = Cause::None;
    std::string label;
    std::string why;
    LaneMask culprits = 0;
};

struct MovedBytes {
    std::uint64_t bytes = 0;

    void turn(const Turn&) { }
    void transfer(const Transfer& transfer) { bytes += static_cast<std::uint64_t>(transfer.bytes); }
};

class TransferDoctor {
public:
    TransferDoctor(const Service& service, Address origin)
        : m_service(service)
        , m_request(service.request)
        , m_counts(service.counts)
        , m_origin(origin)
        , m_width(service.request.instruction.width)
        , m_unit(costUnit(service))
        , m_elements(distinctAddresses(service.request))
        , m_stride(evenStride(service.request))
    {
        for (const Transfer& transfer : service.transfers)
            m_alone |= transfer.alone ? transfer.lanes : 0;
    }

    Diagnosis diagnosis() const
    {
        const bool poor = m_counts.excess() > 0 || (m_alone && m_counts.transactions > m_service.turns.size());
        const bool wasteful = m_counts.bytesMoved > m_counts.bytesRequested;
        const Finding finding = find(poor, wasteful);
        const std::string cost = counted(m_counts.transactions, m_unit);
        Diagnosis result{.cause = finding.cause, .why = finding.why, .culprits = finding.culprits};
        result.badge = finding.cause == Cause::None ? "coalesced" : nameOf(finding.cause);
        result.summary = fmt::format("{} · {} B used of {} B moved", finding.label, grouped(m_counts.bytesRequested),
                                     grouped(m_counts.bytesMoved));
        if (m_counts.excess() > 0) {
            result.verdict = Verdict::Poor;
            result.headline = fmt::format("{} where {} would do", cost, m_counts.idealTransactions);
        } else if (poor || finding.cause == Cause::RepeatedAtomic) {
            result.verdict = Verdict::Poor;
            result.headline = (poor ? "Uncoalesced: " : "Lanes take turns: ") + cost;
        } else if (wasteful) {
            result.verdict = Verdict::Fair;
            result.headline = fmt::format("{}, {} used", cost, percent(m_counts.efficiency()));
        } else {
            result.headline = "Coalesced: " + cost;
        }
        return result;
    }

private:
    Finding find(bool poor, bool wasteful) const
    {
        if (m_request.instruction.space == Space::Local && m_elements.size() > 1)
            return divergentOffsets();
        if (m_request.instruction.operation == Operation::Atomic && repeats())
            return repeatedAtomic();
        if (m_alone && m_width < 4) {
            return {Cause::NarrowWords, fmt::format("{}-byte words never coalesce here", m_width),
                    "This generation coalesces words of 4, 8 or 16 bytes only, so every lane pays for a "
                    "transaction of its own, however neat the addresses are.",
                    m_alone};
        }
        if (m_request.instruction.space == Space::Local && !wasteful) {
            return {Cause::None, "One private offset",
                    "Every lane uses the same offset in its own storage. The hardware interleaves the threads' words, "
                    "so these lie side by side."};
        }
        if (m_request.instruction.space == Space::Local)
            return partlyIdle();
        if (poor)
            return causeOfExcess();
        return wasteful ? causeOfWaste() : noFault();
    }

    Finding causeOfExcess() const
    {
        const auto width = static_cast<std::int64_t>(m_width);
        if (m_elements.size() == 1 && repeats())
            return broadcast();
        if (m_stride && std::abs(*m_stride) > width)
            return strided();
        if (adjacent() && !m_alone && !dense())
            return partlyIdle();
        if (m_stride == width || m_elements.size() == 1)
            return misaligned();
        if (m_alone && (dense() || laneCount(disorderedLanes()) * 2 < laneCount(m_alone)))
            return outOfOrder();
        if (dense())
            return m_elements.front() % static_cast<Address>(boundary()) ? misaligned() : outOfOrder();
        return apart();
    }

    Finding causeOfWaste() const
    {
        if (repeats())
            return broadcast();
        // A lane group that is wholly idle costs nothing.
        const bool holes = std::any_of(m_service.turns.begin(), m_service.turns.end(),
                                       [](const Turn& turn) { return turn.lanes != turn.members; });
        if (dense() ? holes : adjacent())
            return partlyIdle();
        if (!dense())
            return m_stride ? strided() : apart();
        if (movedIfAligned() < m_counts.bytesMoved)
            return misaligned();
        const int block = m_service.transfers.front().bytes;
        return {Cause::NarrowWords, "Narrow elements",
                fmt::format("The addresses are perfect, but {} lanes of {} fill only {} of a {}-byte {}.",
                            laneCount(m_service.turns.front().lanes), counted(m_width, "byte"),
                            m_service.transfers.front().usedBytes, block, m_unit)};
    }

    Finding noFault() const
    {
        if (repeats()) {
            return {Cause::None, "Lanes share elements",
                    fmt::format("The {} lanes want {} different elements. Each moves once, and no byte is wasted.",
                                laneCount(m_request.mask), m_elements.size())};
        }
        if (m_stride == m_width) {
            return {
                Cause::None, "Consecutive and aligned",
                "Neighbouring lanes touch neighbouring elements, starting on a boundary. Every byte moved is used."};
        }
        return {Cause::None, dense() ? "Permuted, at no cost" : "Apart, at no cost",
                fmt::format("The lanes are not in address order, or not side by side, but together they fill every {} "
                            "that they touch. That is all this generation asks.",
                            m_unit)};
    }

    Finding misaligned() const
    {
        const int size = boundary();
        Address start = m_elements.front();
        if (m_alone)
            start = transfers::strictBase(m_request.addresses, turnOf(firstLane(m_alone)), m_width);
        const std::uint64_t offset = start % static_cast<Address>(size);
        const std::string label = "Misaligned by " + counted(offset, "byte");
        if (m_alone) {
            return {Cause::Misaligned, label,
                    fmt::format("A half-warp must start on a multiple of {} bytes. This one starts {} past one, so {} "
                                "pay for a transaction each.",
                                size, counted(offset, "byte"), laneList(m_alone)),
                    m_alone};
        }
        const Transfer& last = *std::max_element(m_service.transfers.begin(), m_service.transfers.end(),
                                                 [](auto& a, auto& b) { return a.address < b.address; });
        if (m_counts.excess() == 0) {
            return {Cause::Misaligned, label,
                    fmt::format("The lanes start {} past a {}-byte boundary, so bytes at the edges move unused.",
                                counted(offset, "byte"), size)};
        }
        return {
            Cause::Misaligned, label,
            fmt::format("The warp starts {} past a {}-byte boundary, so {} spill{} into one more {}, at {}. It moves "
                        "{} bytes there, of which {} are used.",
                        counted(offset, "byte"), size, laneList(last.lanes), laneCount(last.lanes) == 1 ? "s" : "",
                        m_unit, addressText(last.address, m_origin, false), last.bytes, last.usedBytes),
            last.lanes};
    }

    std::string effectOfStride() const
    {
        const Transfer& first = m_service.transfers.front();
        if (m_alone)
            return "Only consecutive words coalesce here, so every lane pays for its own.";
        if (m_counts.transactions == m_elements.size())
            return fmt::format("Each lane needs a {} of its own, and uses {} of its {} bytes.", m_unit, m_width,
                               first.bytes);
        return fmt::format("The bytes between them move too: the first {} serves {} and uses {} of its {} bytes.",
                           m_unit, laneList(first.lanes), first.usedBytes, first.bytes);
    }

    Finding strided() const
    {
        const auto stride = static_cast<std::uint64_t>(std::abs(*m_stride));
        const std::string effect = effectOfStride();
        return {Cause::Strided, "Strided by " + counted(stride, "byte"),
                fmt::format("Neighbouring lanes are {} apart but use only {} each. {}", counted(stride, "byte"),
                            m_width, effect),
                m_request.mask};
    }

    Finding outOfOrder() const
    {
        if (!m_alone) {
            const std::string_view group = groupNoun(groupsOf(m_service), m_service.warpSize);
            return {Cause::OutOfOrder, "Out of order",
                    fmt::format("Each {0} is served on its own. These lanes are mixed across the {0}s, so the same "
                                "bytes are fetched for more than one.",
                                group),
                    m_request.mask};
        }
        const LaneMask lanes = disorderedLanes();
        return {Cause::OutOfOrder, "Out of order",
                fmt::format("Lane k of a half-warp must take word k of the segment. {} {} not, so {} pay for a "
                            "transaction each.",
                            capitalized(laneList(lanes)), laneCount(lanes) == 1 ? "does" : "do", laneList(m_alone)),
                lanes};
    }

    /// Separate runs of consecutive elements: the rows of a 2D block if they are regular, else a scatter.
    Finding apart() const
    {
        std::vector<Address> starts{m_elements.front()};
        for (std::size_t i = 1; i < m_elements.size(); ++i) {
            if (m_elements[i] != m_elements[i - 1] + static_cast<Address>(m_width))
                starts.push_back(m_elements[i]);
        }
        const Address pitch = starts[1] - starts[0];
        // A 32-bit index that went below zero lands just short of 2^32 elements from the others.
        const Address element = static_cast<Address>(m_width) << 32;
        LaneMask wrapped = 0;
        for (int lane : Lanes(m_request.mask))
            wrapped |= element - (m_request.addresses[lane] - m_elements.front()) < element >> 16 ? laneBit(lane) : 0;
        if (wrapped) {
            return {Cause::Scattered, "An index seems to have wrapped",
                    fmt::format("{} landed about 2³² elements past the others. That is what an unsigned index does "
                                "when it goes below "
                                "zero, and threadIdx is unsigned.",
                                capitalized(laneList(wrapped))),
                    wrapped};
        }
        const bool regular = m_elements.size() % starts.size() == 0
            && std::adjacent_find(starts.begin(), starts.end(), [&](Address a, Address b) { return b - a != pitch; })
                == starts.end()
            && m_elements[m_elements.size() / starts.size()] == starts[1];
        const Transfer& worst = *std::min_element(m_service.transfers.begin(), m_service.transfers.end(),
                                                  [](auto& a, auto& b) { return a.usedBytes < b.usedBytes; });
        const std::string example
            = fmt::format("{} use{} {} of the {} bytes moved for {}.", capitalized(laneList(worst.lanes)),
                          laneCount(worst.lanes) == 1 ? "s" : "", worst.usedBytes, worst.bytes,
                          laneCount(worst.lanes) == 1 ? "it" : "them");
        if (regular) {
            const std::string run = counted(m_elements.size() / starts.size(), "element");
            return {
                Cause::Strided, fmt::format("Strided: {} runs, {} apart", starts.size(), counted(pitch, "byte")),
                fmt::format("The warp touches {} separate runs of {}, {} apart, and the runs do not fill their {}s. {}",
                            starts.size(), run, counted(pitch, "byte"), m_unit, example),
                worst.lanes};
        }
        std::set<Address> lines;
        for (const Address address : m_elements)
            lines.insert(alignDown(address, m_service.lineBytes));
        return {Cause::Scattered, "Scattered",
                fmt::format("The lanes land in {} separate places, across {}. {}", starts.size(),
                            counted(lines.size(), "line"), example),
                worst.lanes};
    }

    Finding broadcast() const
    {
        if (m_alone) {
            return {Cause::Broadcast, "One address for all",
                    fmt::format("This generation does not notice that {} want the same word: each pays for a "
                                "transaction of its own.",
                                laneList(m_alone)),
                    m_alone};
        }
        const std::string share = m_elements.size() == 1
            ? fmt::format("All {} lanes want the same element.", laneCount(m_request.mask))
            : fmt::format("The {} lanes share {} elements.", laneCount(m_request.mask), m_elements.size());
        return {Cause::Broadcast, "Broadcast",
                fmt::format("{} That is cheap, though most of what moves is not needed by this request.", share)};
    }

    Finding partlyIdle() const
    {
        const LaneMask idle = laneRun(0, m_service.warpSize) & ~m_request.mask;
        if (!idle)
            return {Cause::NarrowWords, "Narrow elements", "Each lane uses only part of its own 4-byte word."};
        return {Cause::PartlyIdle,
                fmt::format("Partly idle: {} of {} lanes", laneCount(m_request.mask), m_service.warpSize),
                fmt::format("{} {} idle. A {} moves whole, so bytes that no lane wants move too.",
                            capitalized(laneList(idle)), laneCount(idle) == 1 ? "is" : "are", m_unit),
                idle};
    }

    Finding repeatedAtomic() const
    {
        const Address busiest = m_request.addresses[firstLane(m_service.turns.back().lanes)];
        LaneMask lanes = 0;
        for (int lane : Lanes(m_request.mask))
            lanes |= m_request.addresses[lane] == busiest ? laneBit(lane) : 0;
        return {Cause::RepeatedAtomic, "Atomics on one address",
                fmt::format("{} update the same address, one after another. That takes {} rounds, and each round pays "
                            "again.",
                            capitalized(laneList(lanes)), laneCount(lanes)),
                lanes};
    }

    Finding divergentOffsets() const
    {
        return {
            Cause::DivergentOffsets, "Different private offsets",
            fmt::format("The lanes use {} different offsets in their own storage. Each word of that storage lies in "
                        "a different {}-byte row, which the whole warp shares.",
                        m_elements.size(), 4 * m_service.warpSize),
            m_request.mask};
    }

    /// In each half-warp that failed, the lanes that disagree with the aligned segment that suits most of them.
    LaneMask disorderedLanes() const
    {
        LaneMask disordered = 0;
        for (const Turn& turn : m_service.turns) {
            std::map<Address, LaneMask> lanesByBase;
            for (int lane : Lanes(turn.lanes & m_alone)) {
                const Address base = transfers::strictBase(m_request.addresses, {turn.members, laneBit(lane)}, m_width);
                if (base % static_cast<Address>(boundary()) == 0)
                    lanesByBase[base] |= laneBit(lane);
            }
            LaneMask most = 0;
            for (const auto& [base, lanes] : lanesByBase)
                most = laneCount(lanes) > laneCount(most) ? lanes : most;
            disordered |= turn.lanes & m_alone & ~most;
        }
        return disordered;
    }

    const Turn& turnOf(int lane) const
    {
        return *std::find_if(m_service.turns.begin(), m_service.turns.end(),
                             [&](const Turn& turn) { return turn.lanes & laneBit(lane); });
    }

    /// The alignment that this rule rewards.
    int boundary() const
    {
        if (m_service.transferRule->family == TransferRule::Family::Blocks)
            return m_service.transferRule->blockBytes;
        return transfers::strictSegmentBytes(m_service.turns.front(), m_width, m_service.lineBytes);
    }

    /// The bytes that would move if the lowest address were the start of a line.
    std::uint64_t movedIfAligned() const
    {
        Request aligned = m_request;
        for (int lane : Lanes(aligned.mask))
            aligned.addresses[lane] -= m_elements.front();
        MovedBytes moved;
        transfers::run({.warpSize = m_service.warpSize, .lineBytes = m_service.lineBytes}, *m_service.transferRule,
                       aligned, moved);
        return moved.bytes;
    }

    bool repeats() const { return static_cast<int>(m_elements.size()) < laneCount(m_request.mask); }
    /// Each lane is one element above the lane before it, or each is one below.
    bool adjacent() const { return m_stride && std::abs(*m_stride) == m_width; }
    bool dense() const { return m_elements.back() - m_elements.front() == (m_elements.size() - 1) * m_width; }

    const Service& m_service;
    const Request& m_request;
    const Counts& m_counts;
    Address m_origin;
    int m_width;
    std::string_view m_unit;
    std::vector<Address> m_elements;
    std::optional<std::int64_t> m_stride;
    LaneMask m_alone = 0;
};

} // namespace

Diagnosis diagnoseTransfers(const Service& service, Address origin)
{
    return TransferDoctor(service, origin).diagnosis();
}

} // namespace coalescope
