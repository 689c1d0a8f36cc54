#include "model/inputs/lanes/addresslist.h"

#include "model/inputs/lanes/decorations.h"
#include "model/inputs/lanes/listforms.h"
#include "model/inputs/lanes/table.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>

namespace coalescope::lists {
namespace {

constexpr std::size_t longestList = std::size_t{4} << 20;
constexpr std::ptrdiff_t mostListLines = 250000;
constexpr std::size_t mostListWarnings = 8;

/// Word processors and slides replace what was typed with look-alikes.
std::string inAscii(std::string_view text)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 24> typed{{
        {"→", "->"}, {"⟶", "->"},     {"⇒", "->"},     {"↦", "->"},     {"➔", "->"},    {"➜", "->"},
        {"–", "-"},  {"—", "-"},      {"−", "-"},      {"“", "\""},     {"”", "\""},    {"‘", "'"},
        {"’", "'"},  {"…", "..."},    {"，", ","},     {"：", ":"},     {"×", "x"},     {"•", " "},
        {"│", "|"},  {"\u00A0", " "}, {"\u2009", " "}, {"\u202F", " "}, {"\u200B", ""}, {"\uFEFF", ""},
    }};
    std::string plain;
    while (!text.empty()) {
        const auto starts = [&](const auto& pair) { return text.starts_with(pair.first); };
        const auto found = text.front() & 0x80 ? std::find_if(typed.begin(), typed.end(), starts) : typed.end();
        plain += found == typed.end() ? text.substr(0, 1) : found->second;
        text.remove_prefix(found == typed.end() ? 1 : found->first.size());
    }
    return plain;
}

/// "Thread #3", "#,address" and "#N/A" hold no comment.
bool startsHashComment(std::string_view before, std::string_view after)
{
    const std::string_view next = trimmed(after.substr(0, after.find_first_not_of(' ') + 1));
    if (after.starts_with('\t') || next == "," || next == ";" || next == "|" || after.starts_with("N/A"))
        return false;
    if (!before.empty() && before.back() != ' ' && before.back() != '\t')
        return false;
    before = trimmed(before);
    const tables::Role role = tables::roleNamed(before.substr(before.find_last_of(" \t,;|") + 1));
    // An error such as #REF! is a cell, to be refused.
    return role != tables::Role::Thread && role != tables::Role::Lane
        && after.substr(0, after.find_first_of(" \t,;|\"")).find_first_of("!?") == std::string_view::npos;
}

/// numpy and gnuplot put the header in a comment.
bool namesColumns(std::string_view comment)
{
    std::string words(comment);
    std::replace_if(words.begin(), words.end(), [](char c) { return c == ',' || c == ';'; }, ' ');
    std::vector<std::string_view> cells;
    tables::splitCells(words, ' ', cells);
    return cells.size() > 1 && std::none_of(cells.begin(), cells.end(), [](std::string_view cell) {
               return tables::roleNamed(cell) == tables::Role::Other || cell.ends_with(':');
           });
}

/// Blanks the comments, so that every line keeps its number.
void blankComments(std::string& text)
{
    const std::string_view view = text;
    bool quoted = false;
    std::size_t lineStart = 0;
    std::size_t lineEnd = std::min(view.find('\n'), view.size());
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (at > lineEnd) {
            lineStart = at;
            lineEnd = std::min(view.find('\n', at), view.size());
            quoted = false;
        }
        quoted ^= text[at] == '"';
        if (quoted || (text[at] != '/' && text[at] != '#'))
            continue;
        const std::string_view rest = view.substr(at, lineEnd - at);
        const std::size_t context = std::min<std::size_t>(at - lineStart, 40);
        std::size_t end = at;
        if (rest.starts_with("/*"))
            end = std::min(view.find("*/", at + 2), view.size() - 2) + 2;
        else if (rest.starts_with("//") && (at == 0 || text[at - 1] != ':'))
            end = lineEnd;
        else if (text[at] == '#' && startsHashComment(view.substr(at - context, context), rest.substr(1, 40)))
            end = at == lineStart && rest.size() < 200 && namesColumns(rest.substr(1)) ? at + 1 : lineEnd;
        for (std::size_t blank = at; blank < end; ++blank)
            text[blank] = text[blank] == '\n' ? '\n' : ' ';
    }
}

/// Where Markdown fences hold numbers, the prose around them is no part of the list.
void keepFenced(std::vector<std::string_view>& lines)
{
    std::vector<std::string_view> fenced(lines.size());
    bool inside = false;
    for (std::size_t row = 0; row < lines.size(); ++row) {
        std::string_view line = trimmed(lines[row]);
        if (line.size() > 6 && line.starts_with("```") && line.ends_with("```")) {
            fenced[row] = lines[row] = line.substr(3, line.size() - 6);
        } else if (line.starts_with("```") || line.starts_with("~~~")) {
            inside = !inside;
            lines[row] = {};
        } else if (inside) {
            fenced[row] = lines[row];
        } else if (lowered(line.substr(0, 5)).find("sep=") <= 1 && line.size() <= 8) {
            lines[row] = {};
        }
    }
    if (!inside && std::any_of(fenced.begin(), fenced.end(), tables::hasDigit))
        lines = fenced;
}

