// Asynchronous copies, and the pipelines that wait for them.

#include "model/frontends/cuda/library/intrinsic.h"
#include "model/frontends/ptx/semantics/copies.h"
#include "model/program/ir/limits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>

namespace coalescope::cuda {

namespace {

constexpr int widestCopy = 16;

/// What a call copies, and in which pieces.
struct Transfer {
    Value to;
    Value from;
    int width = 1;
};

Transfer transferOf(const IntrinsicCall& call, std::size_t target, std::size_t source)
{
    const auto placeOf = [&](std::size_t index) {
        Value place = pointee(call, index);
        place.source = place.source == &call.node.node() ? call.arguments[index].source : place.source;
        return place;
    };
    const Value to = placeOf(target);
    return {to, placeOf(source)};
}

bool isAsynchronous(const IntrinsicCall& call, const Transfer& transfer)
{
    const MemoryAccesses& accesses = call.lowering.accesses;
    return call.gpu().cudaArch >= ptx::firstWithAsynchronousCopies && transfer.width >= 4
        && !accesses.isIn(Space::Shared, transfer.from) && accesses.isIn(Space::Shared, transfer.to);
}

/// A GPU without the instruction loads and then stores, which makes the same requests.
void copyPiece(const IntrinsicCall& call, const Transfer& transfer, Operand offset)
{
    Lowering& lowering = call.lowering;
    const Type* bytes = call.types().arrayOf(call.types().of(Scalar::U8), transfer.width);
    const auto moved = [&](const Value& place) {
        return Places::lvalue(bytes, lowering.builder.index(place.operand, offset, 1), *place.source);
    };
    const Value from = moved(transfer.from);
    const Value to = moved(transfer.to);
    lowering.accesses.request(from, {Operation::Load, transfer.width});
    lowering.accesses.request(to, {Operation::Store, transfer.width});
    if (lowering.dataflow.isKept() || !lowering.places.isInMemory(to)) {
        for (const Leaf& leaf : bytes->leaves())
            lowering.places.put(to, leaf, lowering.places.fetch(from, leaf));
    } else if (isAsynchronous(call, transfer)) {
        ptx::watchAsynchronousCopy(lowering.builder,
                                   {.from = from.operand,
                                    .to = to.operand,
                                    .bytes = transfer.width,
                                    .skipsL1 = transfer.width == widestCopy,
                                    .isGuarded = lowering.builder.isUnderCondition()},
                                   call.state.coordinates.lane(), call.node.span());
    }
}

/// The threads of a group take the pieces in turn.
void copyInTurns(const IntrinsicCall& call, const Transfer& transfer, Operand size, Operand rank, Operand threads)
{
    Builder& builder = call.lowering.builder;
    if (size.isConstant() && threads.is(1) && size.value <= std::int64_t{limits::copyParts}) {
        for (std::int64_t offset = 0; offset < size.value; offset += transfer.width)
            copyPiece(call, transfer, constant(offset));
        return;
    }
    Places& places = call.lowering.places;
    const Value counter = places.copyOf(call.number(Scalar::I64, builder.index({}, rank, transfer.width)), call.node);
    const int depth = builder.open(Op::Loop, {}, call.node.span());
    builder.emit({.op = Op::LongTrip});
    builder.forget(variableOfOrigin(builder.members(counter.operand.origins).front()));
    const Operand offset = places.load(counter).operand;
    builder.keep(depth, call.compute(Op::Less, Scalar::I64, offset, size), call.node.span());
    copyPiece(call, transfer, offset);
    places.store(counter, call.number(Scalar::I64, builder.index(offset, threads, transfer.width)));
    builder.close();
}

bool arePointers(const IntrinsicCall& call, std::size_t first)
{
    return call.lowering.mode == Mode::Kernel && call.arguments[first].type->element
        && call.arguments[first + 1].type->element;
}

/// A `void*` promises nothing.
Values withBytePointers(const IntrinsicCall& call)
{
    Values arguments = call.arguments;
    for (Value& argument : arguments) {
        if (argument.type->isPointer() && argument.type->element->isVoid())
            argument.type = call.types().pointerTo(call.types().of(Scalar::U8));
    }
    return arguments;
}

IntrinsicResult copyOnePiece(const IntrinsicCall& given)
{
    const Values arguments = withBytePointers(given);
    const IntrinsicCall call{given.lowering, given.state, given.node, given.name, arguments};
    const Operand size = call.argumentAs(2, Scalar::I64);
    if (!arePointers(call, 0) || !(size.is(4) || size.is(8) || size.is(widestCopy)))
        return std::nullopt;
    call.lowering.parameterValues.affect(size.taint);
    Transfer transfer = transferOf(call, 0, 1);
    transfer.width = static_cast<int>(size.value);
    copyPiece(call, transfer, {});
    return call.nothing();
}

/// `cuda::memcpy_async([group,] to, from, size, pipeline or barrier)`, and that of cooperative groups, which has no
/// last argument.
IntrinsicResult copyAsynchronously(const IntrinsicCall& given)
{
    const Values arguments = withBytePointers(given);
    const IntrinsicCall call{given.lowering, given.state, given.node, given.name, arguments};
    const Type& group = *arguments.front().type;
    const std::size_t first = group.isGroup() ? 1 : 0;
    if (arguments.size() < first + 3 || !arePointers(call, first) || !arguments[first + 2].type->isInteger()
        || (group.isGroup() && group.count == Type::wholeGrid))
        return std::nullopt;
    Builder& builder = call.lowering.builder;
    Transfer transfer = transferOf(call, first, first + 1);
    const Operand size = call.argumentAs(first + 2, Scalar::I64);
    call.lowering.parameterValues.affect(size.taint);
    const int promised = arguments[first + 2].type->promisedAlignment;
    transfer.width = std::min(std::max(transfer.from.type->alignment, promised), widestCopy);
    const bool hasWaiter = arguments.size() > first + 3;
    if (!hasWaiter && !promised) {
        // This one looks at the addresses as it runs, and takes the widest pieces that they allow.
        transfer.width = widestCopy;
        const Operand all = call.compute(
            Op::Or, Scalar::I64, call.compute(Op::And, Scalar::I64, transfer.from.operand, constant(widestCopy - 1)),
            call.compute(Op::And, Scalar::I64, builder.index(transfer.to.operand, size, 1), constant(widestCopy - 1)));
        builder.doubt(
            call.compute(Op::NotEqual, Scalar::I64, all, {}), call.node.span(),
            {Diagnostic::Kind::NotCounted,
             "this copy is not aligned to 16 bytes, so the library cuts it into pieces that are not modelled"});
    }
    if (transfer.width < 4)
        call.lowering.reporter.warn(Diagnostic::Kind::CompilerMayDiffer, call.node,
                                    "this copy is counted an element at a time, since its types promise no alignment "
                                    "of 4 bytes; cuda::aligned_size_t does");

    Coordinates& coordinates = call.state.coordinates;
    Operand rank;
    Operand threads = constant(1);
    if (group.isGroup()) {
        threads = group.count > 0 ? constant(group.count) : coordinates.volume(Coordinates::Vector::BlockDim);
        rank = call.compute(Op::Rem, Scalar::U32, coordinates.threadRank(), threads);
    }
    constexpr int firstWithBulkCopies = 900;
    if (hasWaiter && arguments.back().type->name == "barrier" && call.gpu().cudaArch >= firstWithBulkCopies
        && transfer.width == widestCopy && !call.lowering.dataflow.isKept() && isAsynchronous(call, transfer)) {
        builder.open(Op::If, call.compute(Op::Equal, Scalar::U32, rank, {}), call.node.span());
        builder.bulkCopy("a copy from global to shared memory", size, call.node.span());
        builder.emit({.op = Op::SharedForget, .target = -1, .number = 1, .span = call.node.span()},
                     call.unknownResult());
        builder.close();
    } else {
        copyInTurns(call, transfer, size, rank, threads);
    }
    return call.nothing();
}

IntrinsicResult makePipeline(const IntrinsicCall& call)
{
    if (!call.arguments.empty())
        call.lowering.reporter.warn(
            Diagnostic::Kind::CompilerMayDiffer, call.node,
            "a block's pipeline keeps its state in shared memory, and those few accesses are not counted");
    return Value{call.types().opaque("pipeline")};
}

IntrinsicResult awaitCopies(const IntrinsicCall& call)
{
    const Type& waiter = *call.arguments.front().type;
    if (!waiter.isGroup() && !isOneOf(waiter.name, "pipeline barrier"))
        return std::nullopt;
    // A proof would have to know which copies have arrived.
    if (call.lowering.dataflow.isKept())
        return std::nullopt;
    const bool meets = waiter.isGroup() ? waiter.count == Type::wholeBlock : call.name == "arrive_and_wait";
    call.lowering.builder.emit({.op = meets ? Op::Barrier : Op::Fence, .span = call.node.span()});
    return call.nothing();
}

} // namespace

std::span<const Intrinsic> copyIntrinsics()
{
    static constexpr std::array table{
        Intrinsic{"__pipeline_memcpy_async", atLeast(3), copyOnePiece},
        Intrinsic{"memcpy_async", {4, 5}, copyAsynchronously},
        Intrinsic{"make_pipeline", atLeast(0), makePipeline},
        Intrinsic{"producer_acquire producer_commit consumer_wait consumer_release pipeline_consumer_wait_prior wait "
                  "wait_prior arrive_and_wait",
                  exactly(1), awaitCopies},
    };
    return table;
}

} // namespace coalescope::cuda
