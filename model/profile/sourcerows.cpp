#include "model/profile/sourcerows.h"

#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace coalescope::profiling {

namespace {

struct SourceColumn {
    std::string_view name;
    std::uint64_t ProfiledInstruction::* count;
    Measure measure;
    Space space;
};

constexpr std::array<SourceColumn, 3> costColumns{{
    {"L2 Theoretical Sectors Global", &ProfiledInstruction::globalSectors, Measure::AddressedSectors, Space::Global},
    {"L1 Wavefronts Shared", &ProfiledInstruction::wavefronts, Measure::Wavefronts, Space::Shared},
    {"L2 Theoretical Sectors Local", &ProfiledInstruction::localSectors, Measure::AddressedSectors, Space::Local},
}};
constexpr SourceColumn conflictColumn{"L1 Wavefronts Shared Excessive", &ProfiledInstruction::excessWavefronts,
                                      Measure::Conflicts, Space::Shared};

bool isCountedIn(const ProfiledInstruction& instruction, const Quantity& quantity)
{
    const std::string& opcode = instruction.opcode;
    if (opcode == "LDGSTS")
        return quantity.covers(Space::Global, Operation::Load, AsyncCopy)
            || quantity.covers(Space::Shared, Operation::Store, AsyncCopy);
    const Form form = isOneOf(opcode, "LDSM STSM") ? Matrix : Plain;
    if (startsWithAny(opcode, {"ATOM", "RED"}))
        return quantity.covers(quantity.space, Operation::Atomic, form);
    if (startsWithAny(opcode, {"LD", "ST"}))
        return quantity.covers(quantity.space, opcode.starts_with("LD") ? Operation::Load : Operation::Store, form);
    return !quantity.operation;
}

class InstructionTotals {
public:
    InstructionTotals(const ProfiledLaunch& launch, std::span<const PredictedAccess> accesses)
        : m_launch(launch)
        , m_accesses(accesses)
    {
    }

    void addColumn(const SourceColumn& column, std::optional<Operation> operation = {}, unsigned forms = AnyForm)
    {
        const Quantity quantity{column.measure, column.space, operation, forms};
        double sum = 0;
        for (const auto& [address, instruction] : m_launch.instructions)
            sum += isCountedIn(instruction, quantity) ? static_cast<double>(instruction.*column.count) : 0;
        const std::string name
            = operation ? fmt::format("{} ({})", column.name, quantity.title()) : std::string(column.name);
        rows.push_back(rowOf(name, quantity, {sum}, m_accesses));
    }

    void addRequests(const SourceColumn& column, Operation operation, Form form)
    {
        const Quantity quantity{Measure::Requests, column.space, operation, form};
        double sum = 0;
        bool mayBeIdle = false;
        for (const auto& [address, instruction] : m_launch.instructions) {
            const std::uint64_t cost = instruction.*column.count;
            if (cost == 0 || !isCountedIn(instruction, quantity))
                continue;
            // The page does not say how often a generic instruction went to each space.
            if (form != AsyncCopy
                && cost != instruction.globalSectors + instruction.localSectors + instruction.wavefronts)
                return;
            sum += static_cast<double>(instruction.executed);
            mayBeIdle = mayBeIdle || instruction.hasIdleLanes;
        }
        rows.push_back(rowOf(fmt::format("Instructions Executed ({})", quantity.title()), quantity, {sum}, m_accesses));
        rows.back().extra = mayBeIdle ? Extra::IdleInstructions : Extra::None;
    }

