#include "model/compiler/messages.h"

#include "model/text/encoding.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <algorithm>

namespace coalescope::compiler {

namespace {

/// "file(12)" as nvcc writes it, or "file:12:5" as the others do.
Place placeNamedBy(std::string_view text)
{
    if (const std::size_t open = text.rfind('('); open != std::string_view::npos && text.ends_with(')'))
        return {std::string(text.substr(0, open)),
                parseInteger(text.substr(open + 1, text.size() - open - 2)).value_or(0)};
    std::vector<std::int64_t> numbers;
    for (std::size_t colon = 0; numbers.size() < 2 && (colon = text.rfind(':')) != std::string_view::npos;) {
        const auto number = parseInteger(text.substr(colon + 1));
        if (!number)
            break;
        numbers.insert(numbers.begin(), *number);
        text = text.substr(0, colon);
    }
    if (numbers.empty())
        return {};
    return {std::string(text), numbers.front(), numbers.size() == 2 ? static_cast<int>(numbers.back()) : 0};
}

} // namespace

std::vector<Diagnostic> errorsIn(std::string_view output)
{
    constexpr std::size_t mostErrors = 20;
    constexpr std::size_t longestCause = 600;
    std::vector<Diagnostic> errors;
    for (const std::string_view line : linesOf(output)) {
        if (errors.size() == mostErrors)
            break;
        std::size_t at = std::string_view::npos;
        for (const char* marker : {": error", ": fatal error", ": catastrophic error", "nvcc fatal"})
            at = std::min(at, line.find(marker));
        const std::size_t colon = at == std::string_view::npos ? at : line.find(": ", at + 1);
        // The source lines that are quoted below an error are indented.
        if (colon != std::string_view::npos && !line.starts_with(' '))
            errors.push_back({Diagnostic::Kind::Remark, validUtf8(trimmed(line.substr(colon + 2, longestCause))),
                              placeNamedBy(validUtf8(line.substr(0, at)))});
    }
    return errors;
}

std::string missingHeaderOf(const Diagnostic& error)
{
    const std::string& cause = error.cause;
    if (cause.ends_with("' file not found") || cause.starts_with("Cannot open include file: '")) {
        const std::size_t begin = cause.find('\'') + 1;
        return cause.substr(begin, cause.find('\'', begin) - begin);
    }
    return cause.ends_with(": No such file or directory") ? cause.substr(0, cause.rfind(':')) : std::string();
}

bool refusesOptions(std::string_view output)
{
    return holdsAny(lowered(output),
                    {"unsupported gpu architecture", "unsupported cuda gpu architecture", "is not defined for option"});
}

CompilerErrors::CompilerErrors(std::vector<Diagnostic> errors)
    : InputError(errors.at(0).cause, errors.at(0).place)
    , m_errors(std::move(errors))
{
}

} // namespace coalescope::compiler
