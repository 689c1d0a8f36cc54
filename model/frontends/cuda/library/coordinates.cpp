#include "model/frontends/cuda/library/coordinates.h"

#include "model/frontends/cuda/lower/lowering.h"

namespace coalescope::cuda {

Coordinates::Coordinates(Lowering& parts)
    : m_types(parts.compilation.types)
    , m_launch(parts.launch)
    , m_builder(parts.builder)
    , m_places(parts.places)
    , m_constants(parts.constants)
{
}

Operand Coordinates::along(Vector vector, int axis)
{
    // A compiler does not know the launch, but people do size arrays by it in fragments.
    if (vector == Vector::BlockDim && m_constants.areWanted())
        return constant(m_launch.block.along(axis));
    if (vector == Vector::GridDim && m_constants.areWanted())
        return constant(m_launch.grid.along(axis));

    const auto [found, isNew] = m_computed.try_emplace({vector, axis});
    if (isNew)
        found->second = compute(vector, axis);
    return found->second;
}

Operand Coordinates::compute(Vector vector, int axis)
{
    switch (vector) {
    case Vector::ThreadIdx: return m_builder.atStart(Op::Special, static_cast<int>(Coordinate::ThreadX) + axis);
    case Vector::BlockIdx: return m_builder.atStart(Op::Special, static_cast<int>(Coordinate::BlockX) + axis);
    case Vector::BlockDim: return m_builder.atStart(Op::Given, m_launch.block.along(axis));
    case Vector::GridDim: break;
    }
    return m_builder.atStart(Op::Given, m_launch.grid.along(axis));
}

Value Coordinates::whole(Vector vector, const Node& node)
{
    const Value value = m_places.temporary(m_types.builtIn("dim3"), node);
    for (int axis = 0; axis < 3; ++axis)
        m_places.put(value, value.type->leaves()[axis], along(vector, axis));
    return value;
}

Operand Coordinates::lane()
{
    if (!m_lane)
        m_lane = m_builder.atStart(Op::Special, static_cast<int>(Coordinate::Lane));
    return *m_lane;
}

Operand Coordinates::linear(Vector index, Vector size)
{
    Operand rank;
    for (int axis = 2; axis >= 0; --axis) {
        const Operand position = along(index, axis);
        rank = m_builder.compute(Op::Add, Scalar::U32, m_builder.compute(Op::Mul, Scalar::U32, rank, along(size, axis)),
                                 position);
    }
    return rank;
}

Operand Coordinates::volume(Vector size)
{
    const Operand plane = m_builder.compute(Op::Mul, Scalar::U32, along(size, 0), along(size, 1));
    return m_builder.compute(Op::Mul, Scalar::U32, plane, along(size, 2));
}

} // namespace coalescope::cuda
