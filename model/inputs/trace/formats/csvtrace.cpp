#include "model/inputs/lanes/listnumbers.h"
#include "model/inputs/lanes/table.h"
#include "model/inputs/trace/formats/formats.h"
#include "model/inputs/trace/formats/rowassembler.h"
#include "model/inputs/trace/formats/sass.h"
#include "model/inputs/trace/records/cursor.h"
#include "model/text/dim3text.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <algorithm>
#include <set>

namespace coalescope::tracing {
namespace {

using tables::Role;
using Cells = std::vector<std::string_view>;

constexpr NoteKind damagedRows{"skipped {}", "damaged row"};
constexpr NoteKind assumedColumns{"the header of {} leaves something out", "file", Diagnostic::Kind::Guessed};
constexpr NoteKind bareHexAddresses{"the addresses of {} were read as hex without 0x", "file",
                                    Diagnostic::Kind::Guessed};
constexpr NoteKind unendedRows{"{} had no line ending: if the file was cut short, so was its last value", "row",
                               Diagnostic::Kind::Remark};

constexpr std::size_t longestRow = 4096;

/// What a spreadsheet did to a number of this row; empty if nothing shows.
std::string spreadsheetDamageIn(const Cells& cells)
{
    for (std::string_view cell : cells) {
        if (!lists::startsLikeNumber(cell))
            continue;
        if (holdsAny(cell, {"E+", "e+"}))
            return ", where a number in scientific notation has lost digits";
        if (lists::isGrouped(cell, '.') || lists::isGrouped(cell, ','))
            return ", where a number has thousands separators";
    }
    return {};
}

std::optional<Operation> operationIn(std::string_view cell)
{
    if (tables::among(" load ld l read rd r ", cell))
        return Operation::Load;
    if (tables::among(" store st s write wr w ", cell))
        return Operation::Store;
    return tables::among(" atomic atom rmw ", cell) ? std::optional(Operation::Atomic) : std::nullopt;
}

std::optional<Space> spaceIn(std::string_view cell)
{
    constexpr std::array<std::string_view, 4> names{" global gmem g ", " shared smem lds s ", " constant const cmem c ",
                                                    " local lmem l "};
    const auto found = std::find_if(names.begin(), names.end(), [&](auto list) { return tables::among(list, cell); });
    if (found == names.end())
        return std::nullopt;
    return std::optional(allSpaces[static_cast<std::size_t>(found - names.begin())]);
}

/// "5", "1,2,3" or "(1, 2, 3)".
std::optional<Dim3> blockIn(std::string_view cell)
{
    if (const auto number = tables::ordinalOf(cell); number && *number <= UINT32_MAX && !contains(cell, ","))
        return Dim3{static_cast<std::uint32_t>(*number), 0, 0};
    // As Python and JSON print a list.
    std::string numbers(cell);
    std::erase_if(numbers, [](char c) { return c == '[' || c == ']'; });
    return readDim3(numbers, 0);
}

/// The cells of one row, by what they stand for. A cell that cannot be read makes the row `damaged`.
class CsvRow {
public:
    using Columns = std::array<std::optional<std::size_t>, static_cast<std::size_t>(Role::Width) + 1>;

    CsvRow(const Columns& columns, const Cells& cells)
        : m_columns(columns)
        , m_cells(cells)
    {
    }

    bool damaged() const { return m_damaged; }
    bool has(Role role) const { return m_columns[static_cast<std::size_t>(role)].has_value(); }
    std::string_view text(Role role) const
    {
        return has(role) ? m_cells[*m_columns[static_cast<std::size_t>(role)]] : "";
    }

    template <typename T>
    T checked(const std::optional<T>& value)
    {
        m_damaged |= !value;
        return value.value_or(T());
    }

    /// 0 without such a column.
    std::uint32_t number(Role role, std::uint64_t most = UINT32_MAX)
    {
        const std::uint64_t value = has(role) ? checked(tables::ordinalOf(text(role))) : 0;
        m_damaged |= value > most;
        return static_cast<std::uint32_t>(std::min(value, most));
    }

