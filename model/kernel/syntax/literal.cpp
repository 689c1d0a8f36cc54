#include "model/kernel/syntax/literal.h"

#include "model/kernel/limits.h"
#include "model/support/wording.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <sstream>

namespace coalescope::lang {
namespace {

std::optional<Literal> characterLiteral(std::string_view text)
{
    if (text.size() == 1)
        return Literal{Scalar::I8, text[0]};
    if (text.size() < 2 || text[0] != '\\')
        return std::nullopt;
    if (const std::size_t at = std::string_view("abtnvfr").find(text[1]); at != std::string_view::npos)
        return Literal{Scalar::I8, static_cast<std::int64_t>('\a' + at)};
    const bool hex = text[1] == 'x';
    int code = static_cast<unsigned char>(text[1]);
    std::from_chars(text.data() + (hex ? 2 : 1), text.data() + text.size(), code, hex ? 16 : 8);
    return Literal{Scalar::I8, wrap(Scalar::I8, code)};
}

std::optional<Literal> floatLiteral(std::string text)
{
    const Scalar type = text.back() == 'f' ? Scalar::F32 : Scalar::F64;
    if (text.back() == 'f' || text.back() == 'l')
        text.pop_back();
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    double value = 0;
    if (!(stream >> value) || !stream.eof())
        return std::nullopt;
    return Literal{type, floatBits(type, value)};
}

std::optional<Literal> numberLiteral(std::string_view written)
{
    std::string text = lowered(written);
    std::erase(text, '\'');
    const int base = text.starts_with("0x") ? 16 : text.starts_with("0b") ? 2 : text[0] == '0' ? 8 : 10;
    if (base != 16 && text.find_first_of(".e") != std::string::npos)
        return floatLiteral(text);
    std::uint64_t value = 0;
    const char* end = text.data() + text.size();
    const auto [rest, error] = std::from_chars(text.data() + (base == 16 || base == 2 ? 2 : 0), end, value, base);
    const std::string_view suffix(rest, static_cast<std::size_t>(end - rest));
    if (error != std::errc() || !(suffix.empty() || isOneOf(suffix, "u l ul lu ll ull llu")))
        return std::nullopt;
    const bool isUnsigned = suffix.find('u') != std::string_view::npos;
    const auto bits = static_cast<std::int64_t>(value);
    if (suffix.find('l') == std::string_view::npos) {
        if (!isUnsigned && value <= INT32_MAX)
            return Literal{Scalar::I32, bits};
        if ((isUnsigned || base != 10) && value <= UINT32_MAX)
            return Literal{Scalar::U32, bits};
    }
    return Literal{isUnsigned || bits < 0 ? Scalar::U64 : Scalar::I64, bits};
}

std::optional<std::int64_t> valueAtDepth(const Unit& unit, const Node& node, int depth)
{
    const auto operand = [&](std::size_t index) { return valueAtDepth(unit, node[index], depth + 1); };
    if (node.kind == Syntax::Number || node.kind == Syntax::Character) {
        const Literal literal = literalOf(unit, node);
        return isFloat(literal.type) ? std::nullopt : std::optional(literal.bits);
    }
    if (node.kind == Syntax::Name && !node.qualifier && isOneOf(node.text, "true false"))
        return node.text == "true";
    if (depth > limits::loweringDepth
        || (node.kind != Syntax::Unary && node.kind != Syntax::Binary && node.kind != Syntax::Conditional))
        return std::nullopt;
    const auto left = operand(0);
    if (!left)
        return std::nullopt;
    if (node.kind == Syntax::Conditional)
        return operand(*left ? 1 : 2);
    if (node.kind == Syntax::Unary) {
        if (!isOneOf(node.text, "+ - ~ !"))
            return std::nullopt;
        return node.text == "-" ? evaluate(Op::Sub, Scalar::I64, 0, *left)
            : node.text == "~"  ? ~*left
            : node.text == "!"  ? !*left
                                : *left;
    }
    const bool logical = node.text == "&&" || node.text == "||";
    if (logical && (*left != 0) == (node.text == "||"))
        return *left != 0;
    const auto right = operand(1);
    const auto op = operatorNamed(node.text);
    if (right && logical)
        return *right != 0;
    if (!right || !op || (divides(*op) && *right == 0))
        return std::nullopt;
    const bool swapped = node.text == ">" || node.text == ">=";
    return evaluate(*op, Scalar::I64, swapped ? *right : *left, swapped ? *left : *right);
}

} // namespace

Literal literalOf(const Unit& unit, const Node& node)
{
    const bool decimal = node.text.size() < 10 && (node.text[0] != '0' || node.text.size() == 1);
    std::int64_t value = 0;
    const char* begin = &node.text.front();
    const char* end = begin + node.text.size();
    if (decimal && std::from_chars(begin, end, value).ptr == end)
        return {Scalar::I32, value};
    const auto literal = node.kind == Syntax::Character ? characterLiteral(node.text.substr(1, node.text.size() - 2))
                                                        : numberLiteral(node.text);
    if (!literal)
        unit.fail(node.span, fmt::format("{} is not a number that C can hold", inQuotes(node.text)));
    return *literal;
}

std::optional<Op> operatorNamed(std::string_view text)
{
    using Entry = std::pair<std::string_view, Op>;
    static constexpr std::array operators{
        Entry{"+", Op::Add},        Entry{"*", Op::Mul},        Entry{"<", Op::Less},   Entry{"-", Op::Sub},
        Entry{"/", Op::Div},        Entry{"%", Op::Rem},        Entry{"&", Op::And},    Entry{"|", Op::Or},
        Entry{"^", Op::Xor},        Entry{"<<", Op::Shl},       Entry{">>", Op::Shr},   Entry{">", Op::Less},
        Entry{"<=", Op::LessEqual}, Entry{">=", Op::LessEqual}, Entry{"==", Op::Equal}, Entry{"!=", Op::NotEqual}};
    for (const auto& [name, op] : operators) {
        if (name == text)
            return op;
    }
    return std::nullopt;
}

std::optional<std::int64_t> literalValue(const Unit& unit, const Node& node)
{
    return valueAtDepth(unit, node, 0);
}

} // namespace coalescope::lang
