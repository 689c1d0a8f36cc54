#include "model/frontends/ptx/lower/sourcelines.h"

#include "model/support/paths.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

namespace coalescope::ptx {

namespace {

bool isInName(char c)
{
    return std::isalnum(static_cast<unsigned char>(c)) || c == '_';
}

/// The end of the brackets that follow one another from `at`; `at` itself if one is not closed on this line.
std::size_t afterBrackets(std::string_view line, std::size_t at, char opener, char closer)
{
    std::size_t end = at;
    for (int depth = 0; end < line.size() && (depth > 0 || line[end] == opener); ++end) {
        depth += (line[end] == opener) - (line[end] == closer);
        at = depth == 0 ? end + 1 : at;
    }
    return at;
}

/// Empty unless the line leaves no doubt which it is.
std::string_view subscriptIn(std::string_view line, const std::string& array, Operation operation)
{
    std::string_view found;
    for (std::size_t at = 0; (at = line.find(array + '[', at)) != std::string_view::npos; ++at) {
        const std::size_t end = afterBrackets(line, at + array.size(), '[', ']');
        const std::string_view rest = trimmed(line.substr(end));
        const bool isAssigned = rest.starts_with('=') && !rest.starts_with("==");
        const std::string_view subscript = line.substr(at, end - at);
        if ((at > 0 && isInName(line[at - 1])) || subscript == array || (isAssigned && operation == Operation::Load))
            continue;
        if (operation == Operation::Store && (isAssigned || rest.substr(0, 2).ends_with('=')))
            return subscript;
        if (!found.empty() && found != subscript)
            return {};
        found = found.empty() ? subscript : found;
    }
    return found;
}

/// Triton's column is that of a call's argument.
std::string_view tritonCallIn(std::string_view line, int column, Operation operation)
{
    constexpr std::array calls{"tl.load", "tl.store", "tl.atomic_"};
    const std::size_t at = line.rfind(calls.at(static_cast<std::size_t>(operation)), static_cast<std::size_t>(column));
    const std::size_t open = line.find('(', at);
    if (open == std::string_view::npos)
        return {};
    return line.substr(at, std::min(afterBrackets(line, open, '(', ')'), line.find(',', open)) - at);
}

} // namespace

std::string sourcePathOf(const Module& module, const Function& function)
{
    int origin = function.origin;
    while (origin >= 0 && module.origins[origin].caller >= 0)
        origin = module.origins[origin].caller;
    const auto path = origin < 0 ? module.files.end() : module.files.find(module.origins[origin].file);
    return path == module.files.end() ? std::string() : path->second;
}

SourceLines::SourceLines(const Module& module, const Function& entry, const Headers& texts, ir::Source& source)
    : m_module(module)
    , m_source(source)
    , m_file(fileNameOf(sourcePathOf(module, entry)))
{
    // For the steps that have no span of their own.
    m_source.mention({{}, entry.line});
    const auto text = texts.find(m_file);
    if (m_file.empty() || text == texts.end())
        return;
    m_text = text->second;
    m_firstLine = module.origins[entry.origin].line;
    m_lines = linesOf(m_text);
}

std::string_view SourceLines::textFromKernel(const std::string& name) const
{
    if (m_firstLine < 1 || m_firstLine > std::ssize(m_lines))
        return {};
    // nvcc's first line is that of the name, clang's that of the body, and Triton's may be that of a decorator.
    constexpr std::string_view keyword = "def ";
    const std::string_view first = m_lines[m_firstLine - 1];
    const auto begin = static_cast<std::size_t>(first.data() - m_text.data());
    const std::size_t named
        = trimmed(first).starts_with('@') ? begin : std::min(m_text.rfind(name, begin + first.size()), begin);
    return m_text.substr(named - std::min(named, keyword.size()));
}

std::vector<Place> SourceLines::placesOf(const Statement& statement) const
{
    std::vector<Place> places;
    for (int index = statement.origin; index >= 0 && std::ssize(places) < limits::nesting;
         index = m_module.origins[index].caller) {
        const Origin& origin = m_module.origins[index];
        if (const auto path = m_module.files.find(origin.file); path != m_module.files.end())
            places.push_back({fileNameOf(path->second), origin.line, origin.column});
        const std::string comment(origin.callerComment);
        const std::size_t colon = comment.find(':');
        if (colon == std::string::npos || origin.caller >= 0)
            continue;
        if (const auto line = parseInteger(comment.substr(colon + 1, comment.find(':', colon + 1) - colon - 1));
            line > 0)
            places.push_back({fileNameOf(comment.substr(0, colon)), *line});
    }
    const auto isElsewhere = [&](const Place& place) { return place.file != m_file; };
    if (!std::ranges::all_of(places, isElsewhere))
        std::erase_if(places, isElsewhere);
    return places.empty() ? std::vector{statement.place()} : places;
}

Place SourceLines::placeOf(const Statement& statement) const
{
    return placesOf(statement).front();
}

std::string_view SourceLines::lineAt(const Place& place) const
{
    constexpr std::size_t longestLine = 2000;
    const bool isHere = !m_file.empty() && place.file == m_file && place.line >= 1 && place.line <= std::ssize(m_lines);
    return isHere ? m_lines[place.line - 1].substr(0, longestLine) : std::string_view();
}

ir::Span SourceLines::spanOf(const Place& place)
{
    const auto [found, isNew] = m_spans.try_emplace({place.file, place.line, place.column});
    if (isNew)
        found->second = m_source.mention(place);
    return found->second;
}

ir::WrittenAccess SourceLines::describe(const Statement& statement, const std::string& array, Operation operation,
                                        const Term& address)
{
    std::vector<Place> places = placesOf(statement);
    Place& place = places.front();
    const std::string_view line = lineAt(place);
    const bool isTriton = m_file.ends_with(".py");
    std::string_view written = array.empty() || isTriton ? std::string_view() : subscriptIn(line, array, operation);
    if (isTriton && array != "global_smem")
        written = tritonCallIn(line, place.column, operation);

    ir::WrittenAccess access{array.empty() ? fmt::format("{} {}", statement.name(), address.text) : array + "[…]"};
    if (!written.empty()) {
        access.label = std::string(written) + (isTriton && !written.ends_with(')') ? ", …)" : "");
        place.column = static_cast<int>(written.data() - line.data()) + 1;
        place.length = static_cast<int>(written.size());
    }
    access.span = spanOf(place);
    access.ptxLine = statement.line;
    for (const Place& call : std::span(places).subspan(1))
        access.calls.push_back(spanOf(call));
    return access;
}

} // namespace coalescope::ptx