    /// Columns say it, else an opcode in the label or the operation does.
    Instruction instruction()
    {
        const auto operation = operationIn(text(Role::Operation));
        const Role opcodeColumn = has(Role::Operation) ? Role::Operation : Role::Label;
        const Opcode opcode = operation ? Opcode() : decodeOpcode(text(opcodeColumn));
        Instruction found = opcode.instruction;
        if (has(Role::Operation) && opcode.kind != Opcode::Kind::Access)
            found.operation = checked(operation);
        if (has(Role::Space))
            found.space = checked(spaceIn(text(Role::Space)));
        if (has(Role::Width) && !found.matrices)
            found.width = static_cast<int>(number(Role::Width, 32));
        m_damaged |= found.width == 0;
        return found;
    }

private:
    const Columns& m_columns;
    const Cells& m_cells;
    bool m_damaged = false;
};

class CsvReader : public Reader {
public:
    CsvReader(std::string_view head, const ReaderContext& context)
        : m_warpSize(static_cast<std::uint32_t>(context.warpSize))
        , m_assembler(context.warpSize)
    {
        const Cells lines = linesOf(head);
        const auto header = tables::findHeader(lines);
        if (!header)
            throw InputError("the header of the table is missing");
        m_header = *header;
        m_headerOffset = static_cast<std::uint64_t>(lines[header->row].data() - head.data());
        for (std::size_t role = 0; role < m_columns.size(); ++role)
            m_columns[role] = header->column(static_cast<Role>(role));
        const std::size_t address = header->addressColumns().front();
        m_columns[static_cast<std::size_t>(Role::Address)] = address;

        m_hex = lists::saysHex(header->names[address]);
        Cells cells;
        for (std::size_t row = header->row + 1; row < lines.size() && !m_hex; ++row) {
            tables::splitCells(lines[row], header->separator, cells);
            const std::string_view cell = address < cells.size() ? cells[address] : "";
            m_hex = m_guessedHex = tables::hasDigit(cell) && lists::hexNumber(cell) && !lists::plainNumber(cell);
        }
    }

    void parse(const Line& line, Batch& batch) const override
    {
        if (line.offset == m_headerOffset)
            noteAssumptions(line.number, batch.notes);
        const std::string_view text = trimmed(line.text);
        if (line.offset <= m_headerOffset || text.starts_with('#') || text.starts_with("//") || !tables::hasDigit(text))
            return;
        auto& cells = batch.room<Cells>();
        tables::splitCells(line.text.substr(0, longestRow), m_header.separator, cells);
        while (cells.size() > m_header.roles.size() && cells.back().empty())
            cells.pop_back();
        const bool fits = cells.size() == m_header.roles.size() && line.text.size() <= longestRow;
        if (fits && readRow(CsvRow(m_columns, cells), line, batch)) {
            if (!line.finished)
                batch.notes.add(unendedRows, line.number);
        } else if (std::none_of(cells.begin(), cells.end(), tables::isTotalsLabel)) {
            batch.notes.add(line.finished ? damagedRows : unfinishedLines, line.number,
                            inQuotes(text) + spreadsheetDamageIn(cells));
        }
    }

    void link(Batch& batch, bool last) override { m_assembler.assemble(batch, last); }

private:
    void noteAssumptions(std::int64_t line, Notes& notes) const
    {
        std::vector<std::string> assumed;
        for (const auto& [role, text] : {std::pair(Role::Space, "no 'space' column, so global memory"),
                                         {Role::Operation, "no 'op' column, so loads"},
                                         {Role::Width, "no 'width' column, so 4 bytes"}}) {
            if (!m_header.column(role))
                assumed.emplace_back(text);
        }
        if (!assumed.empty())
            notes.add(assumedColumns, line, listed(assumed) + " were assumed wherever no opcode tells");
        if (m_guessedHex)
            notes.add(bareHexAddresses, line);
    }

    Address addressIn(CsvRow& row) const
    {
        const std::string_view cell = row.text(Role::Address);
        if (row.has(Role::Active) && !row.checked(tables::truthOf(row.text(Role::Active))))
            return idleRow;
        if (const auto address = m_hex ? lists::hexNumber(cell) : lists::plainNumber(cell))
            return *address;
        if (cell == "(nil)") // how %p prints 0
            return 0;
        return row.checked(tables::meansInactive(cell) ? std::optional(idleRow) : std::nullopt);
    }

