#include "model/frontends/cuda/lower/lowering.h"

#include <cassert>
#include <functional>

namespace coalescope::cuda {

Lowering::Lowering(Compilation& shared, Mode passMode, const LaunchSize& size, LibraryMaker makeLibrary,
                   HostRules* hostRules)
    : Storage(shared, passMode, size, *this)
    , host(hostRules)
    , library(makeLibrary(*this))
{
    assert((passMode == Mode::Host) == (hostRules != nullptr));
    // The construct that a kernel's own `return` leaves.
    builder.open(Op::Block);
}

Value Lowering::constantExpression(const Node& node)
{
    const auto wanted = constants.want();
    return expressions.rvalue(node);
}

Value Lowering::constantVariable(VariableNode declaration)
{
    const auto wanted = constants.want();
    return variables.define(declaration);
}

void Lowering::tryOut(const std::function<void()>& action)
{
    const Checkpoint before = checkpoints.take();
    attempt(action);
    checkpoints.rollBack(before);
}

} // namespace coalescope::cuda
