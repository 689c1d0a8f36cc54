// The flat program: what every front end lowers a kernel to, and what the Machine runs. It is a list of steps on
// registers, each of which holds a value for every lane of a warp. Calls are inlined, and branches and loops are
// constructs that nest, so a warp's whole state is its registers, its open constructs and its next step.

#pragma once

#include "model/program/ir/kernel.h"
#include "model/program/ir/parameters.h"
#include "model/program/ir/scalar.h"
#include "model/program/ir/source.h"

#include <algorithm>

namespace coalescope {
namespace ir {

// A pointer is a 64-bit number whose high bits say which region it is in, so pointers need no rules of their own.
constexpr int regionBits = 44;
constexpr int variableRegion = 4; ///< per-thread variables, which cost no request
constexpr int firstGlobalRegion = 8; ///< each global array has its own

constexpr std::int64_t regionStart(std::int64_t region)
{
    return region << regionBits;
}

/// A region reaches as far below its start as above.
constexpr std::int64_t regionOf(std::int64_t pointer)
{
    return addScaled(pointer, regionStart(1) / 2) >> regionBits;
}

/// What a pointer into this space is above the address in a request.
constexpr std::int64_t biasOf(Space space)
{
    return regionStart(static_cast<std::int64_t>(space));
}

enum class Coordinate : std::uint8_t { ThreadX, ThreadY, ThreadZ, BlockX, BlockY, BlockZ, Lane };

/// Register 0 always holds 0, and stands for an operand that a step does not have.
using Register = std::int32_t;

/// One operation of a whole warp. `Op` says which fields it uses. A register is written by one step only, for all
/// lanes, unless it holds a variable.
struct ProgramStep {
    Op op = Op::Nothing;
    Scalar type = Scalar::I64;
    std::int16_t depth = 0; ///< of the construct that it opens, closes or leaves
    Register result = 0;
    Register a = 0;
    Register b = 0;
    Register c = 0;
    std::int32_t target = 0; ///< once linked, the End of a construct, or the first step of a loop
    std::int32_t next = 0; ///< once linked, where to go on if no lane is left
    std::int64_t number = 0;
    Span span;
    Taint taint = 0;
};

/// A scalar inside a type.
struct Leaf {
    std::int64_t offset = 0;
    Scalar type = Scalar::I32;
};

/// A variable that is indexed at run time. Its scalars are in consecutive registers.
struct IndexedVariable {
    std::int64_t start = 0;
    std::int64_t bytes = 0;
    Register first = 0;
    std::vector<Leaf> leaves;

    /// The index of the first leaf that ends after `offset`.
    std::size_t leafFrom(std::int64_t offset) const
    {
        const auto endsBefore = [&](const Leaf& leaf) { return leaf.offset + bytesOf(leaf.type) <= offset; };
        return static_cast<std::size_t>(std::partition_point(leaves.begin(), leaves.end(), endsBefore)
                                        - leaves.begin());
    }
};

/// Why a value is unknown.
struct UnknownCause {
    std::string text; ///< "a value loaded from idx (line 4)"
    std::vector<int> arrays; ///< giving these contents would make it known
    bool isLackOfValue = false; ///< a variable was declared without one
};

} // namespace ir

/// A kernel with all calls inlined and all that cannot reach an address removed.
struct Program {
    std::vector<ir::ProgramStep> steps;
    int setupSteps = 0; ///< the first steps, which give a warp the same in every block
    ir::Register registers = 1;
    std::vector<std::pair<ir::Register, std::int64_t>> constants;
    int depth = 0; ///< of the deepest construct
    std::vector<ir::IndexedVariable> variables;
    std::vector<std::vector<std::int64_t>> tables;
    std::vector<ir::UnknownCause> causes; ///< the first is for a variable that was not followed
    std::vector<Diagnostic> doubts; ///< without their places, which the steps have
    std::vector<BulkCopySite> bulkCopies;
    std::vector<std::string> functions; ///< the names of those that are applied
    std::array<bool, 3> usesBlockIndex{};
    bool followsSharedValues = false; ///< so a warp cannot be run without the others of its block

    std::shared_ptr<const ir::Source> source; ///< what the spans of the steps refer to
};

} // namespace coalescope
