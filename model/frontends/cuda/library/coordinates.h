#pragma once

#include "model/frontends/cuda/lower/lowering.h"

#include <cstdint>
#include <map>
#include <optional>
#include <utility>

namespace coalescope::cuda {

/// `threadIdx` and its kin. Each is computed once, at the start of the program.
class Coordinates {
public:
    enum class Vector : std::uint8_t { ThreadIdx, BlockIdx, BlockDim, GridDim };

    explicit Coordinates(Lowering& parts);

    /// Axis 0 is x.
    Operand along(Vector vector, int axis);
    /// All three, as a dim3.
    Value whole(Vector vector, const Node& node);
    Operand lane();

    /// The linear index of a thread in its block, and of a block in its grid.
    Operand threadRank() { return linear(Vector::ThreadIdx, Vector::BlockDim); }
    Operand blockRank() { return linear(Vector::BlockIdx, Vector::GridDim); }
    Operand volume(Vector size);

private:
    Operand linear(Vector index, Vector size);
    Operand compute(Vector vector, int axis);

    TypeTable& m_types;
    const LaunchSize& m_launch;
    Builder& m_builder;
    Places& m_places;
    Constants& m_constants;

    std::map<std::pair<Vector, int>, Operand> m_computed;
    std::optional<Operand> m_lane;
};

} // namespace coalescope::cuda
