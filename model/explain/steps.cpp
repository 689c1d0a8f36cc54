#include "model/explain/steps.h"

#include "model/explain/diagnosis.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope {
namespace {

std::string nth(int number)
{
    constexpr std::array endings{"th", "st", "nd", "rd"};
    const bool irregular = number % 10 < std::ssize(endings) && number / 10 % 10 != 1;
    return std::to_string(number) + endings.at(irregular ? static_cast<std::size_t>(number % 10) : 0);
}

/// With more sectors than this, those of one line travel in one step.
constexpr std::size_t mostSingleSectors = 8;

class Narrator {
public:
    Narrator(const Service& service, Address origin, bool hex)
        : m_service(service)
        , m_instruction(service.request.instruction)
        , m_origin(origin)
        , m_hex(hex)
    {
    }

    std::vector<AnimationStep> steps()
    {
        const LaneMask lanes = m_service.request.addressingLanes();
        if (!lanes)
            return {{AnimationStep::Kind::Tally, "no request", "No lane is active, so the warp makes no request."}};
        m_steps.push_back({AnimationStep::Kind::Issue, "issue",
                           fmt::format("The warp issues one {} {}: {}, {} B each.", nameOf(m_instruction.space),
                                       m_instruction.verb(), counted(laneCount(lanes), "lane"), m_instruction.width)});
        split();
        if (m_service.transferRule)
            narrateTransfers();
        else
            narrateWavefronts();
        return std::move(m_steps);
    }

private:
    void split()
    {
        const LaneGroups& groups = groupsOf(m_service);
        if (groups.size() == 1 && !m_service.merged)
            return;
        std::string caption = fmt::format("The warp splits into {} {}s, which are served one after another.",
                                          groups.size(), groupNoun(groups, m_service.warpSize));
        if (m_instruction.matrices)
            caption = "Each matrix is a group of 8 lanes that name its rows. The groups are served one after another.";
        else if (m_service.merged)
            caption = fmt::format("Neighbouring lanes read in pairs, so {} lane groups merge into {}.",
                                  m_service.bankRule->groups.size(), groups.size());
        m_steps.push_back({AnimationStep::Kind::Split, "lane groups", caption});
    }

    void narrateTransfers()
    {
        m_steps.push_back({AnimationStep::Kind::Reach, "addresses",
                           m_instruction.space == Space::Local
                               ? "Each lane's private offset becomes an address among the warp's interleaved words."
                               : "Each active lane points at the bytes it wants."});
        const auto total = static_cast<int>(m_service.transfers.size());
        for (int first = 0; first < total;) {
            int end = first + 1;
            while (end < total && travelTogether(m_service.transfers[first], m_service.transfers[end]))
                ++end;
            move(first, end - first);
            first = end;
        }
        const Counts& counts = m_service.counts;
        m_steps.push_back({AnimationStep::Kind::Tally, "tally",
                           fmt::format("This request: {}, {} B moved for {} B wanted.",
                                       counted(counts.transactions, costUnit(m_service)), grouped(counts.bytesMoved),
                                       grouped(counts.bytesRequested))});
    }

    bool travelTogether(const Transfer& a, const Transfer& b) const
    {
        if (a.turn != b.turn || family() == TransferRule::Family::Shrinking)
            return false;
        return family() == TransferRule::Family::Strict
            || (m_service.transfers.size() > mostSingleSectors
                && alignDown(a.address, m_service.lineBytes) == alignDown(b.address, m_service.lineBytes));
    }

    void move(int first, int count)
    {
        const Transfer& head = m_service.transfers[first];
        LaneMask lanes = 0;
        int used = 0;
        for (int i = first; i < first + count; ++i) {
            lanes |= m_service.transfers[i].lanes;
            used += m_service.transfers[i].usedBytes;
        }
        if (family() == TransferRule::Family::Strict)
            check(head, lanes, first);
        if (family() == TransferRule::Family::Shrinking)
            chooseAndShrink(head, first);

        const std::string_view unit = costUnit(m_service);
        const int round = m_service.turns[head.turn].round;
        const std::string what = count == 1
            ? fmt::format("the {} B {} at {} moves", head.bytes, unit, address(head.address))
            : fmt::format("{} {}s of {} B move", count, unit, head.bytes);
        const std::string sentence
            = fmt::format("{} for {}: {} of {} B used.", what, laneList(lanes), used, count * head.bytes);
        const bool hasRounds = m_service.turns.back().round > 0;
        const char* roundName = m_instruction.space == Space::Local ? "Word" : "Round";
        const std::string caption
            = hasRounds ? fmt::format("{} {}: {}", roundName, round + 1, sentence) : capitalized(sentence);
        // Not "sector 1", which the picture uses for the sector at an address.
        const std::string title = fmt::format("{} {}", nth(first + count), unit);
        m_steps.push_back({AnimationStep::Kind::Move, title, caption, lanes, first, count});
    }

