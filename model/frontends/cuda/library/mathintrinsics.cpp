// Functions of floats. The few that people use to work out an index are computed. Of the others it is enough to know
// their type, and that they touch no memory.

#include "model/frontends/cuda/library/intrinsic.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace coalescope::cuda {

namespace {

constexpr std::string_view uncomputedFunctions
    = "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh sinpi cospi exp exp10 expm1 log10 log1p logb "
      "rsqrt cbrt rcbrt hypot rhypot erf erfc erfinv erfcinv erfcx lgamma tgamma normcdf normcdfinv fma fdim copysign "
      "remainder ldexp scalbn nextafter saturate fdivide norm3d norm4d rnorm3d j0 j1 y0 y1 lerp hexp hlog hsqrt hrsqrt "
      "hrcp hsin hcos htanh hexp2 h2exp h2log h2sqrt h2rcp cuCreal cuCimag cuCabs dot length";

IntrinsicResult makeVector(const IntrinsicCall& call)
{
    const Type* vector = call.types().builtIn(call.name.substr(std::string_view("make_").size()));
    if (!vector)
        return std::nullopt;
    return call.lowering.initializers.construct(vector, call.arguments, call.node);
}

template <Op Rounding>
IntrinsicResult floatToInteger(const IntrinsicCall& call)
{
    const Value whole = call.number(Scalar::F32, call.compute(Rounding, Scalar::F32, call.argumentAs(0, Scalar::F32)));
    return call.converted(whole, call.types().of(holdsText(call.name, "uint") ? Scalar::U32 : Scalar::I32));
}

template <Op Computed>
IntrinsicResult computedMath(const IntrinsicCall& call)
{
    // `sqrtf` takes floats, and so does the overload of `sqrt` that is given nothing else.
    const auto isSingle = [](const Value& value) { return value.type->scalar == Scalar::F32; };
    const bool single = call.name.ends_with('f') || std::all_of(call.arguments.begin(), call.arguments.end(), isSingle);
    const Scalar type = single ? Scalar::F32 : Scalar::F64;
    const Operand first = call.argumentAs(0, type);
    const Operand second = call.arguments.size() > 1 ? call.argumentAs(1, type) : Operand{};
    return call.number(type, call.compute(Computed, type, first, second));
}

/// The result of a conversion such as `__half22float2`; null for any other name.
const Type* convertedType(const IntrinsicCall& call)
{
    if (call.name.ends_with("2float2"))
        return call.types().builtIn("float2");
    if (isOneOf(call.name, "__float2half __float2half_rn"))
        return call.types().builtIn("half");
    if (call.name.ends_with("2float"))
        return call.types().of(Scalar::F32);
    if (holdsText(call.name, "2half2"))
        return call.types().builtIn("half2");
    return holdsText(call.name, "2bfloat162") ? call.types().builtIn("nv_bfloat162") : nullptr;
}

/// "sin" for `sin`, `sinf` and `__sinf`.
struct MathName {
    explicit MathName(std::string_view name)
        : stem(name.starts_with("__") ? name.substr(2) : name)
        , hasFloatSuffix(stem.ends_with('f') && !isOneOf(stem, uncomputedFunctions))
    {
        if (hasFloatSuffix)
            stem.remove_suffix(1);
    }

    bool fillsPointers() const { return isOneOf(stem, "sincos sincospi modf frexp"); }

