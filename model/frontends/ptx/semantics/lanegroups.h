#pragma once

#include "model/frontends/ptx/semantics/thread.h"

namespace coalescope::ptx {

/// `unknown` is the result while it is not known which lanes are active.
Operand ballotOf(Builder& builder, Operand predicate, Operand unknown);
Operand lowestLaneOf(Builder& builder, Operand mask);
/// Whether a lane's value differs from that of the first active lane in its group. `size` is a power of two.
Operand differsInGroup(Builder& builder, Operand value, Operand lane, int size);

} // namespace coalescope::ptx