AddressList assemble(Entries entries)
{
    const ThreadAddresses values = readAddresses(entries.addresses, entries.hex, entries.warnings);
    if (values.empty())
        throw InputError("there are no addresses here: write one number for each thread, such as 0, 4, 8");

    ThreadAddresses addresses(*std::max_element(entries.threads.begin(), entries.threads.end()) + 1);
    std::vector<std::int64_t> givenOn(addresses.size());
    for (std::size_t entry = 0; entry < values.size(); ++entry) {
        const std::uint64_t thread = entries.threads[entry];
        const Written& written = entries.addresses[entry];
        if (givenOn[thread] && addresses[thread] != values[entry]) {
            throw InputError(fmt::format("thread {} has the address {} here and another on line {}: a list is one "
                                         "access, so keep one of them, or add a 'request' column to a table",
                                         thread, inQuotes(written.text), givenOn[thread]),
                             {.line = written.line});
        }
        if (givenOn[thread])
            entries.warn(fmt::format("thread {} is listed twice, and was counted once", thread), written.line);
        givenOn[thread] = written.line;
        addresses[thread] = values[entry];
    }
    if (std::none_of(values.begin(), values.end(), [](const auto& value) { return value.has_value(); }))
        entries.warn("no thread has an address, so there is no request", entries.addresses[0].line);
    const std::size_t last = addresses.size() - 1;
    if (!givenOn[0] && last % 16 == 0 && std::count(givenOn.begin(), givenOn.end(), 0) == 1) {
        entries.warn(fmt::format("the threads run from 1 to {}, but a GPU counts from 0: thread 0 was left inactive. "
                                 "Subtract 1 from each if the first is meant to be lane 0",
                                 last),
                     givenOn[1], Diagnostic::Kind::Guessed);
    }
    return {std::move(addresses), std::move(entries.warnings)};
}

} // namespace

void Entries::add(std::uint64_t thread, Written address)
{
    if (threads.size() >= 2 * mostListedThreads)
        throw InputError("a list can have at most " + counted(threads.size(), "entry", "entries"),
                         {.line = address.line});
    if (thread >= mostListedThreads) {
        throw InputError(fmt::format("thread {} is past the limit of {} threads in a list", grouped(thread),
                                     grouped(mostListedThreads)),
                         {.line = address.line});
    }
    threads.push_back(thread);
    addresses.push_back(std::move(address));
}

void Entries::warn(std::string cause, std::int64_t line, Diagnostic::Kind kind)
{
    if (warnings.size() < mostListWarnings)
        warnings.push_back({kind, std::move(cause), {.line = line}});
    else if (warnings.size() == mostListWarnings)
        warnings.push_back({kind, "further warnings are left out", {.line = line}});
    else if (!warnings.back().clearsExact())
        warnings.back().kind = kind;
}

void Entries::doubtFirstRow()
{
    if (addresses.size() > 1 && addresses[0].text.starts_with('-') && !tables::hasDigit(addresses[0].text))
        warn(inQuotes(addresses[0].text)
                 + " below the header was read as thread 0, inactive: remove the row if it holds units, or write "
                   "'null' if it is a thread",
             addresses[0].line, Diagnostic::Kind::Guessed);
}

void Entries::skip(std::string_view text, std::int64_t line)
{
    warn(fmt::format("{} gives no thread an address, and was skipped", inQuotes(trimmed(text))), line,
         Diagnostic::Kind::Skipped);
}

void refuseIndices(std::string_view name, std::int64_t line)
{
    throw InputError(fmt::format("{} counts elements, but a list gives addresses in bytes: multiply by the element's "
                                 "size and call it 'address'",
                                 inQuotes(name)),
                     {.line = line});
}

} // namespace coalescope::lists

namespace coalescope {

AddressList readAddressList(std::string_view text)
{
    if (text.size() > lists::longestList)
        throw InputError("an address list can be at most " + byteSize(lists::longestList) + " long");
    if (std::count(text.begin(), text.end(), '\n') > lists::mostListLines)
        throw InputError("an address list can have at most " + counted(lists::mostListLines, "line"));
    std::string plain = lists::inAscii(text);
    lists::blankComments(plain);
    lists::blankDecorations(plain);
    std::vector<std::string_view> lines = linesOf(plain);
    lists::keepFenced(lines);

    std::optional<lists::Entries> entries = lists::readTable(lines);
    if (!entries)
        entries = lists::readLabelled(lines);
    return lists::assemble(entries ? std::move(*entries) : lists::readBare(lines));
}

} // namespace coalescope
