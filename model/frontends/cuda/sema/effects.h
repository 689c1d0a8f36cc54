#pragma once

#include "model/frontends/cuda/sema/semafwd.h"

#include <vector>

namespace coalescope::cuda {

/// What code that is not followed may do to a variable, going by its syntax alone.
class Effects {
public:
    explicit Effects(Semantics& parts);

    bool mayChangeArgument(CallNode call, std::size_t index) const;
    /// The expressions that `code` may write to, or lets others write to.
    std::vector<const Node*> changedBy(const Node& code) const;
    /// Whether the host or another kernel may write to a variable in device memory that has `rank` subscripts.
    bool mayChangeElsewhere(VariableNode declaration, std::size_t rank) const;

private:
    Unit& m_unit;
    Budget& m_budget;
    CallStack& m_callStack;
    Globals& m_globals;
};

} // namespace coalescope::cuda
