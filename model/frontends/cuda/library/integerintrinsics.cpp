// Functions of integers and of bits. They are computed, since their results often end up in an address.

#include "model/frontends/cuda/library/intrinsic.h"

#include <array>
#include <cstdint>
#include <optional>
#include <span>

namespace coalescope::cuda {

namespace {

/// The `ll` variants take 64 bits.
Scalar bitsType(const IntrinsicCall& call)
{
    return call.name.ends_with("ll") ? Scalar::U64 : Scalar::U32;
}

template <Op Counter>
IntrinsicResult countBits(const IntrinsicCall& call)
{
    const Scalar type = bitsType(call);
    return call.number(Scalar::I32, call.compute(Counter, type, call.argumentAs(0, type)));
}

IntrinsicResult reverseBits(const IntrinsicCall& call)
{
    const Scalar type = bitsType(call);
    return call.number(type, call.compute(Op::Reverse, type, call.argumentAs(0, type)));
}

IntrinsicResult findFirstSet(const IntrinsicCall& call)
{
    const Scalar type = bitsType(call);
    const Operand bits = call.argumentAs(0, type);
    const Operand lowest = call.compute(Op::And, type, bits, call.compute(Op::Sub, type, constant(0), bits));
    const Operand above = call.compute(Op::LeadingZeros, type, lowest);
    return call.number(Scalar::I32, call.compute(Op::Sub, Scalar::I32, constant(bytesOf(type) * 8), above));
}

template <Scalar From, Scalar To>
IntrinsicResult reinterpretBits(const IntrinsicCall& call)
{
    return call.number(To, call.compute(Op::Reinterpret, To, call.argumentAs(0, From)));
}

IntrinsicResult toSharedAddress(const IntrinsicCall& call)
{
    const Operand pointer = call.argumentAs(0, Scalar::U64);
    return call.number(Scalar::U64, call.compute(Op::Sub, Scalar::U64, pointer, constant(biasOf(Space::Shared))));
}

IntrinsicResult toGlobalAddress(const IntrinsicCall& call)
{
    return call.number(Scalar::U64, call.argumentAs(0, Scalar::U64));
}

template <Scalar Factor>
IntrinsicResult multiplyLow24(const IntrinsicCall& call)
{
    const auto low24 = [&](std::size_t index) {
        const Operand raised = call.compute(Op::Shl, Factor, call.argumentAs(index, Factor), constant(8));
        return call.compute(Op::Shr, Factor, raised, constant(8));
    };
    const Operand first = low24(0);
    return call.number(Factor, call.compute(Op::Mul, Factor, first, low24(1)));
}

template <Scalar Factor>
IntrinsicResult multiplyHigh(const IntrinsicCall& call)
{
    const Operand first = call.argumentAs(0, Factor);
    return call.number(Factor, call.compute(Op::MulHigh, Factor, first, call.argumentAs(1, Factor)));
}

IntrinsicResult firstArgument(const IntrinsicCall& call)
{
    return call.arguments.front();
}

/// `std::numeric_limits<T>::max()`.
IntrinsicResult numericLimit(const IntrinsicCall& call)
{
    const Node* owner = call.node.callee().qualifier;
    if (!owner || owner->text != "numeric_limits" || templateArgumentsOf(*owner).empty())
        return std::nullopt;
    const Type* type = call.lowering.typeResolver.typeOf(*templateArgumentsOf(*owner).front());
    if (!type->isInteger())
        return std::nullopt;
    const Scalar scalar = type->scalar;
    const std::int64_t least = isSigned(scalar) ? INT64_MIN >> (64 - 8 * bytesOf(scalar)) : 0;
    return call.number(scalar, constant(wrap(scalar, call.name == "max" ? ~least : least)));
}

/// `op` is Min or Max.
Value extremeOf(const IntrinsicCall& call, Op op, const Value& a, const Value& b)
{
    // Any arithmetic on these gives the unknown value of the right type.
    if (!a.type->isNumber() || !b.type->isNumber() || a.type->isSmallFloat || b.type->isSmallFloat)
        return call.lowering.operators.arithmetic("+", a, b, call.node);

    const Type* type = call.types().common(a.type, b.type);
    if (call.name.starts_with('u'))
        type = call.types().of(call.name.starts_with("ull") ? Scalar::U64 : Scalar::U32);
    const Operand first = call.converted(a, type).operand;
    return {type, call.compute(op, type->scalar, first, call.converted(b, type).operand)};
}

template <Op Extreme>
IntrinsicResult extreme(const IntrinsicCall& call)
{
    const Value first = call.argument(0);
    return extremeOf(call, Extreme, first, call.argument(1));
}

IntrinsicResult clamped(const IntrinsicCall& call)
{
    const Value raised = *extreme<Op::Max>(call);
    return extremeOf(call, Op::Min, raised, call.argument(2));
}

Value magnitudeOf(const IntrinsicCall& call, const Value& value)
{
    if (value.type->isInteger() && !isSigned(call.types().promoted(value.type)->scalar))
        return value;
    const Value negated
        = call.lowering.operators.arithmetic("-", call.number(Scalar::I32, constant(0)), value, call.node);
    return extremeOf(call, Op::Max, value, negated);
}

IntrinsicResult absolute(const IntrinsicCall& call)
{
    return magnitudeOf(call, call.argument(0));
}

template <Scalar Real>
IntrinsicResult realAbsolute(const IntrinsicCall& call)
{
    return magnitudeOf(call, call.converted(call.arguments[0], call.types().of(Real)));
}

} // namespace

std::span<const Intrinsic> integerIntrinsics()
{
    static constexpr std::array table{
        Intrinsic{"max min lowest", atLeast(0), numericLimit},
        Intrinsic{"__popc __popcll __builtin_popcount __builtin_popcountll", exactly(1), countBits<Op::PopCount>},
        Intrinsic{"__clz __clzll __builtin_clz __builtin_clzll", exactly(1), countBits<Op::LeadingZeros>},
        Intrinsic{"__brev __brevll", exactly(1), reverseBits},
        Intrinsic{"__ffs __ffsll __builtin_ffs __builtin_ffsll", exactly(1), findFirstSet},
        Intrinsic{"__float_as_int", exactly(1), reinterpretBits<Scalar::F32, Scalar::I32>},
        Intrinsic{"__float_as_uint", exactly(1), reinterpretBits<Scalar::F32, Scalar::U32>},
        Intrinsic{"__int_as_float __uint_as_float", exactly(1), reinterpretBits<Scalar::U32, Scalar::F32>},
        Intrinsic{"__cvta_generic_to_shared __nvvm_get_smem_pointer", exactly(1), toSharedAddress},
        Intrinsic{"__cvta_generic_to_global", exactly(1), toGlobalAddress},
        Intrinsic{"__mul24", exactly(2), multiplyLow24<Scalar::I32>},
        Intrinsic{"__umul24", exactly(2), multiplyLow24<Scalar::U32>},
        Intrinsic{"__mulhi", exactly(2), multiplyHigh<Scalar::I32>},
        Intrinsic{"__umulhi", exactly(2), multiplyHigh<Scalar::U32>},
        Intrinsic{"__builtin_expect __builtin_assume_aligned move forward", atLeast(1), firstArgument},
        Intrinsic{"min umin llmin ullmin", exactly(2), extreme<Op::Min>},
        Intrinsic{"max umax llmax ullmax", exactly(2), extreme<Op::Max>},
        Intrinsic{"clamp", exactly(3), clamped},
        Intrinsic{"abs labs llabs", exactly(1), absolute},
        Intrinsic{"fabs", exactly(1), realAbsolute<Scalar::F64>},
        Intrinsic{"fabsf", exactly(1), realAbsolute<Scalar::F32>},
    };
    return table;
}

} // namespace coalescope::cuda
