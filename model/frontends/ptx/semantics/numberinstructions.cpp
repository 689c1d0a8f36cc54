// Arithmetic, comparisons and conversions. A float is computed only where it is rounded to the nearest, since an
// approximation could move an index by one.

#include "model/frontends/ptx/semantics/effect.h"
#include "model/frontends/ptx/semantics/operation.h"
#include "model/program/ir/program.h"
#include "model/text/words.h"

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace coalescope::ptx {

namespace {

bool isRoundedOtherwise(const Computation& c)
{
    return c.has("approx full rz rm rp sat relu NaN xorsign cc");
}

template <Op Which>
Results plainOperation(const Computation& c)
{
    if (isRoundedOtherwise(c))
        return {};
    return c.give(c.op(Which, c.in(1), c.statement.name() == "sqrt" ? Operand{} : c.in(2)));
}

template <Op Which>
Results division(const Computation& c)
{
    if (isRoundedOtherwise(c))
        return {};
    // A lane that the guard leaves out does not divide by zero.
    const Operand divisor = isFloat(c.type) ? c.in(2) : c.select(c.thread.guardOf(c.statement), c.in(2), constant(1));
    return c.give(c.op(Which, c.in(1), divisor));
}

Scalar twiceAsWide(Scalar type)
{
    if (bytesOf(type) == 2)
        return isSigned(type) ? Scalar::I32 : Scalar::U32;
    return Scalar::I64;
}

/// `mul` and `mad`.
Results multiply(const Computation& c)
{
    const bool adds = c.statement.name() != "mul";
    if (isRoundedOtherwise(c) || (adds && c.type == Scalar::F64))
        return {};
    if (adds && c.type == Scalar::F32) {
        // A double holds the product of two floats exactly.
        const auto wide = [&](std::size_t position) {
            return c.thread.builder().convert(c.in(position), Scalar::F32, Scalar::F64);
        };
        const Operand product = c.op(Op::Mul, Scalar::F64, wide(1), wide(2));
        return c.give(
            c.thread.builder().convert(c.op(Op::Add, Scalar::F64, product, wide(3)), Scalar::F64, Scalar::F32));
    }
    const Scalar type = c.has("wide") ? twiceAsWide(c.type) : c.type;
    const Operand a = c.in(1);
    const Operand b = c.in(2);
    const Operand addend = adds ? c.in(3, type) : Operand{};
    // As a subscript, it lets the passes find the rows of the array.
    if (c.has("wide") && bytesOf(type) == 8 && b.isConstant() && !b.taint)
        return {{c.thread.builder().index(addend, a, b.value), type}};
    const Operand product = c.op(c.has("hi") ? Op::MulHigh : Op::Mul, type, a, b);
    return {{adds ? c.op(Op::Add, type, product, addend) : product, type}};
}

Results multiplyLow24(const Computation& c)
{
    if (!c.has("lo"))
        return {};
    const auto low24
        = [&](std::size_t position) { return c.op(Op::Shr, c.op(Op::Shl, c.in(position), constant(8)), constant(8)); };
    const Operand first = low24(1);
    const Operand product = c.op(Op::Mul, first, low24(2));
    return c.give(c.statement.name() == "mad24" ? c.op(Op::Add, product, c.in(3)) : product);
}

Results negation(const Computation& c)
{
    const Operand negated = c.op(Op::Sub, constant(0), c.in(1));
    return c.give(c.statement.name() == "abs" ? c.op(Op::Max, c.in(1), negated) : negated);
}

Results reciprocal(const Computation& c)
{
    return isRoundedOtherwise(c) ? Results() : c.give(c.op(Op::Div, constant(floatBits(c.type, 1)), c.in(1)));
}

Operand logicalNot(const Computation& c, Operand value)
{
    return c.op(Op::Xor, Scalar::Bool, value, constant(1));
}

/// Nothing for a comparison that is not known.
std::optional<Operand> compared(const Computation& c)
{
    const Scalar type = c.has("lo ls hi hs") ? ir::unsignedOfBytes(bytesOf(c.type)) : c.type;
    const Operand a = c.in(1, type);
    const Operand b = c.in(2, type);
    // One that holds for a NaN is the negation of its opposite.
    if (c.has("lt lo geu"))
        return c.has("geu") ? logicalNot(c, c.op(Op::Less, type, a, b)) : c.op(Op::Less, type, a, b);
    if (c.has("gt hi leu"))
        return c.has("leu") ? logicalNot(c, c.op(Op::Less, type, b, a)) : c.op(Op::Less, type, b, a);
    if (c.has("le ls gtu"))
        return c.has("gtu") ? logicalNot(c, c.op(Op::LessEqual, type, a, b)) : c.op(Op::LessEqual, type, a, b);
    if (c.has("ge hs ltu"))
        return c.has("ltu") ? logicalNot(c, c.op(Op::LessEqual, type, b, a)) : c.op(Op::LessEqual, type, b, a);
    if (c.has("eq"))
        return c.op(Op::Equal, type, a, b);
    if (c.has("neu") || (c.has("ne") && !isFloat(type)))
        return c.op(Op::NotEqual, type, a, b);
    if (!c.has("ne equ"))
        return std::nullopt;
    const Operand less = c.op(Op::Less, type, a, b);
    const Operand differs = c.op(Op::Or, Scalar::Bool, less, c.op(Op::Less, type, b, a));
    return c.has("ne") ? differs : logicalNot(c, differs);
}

/// With the predicate that `.and`, `.or` or `.xor` takes.
Operand combinedWithPredicate(const Computation& c, Operand outcome)
{
    if (c.has("and"))
        return c.op(Op::And, Scalar::Bool, outcome, c.in(3, Scalar::Bool));
    if (c.has("or xor"))
        return c.op(c.has("or") ? Op::Or : Op::Xor, Scalar::Bool, outcome, c.in(3, Scalar::Bool));
    return outcome;
}

Results comparison(const Computation& c)
{
    const std::optional<Operand> outcome = compared(c);
    if (!outcome)
        return {};
    const Operand holds = combinedWithPredicate(c, *outcome);
    if (c.statement.name() == "setp")
        return {{holds, Scalar::Bool}, {combinedWithPredicate(c, logicalNot(c, *outcome)), Scalar::Bool}};
    const bool givesFloat = !c.statement.types().empty() && c.statement.types().front().name == "f32";
    return {{c.select(holds, constant(givesFloat ? floatBits(Scalar::F32, 1) : -1), constant(0)), Scalar::I32}};
}

Results selection(const Computation& c)
{
    return c.give(c.select(c.in(3, Scalar::Bool), c.in(1), c.in(2)));
}

Results conversion(const Computation& c)
{
    constexpr std::array<std::pair<std::string_view, Op>, 4> roundings{
        {{"rni", Op::Rint}, {"rzi", Op::Trunc}, {"rmi", Op::Floor}, {"rpi", Op::Ceil}}};
    const std::vector<DataType> types = c.statement.types();
    if (types.size() != 2 || c.has("rz rm rp rna pack relu") || c.statement.operands.size() != 2)
        return {};
    const Scalar to = *types.front().scalar;
    // From a float to an integer it saturates anyway, if the integer is no narrow one.
    const bool saturatesAnyway = isFloat(c.type) && !isFloat(to);
    if (saturatesAnyway ? bytesOf(to) < 4 : c.has("sat"))
        return {};
    Operand value = c.in(1);
    for (const auto& [word, rounding] : roundings)
        value = c.has(word) && isFloat(c.type) ? c.op(rounding, value) : value;
    return {{c.thread.builder().convert(value, c.type, to), to}};
}

Results addressConversion(const Computation& c)
{
    const Operand bias = constant(ir::biasOf(spaceOf(c.statement).value_or(Space::Global)));
    return {{c.op(c.has("to") ? Op::Sub : Op::Add, Scalar::I64, c.in(1, Scalar::I64), bias), Scalar::I64}};
}

Results spaceTest(const Computation& c)
{
    const std::optional<Space> space = spaceOf(c.statement);
    return space ? Results{{c.thread.builder().pointsInto(c.in(1, Scalar::I64), *space), Scalar::Bool}} : Results();
}

} // namespace

std::span<const InstructionRow> numberInstructions()
{
    static constexpr std::array table{
        InstructionRow{"add", plainOperation<Op::Add>},
        InstructionRow{"sub", plainOperation<Op::Sub>},
        InstructionRow{"mul mad fma", multiply},
        InstructionRow{"mul24 mad24", multiplyLow24},
        InstructionRow{"div", division<Op::Div>},
        InstructionRow{"rem", division<Op::Rem>},
        InstructionRow{"min", plainOperation<Op::Min>},
        InstructionRow{"max", plainOperation<Op::Max>},
        InstructionRow{"sqrt", plainOperation<Op::Sqrt>},
        InstructionRow{"neg abs", negation},
        InstructionRow{"rcp", reciprocal},
        InstructionRow{"setp set", comparison},
        InstructionRow{"selp", selection},
        InstructionRow{"cvt", conversion},
        InstructionRow{"cvta", addressConversion},
        InstructionRow{"isspacep", spaceTest},
    };
    return table;
}

} // namespace coalescope::ptx
