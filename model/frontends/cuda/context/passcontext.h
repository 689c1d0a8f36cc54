// A pass over the source is a set of small classes. Each owns its state, and takes references to the few others that
// it calls. Four structs hold them, one for each folder, and each adds to the one before:
// PassContext, Semantics (sema/), Storage (storage/) and Lowering (lower/).

#pragma once

#include "model/frontends/cuda/context/budget.h"
#include "model/frontends/cuda/context/callstack.h"
#include "model/frontends/cuda/context/parametervalues.h"
#include "model/frontends/cuda/context/reporter.h"
#include "model/frontends/cuda/context/scopes.h"

#include <memory>

namespace coalescope::cuda {

struct LaunchSize {
    Dim3 grid;
    Dim3 block;
};

struct PassContext {
    PassContext(Compilation& shared, Mode passMode, const LaunchSize& size)
        : compilation(shared)
        , mode(passMode)
        , launch(size)
    {
        program->source = shared.unit->source;
        callStack.outermost().returnType = shared.types.none();
    }

    Compilation& compilation;
    Mode mode;
    LaunchSize launch;
    std::shared_ptr<Program> program = std::make_shared<Program>();
    Builder builder{*program};

    Budget budget{*this};
    Reporter reporter{*this};
    Scopes scopes;
    CallStack callStack;
    ParameterValues parameterValues{*this};
};

} // namespace coalescope::cuda
