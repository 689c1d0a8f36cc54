// An intrinsic is a function that a kernel calls without defining it. Each is one row in the table of its family, at
// the end of one of the files named …intrinsics.cpp.

#pragma once

#include "model/frontends/cuda/library/coordinates.h"
#include "model/frontends/cuda/lower/lowering.h"

#include <optional>
#include <span>
#include <string_view>

namespace coalescope::cuda {

/// What the library keeps from one call to the next.
struct LibraryState {
    Coordinates coordinates;
    bool cutsTiles = false; ///< a cooperative tile has been cut from a tile
};

/// One call of an intrinsic, with shorthands for what most of them do.
struct IntrinsicCall {
    Lowering& lowering;
    LibraryState& state;
    CallNode node;
    std::string_view name;
    const Values& arguments; ///< not loaded yet

    /// The rvalue of an argument.
    Value argument(std::size_t index) const { return lowering.places.load(arguments[index]); }
    Operand argumentAs(std::size_t index, Scalar type) const
    {
        return converted(arguments[index], lowering.compilation.types.of(type)).operand;
    }
    Value converted(const Value& value, const Type* to) const { return lowering.conversions.convert(value, to, node); }

    Operand compute(Op op, Scalar type, Operand a, Operand b = {}) const
    {
        return lowering.builder.compute(op, type, a, b);
    }
    Operand unknownResult() const { return lowering.unknowns.resultOf(node, name); }

    TypeTable& types() const { return lowering.compilation.types; }
    const Architecture& gpu() const { return lowering.compilation.gpu; }
    Value number(Scalar type, Operand operand) const { return types().number(type, operand); }
    /// The result of a `void` function.
    Value nothing() const { return {types().none()}; }
};

/// What a pointer argument points to. For `&a[i]`, the access is labelled `a[i]`.
Value pointee(const IntrinsicCall& call, std::size_t index = 0);

/// Nothing if the call turns out not to be this intrinsic. Later rows are then tried.
using IntrinsicResult = std::optional<Value>;

struct Intrinsic {
    struct Arity {
        std::size_t least = 0;
        std::size_t most = 0;
    };

    std::string_view names; ///< with a space between each two; `__shfl*` stands for all names that begin so
    Arity arity;
    IntrinsicResult (*lower)(const IntrinsicCall& call);
};

constexpr Intrinsic::Arity exactly(std::size_t arguments)
{
    return {arguments, arguments};
}

constexpr Intrinsic::Arity atLeast(std::size_t arguments)
{
    return {arguments, SIZE_MAX};
}

std::span<const Intrinsic> warpIntrinsics();
std::span<const Intrinsic> memoryIntrinsics();
std::span<const Intrinsic> atomicIntrinsics();
std::span<const Intrinsic> integerIntrinsics();
std::span<const Intrinsic> mathIntrinsics();
std::span<const Intrinsic> fragmentIntrinsics();
std::span<const Intrinsic> openClIntrinsics();
/// Those for pipelines are member functions too.
std::span<const Intrinsic> copyIntrinsics();
/// These are also member functions, which get their group as the first argument, just as `cg::sync(block)` does.
std::span<const Intrinsic> groupIntrinsics();

} // namespace coalescope::cuda
