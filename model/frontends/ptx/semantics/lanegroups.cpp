#include "model/frontends/ptx/semantics/lanegroups.h"

#include <cstdint>

namespace coalescope::ptx {

Operand ballotOf(Builder& builder, Operand predicate, Operand unknown)
{
    return builder.emit({.op = Op::Ballot}, predicate, {}, unknown, true);
}

Operand lowestLaneOf(Builder& builder, Operand mask)
{
    return builder.compute(Op::LeadingZeros, Scalar::U64, builder.compute(Op::Reverse, Scalar::U64, mask));
}

Operand differsInGroup(Builder& builder, Operand value, Operand lane, int size)
{
    const Operand unknown = builder.unknown(0);
    const Operand first = builder.compute(Op::And, Scalar::I32, lane, constant(-size));
    const Operand group
        = builder.compute(Op::Shl, Scalar::U64, constant(static_cast<std::int64_t>(laneRun(0, size))), first);
    const Operand active = builder.compute(Op::And, Scalar::U64, ballotOf(builder, constant(1), unknown), group);
    const Operand leaders = builder.emit({.op = Op::Shuffle}, value, lowestLaneOf(builder, active), unknown, true);
    return builder.compute(Op::NotEqual, Scalar::I64, value, leaders);
}

} // namespace coalescope::ptx
