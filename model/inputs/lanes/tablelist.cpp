#include "model/inputs/lanes/listforms.h"
#include "model/inputs/lanes/table.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace coalescope::lists {
namespace {

using tables::Role;

struct TableRow {
    std::vector<std::string> cells;
    std::int64_t line = 0;

    std::string_view cell(std::size_t column) const
    {
        return column < cells.size() ? cells[column] : std::string_view();
    }
};

bool hasOpenQuote(std::string_view text)
{
    return std::count(text.begin(), text.end(), '"') % 2;
}

/// The last line of the row that starts at `row`: a quoted cell may hold line breaks.
std::size_t lastLineOfRow(Lines lines, std::size_t row, char separator)
{
    constexpr std::size_t mostLinesInCell = 20;
    const std::size_t quote = lines[row].rfind('"');
    if (!hasOpenQuote(lines[row]) || (quote > 0 && lines[row][quote - 1] != separator))
        return row;
    for (std::size_t last = row + 1; last < std::min(lines.size(), row + mostLinesInCell); ++last) {
        if (hasOpenQuote(lines[last]))
            return last;
    }
    throw InputError("a quote is opened and never closed", {.line = static_cast<std::int64_t>(row) + 1});
}

/// The rows below the header, less empty ones, rulers, totals and repeats of the header.
std::vector<TableRow> dataRows(Lines lines, const tables::Header& header, Entries& entries)
{
    std::vector<TableRow> rows;
    std::vector<std::string_view> cells;
    const auto thread = header.threadColumn();
    for (std::size_t row = header.row + 1; row < lines.size(); ++row) {
        const auto line = static_cast<std::int64_t>(row) + 1;
        std::string text(lines[row]);
        for (const std::size_t last = lastLineOfRow(lines, row, header.separator); row < last;)
            text += lines[++row];
        if (text.find_first_not_of(" \t,;|\"-=:+") == std::string::npos)
            continue;
        tables::splitCells(text, header.separator, cells);
        if (std::equal(cells.begin(), cells.end(), header.names.begin(), header.names.end()))
            continue;
        const bool numbered = thread && *thread < cells.size() && tables::ordinalOf(cells[*thread]);
        if (!numbered && std::any_of(cells.begin(), cells.end(), tables::isTotalsLabel))
            continue;
        if (thread && !numbered && std::none_of(cells.begin(), cells.end(), startsLikeNumber)) {
            if (tables::hasDigit(text))
                entries.skip(text, line);
            continue;
        }
        while (cells.size() > header.names.size() && cells.back().empty())
            cells.pop_back();
        if (cells.size() > header.names.size()) {
            throw InputError(fmt::format("{} has {} but the header has {}: put quotes around a value that holds the "
                                         "separator",
                                         inQuotes(trimmed(text)), counted(cells.size(), "cell"), header.names.size()),
                             {.line = line});
        }
        rows.push_back({{cells.begin(), cells.end()}, line});
        if (rows.size() > 2 * mostListedThreads)
            break;
    }
    return rows;
}

/// Several address columns, such as one in decimal and one in hex, must say the same.
void checkAgreement(const tables::Header& header, const std::vector<TableRow>& rows)
{
    const auto valuesOf = [&](std::size_t column) {
        std::vector<Written> values;
        values.reserve(rows.size());
        for (const TableRow& row : rows)
            values.push_back({std::string(row.cell(column)), row.line});
        std::vector<Diagnostic> repeated;
        return readAddresses(values, saysHex(header.names[column]), repeated);
    };
    const std::vector<std::size_t> columns = header.addressColumns();
    for (std::size_t other = 1; other < columns.size(); ++other) {
        if (valuesOf(columns[other]) != valuesOf(columns[0])) {
            throw InputError(fmt::format("the columns {} and {} give different addresses: keep one of them",
                                         inQuotes(header.names[columns[0]]), inQuotes(header.names[columns[other]])),
                             {.line = static_cast<std::int64_t>(header.row) + 1});
        }
    }
}

void warnOfUnusedColumns(const tables::Header& header, const std::vector<TableRow>& rows, Entries& entries)
{
    const auto line = static_cast<std::int64_t>(header.row) + 1;
    for (std::size_t column = 0; column < header.roles.size(); ++column) {
        const Role role = header.roles[column];
        const std::string name = inQuotes(header.names[column]);
        if (role == Role::Space || role == Role::Operation || role == Role::Width) {
            entries.warn(name + " was not read: a list takes its space, operation and type from the settings", line);
        } else if (!header.threadColumn() && role != Role::Address && role != Role::Active) {
            // Unless they count the rows, distinct small numbers may be threads under a name that is not known.
            std::vector<std::uint64_t> numbers;
            numbers.reserve(rows.size());
            for (const TableRow& row : rows)
                numbers.push_back(tables::ordinalOf(row.cell(column)).value_or(mostListedThreads));
            const bool inOrder = std::is_sorted(numbers.begin(), numbers.end());
            std::sort(numbers.begin(), numbers.end());
            if (role != Role::Offset && !numbers.empty() && numbers.back() < 1024
                && std::adjacent_find(numbers.begin(), numbers.end()) == numbers.end()
                && (!inOrder || numbers.back() >= numbers.size()))
                entries.warn("the rows were read as threads 0, 1, 2 and on: if " + name
                                 + " numbers them, call it 'thread'",
                             line, Diagnostic::Kind::Guessed);
        }
    }
}

bool isActive(const tables::Header& header, const TableRow& row)
{
    const auto column = header.column(Role::Active);
    const auto truth = column ? tables::truthOf(row.cell(*column)) : true;
    if (!truth) {
        throw InputError(fmt::format("{} under {} is neither yes nor no", inQuotes(row.cell(*column)),
                                     inQuotes(header.names[*column])),
                         {.line = row.line});
    }
    return *truth;
}

/// For a table with columns for x and y: one more than the largest x. 0 for any other table.
std::uint64_t blockWidthOf(const tables::Header& header, const std::vector<TableRow>& rows)
{
    const auto x = header.column(Role::Thread);
    const auto y = header.column(Role::ThreadYZ);
    if (!x || std::count(header.roles.begin(), header.roles.end(), Role::ThreadYZ) != 1)
        return 0;
    std::set<std::uint64_t> xs;
    for (const TableRow& row : rows) {
        const auto number = tables::ordinalOf(row.cell(*x));
        if (!number || *number >= mostListedThreads || !tables::ordinalOf(row.cell(*y)))
            return 0;
        xs.insert(*number);
    }
    // If no number repeats, the first column counts all threads already.
    return xs.size() < rows.size() ? *xs.rbegin() + 1 : 0;
}

/// A column called "mask" says which lanes are active if it holds only 0 and 1. Otherwise it is a whole warp's.
void settleMaskColumn(tables::Header& header, const std::vector<TableRow>& rows, Entries& entries)
{
    const auto name = std::find_if(header.names.begin(), header.names.end(), [](std::string_view text) {
        return isOneOf(lowered(text), "mask active_mask activemask");
    });
    if (name == header.names.end() || header.column(Role::Active))
        return;
    const auto column = static_cast<std::size_t>(name - header.names.begin());
    const auto holdsOnly = [&](std::string_view words) {
        return std::all_of(rows.begin(), rows.end(), [&](const TableRow& row) {
            return isOneOf(lowered(row.cell(column).empty() ? "blank" : row.cell(column)), words);
        });
    };
    if (holdsOnly("0 1 true false"))
        header.roles[column] = Role::Active;
    else if (!holdsOnly("blank -1 0xffffffff ffffffff 4294967295"))
        entries.warn(inQuotes(*name) + " was not read: to switch lanes off, give each row 0 or 1",
                     static_cast<std::int64_t>(header.row) + 1, Diagnostic::Kind::Guessed);
}

Entries readColumns(Lines lines, tables::Header header)
{
    const std::size_t address = header.addressColumns().front();
    if (header.roles[address] == Role::Index)
        refuseIndices(header.names[address], static_cast<std::int64_t>(header.row) + 1);
    Entries entries{.hex = saysHex(header.names[address])};
    std::vector<TableRow> rows = dataRows(lines, header, entries);
    const auto thread = header.threadColumn();
    if (thread && rows.size() > 1 && rows.back().cell(*thread).empty()) {
        entries.warn("the last row has no thread, and was skipped as a total", rows.back().line);
        rows.pop_back();
    }
    checkAgreement(header, rows);
    settleMaskColumn(header, rows, entries);
    warnOfUnusedColumns(header, rows, entries);
    const std::uint64_t width = blockWidthOf(header, rows);
    for (const TableRow& row : rows) {
        auto number = thread ? tables::ordinalOf(row.cell(*thread)) : entries.threads.size();
        if (number && width)
            *number += width
                * std::min<std::uint64_t>(*tables::ordinalOf(row.cell(*header.column(Role::ThreadYZ))),
                                          mostListedThreads);
        if (!number) {
            throw InputError(fmt::format("{} under {} is not a thread number", inQuotes(row.cell(*thread)),
                                         inQuotes(header.names[*thread])),
                             {.line = row.line});
        }
        entries.add(*number, {std::string(isActive(header, row) ? row.cell(address) : ""), row.line});
    }
    if (!thread)
        entries.doubtFirstRow();
    return entries;
}

/// A table on its side: a row of threads and a row of addresses, each with its name first.
std::optional<Entries> readRows(Lines lines)
{
    for (char separator : {'\t', ';', '|', ',', ' '}) {
        TableRow threads;
        TableRow addresses;
        int numberedRows = 0;
        std::vector<std::string_view> cells;
        for (std::size_t row = 0; row < lines.size() && numberedRows <= 2; ++row) {
            tables::splitCells(lines[row], separator, cells);
            const Role role = cells.size() > 2 ? tables::roleNamed(cells[0]) : Role::Other;
            const bool ofThreads = (role == Role::Thread || role == Role::Lane)
                && std::all_of(cells.begin() + 1, cells.end(), tables::ordinalOf);
            if (ofThreads || role == Role::Address) {
                TableRow& found = ofThreads ? threads : addresses;
                found = {{cells.begin(), cells.end()}, static_cast<std::int64_t>(row) + 1};
                ++numberedRows;
            }
        }
        if (numberedRows != 2 || threads.cells.size() != addresses.cells.size())
            continue;
        Entries entries{.hex = saysHex(addresses.cells[0])};
        for (std::size_t column = 1; column < threads.cells.size(); ++column)
            entries.add(*tables::ordinalOf(threads.cells[column]), {addresses.cells[column], addresses.line});
        return entries;
    }
    return std::nullopt;
}

} // namespace

std::optional<Entries> readTable(Lines lines)
{
    const auto header = tables::findHeader(lines);
    return header ? readColumns(lines, *header) : readRows(lines);
}

} // namespace coalescope::lists
