#include "model/frontends/ptx/syntax/module.h"

#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace coalescope::ptx {

namespace {

struct TypeRow {
    std::string_view names;
    int bytes;
    std::optional<ir::Scalar> scalar;
};

// Plain bits count as signed, as registers are kept.
constexpr std::array typeRows{
    TypeRow{"b32 s32", 4, ir::Scalar::I32},
    TypeRow{"u32", 4, ir::Scalar::U32},
    TypeRow{"f32", 4, ir::Scalar::F32},
    TypeRow{"b64 s64", 8, ir::Scalar::I64},
    TypeRow{"u64", 8, ir::Scalar::U64},
    TypeRow{"f64", 8, ir::Scalar::F64},
    TypeRow{"b16 s16", 2, ir::Scalar::I16},
    TypeRow{"u16", 2, ir::Scalar::U16},
    TypeRow{"s8", 1, ir::Scalar::I8},
    TypeRow{"b8 u8", 1, ir::Scalar::U8},
    TypeRow{"pred", 1, ir::Scalar::Bool},
    TypeRow{"f16 bf16 e4m3x2 e5m2x2", 2, {}},
    TypeRow{"f16x2 bf16x2 tf32 u16x2 s16x2", 4, {}},
    TypeRow{"f32x2", 8, {}},
    TypeRow{"b128", 16, {}},
};

/// The instructions that only read a first operand that is no address.
constexpr std::string_view withoutResult = "bra brx nanosleep pmevent setmaxnreg stackrestore";

} // namespace

void Term::forEachRegister(const std::function<void(int)>& visit) const
{
    if (is(Kind::Register))
        visit(index());
    for (const Term& part : parts)
        part.forEachRegister(visit);
}

std::optional<DataType> dataTypeNamed(std::string_view name)
{
    for (const TypeRow& row : typeRows) {
        if (isOneOf(name, row.names))
            return DataType{name, row.bytes, row.scalar};
    }
    return std::nullopt;
}

std::vector<std::string_view> Statement::qualifiers() const
{
    std::vector<std::string_view> words;
    for (std::size_t dot = opcode.find('.'); dot != std::string_view::npos;) {
        const std::size_t begin = dot + 1;
        dot = opcode.find('.', begin);
        words.push_back(opcode.substr(begin, dot - begin));
    }
    return words;
}

bool Statement::has(std::string_view words) const
{
    for (std::size_t dot = opcode.find('.'); dot != std::string_view::npos; dot = opcode.find('.', dot + 1)) {
        const std::string_view rest = opcode.substr(dot + 1);
        const auto end = std::find_if(rest.begin(), rest.end(), [](char c) { return c == '.' || c == ':'; });
        if (isOneOf({rest.begin(), end}, words))
            return true;
    }
    return false;
}

std::vector<DataType> Statement::types() const
{
    std::vector<DataType> found;
    for (const std::string_view word : qualifiers()) {
        if (const auto type = dataTypeNamed(word))
            found.push_back(*type);
    }
    return found;
}

int Statement::count(char letter) const
{
    for (const char digit : {'8', '4', '2'}) {
        if (has(std::string{letter, digit}))
            return digit - '0';
    }
    return 1;
}

const Term& Statement::operand(std::size_t position) const
{
    if (position >= operands.size())
        fail(fmt::format("{} needs at least {} operand{}", opcode, position + 1, position ? "s" : ""));
    return operands[position];
}

std::span<const Term> Statement::results() const
{
    if (operands.empty() || operands.front().is(Term::Kind::Address) || isOneOf(name(), withoutResult)
        || (isOneOf(name(), "bar barrier") && !has("red"))
        || (name() == "call" && !operands.front().is(Term::Kind::List)))
        return {};
    return operands.front().members();
}

std::span<const Term> Statement::inputs() const
{
    return std::span(operands).subspan(results().empty() ? 0 : 1);
}

const Function* Module::findFunction(std::string_view name) const
{
    const auto found = std::ranges::find(functions, name, &Function::name);
    return found == functions.end() ? nullptr : &*found;
}

} // namespace coalescope::ptx
