// Cooperative groups. A group has no value: its Type says how many threads it has, and what it was cut from.

#include "model/frontends/cuda/library/warpexchange.h"

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace coalescope::cuda {

namespace {

using Vector = Coordinates::Vector;

/// The threads of the group that is the first argument. Nothing if that is no group.
std::optional<std::int64_t> groupThreads(const IntrinsicCall& call)
{
    const Type& type = *call.arguments.front().type;
    return type.isGroup() ? std::optional(type.count) : std::nullopt;
}

bool isTileOfWarp(const IntrinsicCall& call)
{
    const std::int64_t threads = groupThreads(call).value_or(0);
    return threads > 0 && threads <= call.gpu().warpSize;
}

/// `blocks * blockDim + rest`, in 64 bits.
Value threadsInGrid(const IntrinsicCall& call, Operand blocks, Operand rest)
{
    const Operand whole = call.compute(Op::Mul, Scalar::U64, blocks, call.state.coordinates.volume(Vector::BlockDim));
    return call.number(Scalar::U64, call.compute(Op::Add, Scalar::U64, whole, rest));
}

IntrinsicResult thisGroup(const IntrinsicCall& call)
{
    return Value{call.types().group(call.name == "this_grid" ? Type::wholeGrid : Type::wholeBlock)};
}

IntrinsicResult tiledPartition(const IntrinsicCall& call)
{
    const auto threads = groupThreads(call);
    const Nodes given = templateArgumentsOf(call.node.calledName());
    if (!threads || (given.empty() && call.arguments.size() != 2))
        return std::nullopt;
    const Node& size = given.empty() ? *call.arguments[1].source : *given.front();
    const std::int64_t count = call.lowering.constants.integer(size);
    if (count <= 0 || count > call.gpu().maxBlockThreads)
        call.lowering.reporter.fail(size, "a tile must have from one thread to a block's");
    call.state.cutsTiles |= *threads > 0;
    return Value{call.types().group(count, call.arguments.front().type)};
}

IntrinsicResult groupSync(const IntrinsicCall& call)
{
    if (!groupThreads(call))
        return std::nullopt;
    call.lowering.builder.emit({.op = isTileOfWarp(call) ? Op::Fence : Op::Barrier,
                                .number = call.lowering.dataflow.isKept(),
                                .span = call.node.span()});
    return call.nothing();
}

IntrinsicResult threadRank(const IntrinsicCall& call)
{
    const auto threads = groupThreads(call);
    if (!threads)
        return std::nullopt;
    const Operand inBlock = call.state.coordinates.threadRank();
    if (threads == Type::wholeGrid)
        return threadsInGrid(call, call.state.coordinates.blockRank(), inBlock);
    return call.number(Scalar::U32,
                       threads > 0 ? call.compute(Op::Rem, Scalar::U32, inBlock, constant(*threads)) : inBlock);
}

IntrinsicResult groupSize(const IntrinsicCall& call)
{
    const auto threads = groupThreads(call);
    if (!threads)
        return std::nullopt;
    if (threads == Type::wholeGrid)
        return threadsInGrid(call, call.state.coordinates.volume(Vector::GridDim), {});
    return call.number(Scalar::U32, threads > 0 ? constant(*threads) : call.state.coordinates.volume(Vector::BlockDim));
}

IntrinsicResult blocksOfGrid(const IntrinsicCall& call)
{
    if (!groupThreads(call))
        return std::nullopt;
    Coordinates& coordinates = call.state.coordinates;
    return call.number(Scalar::U64,
                       call.name == "block_rank" ? coordinates.blockRank() : coordinates.volume(Vector::GridDim));
}

/// Which tile of its parent this is, or how many the parent has.
IntrinsicResult metaGroup(const IntrinsicCall& call)
{
    const std::int64_t threads = groupThreads(call).value_or(0);
    if (threads <= 0)
        return std::nullopt;
    const Type* parent = call.arguments.front().type->parent;
    if (!parent && call.state.cutsTiles)
        call.lowering.reporter.guess(
            call.node, "the group that this tile was cut from is not known, and is taken to be the block");

    Operand rank = call.state.coordinates.threadRank();
    Operand size;
    if (parent && parent->count > 0) {
        size = constant(parent->count);
        rank = call.compute(Op::Rem, Scalar::U32, rank, size);
    } else {
        size = call.state.coordinates.volume(Vector::BlockDim);
    }
    const Operand dividend
        = call.name == "meta_group_rank" ? rank : call.compute(Op::Add, Scalar::U32, size, constant(threads - 1));
    return call.number(Scalar::U32, call.compute(Op::Div, Scalar::U32, dividend, constant(threads)));
}

template <Vector Which>
IntrinsicResult blockCoordinates(const IntrinsicCall& call)
{
    if (groupThreads(call) != Type::wholeBlock)
        return std::nullopt;
    return call.state.coordinates.whole(Which, call.node);
}

IntrinsicResult tileShuffle(const IntrinsicCall& call)
{
    if (!isTileOfWarp(call))
        return std::nullopt;
    const std::string_view variant = call.name.substr(std::string_view("shfl").size());
    return shuffle(call, variant, call.arguments[1], call.arguments[2], constant(*groupThreads(call)));
}

/// These touch no memory, and their results are not computed.
IntrinsicResult tileCollective(const IntrinsicCall& call)
{
    if (!isTileOfWarp(call))
        return std::nullopt;
    Lowering& lowering = call.lowering;
    const Value value = call.argument(1);
    const int cause = lowering.unknowns.cause(call.node, "the result of {}", call.name);
    const Operand why = lowering.builder.unknown(cause, value.isLvalue ? Operand{} : value.operand);
    const Type* type = isOneOf(call.name, "ballot any all") ? call.types().of(Scalar::U32) : value.type;
    return lowering.places.unknownValue(type, call.node, why);
}

} // namespace

std::span<const Intrinsic> groupIntrinsics()
{
    static constexpr std::array table{
        Intrinsic{"this_thread_block this_grid", atLeast(0), thisGroup},
        Intrinsic{"tiled_partition", atLeast(1), tiledPartition},
        Intrinsic{"sync", atLeast(1), groupSync},
        Intrinsic{"thread_rank", atLeast(1), threadRank},
        Intrinsic{"size num_threads", atLeast(1), groupSize},
        Intrinsic{"block_rank num_blocks", atLeast(1), blocksOfGrid},
        Intrinsic{"meta_group_rank meta_group_size", atLeast(1), metaGroup},
        Intrinsic{"group_index", atLeast(1), blockCoordinates<Vector::BlockIdx>},
        Intrinsic{"thread_index", atLeast(1), blockCoordinates<Vector::ThreadIdx>},
        Intrinsic{"group_dim dim_threads", atLeast(1), blockCoordinates<Vector::BlockDim>},
        Intrinsic{"shfl*", exactly(3), tileShuffle},
        Intrinsic{"ballot any all reduce inclusive_scan exclusive_scan", atLeast(2), tileCollective},
    };
    return table;
}

} // namespace coalescope::cuda
