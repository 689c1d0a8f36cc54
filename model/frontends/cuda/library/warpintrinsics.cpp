// Barriers, shuffles and votes.

#include "model/frontends/cuda/library/warpexchange.h"

#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace coalescope::cuda {

Operand ballot(const IntrinsicCall& call, Operand predicate)
{
    const Operand doubt = call.lowering.unknowns.because(call.node, "which lanes take part in {}", "a vote");
    return call.lowering.builder.emit({.op = Op::Ballot}, predicate, {}, doubt, true);
}

Value shuffle(const IntrinsicCall& call, std::string_view variant, const Value& value, const Value& where,
              Operand width)
{
    Builder& builder = call.lowering.builder;
    const auto compute = [&](Op op, Operand a, Operand b) { return builder.compute(op, Scalar::I32, a, b); };
    const Value shuffled = call.lowering.places.load(value);
    const Operand amount = call.converted(where, call.types().of(Scalar::I32)).operand;
    const Operand lane = call.state.coordinates.lane();
    const Operand last = compute(Op::Sub, width, constant(1));
    const Operand first = compute(Op::Sub, lane, compute(Op::And, lane, last));

    // A lane whose source lies outside its group keeps its own value.
    Operand from = compute(Op::Add, first, compute(Op::And, amount, last));
    if (variant.starts_with("_up")) {
        from = compute(Op::Sub, lane, amount);
        from = builder.select(compute(Op::Less, from, first), lane, from);
    } else if (startsWithAny(variant, {"_down", "_xor"})) {
        from = compute(variant.starts_with("_xor") ? Op::Xor : Op::Add, lane, amount);
        from = builder.select(compute(Op::Less, compute(Op::Add, first, last), from), lane, from);
    }

    Unknowns& unknowns = call.lowering.unknowns;
    const Operand idle = unknowns.because(call.node, "{} from an idle lane", "a shuffle");
    if (!shuffled.type->isScalar())
        return call.lowering.places.unknownValue(shuffled.type, call.node,
                                                 unknowns.because(call.node, "a shuffled {}", shuffled.type->name));
    return {shuffled.type, builder.emit({.op = Op::Shuffle}, shuffled.operand, from, idle, true)};
}

namespace {

/// The arguments before the usual ones: a `_sync` function takes a mask of lanes first.
std::size_t maskArguments(const IntrinsicCall& call)
{
    return call.name.ends_with("_sync") ? 1 : 0;
}

Scalar laneMaskType(const IntrinsicCall& call)
{
    return call.gpu().cudaArch ? Scalar::U32 : Scalar::U64;
}

IntrinsicResult blockBarrier(const IntrinsicCall& call)
{
    for (std::size_t i = 0; i < call.arguments.size(); ++i)
        call.argument(i);
    call.lowering.builder.emit({.op = Op::Barrier, .span = call.node.span()});
    // `__syncthreads_count` and its kin depend on the other warps.
    return call.arguments.empty() ? call.nothing() : call.number(Scalar::I32, call.unknownResult());
}

IntrinsicResult fence(const IntrinsicCall& call)
{
    call.lowering.builder.emit({.op = Op::Fence});
    return call.nothing();
}

IntrinsicResult warpBarrier(const IntrinsicCall& call)
{
    call.lowering.builder.emit({.op = Op::Fence, .number = call.lowering.dataflow.isKept()});
    return call.nothing();
}

IntrinsicResult warpShuffle(const IntrinsicCall& call)
{
    const std::size_t first = maskArguments(call);
    if (call.arguments.size() < first + 2)
        return std::nullopt;
    const Operand width
        = call.arguments.size() > first + 2 ? call.argumentAs(first + 2, Scalar::I32) : constant(call.gpu().warpSize);
    const std::string_view variant = call.name.substr(std::string_view("__shfl").size());
    return shuffle(call, variant, call.arguments[first], call.arguments[first + 1], width);
}

IntrinsicResult activeMask(const IntrinsicCall& call)
{
    return call.number(laneMaskType(call), ballot(call, constant(1)));
}

IntrinsicResult laneId(const IntrinsicCall& call)
{
    return call.number(Scalar::U32, call.state.coordinates.lane());
}

IntrinsicResult vote(const IntrinsicCall& call)
{
    const std::size_t first = maskArguments(call);
    if (call.arguments.size() != first + 1)
        return std::nullopt;
    // `__all` holds if no lane votes against.
    const bool all = call.name.starts_with("__all");
    const Scalar type = laneMaskType(call);
    Operand votes
        = ballot(call, call.compute(Op::Xor, Scalar::Bool, call.argumentAs(first, Scalar::Bool), constant(all)));
    if (first)
        votes = call.compute(Op::And, type, votes, call.argumentAs(0, type));
    if (call.name.starts_with("__ballot"))
        return call.number(type, votes);
    return call.number(Scalar::I32, call.compute(all ? Op::Equal : Op::NotEqual, type, votes, constant(0)));
}

IntrinsicResult readFirstLane(const IntrinsicCall& call)
{
    const Operand reversed = call.compute(Op::Reverse, Scalar::U64, ballot(call, constant(1)));
    const Value first = call.number(Scalar::I32, call.compute(Op::LeadingZeros, Scalar::U64, reversed));
    return shuffle(call, "", call.arguments[0], first, constant(call.gpu().warpSize));
}

/// It lets the next kernel start or waits for the last one, and touches no memory.
IntrinsicResult orderKernels(const IntrinsicCall& call)
{
    call.lowering.builder.emit({.op = Op::Fence});
    return call.nothing();
}

} // namespace

std::span<const Intrinsic> warpIntrinsics()
{
    static constexpr std::array table{
        Intrinsic{"cudaTriggerProgrammaticLaunchCompletion cudaGridDependencySynchronize", exactly(0), orderKernels},
        Intrinsic{"__syncthreads* __builtin_amdgcn_s_barrier", atLeast(0), blockBarrier},
        Intrinsic{"__syncwarp", atLeast(0), warpBarrier},
        Intrinsic{"__threadfence* __pipeline_commit __pipeline_wait_prior", atLeast(0), fence},
        Intrinsic{"__shfl*", atLeast(2), warpShuffle},
        Intrinsic{"__activemask", atLeast(0), activeMask},
        Intrinsic{"__lane_id", atLeast(0), laneId},
        Intrinsic{"__ballot __ballot_* __any __any_* __all __all_*", atLeast(1), vote},
        Intrinsic{"__builtin_amdgcn_readfirstlane", exactly(1), readFirstLane},
    };
    return table;
}

} // namespace coalescope::cuda
