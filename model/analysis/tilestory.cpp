#include "model/analysis/tilestory.h"

#include "model/inputs/tile/placedtile.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace coalescope {

namespace {

std::uint64_t costOfTurn(const Service& service, int turn)
{
    const auto isOfTurn = [turn](const auto& each) { return each.turn == turn; };
    return static_cast<std::uint64_t>(std::ranges::count_if(service.wavefronts, isOfTurn)
                                      + std::ranges::count_if(service.transfers, isOfTurn));
}

std::string banksText(LaneMask banks)
{
    return fmt::format("bank{} {}", laneCount(banks) > 1 ? "s" : "", laneNumbers(banks));
}

std::string captionOfTurn(const Service& service, int turn)
{
    const std::string lanes = capitalized(laneList(service.turns[static_cast<std::size_t>(turn)].lanes));
    const std::string cost = counted(costOfTurn(service, turn), costUnit(service));
    const std::map<int, int> contested = contestedBanks(service, turn);
    if (contested.empty())
        return fmt::format("{}: {}{}.", lanes, cost,
                           service.bankRule ? ", as no two want different words of one bank" : "");
    LaneMask banks = 0;
    for (const auto& [bank, visits] : contested)
        banks |= laneBit(bank % maxLanes);
    return fmt::format("{}: {}, as up to {} of them meet in {}.", lanes, cost, costOfTurn(service, turn),
                       banksText(banks));
}

/// Two lanes of the worst turn that want different words of one bank.
std::optional<std::pair<int, int>> collidingLanes(const Service& service)
{
    const int turn = worstTurnOf(service);
    std::map<int, int> firstInBank;
    for (const Wavefront& wavefront : service.wavefronts) {
        for (const BankVisit& visit : wavefront.turn == turn ? wavefront.visits : std::vector<BankVisit>()) {
            if (const auto [first, isNew] = firstInBank.try_emplace(visit.bank, firstLane(visit.lanes)); !isNew)
                return std::pair(first->second, firstLane(visit.lanes));
        }
    }
    return std::nullopt;
}

} // namespace

const TileRequest& tileRequestOf(const Shown& shown)
{
    return shown.tile->accesses.at(static_cast<std::size_t>(*shown.selection.access))
        .requests.at(shown.selection.position->occurrence);
}

int worstTurnOf(const Service& service)
{
    int worst = 0;
    for (int turn = 1; turn < std::ssize(service.turns); ++turn)
        worst = costOfTurn(service, turn) > costOfTurn(service, worst) ? turn : worst;
    return worst;
}

std::map<int, int> contestedBanks(const Service& service, int turn)
{
    std::map<int, int> visits;
    for (const Wavefront& wavefront : service.wavefronts) {
        for (const BankVisit& visit : wavefront.visits)
            visits[visit.bank] += wavefront.turn == turn;
    }
    std::erase_if(visits, [](const auto& bank) { return bank.second < 2; });
    return visits;
}

Diagnosis diagnoseShown(const Service& service, const Shown& shown)
{
    Diagnosis diagnosis = diagnose(service, shown.origin);
    const auto lanes = shown.tile && diagnosis.cause == Cause::Conflict ? collidingLanes(service) : std::nullopt;
    if (!lanes)
        return diagnosis;
    const auto [a, b] = *lanes;
    const auto apart = static_cast<std::uint64_t>(
        std::abs(static_cast<std::int64_t>(service.request.addresses[a] - service.request.addresses[b])));
    const auto across
        = static_cast<std::uint64_t>(service.bankRule->banks) * static_cast<std::uint64_t>(service.bankRule->bankBytes);
    if (apart == 0 || apart % across)
        return diagnosis;
    const auto& cells = tileRequestOf(shown).cells;
    diagnosis.why = fmt::format(
        "Lanes {} and {} are served together. One wants row {}, column {}, and the other row {}, column {}. This "
        "layout puts "
        "them {} B apart, and the banks repeat every {} B. So both need the same bank, and one must wait.",
        a, b, cells[a].row, cells[a].column, cells[b].row, cells[b].column, grouped(apart), across);
    diagnosis.culprits = laneBit(a) | laneBit(b);
    return diagnosis;
}

std::vector<AnimationStep> tileStepsOf(const Service& service)
{
    using Kind = AnimationStep::Kind;
    const Instruction& instruction = service.request.instruction;
    std::vector<int> turns;
    for (int turn = 0; turn < std::ssize(service.turns); ++turn) {
        if (service.turns[static_cast<std::size_t>(turn)].lanes)
            turns.push_back(turn);
    }
    const std::string groups
        = turns.size() > 1 ? fmt::format(" They are served in {} groups, one after another.", turns.size()) : "";
    std::vector<AnimationStep> steps{
        {Kind::Issue, "the request",
         fmt::format("{} {} B each.{}",
                     counted(static_cast<std::uint64_t>(laneCount(service.request.addressingLanes())), "lane moves",
                             "lanes move"),
                     instruction.width, groups)}};
    for (const int turn : turns.size() > 1 ? turns : std::vector<int>()) {
        const LaneMask lanes = service.turns[static_cast<std::size_t>(turn)].lanes;
        steps.push_back(
            {Kind::Serve,
             fmt::format("{} {} of {}", instruction.matrices ? "matrix" : "group", steps.size(), turns.size()),
             captionOfTurn(service, turn), lanes, turn});
    }
    const int worst = worstTurnOf(service);
    steps.push_back(
        {Kind::Tally, "in all",
         captionOfTurn(service, worst)
             + (turns.size() > 1 ? fmt::format(" In all: {}.", counted(service.counts.cost(), costUnit(service))) : ""),
         0, worst});
    return steps;
}

} // namespace coalescope
