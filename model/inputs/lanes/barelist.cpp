#include "model/inputs/lanes/listforms.h"
#include "model/inputs/lanes/table.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace coalescope::lists {
namespace {

using BareRow = std::vector<Written>;

bool isValue(std::string_view word)
{
    return looksLikeNumber(word) || tables::meansInactive(word) || hexNumber(word);
}

/// The words of a line. Between two commas, semicolons, bars or tabs, nothing is an inactive lane.
BareRow wordsOf(std::string_view text, std::int64_t line, bool commasGroup)
{
    BareRow row;
    std::vector<std::string_view> cells;
    std::vector<std::string_view> words;
    const std::size_t strong = text.find_first_of(";|");
    const bool byTabs = trimmed(text).find('\t') != std::string_view::npos && text.find(',') == std::string_view::npos;
    const bool endsStatement = strong != std::string_view::npos && trimmed(text.substr(strong)) == ";"
        && text.find(", ") != std::string_view::npos;
    if (endsStatement)
        text = text.substr(0, strong);
    char separator = commasGroup ? ' ' : ',';
    if (strong < text.size())
        separator = text[strong];
    else if (byTabs)
        separator = '\t';
    tables::splitCells(trimmed(text), separator, cells);
    while (!cells.empty() && cells.back().empty() && trimmed(text) != "\"\"")
        cells.pop_back();
    for (std::string_view cell : cells) {
        tables::splitCells(cell, ' ', words);
        for (std::string_view word : words) {
            if (word.ends_with(','))
                word.remove_suffix(1);
            if (row.empty() || (word != "B" && word != "bytes"))
                row.push_back({std::string(word), line});
        }
        if (row.size() > mostListedThreads)
            break;
    }
    return row;
}

/// Whether the commas inside words, as in "1,024", group thousands rather than part the addresses.
bool commasGroupThousands(Lines lines, bool oneColumn)
{
    bool proven = false;
    bool anyPlain = false;
    bool anyGrouped = false;
    bool anyLong = false;
    std::vector<std::string_view> words;
    for (std::string_view line : lines) {
        tables::splitCells(line, ' ', words);
        if (!startsLikeNumber(words.front()))
            continue;
        for (std::string_view word : words) {
            word.remove_suffix(word.ends_with(',') ? 1 : 0);
            const bool hasComma = word.find(',') != std::string_view::npos;
            if (hasComma ? !isGrouped(word, ',') : word.size() > 3 && startsLikeNumber(word))
                return false;
            proven |= word.find(",0") != std::string_view::npos;
            anyLong |= hasComma && word.size() > 7;
            (hasComma ? anyGrouped : anyPlain) = true;
        }
    }
    return proven || (anyGrouped && (anyPlain || oneColumn) && !anyLong);
}

/// With one word on each line, "100,104" may as well be two addresses of a list that is wrapped.
void doubtGrouping(Lines lines, std::size_t start, Entries& entries)
{
    std::optional<Written> doubted;
    std::size_t plain = 0;
    bool endsPlain = false;
    for (std::size_t index = start; index < lines.size(); ++index) {
        const std::string_view text = trimmed(lines[index]);
        if (!startsLikeNumber(text))
            continue;
        if (text.find(",0") != std::string_view::npos || text.find_first_of(" \t") != std::string_view::npos)
            return;
        const std::size_t comma = text.substr(0, text.size() - 1).find(',');
        endsPlain = comma == std::string_view::npos;
        plain += endsPlain;
        if (!doubted && !endsPlain && comma > 1)
            doubted = Written{std::string(text), static_cast<std::int64_t>(index) + 1};
    }
    if (!doubted)
        return;
    const std::string advice = ": put one address on each line, without commas";
    if (plain == 1 && endsPlain)
        throw InputError(inQuotes(doubted->text) + " could be one address or two" + advice, {.line = doubted->line});
    entries.warn(inQuotes(doubted->text) + " was read as one address, not two" + advice, doubted->line);
}

/// The position of the bracket that opens a list, as in "a[32] = {0, 4" or "array([0, 4"; else npos.
std::size_t openingBracket(std::string_view line)
{
    const std::size_t equals = line.find('=');
    const std::size_t firstBracket = line.find_first_of("[{(");
    const bool assigned = equals != std::string_view::npos && line.find(',', firstBracket) > equals;
    std::size_t at = line.find_first_of("[{(", assigned ? equals : 0);
    if (at == std::string_view::npos)
        return at;
    const std::size_t inner = line.find_first_not_of("[{( \t\"'", at);
    const std::string_view rest = inner == std::string_view::npos ? "" : line.substr(inner);
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t,;)]}\"'"));
    const std::string_view before = trimmed(line.substr(0, at));
    // Round brackets after other words are a remark, as in "Addresses (32 threads)".
    if (line[at] == '(' && inner == at + 1 && !before.empty() && !before.ends_with('=') && before != "c")
        return std::string_view::npos;
    return isValue(word) || word.starts_with("np.") ? at : std::string_view::npos;
}

