#pragma once

#include "model/program/ir/program.h"

namespace coalescope::ir {

/// Removes every step that cannot reach an access or a barrier. `keepDivisions` keeps those that may divide by zero.
void removeDeadSteps(Program& program, bool keepDivisions);
/// Puts in the values that the compiler does not know, and moves constant offsets into the accesses.
void foldGivenValues(Program& program);
/// Moves to the start the steps that no branch or loop can change, and first among them those that are the same in
/// every block.
void hoistInvariants(Program& program);
/// Numbers the registers densely and works out the jumps.
void link(Program& program);

} // namespace coalescope::ir
