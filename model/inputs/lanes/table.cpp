#include "model/inputs/lanes/table.h"

#include "model/inputs/lanes/listnumbers.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

namespace coalescope::tables {
namespace {

Role roleOfWord(std::string_view word)
{
    static constexpr std::array<std::pair<Role, std::string_view>, 20> names{{
        {Role::Thread, "thread t th thr tid tx gid gtid workitem"},
        {Role::ThreadYZ, "threadidxy threadidxz thready threadz tidy tidz ty tz"},
        {Role::Lane, "lane l"},
        {Role::Address, "address addresses addr addrs adress adresse adr ptr pointer va vaddr"},
        {Role::Offset, "offset offsets byte location"},
        {Role::Index, "index indices indexes idx element elem word arrayindex"},
        {Role::Active, "active isactive enabled valid predicate pred"},
        {Role::Warp, "warp wid wave wavefront"},
        {Role::Block, "block cta bid bx threadblock workgroup"},
        {Role::BlockY, "blockidxy blocky ctay ctaidy bidy by"},
        {Role::BlockZ, "blockidxz blockz ctaz ctaidz bidz bz"},
        {Role::Kernel, "kernel function"},
        {Role::Launch, "launch gridlaunch"},
        {Role::Request, "request req sequence seq iteration iter step"},
        {Role::Label, "instruction instr inst label access site array opcode"},
        {Role::Pc, "pc"},
        {Role::Line, "sourceline srcline"},
        {Role::Space, "space memory addressspace"},
        {Role::Operation, "op operation rw readwrite accesstype"},
        {Role::Width, "width size bytes elementsize elemsize"},
    }};
    static const auto roles = [] {
        std::unordered_map<std::string_view, Role> byWord;
        std::vector<std::string_view> words;
        for (const auto& [role, list] : names) {
            splitCells(list, ' ', words);
            for (std::string_view name : words)
                byWord.emplace(name, role);
        }
        return byWord;
    }();
    const auto found = roles.find(word);
    return found == roles.end() ? Role::Other : found->second;
}

bool dropAffix(std::string_view& word)
{
    for (std::string_view suffix : {"hexadecimal", "hex", "decimal", "dec", "index", "idx", "id", "number", "num", "no",
                                    "nr", "name", "inbytes", "bytes", "x"}) {
        if (word.size() > suffix.size() && word.ends_with(suffix)) {
            word.remove_suffix(suffix.size());
            return true;
        }
    }
    for (std::string_view prefix : {"byte", "memory", "mem", "global", "linear", "virtual", "hex", "access"}) {
        if (word.size() > prefix.size() && word.starts_with(prefix)) {
            word.remove_prefix(prefix.size());
            return true;
        }
    }
    return false;
}

bool isBlank(char c)
{
    return c == ' ' || c == '\t';
}

std::size_t cellEnd(std::string_view line, std::size_t from, char separator)
{
    if (separator != ' ' && separator != wideGap)
        return std::min(line.find(separator, from), line.size());
    for (; from < line.size(); ++from) {
        if (isBlank(line[from]) && (separator == ' ' || (from + 1 < line.size() && isBlank(line[from + 1]))))
            break;
    }
    return from;
}

std::optional<Header> headerOf(std::string_view line, char separator)
{
    std::vector<std::string_view> cells;
    splitCells(line, separator, cells);
    if (cells.size() < 2 || std::any_of(cells.begin(), cells.end(), lists::startsLikeNumber))
        return std::nullopt;
    Header header{.separator = separator, .names = {cells.begin(), cells.end()}};
    for (std::string_view cell : cells)
        header.roles.push_back(roleNamed(cell));
    if (header.addressColumns().empty())
        return std::nullopt;
    // "Address map" and "Addresses,," are titles. ",address" heads a data frame's row numbers.
    const bool named = std::any_of(cells.begin() + 1, cells.end(), [](std::string_view cell) { return !cell.empty(); });
    const bool byBlanks = separator == ' ' || separator == wideGap;
    return header.threadColumn() || (named && !byBlanks) ? std::optional(header) : std::nullopt;
}

/// Also gives `header` the unnamed column of row numbers that a printed data frame has.
bool isDataRow(Header& header, std::string_view line)
{
    std::vector<std::string_view> cells;
    splitCells(line, header.separator, cells);
    const bool byBlanks = header.separator == ' ' || header.separator == wideGap;
    const std::size_t shift = byBlanks && cells.size() == header.roles.size() + 1
            && (cells[0] == "0" || cells[0] == "1")
            && std::all_of(cells.begin(), cells.begin() + 2, lists::startsLikeNumber)
        ? 1
        : 0;
    const auto thread = header.threadColumn();
    const std::size_t address = header.addressColumns().front() + shift;
    if ((byBlanks || !thread) && cells.size() != header.roles.size() + shift)
        return false;
    if (std::max(address, thread.value_or(0)) >= cells.size() || (thread && !ordinalOf(cells[*thread + shift])))
        return false;
    if (!lists::looksLikeNumber(cells[address]) && !(thread && meansInactive(cells[address])))
        return false;
    header.names.insert(header.names.begin(), shift, "");
    header.roles.insert(header.roles.begin(), shift, Role::Other);
    return true;
}

} // namespace

bool among(std::string_view words, std::string_view word)
{
    return !word.empty() && word.size() < words.size() && word.find(' ') == std::string_view::npos
        && words.find(fmt::format(" {} ", lowered(word))) != std::string_view::npos;
}

Role roleNamed(std::string_view name)
{
    if (name.size() > 40)
        return Role::Other;
    std::string letters = lowered(name.substr(0, name.find_first_of("([")));
    std::erase_if(letters, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
    std::string_view word = letters;
    do {
        if (const Role role = roleOfWord(word); role != Role::Other) {
            const bool elements
                = holdsAny(lowered(name), {"element", "word", "floats", "ints", "doubles", "halves", "items"});
            return elements && (role == Role::Address || role == Role::Offset) ? Role::Index : role;
        }
    } while (dropAffix(word));
    const bool namesIndex = letters.ends_with("indices") || letters.ends_with("indexes") || letters.ends_with("index");
    if (namesIndex && (letters.starts_with("elem") || holdsAny(lowered(name), {"_index", " indices", " indexes"}))
        && !holdsAny(letters, {"thread", "lane", "bank", "row", "warp", "block"}))
        return Role::Index;
    if (!letters.ends_with("address") && !letters.ends_with("addr") && !letters.ends_with("offset"))
        return Role::Other;
    if (letters.starts_with("word") || letters.starts_with("elem"))
        return Role::Index;
    return letters.starts_with("base") ? Role::Other : Role::Offset;
}

void splitCells(std::string_view line, char separator, std::vector<std::string_view>& cells)
{
    cells.clear();
    if (separator != '\t')
        line = trimmed(line);
    if (separator == '|' && line.starts_with('|'))
        line = line.substr(1, line.size() - (line.size() > 1 && line.ends_with('|') ? 2 : 1));
    for (std::size_t at = 0; at <= line.size();) {
        while (at < line.size() && isBlank(line[at]) && (line[at] != '\t' || separator != '\t'))
            ++at;
        std::size_t closing = at;
        if (at < line.size() && line[at] == '"') {
            closing = std::min(line.find('"', closing + 1), line.size());
            while (closing + 1 < line.size() && line[closing + 1] == '"')
                closing = std::min(line.find('"', closing + 2), line.size());
        }
        const std::size_t end = cellEnd(line, closing, separator);
        std::string_view cell = trimmed(line.substr(at, end - at));
        if (cell.starts_with("=\"")) // a spreadsheet's way to keep a number as text
            cell.remove_prefix(1);
        while (cell.size() >= 2 && cell.front() == cell.back()
               && std::string_view("\"'`*").find(cell.front()) != std::string_view::npos)
            cell = trimmed(cell.substr(1, cell.size() - 2));
        cells.push_back(cell);
        at = end + 1;
    }
}

std::optional<std::size_t> Header::column(Role role) const
{
    const auto found = std::find(roles.begin(), roles.end(), role);
    if (found == roles.end())
        return std::nullopt;
    return std::optional(static_cast<std::size_t>(found - roles.begin()));
}

std::vector<std::size_t> Header::addressColumns() const
{
    const Role relative = column(Role::Offset) ? Role::Offset : Role::Index;
    const Role best = column(Role::Address) ? Role::Address : relative;
    std::vector<std::size_t> columns;
    for (std::size_t at = 0; at < roles.size(); ++at) {
        if (roles[at] == best)
            columns.push_back(at);
    }
    return columns;
}

std::optional<std::size_t> Header::threadColumn() const
{
    return column(column(Role::Thread) ? Role::Thread : Role::Lane);
}

std::optional<Header> findHeader(std::span<const std::string_view> lines)
{
    constexpr int mostRowsBeforeData = 40;
    constexpr std::size_t mostTitleRows = 2000;
    constexpr std::size_t longestHeader = 4096;
    std::vector<Header> candidates; // one row, split in each way that makes it a header
    int rowsSince = 0;
    for (std::size_t row = 0; row < std::min(lines.size(), mostTitleRows); ++row) {
        if (trimmed(lines[row]).empty())
            continue;
        for (Header& header : candidates) {
            if (isDataRow(header, lines[row]))
                return header;
        }
        if (++rowsSince > mostRowsBeforeData)
            candidates.clear();
        if (lines[row].size() > longestHeader)
            continue;
        std::vector<Header> found;
        for (char separator : {'\t', ';', '|', ',', wideGap, ' '}) {
            if (auto header = headerOf(lines[row], separator)) {
                header->row = row;
                found.push_back(std::move(*header));
            }
        }
        if (!found.empty()) {
            candidates = std::move(found);
            rowsSince = 0;
        }
    }
    return std::nullopt;
}

bool hasDigit(std::string_view text)
{
    return text.find_first_of("0123456789") != std::string_view::npos;
}

bool isTotalsLabel(std::string_view text)
{
    const std::string start = lowered(trimmed(text).substr(0, 16));
    return among(" total totals subtotal grand sum summe gesamt average avg mean count min max ",
                 start.substr(0, start.find_first_not_of("abcdefghijklmnopqrstuvwxyz")));
}

bool meansInactive(std::string_view cell)
{
    return cell.empty()
        || among(" null none nil nullptr nan na n/a #n/a <na> \\n - -- --- – — _ x off idle inactive masked disabled ",
                 cell);
}

std::optional<bool> truthOf(std::string_view cell)
{

    if (among(" 1 1.0 1,0 true t yes y on active x ✓ wahr vrai ", cell))
        return true;
    if (among(" 0 0.0 0,0 false f no n falsch faux ", cell) || meansInactive(cell))
        return false;

    return std::nullopt;
}

std::optional<std::uint64_t> ordinalOf(std::string_view cell)
{
    const std::size_t digit = cell.find_first_of("0123456789");
    if (digit == std::string_view::npos || (digit > 0 && cell[digit - 1] == '-'))
        return std::nullopt;
    if (const std::string_view prefix = cell.substr(0, digit); !prefix.empty() && prefix != "#" && prefix != "+") {
        const Role role = roleNamed(prefix);
        if (role != Role::Thread && role != Role::Lane && role != Role::Warp && role != Role::Block)
            return std::nullopt;
    }
    return lists::plainNumber(cell.substr(digit));
}

} // namespace coalescope::tables