void checkTitle(std::string_view title, std::int64_t line)
{
    const std::string_view name = trimmed(title.substr(0, title.find_first_of("=:")));
    const tables::Role role = tables::roleNamed(name);
    if (role == tables::Role::Index || holdsAny(lowered(name), {"in elements", "in floats", "in words"}))
        refuseIndices(name, line);
    if (name.size() > 2 && name == title && (role == tables::Role::Thread || role == tables::Role::Lane))
        throw InputError(fmt::format("there is a {} column but no 'address' column", inQuotes(name)), {.line = line});
}

/// The lines with only the content of the list left. Each inner list of a nested one becomes a row.
std::vector<BareRow> bracketedRows(Lines lines, std::size_t firstRow, Entries& entries)
{
    std::vector<BareRow> rows(1);
    std::string word;
    int depth = 0;
    bool converting = false; // inside "int64(4)"
    bool skipping = false; // the rest of "dtype=int32"
    for (std::size_t row = firstRow; row < lines.size(); ++row) {
        const auto line = static_cast<std::int64_t>(row) + 1;
        const std::size_t start = depth > 0 ? 0 : openingBracket(lines[row]);
        if (start == std::string_view::npos) {
            if (tables::hasDigit(lines[row]))
                entries.skip(lines[row], line);
            continue;
        }
        checkTitle(lines[row].substr(0, start), line);
        const std::string text = std::string(lines[row].substr(start)) + ' ';
        for (const char c : text) {
            if (std::string_view(" \t,;[]{}()\"=").find(c) == std::string_view::npos) {
                word += c;
                continue;
            }
            skipping |= c == '=';
            const bool call = c == '(' && !word.empty() && !isValue(word);
            if (word.size() > 1 && word.front() == '\'' && word.back() == '\'')
                word = word.substr(1, word.size() - 2);
            if (!word.empty() && !call && !skipping)
                rows.back().push_back({word, line});
            word.clear();
            converting = c == '(' ? call : converting && c != '[';
            depth += c == '[' || c == '{' || c == '(' ? 1 : 0;
            if (c == ']' || c == '}' || c == ')') {
                --depth;
                skipping &= depth > 0;
                if (!std::exchange(converting, false))
                    rows.emplace_back();
            }
            if (rows.size() + rows.back().size() > 2 * mostListedThreads)
                entries.add(mostListedThreads, {"", line});
            if (depth < 0)
                throw InputError("a bracket is closed that was not opened", {.line = line});
        }
    }
    if (depth > 0) {
        throw InputError("this list's bracket is never closed: is its end missing?",
                         {.line = static_cast<std::int64_t>(firstRow) + 1});
    }
    std::erase_if(rows, [](const BareRow& row) { return row.empty(); });
    return rows;
}

