#include "model/frontends/ptx/instruction.h"

#include "model/text/wording.h"
#include "model/text/words.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::ptx {

namespace {

/// Splits at a mark, but not between one of the `openers` and one of the `closers`.
std::vector<std::string_view> splitOutside(std::string_view text, char mark, std::string_view openers = "[{",
                                           std::string_view closers = "]}")
{
    std::vector<std::string_view> parts;
    int depth = 0;
    std::size_t begin = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        depth += holdsText(openers, text.substr(i, 1)) - holdsText(closers, text.substr(i, 1));
        if (text[i] == mark && depth <= 0) {
            parts.push_back(trimmed(text.substr(begin, i - begin)));
            begin = i + 1;
        }
    }
    parts.push_back(trimmed(text.substr(begin)));
    return parts;
}

std::string_view withoutBrackets(std::string_view text)
{
    return text.substr(1, text.size() - 2);
}

Statement statementOf(std::string_view text)
{
    Statement statement;
    for (;;) {
        text.remove_prefix(std::min(text.find_first_not_of("{} \t"), text.size()));
        // An opcode has a dot before any `::` of its own.
        const std::size_t colon = text.find(':');
        if (colon == std::string_view::npos || text.find_first_of(".,[@") < colon)
            break;
        text.remove_prefix(colon + 1);
    }
    if (text.starts_with('@')) {
        const std::string_view guard = text.substr(1, text.find(' ') - 1);
        statement.isGuardNegated = guard.starts_with('!');
        statement.guard = guard.substr(statement.isGuardNegated ? 1 : 0);
        text = trimmed(text.substr(guard.size() + 1));
    }
    if (text.empty() || text.starts_with('.'))
        return statement;

    const std::size_t end = std::min(text.find_first_of(" \t{[%"), text.size());
    statement.opcode = text.substr(0, end);
    statement.qualifiers = splitOutside(statement.opcode, '.');
    statement.operands = splitOutside(text.substr(end), ',');
    return statement;
}

} // namespace

bool Statement::has(std::string_view words) const
{
    // `shared::cta` is `shared`.
    return std::any_of(qualifiers.begin(), qualifiers.end(),
                       [&](std::string_view part) { return isOneOf(part.substr(0, part.find(':')), words); });
}

bool Statement::hasAddress() const
{
    return std::any_of(operands.begin(), operands.end(),
                       [](std::string_view operand) { return holdsText(operand, "["); });
}

std::optional<ir::Scalar> Statement::type() const
{
    using ir::Scalar;
    // The type is the last word, except that the operation of a vector `red` or `atom` may follow it.
    const bool endsWithOperation = qualifiers.size() > 2 && isOneOf(qualifiers.back(), "add min max");
    const std::string_view last = qualifiers[qualifiers.size() - (endsWithOperation ? 2 : 1)];
    const bool isSigned = last.starts_with('s');
    if (last.ends_with("64"))
        return isSigned ? Scalar::I64 : Scalar::U64;
    if (last.ends_with("32") || last.ends_with("16x2"))
        return isSigned ? Scalar::I32 : Scalar::U32;
    if (last.ends_with("16"))
        return isSigned ? Scalar::I16 : Scalar::U16;
    if (isOneOf(last, "b8 u8 s8"))
        return isSigned ? Scalar::I8 : Scalar::U8;
    return std::nullopt;
}

int Statement::count(char letter) const
{
    for (const char digit : {'8', '4', '2'}) {
        if (has(std::string{letter, digit}))
            return digit - '0';
    }
    return 1;
}

std::vector<std::string_view> Statement::results() const
{
    return registersOf(operands.front());
}

std::vector<std::string_view> registersOf(std::string_view operand)
{
    return splitOutside(operand.starts_with('{') ? withoutBrackets(operand) : operand, ',');
}

std::string withoutComments(std::string_view code)
{
    std::string kept;
    while (!code.empty()) {
        if (code.starts_with("//") || code.starts_with("/*")) {
            const std::string_view end = code[1] == '/' ? "\n" : "*/";
            const std::size_t at = code.find(end, 2);
            code.remove_prefix(at == std::string_view::npos ? code.size() : at + end.size());
            kept += ' ';
        } else {
            kept += static_cast<unsigned char>(code.front()) < ' ' ? ' ' : code.front();
            code.remove_prefix(1);
        }
    }
    return kept;
}

std::vector<Statement> statementsOf(std::string_view code)
{
    std::vector<Statement> statements;
    for (std::string_view text : splitOutside(code, ';', "[", "]"))
        statements.push_back(statementOf(text));
    return statements;
}

std::vector<std::string_view> termsOfAddress(std::string_view operand)
{
    return splitOutside(withoutBrackets(operand), '+');
}

} // namespace coalescope::ptx
