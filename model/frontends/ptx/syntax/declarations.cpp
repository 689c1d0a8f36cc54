#include "model/frontends/ptx/syntax/declarations.h"

#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace coalescope::ptx {

namespace {

/// In the order of Variable::Space.
constexpr std::array<std::string_view, 5> spaceNames{"global", "shared", "const", "local", "param"};

std::string_view firstWordOf(const Token& token)
{
    if (!token.isDirective())
        return {};
    return token.text.substr(1, token.text.find_first_of(".:", 1) - 1);
}

ir::Scalar keptAs(const DataType& type)
{
    if (type.scalar == ir::Scalar::Bool)
        return ir::Scalar::Bool;
    if (type.bytes <= 2)
        return ir::Scalar::I16;
    return type.bytes == 4 ? ir::Scalar::I32 : ir::Scalar::I64;
}

/// All that stands before the name.
Variable readQualifiers(Tokens& tokens)
{
    Variable variable{.line = tokens.peek().line};
    const auto space = std::ranges::find(spaceNames, firstWordOf(tokens.peek()));
    variable.space = static_cast<Variable::Space>(space == spaceNames.end() ? 0 : space - spaceNames.begin());
    int components = 1;
    while (tokens.peek().isDirective()) {
        const Statement words{tokens.take().text};
        variable.type = words.types().empty() ? variable.type : words.types().front();
        variable.isPointer |= words.has("ptr");
        components *= components == 1 ? words.count('v') : 1;
        if (words.has("align"))
            variable.alignment = static_cast<int>(
                std::bit_floor(static_cast<std::uint64_t>(std::clamp<std::int64_t>(tokens.integer(), 1, 1 << 16))));
        if (words.has("attribute")) {
            while (!tokens.isAtEnd() && tokens.take().text != ")") { }
        }
        if (words.has("texref samplerref surfref"))
            variable.type = *dataTypeNamed("b64");
    }
    if (variable.type.name.empty())
        tokens.failWanting("a type such as .b32");
    variable.bytes = std::int64_t{variable.type.bytes} * components;
    variable.alignment = std::max(variable.alignment, static_cast<int>(variable.bytes));
    return variable;
}

void readExtents(Tokens& tokens, Variable& variable)
{
    while (tokens.accept("[")) {
        const std::int64_t count = tokens.isAt("]") ? 0 : tokens.integer();
        if (count < 0 || count > limits::variableBytes / std::max<std::int64_t>(variable.bytes, 1))
            tokens.exceed(fmt::format("this array is larger than the limit of {}", byteSize(limits::variableBytes)));
        variable.isArray = true;
        variable.bytes *= count;
        tokens.expect("]");
    }
}

/// Nothing if it holds an address or rows in braces of their own, or is too long to follow.
std::optional<std::vector<std::uint8_t>> readInitializer(Tokens& tokens, const DataType& type)
{
    std::vector<std::uint8_t> bytes;
    bool isPlain = type.bytes <= 8;
    for (int depth = 0; depth > 0 || !(tokens.isAt(";") || tokens.isAt(","));) {
        if (tokens.isAtEnd())
            tokens.failWanting("';'");
        const bool isNegative = tokens.accept("-");
        if (tokens.peek().kind != Token::Kind::Number) {
            const std::string_view text = tokens.take().text;
            depth += isOneOf(text, "{ (") - isOneOf(text, "} )");
            isPlain = isPlain && depth <= 1 && isOneOf(text, "{ } ,");
            continue;
        }
        const Term number = readNumber(tokens, isNegative);
        const bool isReal = type.scalar && ir::isFloat(*type.scalar);
        const std::int64_t bits = isReal
            ? ir::evaluate(ir::Op::Convert, *type.scalar, number.value, static_cast<int>(number.numberType))
            : number.value;
        isPlain = isPlain && bytes.size() < limits::followedBytes;
        for (int byte = 0; isPlain && byte < type.bytes; ++byte)
            bytes.push_back(static_cast<std::uint8_t>(bits >> (8 * byte)));
    }
    return isPlain ? std::optional(bytes) : std::nullopt;
}

} // namespace

bool isAtDeclaration(const Tokens& tokens)
{
    return isOneOf(firstWordOf(tokens.peek()), "reg global shared const local param tex");
}

std::vector<Term> readDeclaration(Tokens& tokens, NameScopes& scopes, std::vector<Variable>& variables, bool isInList)
{
    const bool isRegister = firstWordOf(tokens.peek()) == "reg";
    if (!isAtDeclaration(tokens) || (isRegister && scopes.depth() == 1))
        tokens.failWanting(isInList ? ".param" : "a variable or a function");
    const Variable common = readQualifiers(tokens);
    std::vector<Term> declared;
    do {
        Variable variable = common;
        variable.name = tokens.word("a name");
        if (isRegister && tokens.accept("<")) {
            scopes.declareRegisters(variable.name, tokens.integer(), keptAs(variable.type));
            tokens.expect(">");
        } else if (isRegister) {
            declared.push_back(scopes.declareRegister(variable.name, keptAs(variable.type)));
        } else {
            readExtents(tokens, variable);
            if (tokens.accept("="))
                variable.initial = readInitializer(tokens, variable.type);
            if (variable.initial && variable.bytes == 0)
                variable.bytes = std::ssize(*variable.initial);
            declared.push_back(scopes.declareVariable(variable.name, static_cast<int>(variables.size())));
            variables.push_back(std::move(variable));
        }
    } while (!isInList && tokens.accept(","));
    return declared;
}

Term readNumber(Tokens& tokens, bool isNegative)
{
    const std::string text = lowered(tokens.peek().text);
    Term number{.kind = Term::Kind::Number, .text = tokens.peek().text};
    std::optional<std::int64_t> bits = integerValue(number.text);
    if (text.starts_with("0f") || text.starts_with("0d")) {
        number.numberType = text[1] == 'f' ? ir::Scalar::F32 : ir::Scalar::F64;
        bits = integerValue("0x" + text.substr(2));
    } else if (!bits) {

        number.numberType = ir::Scalar::F64;
        if (const auto real = parseReal(text); real && holdsAny(text, {".", "e"}))
            bits = ir::floatBits(ir::Scalar::F64, *real);
    }
    if (!bits)
        tokens.failWanting("a number");
    tokens.take();
    number.value = isNegative ? ir::evaluate(ir::Op::Sub, number.numberType, 0, *bits) : *bits;
    return number;
}

} // namespace coalescope::ptx
