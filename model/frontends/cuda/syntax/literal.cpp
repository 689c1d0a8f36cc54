#include "model/frontends/cuda/syntax/literal.h"

#include "model/program/ir/limits.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <sstream>

namespace coalescope::cuda {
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

int baseOf(std::string_view number)
{
    if (number.starts_with("0x"))
        return 16;
    if (number.starts_with("0b"))
        return 2;
    return number.starts_with('0') ? 8 : 10;
}

std::optional<Literal> numberLiteral(std::string_view written)
{
    std::string text = lowered(written);
    std::erase(text, '\'');
    const int base = baseOf(text);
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

std::optional<std::int64_t> valueAtDepth(const Unit& unit, const Node& node, int depth);

std::optional<std::int64_t> unaryValue(const Unit& unit, UnaryNode unary, int depth)
{
    const auto operand = valueAtDepth(unit, unary.operand(), depth + 1);
    if (!operand || unary.op() == "+")
        return operand;
    if (unary.op() == "-")
        return evaluate(Op::Sub, Scalar::I64, 0, *operand);
    if (unary.op() == "~")
        return ~*operand;
    if (unary.op() == "!")
        return !*operand;
    return std::nullopt;
}

std::optional<std::int64_t> binaryValue(const Unit& unit, BinaryNode binary, int depth)
{
    auto left = valueAtDepth(unit, binary.left(), depth + 1);
    if (!left)
        return std::nullopt;
    const bool isLogical = isOneOf(binary.op(), "&& ||");
    if (isLogical && (*left != 0) == (binary.op() == "||"))
        return *left != 0;

    auto right = valueAtDepth(unit, binary.right(), depth + 1);
    if (right && isLogical)
        return *right != 0;
    const auto op = operatorNamed(binary.op());
    if (!right || !op || (divides(*op) && *right == 0))
        return std::nullopt;
    if (isOneOf(binary.op(), "> >="))
        std::swap(left, right);
    return evaluate(*op, Scalar::I64, *left, *right);
}

std::optional<std::int64_t> valueAtDepth(const Unit& unit, const Node& node, int depth)
{
    if (node.is(Syntax::Number) || node.is(Syntax::Character)) {
        const Literal literal = literalOf(unit, node);
        return isFloat(literal.type) ? std::nullopt : std::optional(literal.bits);
    }
    if (node.is(Syntax::Name) && !node.qualifier && isOneOf(node.text, "true false"))
        return node.text == "true";
    if (depth > limits::loweringDepth)
        return std::nullopt;
    if (node.is(Syntax::Unary))
        return unaryValue(unit, UnaryNode(node), depth);
    if (node.is(Syntax::Binary))
        return binaryValue(unit, BinaryNode(node), depth);
    if (const auto choice = as<ConditionalNode>(node)) {
        if (const auto holds = valueAtDepth(unit, choice->condition(), depth + 1))
            return valueAtDepth(unit, choice->armFor(*holds != 0), depth + 1);
    }
    return std::nullopt;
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

std::string stringValue(std::string_view literal)
{
    const std::size_t quote = literal.find('"');
    const std::string_view inside = literal.substr(quote + 1, literal.size() - quote - 2);
    if (literal.substr(0, quote).ends_with('R')) {
        const std::size_t fence = inside.find('(') + 1;
        return std::string(inside.substr(fence, inside.size() - std::min(2 * fence, inside.size())));
    }
    std::string text;
    for (std::size_t at = 0; at < inside.size(); ++at) {
        const bool isEscape = inside[at] == '\\' && at + 1 < inside.size();
        const char c = inside[at += isEscape];
        if (isEscape && (c == 'n' || c == 't'))
            text += c == 'n' ? '\n' : '\t';
        else if (!isEscape || (c != '\n' && c != 'r'))
            text += c;
    }
    return text;
}

} // namespace coalescope::cuda
