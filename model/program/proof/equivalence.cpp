// Runs both versions on terms, and compares what they leave in global memory. The order in which the warps run here
// is one that a GPU may take, so a difference is real even if the new version has a race.

#include "model/program/proof/equivalence.h"

#include "model/program/proof/difference.h"
#include "model/program/proof/termmachine.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <string_view>
#include <vector>

namespace coalescope {

namespace proof {

namespace {

Version versionOf(const Kernel& kernel)
{
    Version version{kernel, std::vector<Version::Array>(kernel.arrays.size())};
    for (int index = 0; Version::Array & array : version.arrays) {
        array.shared = index++;
        array.mayBeWritten = std::any_of(kernel.sites.begin(), kernel.sites.end(), [&](const AccessSite& site) {
            return site.instruction.operation != Operation::Load && (site.array < 0 || site.array == array.shared);
        });
    }
    return version;
}

/// Arrays are matched by name, and those that are left over in the order of their declarations.
void matchArrays(Version& old, Version& now, const ProofOptions& options)
{
    const std::vector<ArrayInfo>& before = old.kernel.arrays;
    const std::vector<ArrayInfo>& after = now.kernel.arrays;
    const auto isIn = [](const std::vector<ArrayInfo>& arrays, const ArrayInfo& array) {
        return std::find_if(arrays.begin(), arrays.end(), [&](const ArrayInfo& other) {
            return other.name == array.name && other.space != Space::Shared;
        });
    };
    std::deque<int> renamed;
    for (int index = 0; index < std::ssize(before); ++index) {
        if (before[index].space != Space::Shared && isIn(after, before[index]) == after.end())
            renamed.push_back(index);
        if (const auto move = options.moves.find(before[index].name); move != options.moves.end())
            old.arrays[index].move = move->second;
    }
    for (std::size_t index = 0; index < after.size(); ++index) {
        int& shared = now.arrays[index].shared;
        shared += static_cast<int>(before.size());
        if (after[index].space == Space::Shared)
            continue;
        if (const auto namesake = isIn(before, after[index]); namesake != before.end()) {
            shared = static_cast<int>(namesake - before.begin());
        } else if (!renamed.empty()) {
            shared = renamed.front();
            renamed.pop_front();
        }
    }
}

int narrowestAccess(const Kernel& kernel)
{
    int bytes = 8;
    for (const ir::ProgramStep& step : kernel.program->steps) {
        if (step.op == ir::Op::Read || step.op == ir::Op::Write || step.op == ir::Op::Update)
            bytes = std::min(bytes, bytesOf(step.type));
    }
    return bytes;
}

std::string inVersion(std::string_view name, const Place& place, const std::string& cause)
{
    return fmt::format("In the {} version{}, {}.", name, place.line ? fmt::format(", on line {}", place.line) : "",
                       cause);
}

/// One version, run as far as the budget goes.
struct Run {
    Run(const Version& subject, std::string_view name, int grain, std::uint64_t budget, const Job& job)
        : version(subject)
        , store(subject, terms, grain)
    {
        try {
            TermMachine machine(subject, terms, store, job);
            while (blocks < subject.kernel.grid.volume() && machine.runBlock(blocks, budget)) {
                ++blocks;
                job.report(std::max(static_cast<double>(machine.work()) / static_cast<double>(budget),
                                    static_cast<double>(blocks) / static_cast<double>(subject.kernel.grid.volume())));
            }
        } catch (const CannotTell& doubt) {
            throw CannotTell(inVersion(name, doubt.place(), doubt.cause()));
        }
    }

    bool isWhole() const { return blocks == version.kernel.grid.volume(); }

    /// Of a part of the launch, only what finished blocks have stored is final.
    bool isFinal(const Cell* cell) const
    {
        return isWhole() || (cell && cell->update == ir::Op::Nothing && cell->writer.block < blocks);
    }

