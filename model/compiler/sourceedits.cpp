#include "model/compiler/sourceedits.h"

#include "model/compiler/outline.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <algorithm>
#include <span>

namespace coalescope::compiler {

namespace {

struct ByteRange {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// With the lines that continue it.
std::size_t endOfLine(std::string_view source, std::size_t at)
{
    while ((at = source.find('\n', at)) != std::string_view::npos && at > 0 && source[at - 1] == '\\')
        ++at;
    return std::min(at, source.size());
}

/// What follows the name that ends at `at`, if a `#define` stands before it.
std::optional<ByteRange> macroBodyAt(std::string_view source, std::size_t begin, std::size_t at)
{
    const std::string_view before = trimmed(source.substr(0, begin).substr(source.rfind('\n', begin) + 1));
    if (!before.starts_with('#') || trimmed(before.substr(1)) != "define" || source.substr(at).starts_with('('))
        return std::nullopt;
    const std::string_view body = source.substr(at, endOfLine(source, at) - at);
    return ByteRange{at, at + std::min(body.find("/*"), body.size())};
}

std::optional<ByteRange> initializerAt(std::string_view code, std::size_t begin, std::size_t at)
{
    const std::string_view before = code.substr(0, begin).substr(code.find_last_of(";{}(<", begin) + 1);
    const std::size_t equals = code.find_first_not_of(" \t\n", at);
    if (!holdsText(before, "const") || equals == std::string_view::npos || code[equals] != '='
        || code.substr(equals).starts_with("=="))
        return std::nullopt;
    std::size_t end = equals + 1;
    for (int depth = 0; end < code.size() && (depth > 0 || !holdsText(",;>)", code.substr(end, 1))); ++end) {
        depth += holdsText("({", code.substr(end, 1)) - holdsText(")}", code.substr(end, 1));
        end += code.substr(end).starts_with(" >") || code.substr(end).starts_with(">>") ? 2 : 0;
    }
    return ByteRange{equals + 1, std::min(end, code.size())};
}

} // namespace

std::optional<std::string> withValue(std::string_view source, std::string_view name, std::string_view value)
{
    const std::string code = codeOnly(source);
    std::string edited;
    std::size_t copied = 0;
    for (std::size_t at = 0; (at = findWord(source, name, std::max(at, copied))) != std::string_view::npos; ++at) {
        const auto range
            = code[at] == ' ' ? macroBodyAt(source, at, at + name.size()) : initializerAt(code, at, at + name.size());
        if (!range)
            continue;
        const std::string_view old = source.substr(range->begin, range->end - range->begin);
        edited += fmt::format("{} {}{}", source.substr(copied, range->begin - copied), value,
                              std::string(static_cast<std::size_t>(std::ranges::count(old, '\n')), '\n'));
        copied = range->end;
    }
    return edited.empty() ? std::nullopt : std::optional(edited.append(source.substr(copied)));
}

std::string withoutHostCode(std::string_view source, std::optional<std::int64_t> line)
{
    std::string edited(source);
    const auto lineAt = [&](std::size_t at) { return 1 + std::ranges::count(source.substr(0, at), '\n'); };
    for (const FunctionOutline& function : functionsOf(source)) {
        if (line && (lineAt(function.begin) > *line || lineAt(function.end) < *line))
            continue;
        for (std::size_t at = function.begin; function.isForHostOnly() && at < function.end;) {
            const std::size_t end = std::min(endOfLine(source, at), function.end);
            if (!trimmed(source.substr(at, end - at)).starts_with('#')) {
                for (char& c : std::span(edited).subspan(at, end - at))
                    c = c == '\n' ? c : ' ';
            }
            at = end + 1;
        }
    }
    return edited;
}

} // namespace coalescope::compiler