    std::vector<ProfileRow> rows;

private:
    const ProfiledLaunch& m_launch;
    std::span<const PredictedAccess> m_accesses;
};

/// A file's name, which is empty for the kernel's own, and a line.
using LineKey = std::pair<std::string, std::int64_t>;

/// The export may come from another system, with either kind of slash.
std::string lastPartOf(const std::string& path)
{
    return path.substr(path.find_last_of("/\\") + 1);
}

/// The line of an access, and then those of the calls that led to it.
std::vector<LineKey> linesOfAccess(const AccessReport& access, const std::string& ownName)
{
    const auto keyOf = [&](const Place& place) {
        const std::string name = lastPartOf(place.file);
        return LineKey(name == ownName ? "" : name, place.line);
    };
    std::vector<LineKey> lines{keyOf(access.place)};
    std::ranges::transform(access.calls, std::back_inserter(lines), keyOf);
    return lines;
}

/// What the export calls the kernel's own file. If none has its name, that is the one that lists most instructions.
std::string ownNameIn(const ProfiledLaunch& launch, const std::string& ownName, const std::set<std::string>& headers)
{
    std::map<std::string, std::size_t> listings;
    for (const auto& [address, instruction] : launch.instructions) {
        for (const ProfiledLine& line : instruction.lines)
            ++listings[lastPartOf(launch.files[line.file])];
    }
    if (listings.contains(ownName))
        return ownName;
    // The toolkit's headers are not the user's.
    for (const std::string& path : launch.files) {
        if (headers.contains(lastPartOf(path)) || holdsAny(path, {"/include/", "\\include\\", "site-packages"}))
            listings.erase(lastPartOf(path));
    }
    const auto most = std::ranges::max_element(listings, {}, [](const auto& entry) { return entry.second; });
    return most == listings.end() ? ownName : most->first;
}

struct LineContents {
    std::vector<PredictedAccess> accesses;
    std::vector<const ProfiledInstruction*> instructions;
};

/// Nsight Compute lists inlined code under its own line, and under some of its callers. Here each access and each
/// instruction goes to one line: the innermost that both sides know.
std::map<LineKey, LineContents> sortIntoLines(const ProfiledLaunch& launch, std::span<const PredictedAccess> accesses,
                                              const std::string& ownName)
{
    std::set<std::string> headers;
    for (const PredictedAccess& access : accesses) {
        for (const LineKey& line : linesOfAccess(*access.report, ownName))
            headers.insert(line.first);
    }
    const std::string exportedName = ownNameIn(launch, ownName, headers);
    const auto keyOf = [&](const ProfiledLine& line) {
        const std::string name = lastPartOf(launch.files[line.file]);
        return LineKey(name == exportedName ? "" : name, line.line);
    };
    std::set<LineKey> listed;
    for (const auto& [address, instruction] : launch.instructions)
        std::ranges::transform(instruction.lines, std::inserter(listed, listed.end()), keyOf);
    if (listed.empty())
        return {};

    std::map<LineKey, LineContents> lines;
    std::map<LineKey, std::size_t> depths;
    for (const PredictedAccess& access : accesses) {
        const std::vector<LineKey> chain = linesOfAccess(*access.report, ownName);
        auto chosen = std::ranges::find_if(chain, [&](const LineKey& line) { return listed.contains(line); });
        chosen = chosen == chain.end() ? chain.begin() : chosen;
        lines[*chosen].accesses.push_back(access);
        depths[*chosen] = std::max(depths[*chosen], static_cast<std::size_t>(chain.end() - chosen));
    }
    const auto rankOf = [&](const ProfiledLine& line) {
        const auto depth = depths.find(keyOf(line));
        return std::pair(depth == depths.end() ? 0 : depth->second, keyOf(line).first.empty());
    };
    for (const auto& [address, instruction] : launch.instructions) {
        if (!instruction.lines.empty())
            lines[keyOf(*std::ranges::max_element(instruction.lines, {}, rankOf))].instructions.push_back(&instruction);
    }
    return lines;
}

} // namespace

std::vector<ProfileRow> instructionTotals(const ProfiledLaunch& launch, std::span<const PredictedAccess> accesses)
{
    InstructionTotals totals(launch, accesses);
    for (const SourceColumn& column : costColumns) {
        const bool isShared = column.space == Space::Shared;
        for (const Operation operation : allOperations) {
            totals.addRequests(column, operation, Plain);
            if (isShared && operation != Operation::Atomic)
                totals.addRequests(column, operation, Matrix);
            totals.addColumn(column, operation, isShared ? Plain | Matrix : AnyForm);
        }
        if (isShared) {
            totals.addRequests(column, Operation::Store, AsyncCopy);
            totals.addColumn(column, Operation::Store, AsyncCopy);
            totals.addColumn(conflictColumn);
        }
        totals.addColumn(column);
    }
    std::erase_if(totals.rows, [](const ProfileRow& row) { return row.isVoid(); });
    return totals.rows;
}

std::vector<ProfileRow> lineRows(const ProfiledLaunch& launch, std::span<const PredictedAccess> accesses,
                                 const std::string& ownFile)
{
    std::vector<ProfileRow> rows;
    for (const auto& [line, contents] : sortIntoLines(launch, accesses, lastPartOf(ownFile))) {
        for (const SourceColumn& column : costColumns) {
            double sum = 0;
            for (const ProfiledInstruction* instruction : contents.instructions)
                sum += static_cast<double>(instruction->*column.count);
            ProfileRow row = rowOf(std::string(column.name), {column.measure, column.space}, {sum}, contents.accesses);
            row.place = {line.first, line.second};
            if (!row.isVoid())
                rows.push_back(std::move(row));
        }
    }
    return rows;
}

} // namespace coalescope::profiling
