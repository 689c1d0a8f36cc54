// Functions that access memory: loads and stores with a cache hint, and copies.

#include "model/frontends/cuda/library/intrinsic.h"
#include "model/program/ir/limits.h"

#include <array>
#include <optional>
#include <span>

namespace coalescope::cuda {

namespace {

IntrinsicResult allocate(const IntrinsicCall& call)
{
    HostRules* host = call.lowering.host;
    if (!host)
        return std::nullopt;
    call.lowering.places.put(pointee(call), {0, Scalar::U64}, constant(regionStart(firstGlobalRegion)));
    // The other pointers return such things as a pitch.
    for (std::size_t i = 1; i < call.arguments.size(); ++i) {
        const Type& type = *call.arguments[i].type;
        if (type.isPointer() && type.element->isScalar())
            host->forget(pointee(call, i));
    }
    return call.number(Scalar::I32, constant(0));
}

IntrinsicResult plainLoad(const IntrinsicCall& call)
{
    return call.lowering.places.load(pointee(call));
}

/// A compiler leaves an access with a cache hint as it is written, as it does a volatile one.
IntrinsicResult hintedLoad(const IntrinsicCall& call)
{
    Value place = pointee(call);
    place.isVolatile = true;
    return call.lowering.places.load(place);
}

IntrinsicResult hintedStore(const IntrinsicCall& call)
{
    Value place = pointee(call);
    place.isVolatile = true;
    call.lowering.places.store(place, call.converted(call.arguments[1], place.type));
    return call.nothing();
}

IntrinsicResult swapValues(const IntrinsicCall& call)
{
    const Value& a = call.arguments[0];
    const Value& b = call.arguments[1];
    if (!a.isLvalue || !b.isLvalue || a.type != b.type)
        return std::nullopt;
    Places& places = call.lowering.places;
    const Value held = call.lowering.initializers.construct(a.type, {a}, call.node);
    places.store(a, places.load(b));
    places.store(b, held);
    return call.nothing();
}

IntrinsicResult copyBytes(const IntrinsicCall& call)
{
    Lowering& lowering = call.lowering;
    if (lowering.mode != Mode::Kernel)
        return std::nullopt;
    const Value to = call.argument(0);
    const Value from = call.argument(1);
    const Operand size = call.argumentAs(2, Scalar::I64);
    lowering.parameterValues.affect(size.taint);
    if (!to.type->element || !from.type->element || !size.isConstant() || size.value <= 0
        || size.value > limits::copyParts) {
        lowering.calls.unknownCall("memcpy", {to, from}, call.node);
        return call.nothing();
    }

    Places& places = lowering.places;
    const Type* bytes = call.types().arrayOf(call.types().of(Scalar::U8), size.value);
    const Value target = Places::lvalue(bytes, to.operand, *call.arguments[0].source);
    const Value source = Places::lvalue(bytes, from.operand, *call.arguments[1].source);
    if (places.isInMemory(target) || places.isInMemory(source))
        lowering.reporter.warn(
            Diagnostic::Kind::CompilerMayDiffer, call.node,
            "memcpy is counted a byte at a time; the compiler uses wider accesses where it can prove the alignment");

    lowering.accesses.request(source, {Operation::Load});
    lowering.accesses.request(target, {Operation::Store});
    if (!places.isInMemory(target) || lowering.dataflow.isKept()) {
        for (const Leaf& leaf : bytes->leaves())
            places.put(target, leaf, places.fetch(source, leaf));
    }
    return call.nothing();
}

} // namespace

Value pointee(const IntrinsicCall& call, std::size_t index)
{
    Value place = call.lowering.places.dereference(call.argument(index), call.node);
    const Node* written = call.arguments[index].source;
    if (isOperator(written, Syntax::Unary, "&"))
        place.source = &UnaryNode(*written).operand();
    else
        place.source = &call.node.node();
    return place;
}

std::span<const Intrinsic> memoryIntrinsics()
{
    static constexpr std::array table{
        Intrinsic{"cudaMalloc* hipMalloc*", atLeast(1), allocate},
        Intrinsic{"__ldg", exactly(1), plainLoad},
        Intrinsic{"__ldca __ldcg __ldcs __ldlu __ldcv __builtin_nontemporal_load", exactly(1), hintedLoad},
        Intrinsic{"__stwb __stcg __stcs __stwt", exactly(2), hintedStore},

        Intrinsic{"swap", exactly(2), swapValues},
        Intrinsic{"memcpy __builtin_memcpy", atLeast(3), copyBytes},
    };
    return table;
}

} // namespace coalescope::cuda