    std::string_view stem;
    bool hasFloatSuffix;
};

/// Null if this is no function of mathematics.
const Type* uncomputedType(const IntrinsicCall& call, const MathName& name)
{
    if (const Type* type = convertedType(call))
        return type;
    if (isOneOf(call.name, "isnan isinf isfinite signbit"))
        return call.types().of(Scalar::Bool);

    const Type* given = call.arguments.front().type;
    const bool isListed = isOneOf(name.stem, uncomputedFunctions);
    const bool isComplex = call.name.starts_with("cuC") && !isListed;
    if (isComplex || startsWithAny(call.name, {"__h", "h2"}))
        return given;
    if (!isListed && !name.fillsPointers())
        return nullptr;
    return call.types().of(name.hasFloatSuffix || given->scalar == Scalar::F32 ? Scalar::F32 : Scalar::F64);
}

IntrinsicResult uncomputedMath(const IntrinsicCall& call)
{
    Lowering& lowering = call.lowering;
    const MathName name(call.name);
    const Type* type = uncomputedType(call, name);
    if (!type || lowering.mode == Mode::Pattern)
        return std::nullopt;

    const int cause = lowering.unknowns.cause(call.node, "the result of {}", call.name);
    Operand why = lowering.builder.unknown(cause);
    Values numbers;
    for (const Value& written : call.arguments) {
        const Value argument = lowering.places.load(written);
        if (!argument.type->isPointer()) {
            why = lowering.builder.unknown(cause, lowering.places.sampleOf(argument), why);
            numbers.push_back(argument);
        } else if (name.fillsPointers()) {
            const auto filled
                = lowering.dataflow.resultOf(fmt::format("{}, part {}", call.name, &written - call.arguments.data()),
                                             numbers, argument.type->element, call.node);
            const Value result
                = filled ? *filled : lowering.places.unknownValue(argument.type->element, call.node, why);
            lowering.places.store(lowering.places.dereference(argument, *written.source), result);
        } else {
            return std::nullopt;
        }
    }
    // These say what a cast says.
    const bool isCast = isOneOf(call.name, "__half2float __bfloat162float __float2half __float2half_rn");
    const std::string function = isCast ? "a conversion to " + type->name : std::string(call.name);
    const auto kept = lowering.dataflow.resultOf(function, numbers, type, call.node);
    return kept ? *kept : lowering.places.unknownValue(type, call.node, why);
}

} // namespace

std::span<const Intrinsic> mathIntrinsics()
{
    static constexpr std::array table{
        Intrinsic{"make_*", atLeast(0), makeVector},
        Intrinsic{"__float2int_rd __float2uint_rd", exactly(1), floatToInteger<Op::Floor>},
        Intrinsic{"__float2int_ru __float2uint_ru", exactly(1), floatToInteger<Op::Ceil>},
        Intrinsic{"__float2int_rn __float2uint_rn", exactly(1), floatToInteger<Op::Rint>},
        Intrinsic{"__float2int_rz __float2uint_rz", exactly(1), floatToInteger<Op::Trunc>},
        Intrinsic{"floor floorf", exactly(1), computedMath<Op::Floor>},
        Intrinsic{"ceil ceilf", exactly(1), computedMath<Op::Ceil>},
        Intrinsic{"trunc truncf", exactly(1), computedMath<Op::Trunc>},
        Intrinsic{"round roundf", exactly(1), computedMath<Op::Round>},
        Intrinsic{"rint rintf nearbyint nearbyintf", exactly(1), computedMath<Op::Rint>},
        Intrinsic{"sqrt sqrtf __fsqrt_rn", exactly(1), computedMath<Op::Sqrt>},
        Intrinsic{"log2 log2f __log2f", exactly(1), computedMath<Op::Log2>},
        Intrinsic{"exp2 exp2f", exactly(1), computedMath<Op::Exp2>},
        Intrinsic{"log logf __logf", exactly(1), computedMath<Op::Log>},
        Intrinsic{"pow powf __powf", exactly(2), computedMath<Op::Pow>},
        Intrinsic{"fmod fmodf", exactly(2), computedMath<Op::Rem>},
        Intrinsic{"fmin fminf", exactly(2), computedMath<Op::Min>},
        Intrinsic{"fmax fmaxf", exactly(2), computedMath<Op::Max>},
        Intrinsic{"*", atLeast(1), uncomputedMath},
    };
    return table;
}

} // namespace coalescope::cuda