    void check(const Transfer& head, LaneMask lanes, int first)
    {
        const char* whyAlone = m_instruction.width < 4 ? "Words this narrow never count, so each lane goes alone."
                                                       : "No, so each lane goes alone.";
        const char* verdict = head.alone ? whyAlone : "Yes, so they coalesce.";
        m_steps.push_back({AnimationStep::Kind::Check, "check",
                           fmt::format("{}: does lane k take word k of an aligned segment? {}",
                                       capitalized(laneList(lanes)), verdict),
                           lanes, first});
    }

    void chooseAndShrink(const Transfer& transfer, int index)
    {
        const int size = transfer.segmentBytes;
        m_steps.push_back({AnimationStep::Kind::Choose, "choose",
                           fmt::format("Lane {} is the first still waiting. Its {} B segment, at {}, holds {}.",
                                       firstLane(transfer.lanes), size, address(alignDown(transfer.address, size)),
                                       laneList(transfer.lanes)),
                           transfer.lanes, index, 1, size});
        for (int bytes = size / 2; bytes >= transfer.bytes; bytes /= 2) {
            const bool upper = transfer.address & static_cast<Address>(bytes);
            m_steps.push_back({AnimationStep::Kind::Shrink, "shrink",
                               fmt::format("Only the {} half is used, so the segment shrinks to {} B.",
                                           upper ? "upper" : "lower", bytes),
                               transfer.lanes, index, 1, bytes});
        }
    }

    void narrateWavefronts()
    {
        const BankRule& rule = *m_service.bankRule;
        const bool constant = rule.family == BankRule::Family::Constant;
        m_steps.push_back(
            {AnimationStep::Kind::Reach, "queue",
             constant ? "The lanes queue by address."
                      : fmt::format("Each lane queues at its bank: address / {} mod {}.", rule.bankBytes, rule.banks)});
        for (int i = 0; i < static_cast<int>(m_service.wavefronts.size()); ++i) {
            const Wavefront& wavefront = m_service.wavefronts[i];
            std::string caption = fmt::format("Wavefront {} serves {}", i + 1, laneList(wavefront.lanes));
            if (!wavefront.lanes)
                caption = fmt::format("Wavefront {} belongs to an idle lane group, which still costs a cycle", i + 1);
            else if (constant)
                caption += ", at address " + address(wavefront.visits.front().address);
            else if (wavefront.pass > 0)
                caption += ", which had to wait: a conflict";
            else if (i > 0)
                caption += ": a new lane group, so a required pass";
            m_steps.push_back(
                {AnimationStep::Kind::Serve, fmt::format("wavefront {}", i + 1), caption + ".", wavefront.lanes, i, 1});
        }
        const Counts& counts = m_service.counts;
        m_steps.push_back(
            {AnimationStep::Kind::Tally, "tally",
             fmt::format("This request: {}, {} required and {} from conflicts.",
                         counted(counts.wavefronts, "wavefront"), counts.idealWavefronts, counts.conflicts())});
    }

    TransferRule::Family family() const { return m_service.transferRule->family; }
    std::string address(Address at) const { return addressText(at, m_origin, m_hex); }

    const Service& m_service;
    const Instruction& m_instruction;
    Address m_origin;
    bool m_hex;
    std::vector<AnimationStep> m_steps;
};

} // namespace

std::vector<AnimationStep> stepsOf(const Service& service, Address origin, bool hex)
{
    return Narrator(service, origin, hex).steps();
}

std::string addressText(Address address, Address origin, bool hex)
{
    const bool negative = static_cast<std::int64_t>(address - origin) < 0;
    const Address distance = negative ? origin - address : address - origin;
    const char* sign = negative ? "-" : "";
    if (hex || distance >> 36)
        return fmt::format("{}0x{:X}", sign, distance);
    return fmt::format("{}{}", sign, distance);
}

} // namespace coalescope
