#include "model/inputs/profile/sourcepage.h"

#include "model/inputs/lanes/table.h"
#include "model/inputs/profile/numbers.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>

namespace coalescope::nsight {

namespace {

/// Of the lines under which one instruction is listed. They are the calls that inlined it.
constexpr std::size_t mostLinesOfInstruction = 64;

/// Fewer may be the program's own output.
constexpr std::size_t leastRowCells = 6;

/// "LDG" of "@!P0 LDG.E R6, [R6.64]".
std::string_view opcodeIn(std::string_view instruction)
{
    if (instruction.starts_with('@'))
        instruction = trimmed(instruction.substr(std::min(instruction.find(' '), instruction.size())));
    return instruction.substr(0, instruction.find_first_of(". "));
}

/// As text, the page wraps a name in the middle of a word, so blanks do not count.
std::string columnKeyOf(std::string_view name)
{
    std::string key = lowered(name);
    std::erase(key, ' ');
    return key;
}

bool isLineNumber(std::string_view cell)
{
    return tables::hasDigit(cell) && cell.find_first_not_of("0123456789,.") == std::string_view::npos;
}

} // namespace

SourcePage::SourcePage(Collector& collector)
    : m_collector(collector)
{
}

bool SourcePage::takeCaption(std::string_view key, std::string_view value)
{
    if (key == "File Path" || key == "File Name") {
        if (value.size() > longestProfiledName)
            m_collector.fail(fmt::format("a file's path may have {}", byteSize(longestProfiledName)));
        m_path = value;
        m_line.reset();
        return true;
    }
    if (key != "Kernel Name" && key != "Function Name")
        return false;
    // A launch has one table for each file, so a file that comes again belongs to the next launch.
    if (key == "Kernel Name" || !m_collector.hasLaunch() || m_collector.launch().kernel != value
        || m_pathsOfLaunch.empty() || m_pathsOfLaunch.contains(m_path)) {
        m_collector.startLaunch(value);
        m_pathsOfLaunch.clear();
        m_entry = ~Address{0};
    }
    m_pathsOfLaunch.insert(m_path);
    m_line.reset();
    return true;
}

bool SourcePage::takeHeader(std::span<const std::string_view> names)
{
    std::map<std::string, std::size_t, std::less<>> columns;
    std::vector<std::size_t> sources;
    for (std::size_t i = 0; i < names.size(); ++i) {
        columns.emplace(columnKeyOf(names[i]), i);
        if (columnKeyOf(names[i]) == "source" && sources.size() < 2)
            sources.push_back(i);
    }
    if (sources.empty() || !(columns.contains("address") || columns.contains("lineno")))
        return false;
    m_columns = std::move(columns);
    m_sourceColumns = std::move(sources);
    ProfiledLaunch& launch = m_collector.launch();
    // A column that would hold only zeros is left out.
    if (column("Address")
        && (column("L1 Wavefronts Shared") || column("L2 Theoretical Sectors Global")
            || column("L2 Theoretical Sectors Local")))
        launch.hasInstructionCounts = true;
    return true;
}

bool SourcePage::takeRow(std::span<const std::string_view> cells)
{
    const std::optional<std::size_t> addressColumn = column("Address");
    if (!addressColumn || cells.size() < 2)
        return false;
    const auto cellAt = [&](std::size_t index) { return index < cells.size() ? cells[index] : std::string_view(); };
    // As text, the page has a line's number where an instruction has its address.
    if (const std::string_view number = cellAt(column("Line No").value_or(*addressColumn)); isLineNumber(number)) {
        std::vector<std::string>& files = m_collector.launch().files;
        if (files.empty() || files.back() != m_path)
            files.push_back(m_path);
        const std::uint64_t line = m_collector.onThisLine([&] { return readCount(number); });
        m_line = ProfiledLine{files.size() - 1, static_cast<std::int64_t>(line)};
        return true;
    }
    const std::string_view where = cellAt(*addressColumn);
    const std::optional<std::int64_t> address = where.starts_with("0x") ? parseInteger(where) : std::nullopt;
    if (!address && cells.size() >= std::max(m_columns.size(), leastRowCells) && holdsValue(where) && where != "...")
        m_collector.fail(fmt::format("{} is not the address of an instruction", inQuotes(where)));
    if (!address)
        return false;
    // Of two columns named Source, one is for lines and the other for instructions.
    const std::string_view last = cellAt(m_sourceColumns.back());
    addInstruction(static_cast<Address>(*address), last.empty() ? cellAt(m_sourceColumns.front()) : last, cells);
    return true;
}

std::optional<std::size_t> SourcePage::column(std::string_view name) const
{
    const auto found = m_columns.find(columnKeyOf(name));
    return found == m_columns.end() ? std::nullopt : std::optional(found->second);
}

std::uint64_t SourcePage::count(std::span<const std::string_view> cells, std::string_view name) const
{
    const std::optional<std::size_t> index = column(name);
    if (index >= cells.size())
        m_collector.fail("this instruction's row is cut short");
    return index ? m_collector.onThisLine([&] { return readCount(cells[*index]); }) : 0;
}

void SourcePage::addInstruction(Address address, std::string_view text, std::span<const std::string_view> cells)
{
    ProfiledLaunch& launch = m_collector.launch();
    ProfiledInstruction read{.opcode = std::string(opcodeIn(text)),
                             .executed = count(cells, "Instructions Executed"),
                             .globalSectors = count(cells, "L2 Theoretical Sectors Global"),
                             .localSectors = count(cells, "L2 Theoretical Sectors Local"),
                             .wavefronts = count(cells, "L1 Wavefronts Shared"),
                             .excessWavefronts = count(cells, "L1 Wavefronts Shared Excessive")};
    // Every warp runs the kernel's first instruction once, which sets the stack pointer.
    if (address < m_entry && read.executed > 0 && holdsAny(text, {" R1, c[0x0]", " R1, RZ, RZ, c[0x0]"})) {
        m_entry = address;
        launch.warps = read.executed;
    }
    if (read.globalSectors + read.localSectors + read.wavefronts == 0)
        return;
    read.hasIdleLanes
        = count(cells, "Predicated-On Thread Instructions Executed") < count(cells, "Thread Instructions Executed");
    ProfiledInstruction& instruction = launch.instructions.try_emplace(address, std::move(read)).first->second;
    if (m_line && m_line->file < launch.files.size() && instruction.lines.size() < mostLinesOfInstruction)
        instruction.lines.insert(*m_line);
}

} // namespace coalescope::nsight
