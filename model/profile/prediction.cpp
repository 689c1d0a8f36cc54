#include "model/profile/prediction.h"

#include "model/frontends/ptx/semantics/copies.h"
#include "model/program/ir/program.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace coalescope::profiling {

namespace {

/// From the name of each call of `memcpy_async` to the end of its statement.
std::vector<std::pair<Place, Place>> copyCallsIn(const ir::Source& source)
{
    constexpr std::string_view name = "memcpy_async";
    const std::string_view text = source.wholeText();
    const auto placeAt = [&](std::size_t at) {
        return source.place({static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(at)});
    };
    std::vector<std::pair<Place, Place>> calls;
    for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        const std::size_t end = text.find(';', at);
        if (end == std::string_view::npos)
            break;
        if (text[at + name.size()] == '(' || text[at + name.size()] == '<') {
            calls.emplace_back(placeAt(at), placeAt(end));
            at = end;
        }
    }
    return calls;
}

/// An asynchronous copy is a global load and then a shared store that come from one instruction or call.
bool areOneCopy(const AccessReport& load, const AccessReport& store, const std::vector<std::pair<Place, Place>>& calls)
{
    const int width = load.instruction.width;
    if (load.instruction != Instruction{Space::Global, Operation::Load, width}
        || store.instruction != Instruction{Space::Shared, Operation::Store, width} || width < 4)
        return false;
    if (load.ptxLine > 0)
        return load.ptxLine == store.ptxLine;
    if (load.pc)
        return load.pc == store.pc;
    const auto position = [](const Place& place) { return std::pair(place.line, place.column); };
    return (load.place.line > 0 && load.place == store.place) || std::ranges::any_of(calls, [&](const auto& call) {
               return call.first.file == store.place.file && position(call.first) <= position(store.place)
                   && position(store.place) <= position(call.second);
           });
}

double ratioOf(std::uint64_t part, std::uint64_t whole)
{
    return whole ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

} // namespace

bool Quantity::covers(Space otherSpace, Operation otherOperation, Form form) const
{
    return space == otherSpace && operation.value_or(otherOperation) == otherOperation && (forms & form);
}

bool Quantity::isRatio() const
{
    return measure == Measure::SectorsPerRequest || measure == Measure::BytesPerSector
        || measure == Measure::PercentUsed;
}

std::string Quantity::title() const
{
    constexpr std::array nouns{"requests",
                               "sectors",
                               "sectors",
                               "excess sectors",
                               "bytes",
                               "sectors per request",
                               "bytes used per sector",
                               "bytes used, in %",
                               "wavefronts",
                               "conflicts"};
    const char* noun = nouns.at(static_cast<std::size_t>(measure));
    if (forms == AsyncCopy)
        return fmt::format("cp.async {}", noun);
    if (!operation)
        return fmt::format("{} {}", nameOf(space), noun);
    if (forms == Matrix)
        return fmt::format("{} {}", operation == Operation::Load ? "ldmatrix" : "stmatrix", noun);
    return fmt::format("{} {} {}", nameOf(space), nameOf(*operation), noun);
}

double Quantity::valueIn(const Counts& counts) const
{
    switch (measure) {
    case Measure::Requests: return static_cast<double>(counts.requests);
    case Measure::Sectors:
        return static_cast<double>(operation == Operation::Atomic ? counts.transactions : counts.sectors);
    case Measure::AddressedSectors: return static_cast<double>(counts.sectors);
    case Measure::ExcessSectors:
        return static_cast<double>(counts.sectors - std::min(counts.sectors, counts.idealTransactions));
    case Measure::Bytes: return static_cast<double>(counts.sectors) * profilerSectorBytes;
    case Measure::SectorsPerRequest: return ratioOf(counts.sectors, counts.requests);
    case Measure::BytesPerSector: return ratioOf(counts.bytesRequested, counts.sectors);
    case Measure::PercentUsed: return ratioOf(counts.bytesRequested, counts.sectors) * 100 / profilerSectorBytes;
    case Measure::Wavefronts: return static_cast<double>(counts.wavefronts);
    case Measure::Conflicts: return static_cast<double>(counts.conflicts());
    }
    return 0;
}

bool PredictedAccess::isIn(const Quantity& quantity) const
{
    return quantity.covers(report->instruction.space, report->instruction.operation, form);
}

std::vector<PredictedAccess> predictedAccesses(const Workload& workload, const Report& report)
{
    std::vector<std::pair<Place, Place>> calls;
    if (const Kernel* kernel = workload.kernel(); kernel && kernel->program->source)
        calls = copyCallsIn(*kernel->program->source);
    const bool hasCopies = workload.gpu().cudaArch >= ptx::firstWithAsynchronousCopies;

    std::vector<PredictedAccess> accesses;
    for (const AccessReport& access : report.accesses) {
        Form form = access.instruction.matrices ? Matrix : Plain;
        if (hasCopies && !accesses.empty() && areOneCopy(*accesses.back().report, access, calls))
            form = accesses.back().form = AsyncCopy;
        accesses.push_back({&access, form});
    }
    std::erase_if(accesses, [](const PredictedAccess& access) { return access.report->counts.requests == 0; });
    return accesses;
}

Counts sumOf(std::span<const PredictedAccess> accesses, const Quantity& quantity)
{
    Counts sum;
    for (const PredictedAccess& access : accesses) {
        if (!access.isIn(quantity))
            continue;
        // Lanes that take turns at an atomic need more transactions than they have sectors.
        Counts counts = access.report->counts;
        counts.idealTransactions = std::min(counts.idealTransactions, counts.sectors);
        sum += counts;
    }
    return sum;
}

std::optional<Counts> joinedSumOf(std::span<const PredictedAccess> accesses, const Quantity& quantity,
                                  const Report& report)
{
    if (!report.compiled || !(quantity.forms & Plain))
        return std::nullopt;
    // Only plain accesses are joined, so the others are as they were.
    Quantity others = quantity;
    others.forms = AnyForm & ~quantity.forms;
    const Counts leftOut = sumOf(accesses, others);
    Counts sum = report.compiled->sum(quantity.space, quantity.operation);
    for (const auto count : allCounts)
        sum.*count -= std::min(sum.*count, leftOut.*count);
    return sum;
}

} // namespace coalescope::profiling