    bool readRow(CsvRow row, const Line& line, Batch& batch) const
    {
        const std::uint32_t thread = row.number(Role::Thread);
        const auto lane
            = static_cast<int>(row.has(Role::Lane) ? row.number(Role::Lane, maxLanes - 1) : thread % m_warpSize);
        const Address address = addressIn(row);
        const Instruction instruction = row.instruction();
        RecordHead head{.kernel = KernelName::of(row.text(Role::Kernel)),
                        .label = row.text(Role::Label),
                        .sourceLine = static_cast<int>(row.number(Role::Line, INT32_MAX)),
                        .issuer = {row.number(Role::Launch)},
                        .offset = line.offset,
                        .line = line.number};
        if (const std::string_view pc = row.text(Role::Pc); !pc.empty())
            head.pc = row.checked(pc.starts_with('0') || !lists::plainNumber(pc) ? lists::hexNumber(pc)
                                                                                 : lists::plainNumber(pc));
        if (row.has(Role::Block)) {
            const Dim3 block = row.checked(blockIn(row.text(Role::Block)));
            head.issuer.block = {block.x, block.y + row.number(Role::BlockY), block.z + row.number(Role::BlockZ)};
        }
        if (row.has(Role::Warp) || row.has(Role::Thread))
            head.issuer.warp = row.has(Role::Warp) ? row.number(Role::Warp) : thread / m_warpSize;
        const bool flat = row.number(Role::ThreadYZ) == 0 || (row.has(Role::Lane) && row.has(Role::Warp));
        if (row.damaged())
            return false;
        if (!flat)
            throw InputError(
                "a thread's y or z does not tell its warp: log x + blockDim.x * (y + blockDim.y * z) as 'thread'");

        const std::uint64_t warpByThread = row.has(Role::Lane) ? 0 : thread / m_warpSize;
        head.scratch = hashOfAll(siteHash(head, instruction), head.kernel.key, head.issuer.hash(), warpByThread,
                                 hashOf(row.text(Role::Request)));
        const std::span<Record> records = batch.records();
        const bool continues = !records.empty() && records.back().scratch == head.scratch
            && !(records.back().request.mask & laneBit(lane));
        Record& record = continues ? records.back() : batch.add(line);
        if (!continues)
            static_cast<RecordHead&>(record) = head;
        record.request.instruction = instruction;
        record.request.mask |= laneBit(lane);
        record.request.addresses[lane] = address;
        return true;
    }

    tables::Header m_header;
    CsvRow::Columns m_columns;
    std::uint64_t m_headerOffset = 0;
    bool m_hex = false;
    bool m_guessedHex = false;
    std::uint32_t m_warpSize;
    RowAssembler m_assembler;
};

/// A table of one request, or of one access by one block, is an address list.
bool isCsvTrace(std::string_view head, bool whole)
{
    const Cells lines = linesOf(head);
    const auto header = tables::findHeader(lines);
    if (!header || header->roles[header->addressColumns().front()] == Role::Index)
        return false;
    const auto thread = header->threadColumn();
    std::vector<std::set<std::string_view>> values(header->roles.size());
    std::size_t rows = 0;
    Cells cells;
    for (std::size_t row = header->row + 1; row + (whole ? 0 : 1) < lines.size(); ++row) {
        tables::splitCells(lines[row], header->separator, cells);
        if (cells.size() != values.size()
            || !tables::hasDigit(cells[thread.value_or(header->addressColumns().front())]))
            continue;
        ++rows;
        for (std::size_t column = 0; column < cells.size(); ++column)
            values[column].insert(cells[column]);
    }
    const auto distinct = [&](std::initializer_list<Role> roles) {
        std::size_t most = 0;
        for (Role role : roles)
            most = std::max(most, header->column(role) ? values[*header->column(role)].size() : 0);
        return most;
    };
    const std::size_t issuers
        = distinct({Role::Warp, Role::Block, Role::BlockY, Role::BlockZ, Role::Kernel, Role::Launch});
    const std::size_t sites = distinct({Role::Request, Role::Label, Role::Pc});
    const std::size_t kinds = distinct({Role::Space, Role::Operation, Role::Width});
    // A label that is different in every row, such as "a[3]", describes the thread and not the instruction.
    const bool sitesVary = sites > 1 && sites < rows;
    if (!thread && (issuers > 1 || sitesVary))
        throw InputError("this table has many requests but no 'thread' or 'lane' column, so its rows cannot be joined");
    const bool identified = issuers || (sites && sites < rows);
    const bool threadsRepeat = thread && values[*thread].size() < rows;
    return thread
        && (issuers > 1 || sitesVary || kinds > 1 || (identified && (kinds || !whole))
            || (threadsRepeat && (issuers || sites || kinds)));
}

} // namespace

const Format csvFormat{
    .id = TraceFormat::Csv,
    .recognises = isCsvTrace,
    .makeReader = [](std::string_view head, const ReaderContext& context) -> std::unique_ptr<Reader> {
        return std::make_unique<CsvReader>(head, context);
    },
    .whenEmpty = "it has no rows",
};

} // namespace coalescope::tracing