/// The row below a header such as "address" that stands alone; 0 if there is none.
std::size_t rowBelowHeader(Lines lines)
{
    const auto header = std::find_if(lines.begin(), lines.end(), [](std::string_view line) {
        return tables::roleNamed(line) == tables::Role::Address;
    });
    const bool first = std::none_of(lines.begin(), header, [](std::string_view line) {
        return line.find_first_not_of("0123456789abcdefxABCDEF \t,;") == std::string_view::npos
            && tables::hasDigit(line);
    });
    if (header == lines.end() || !first || tables::hasDigit(*header))
        return 0;
    auto row = static_cast<std::size_t>(header - lines.begin()) + 1;
    while (row < lines.size() && trimmed(lines[row]).empty())
        ++row;
    const std::string next = row < lines.size() ? lowered(trimmed(lines[row])) : "";
    const bool unit = next == "b" || next.find("byte") <= 1
        || ((next.starts_with('(') || next.starts_with('[')) && next.size() > 2 && !tables::hasDigit(next));
    return row + (unit ? 1 : 0);
}

std::vector<BareRow> plainRows(Lines lines, std::size_t start, Entries& entries)
{
    const bool commasGroup = commasGroupThousands(lines.subspan(start), start > 0);
    if (commasGroup)
        doubtGrouping(lines, start, entries);
    std::vector<BareRow> rows;
    for (std::size_t index = start; index < lines.size() && rows.size() <= mostListedThreads; ++index) {
        const auto line = static_cast<std::int64_t>(index) + 1;
        std::string_view text = trimmed(lines[index]);
        const bool ruler = text.size() > 2 && text.find_first_not_of("-=+|: ") == std::string_view::npos
            && text.find("- -") == std::string_view::npos;
        if (ruler || tables::isTotalsLabel(text))
            continue;
        if (text.starts_with("* "))
            text.remove_prefix(2);
        // A title may lead the first line of numbers: "addresses: 0 4 8".
        const std::size_t link = text.find_last_of(":=");
        const tables::Role lead = tables::roleNamed(text.substr(0, std::min(link, text.find_first_of(",; \t"))));
        const bool led = rows.empty() && tables::hasDigit(text)
            && (lead == tables::Role::Address || lead == tables::Role::Offset || lead == tables::Role::Index);
        const std::size_t endOfLead = link < text.size() ? link : text.find_first_of(",; \t");
        const std::size_t cut = led ? endOfLead + 1 : 0;
        BareRow row = wordsOf(text.substr(cut), line, commasGroup);
        if (row.empty())
            continue;
        const auto values = static_cast<std::size_t>(
            std::count_if(row.begin(), row.end(), [](const Written& word) { return isValue(word.text); }));
        const bool title
            = rows.empty() && start == 0 && (!isValue(row[0].text) || (values < row.size() && !tables::hasDigit(text)));
        if (title || cut > 0) {
            checkTitle(text.substr(0, cut ? cut - 1 : text.size()), line);
            entries.hex |= saysHex(text);
        }
        const bool numbersAsTitle = title && tables::hasDigit(text) && values * 2 >= row.size();
        const bool prose = !title && !tables::hasDigit(text) && row.size() > 2 && values < row.size();
        if (numbersAsTitle || prose)
            entries.skip(text, line);
        else if (!title)
            rows.push_back(std::move(row));
    }
    return rows;
}

/// The numbers, if they could be those of threads: all whole, small and different.
std::optional<std::vector<std::uint64_t>> threadNumbers(const BareRow& words)
{
    std::vector<std::uint64_t> numbers;
    for (const Written& word : words)
        numbers.push_back(tables::ordinalOf(word.text).value_or(mostListedThreads));
    std::vector<std::uint64_t> sorted = numbers;
    std::sort(sorted.begin(), sorted.end());
    if (sorted.back() >= std::max<std::size_t>(1024, sorted.size() + 1)
        || std::adjacent_find(sorted.begin(), sorted.end()) != sorted.end())
        return std::nullopt;
    return numbers;
}

/// Whether the words are 0 to n-1, or 1 to n, in some order.
bool countsThreads(const BareRow& words)
{
    const auto numbers = threadNumbers(words);
    if (!numbers)
        return false;
    const auto [least, most] = std::minmax_element(numbers->begin(), numbers->end());
    return *least <= 1 && *most - *least + 1 == numbers->size();
}

