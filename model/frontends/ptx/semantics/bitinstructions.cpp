// Moves, shifts and the instructions on fields of bits.

#include "model/frontends/ptx/semantics/operation.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace coalescope::ptx {

namespace {

Scalar unsignedOf(const Computation& c)
{
    return ir::unsignedOfBytes(bytesOf(c.type));
}

/// `mov` also packs registers into one, and takes one apart.
Results moveBits(const Computation& c)
{
    const std::span<const Term> results = c.statement.results();
    const std::span<const Term> sources = c.statement.operand(1).members();
    const auto pieces = static_cast<int>(std::max(results.size(), sources.size()));
    if (pieces == 1 && !sources.empty())
        return c.give(c.in(1));
    if (c.statement.count('v') > 1 || pieces > bytesOf(c.type) || std::min(results.size(), sources.size()) != 1)
        return {};
    const Scalar piece = ir::unsignedOfBytes(bytesOf(c.type) / pieces);
    Results parts;
    Operand whole;
    for (int i = 0; i < pieces; ++i) {
        const Operand shift = constant(std::int64_t{8} * i * bytesOf(piece));
        if (results.size() > 1)
            parts.push_back({c.as(piece, c.op(Op::Shr, Scalar::U64, c.in(1, unsignedOf(c)), shift)), piece});
        else
            whole
                = c.op(Op::Or, Scalar::U64, whole, c.op(Op::Shl, Scalar::U64, c.thread.read(sources[i], piece), shift));
    }
    return parts.empty() ? Results{{whole, Scalar::U64}} : parts;
}

template <Op Which>
Results logic(const Computation& c)
{
    return c.give(c.op(Which, c.in(1), c.in(2)));
}

Results complement(const Computation& c)
{
    if (c.statement.name() == "cnot")
        return c.give(c.op(Op::Equal, c.in(1), constant(0)));
    if (c.type == Scalar::Bool)
        return c.give(c.op(Op::Xor, c.in(1), constant(1)));
    // As a difference, it stays a linear function of its operand.
    return c.give(c.op(Op::Sub, constant(wrap(c.type, -1)), c.in(1)));
}

Results shiftLeft(const Computation& c)
{
    const Operand amount = c.in(2, Scalar::U32);
    if (bytesOf(c.type) == 8 && amount.isConstant() && amount.value <= 4)
        return c.give(c.thread.builder().index({}, c.in(1), std::int64_t{1} << amount.value));
    return c.give(c.op(Op::Shl, c.in(1), amount));
}

Results shiftRight(const Computation& c)
{
    const Scalar type = c.has("s16 s32 s64") ? c.type : unsignedOf(c);
    return {{c.op(Op::Shr, type, c.in(1, type), c.in(2, Scalar::U32)), type}};
}

/// The second operand above the first, in 64 bits.
Operand pairOf(const Computation& c)
{
    const Operand high = c.op(Op::Shl, Scalar::U64, c.in(2, Scalar::U32), constant(32));
    return c.op(Op::Or, Scalar::U64, high, c.in(1, Scalar::U32));
}

Results funnelShift(const Computation& c)
{
    Operand amount = c.has("clamp") ? c.op(Op::Min, Scalar::U32, c.in(3, Scalar::U32), constant(32))
                                    : c.op(Op::And, Scalar::U32, c.in(3, Scalar::U32), constant(31));
    if (c.has("l"))
        amount = c.op(Op::Sub, Scalar::U32, constant(32), amount);
    return {{c.op(Op::Shr, Scalar::U64, pairOf(c), amount), Scalar::U64}};
}

Results permuteBytes(const Computation& c)
{
    if (c.statement.qualifiers().size() != 1)
        return {};
    const Operand pair = pairOf(c);
    Operand all;
    for (std::int64_t byte = 0; byte < 4; ++byte) {
        const Operand selector = c.op(Op::Shr, Scalar::U32, c.in(3, Scalar::U32), constant(4 * byte));
        const Operand from = c.op(Op::Mul, Scalar::U32, c.op(Op::And, Scalar::U32, selector, constant(7)), constant(8));
        const Operand picked = c.op(Op::Shr, Scalar::U64, pair, from);
        const Operand sign = c.op(Op::Shr, Scalar::I32, c.as(Scalar::I8, picked), constant(7));
        const Operand wantsSign
            = c.op(Op::NotEqual, Scalar::U32, c.op(Op::And, Scalar::U32, selector, constant(8)), constant(0));
        const Operand value = c.as(Scalar::U8, c.select(wantsSign, sign, picked));
        all = c.op(Op::Or, Scalar::U32, all, c.op(Op::Shl, Scalar::U32, value, constant(8 * byte)));
    }
    return {{all, Scalar::U32}};
}

Operand lowByte(const Computation& c, std::size_t position)
{
    return c.op(Op::And, Scalar::I32, c.in(position, Scalar::I32), constant(255));
}

Operand maskOfLength(const Computation& c, Operand length)
{
    return c.op(Op::Sub, c.op(Op::Shl, constant(1), length), constant(1));
}

Results extractField(const Computation& c)
{
    const Operand length = lowByte(c, 3);
    const Operand shifted = c.op(Op::Shr, c.in(1), lowByte(c, 2));
    if (!isSigned(c.type))
        return c.give(c.op(Op::And, shifted, maskOfLength(c, length)));
    const Operand above
        = c.op(Op::Max, Scalar::I32, c.op(Op::Sub, Scalar::I32, constant(c.bits()), length), constant(0));
    return c.give(c.op(Op::Shr, c.op(Op::Shl, shifted, above), above));
}

Results insertField(const Computation& c)
{
    const Operand position = lowByte(c, 3);
    const Operand mask = c.op(Op::Shl, maskOfLength(c, lowByte(c, 4)), position);
    const Operand kept = c.op(Op::And, c.in(2), c.op(Op::Xor, mask, constant(wrap(c.type, -1))));
    return c.give(c.op(Op::Or, kept, c.op(Op::And, c.op(Op::Shl, c.in(1), position), mask)));
}

template <Op Which>
Results countBits(const Computation& c)
{
    return {{c.op(Which, unsignedOf(c), c.in(1, unsignedOf(c))), unsignedOf(c)}};
}

Results findBit(const Computation& c)
{
    Operand value = c.in(1);
    if (isSigned(c.type))
        value = c.op(Op::Xor, value, c.op(Op::Shr, value, constant(c.bits() - 1)));
    const Operand above = c.op(Op::LeadingZeros, unsignedOf(c), value);
    const Operand position = c.has("shiftamt") ? above : c.op(Op::Sub, Scalar::I32, constant(c.bits() - 1), above);
    return {{c.select(c.op(Op::Equal, value, constant(0)), constant(-1), position), Scalar::I32}};
}

/// Bit `4a + 2b + c` of the last operand is the result for those bits of the others.
Results lookUpLogic(const Computation& c)
{
    const Operand table = c.in(4);
    if (!table.isConstant() || c.statement.results().size() != 1)
        return {};
    Operand result;
    for (int row = 0; row < 8; ++row) {
        Operand matches = constant(-(table.value >> row & 1));
        for (std::size_t position = 1; position <= 3; ++position)
            matches = c.op(Op::And, matches, c.op(Op::Xor, c.in(position), constant((row >> (3 - position) & 1) - 1)));
        result = c.op(Op::Or, result, matches);
    }
    return c.give(result);
}

} // namespace

std::span<const InstructionRow> bitInstructions()
{
    static constexpr std::array table{
        InstructionRow{"mov", moveBits},
        InstructionRow{"and", logic<Op::And>},
        InstructionRow{"or", logic<Op::Or>},
        InstructionRow{"xor", logic<Op::Xor>},
        InstructionRow{"not cnot", complement},
        InstructionRow{"shl", shiftLeft},
        InstructionRow{"shr", shiftRight},
        InstructionRow{"shf", funnelShift},
        InstructionRow{"prmt", permuteBytes},
        InstructionRow{"bfe", extractField},
        InstructionRow{"bfi", insertField},
        InstructionRow{"popc", countBits<Op::PopCount>},
        InstructionRow{"clz", countBits<Op::LeadingZeros>},
        InstructionRow{"brev", countBits<Op::Reverse>},
        InstructionRow{"bfind", findBit},
        InstructionRow{"lop3", lookUpLogic},
    };
    return table;
}

} // namespace coalescope::ptx