    const Version& version;
    Terms terms{false};
    TermStore store;
    std::uint64_t blocks = 0;
};

/// The first cell of each kind.
struct Findings {
    std::optional<std::uint64_t> different;
    std::optional<std::uint64_t> reordered;
    std::optional<std::uint64_t> unknown;
    std::optional<std::uint64_t> unset;
    std::uint64_t compared = 0;
};

Findings compareRuns(const Run& old, const Run& now, int grain)
{
    std::vector<std::uint64_t> keys;
    std::ranges::set_union(old.store.global().writtenKeys(), now.store.global().writtenKeys(),
                           std::back_inserter(keys));
    Findings found;
    for (const std::uint64_t key : keys) {
        const Cell* before = old.store.global().written(key);
        const Cell* after = now.store.global().written(key);
        if (!old.isFinal(before) || !now.isFinal(after))
            continue;
        Term untouched{key, 0, Term::Kind::Input};
        untouched.bytes = static_cast<std::uint8_t>(grain) & 15;
        const Term& a = before ? before->term : untouched;
        const Term& b = after ? after->term : untouched;
        ++found.compared;
        if (a.isUnknown() || b.isUnknown())
            found.unknown = found.unknown.value_or(key);
        else if (a != b && (a.isNumber() || a.looseIdentity() != b.looseIdentity()))
            return {key};
        else if (a != b)
            found.reordered = found.reordered.value_or(key);
        else if (a.kind == Term::Kind::Unset)
            found.unset = found.unset.value_or(key);
    }
    return found;
}

Equivalence verdictOf(const Run& old, const Run& now, int grain, std::uint64_t budget, const Job& job)
{
    if (const auto& race = old.store.race())
        return {std::nullopt, inVersion("old", race->place, race->cause) + " So its own result is not certain."};
    const Findings found = compareRuns(old, now, grain);
    const std::uint64_t key = found.different.value_or(found.unknown.value_or(found.reordered.value_or(0)));
    const Ending before{old.version, old.store.global().written(key)};
    const Ending after{now.version, now.store.global().written(key)};
    const std::string element = nameOfLocation(before, after, Location::ofKey(key));
    const auto& race = now.store.race();
    const std::string ofRace = race ? inVersion("new", race->place, race->cause) : "";
    if (found.different)
        return {false,
                (race ? ofRace + " In one order that they can run in, " : "")
                    + explainDifference(before, after, Location::ofKey(key), grain, budget, job)};
    if (race)
        return {std::nullopt, ofRace + " So its result depends on the order in which they run."};
    const auto& laneRace = now.store.laneRace();
    if (laneRace && !old.store.laneRace())
        return {std::nullopt,
                inVersion("new", laneRace->place, laneRace->cause) + " The lanes of a warp need not run in step."};
    if (found.unknown) {
        const bool isOld = before.cell && before.cell->term.isUnknown();
        const Ending& ending = isOld ? before : after;
        return {std::nullopt,
                inVersion(isOld ? "old" : "new", {},
                          fmt::format("{} depends on {}, which is not followed", element,
                                      ending.version.kernel.program->causes[ending.cell->term.bits].text))};
    }
    if (found.unset)
        return {std::nullopt,
                nameOfLocation(before, after, Location::ofKey(*found.unset))
                    + " comes from shared memory that nothing has written."};
    if (found.reordered)
        return {false, element + " adds the same terms in another order, so its rounding can differ.", true};
    if (!old.isWhole() || !now.isWhole()) {
        if (found.compared == 0)
            return {std::nullopt, "The launch is too large to follow. Try a smaller one."};
        return {std::nullopt,
                fmt::format("The launch is too large to follow in full. Its first {} of {} compute the same.",
                            grouped(std::min(old.blocks, now.blocks)),
                            counted(old.version.kernel.grid.volume(), "block")),
                false, true};
    }
    if (found.compared == 0)
        return {std::nullopt,
                "At this launch, neither version writes to global memory, so there is nothing to compare."};
    return {true,
            fmt::format("At this launch, all {} that are written to global memory come from the same inputs by the "
                        "same operations.{}",
                        counted(found.compared * static_cast<std::uint64_t>(grain), "byte"),
                        laneRace ? " Both versions count on the lanes of a warp running in step." : "")};
}

} // namespace

} // namespace proof

Equivalence proveSame(const Kernel& old, const Kernel& now, const ProofOptions& options, const Job& job)
{
    proof::Version before = proof::versionOf(old);
    proof::Version after = proof::versionOf(now);
    proof::matchArrays(before, after, options);
    const int grain = std::min(proof::narrowestAccess(old), proof::narrowestAccess(now));
    try {
        const proof::Run first(before, "old", grain, options.budget, job);
        const proof::Run second(after, "new", grain, options.budget, job);
        return proof::verdictOf(first, second, grain, options.budget, job);
    } catch (const proof::CannotTell& doubt) {
        return {std::nullopt, doubt.cause()};
    }
}

} // namespace coalescope