bool anyOdd(const BareRow& words)
{
    return std::any_of(words.begin(), words.end(), [](auto& word) { return plainNumber(word.text).value_or(0) % 2; });
}

void addPairs(const BareRow& threads, const BareRow& addresses, std::string_view which, Entries& entries)
{
    entries.warn(
        fmt::format("there is no header, so {} was read as the threads and the other as their addresses", which),
        threads[0].line);
    for (std::size_t at = 0; at < threads.size(); ++at)
        entries.add(*tables::ordinalOf(threads[at].text), addresses[at]);
}

/// Rows of equal length may be a table without a header, rather than a list that is wrapped.
bool readAsColumns(const std::vector<BareRow>& rows, Entries& entries)
{
    const std::size_t width = rows[0].size();
    const auto full = static_cast<std::size_t>(
        std::count_if(rows.begin(), rows.end(), [&](const BareRow& row) { return row.size() == width; }));
    const bool pairs = std::all_of(rows.begin(), rows.end(), [](const BareRow& row) { return row.size() <= 2; })
        && std::count_if(rows.begin(), rows.end(), [](const BareRow& row) { return row.size() == 2; }) > 0;
    if (rows.size() < 2 || (!pairs && (width < 2 || full < rows.size())))
        return false;
    std::vector<BareRow> columns(pairs ? 2 : width);
    for (const BareRow& row : rows) {
        for (std::size_t column = 0; column < columns.size(); ++column)
            columns[column].push_back(column < row.size() ? row[column] : Written{"", row[0].line});
    }
    const auto words = [](const BareRow& column) {
        return std::any_of(column.begin(), column.end(), [](const Written& word) { return !isValue(word.text); });
    };
    if (pairs && !countsThreads(columns[0]) && words(columns[0]))
        return false;
    if (pairs) {
        for (const bool strictly : {true, false}) {
            for (std::size_t column : {0, 1}) {
                const BareRow& other = columns[1 - column];
                if (strictly ? !countsThreads(columns[column])
                             : !threadNumbers(columns[column]) || !anyOdd(columns[column]) || anyOdd(other))
                    continue;
                addPairs(columns[column], other, column ? "the second column" : "the first column", entries);
                return true;
            }
        }
    } else if (rows.size() == 2) {
        if (!countsThreads(rows[0]) || anyOdd(rows[1]))
            return false;
        addPairs(rows[0], rows[1], "the first row", entries);
        return true;
    } else if (std::none_of(columns.begin(), columns.end(), countsThreads)) {
        return false;
    }
    const Written& second = columns[1][0];
    throw InputError(fmt::format("{} and {} could be a thread and its address, or two addresses: add a header such as "
                                 "'thread,address', or put one address on each line",
                                 inQuotes(columns[0][0].text), inQuotes(second.text)),
                     {.line = second.line});
}

} // namespace

Entries readBare(Lines lines)
{
    const std::size_t start = rowBelowHeader(lines);
    Entries entries{.hex = std::any_of(lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(start), saysHex)};
    const auto first
        = std::find_if(lines.begin() + static_cast<std::ptrdiff_t>(start), lines.end(), [](std::string_view line) {
              return openingBracket(line) != std::string_view::npos || startsLikeNumber(trimmed(line));
          });
    const bool bracketed = first != lines.end() && !startsLikeNumber(trimmed(*first));
    const std::vector<BareRow> rows = bracketed
        ? bracketedRows(lines, static_cast<std::size_t>(first - lines.begin()), entries)
        : plainRows(lines, start, entries);
    if (rows.empty() || readAsColumns(rows, entries))
        return entries;
    for (const BareRow& row : rows) {
        for (const Written& word : row)
            entries.append(word);
    }
    const Lines above = lines.first(static_cast<std::size_t>(rows[0][0].line) - 1);
    if (rows[0].size() == 1
        && std::any_of(above.begin(), above.end(), [](std::string_view line) { return !trimmed(line).empty(); }))
        entries.doubtFirstRow();
    return entries;
}

} // namespace coalescope::lists
