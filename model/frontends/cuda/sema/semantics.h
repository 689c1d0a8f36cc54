// Sema answers the lowering's questions: what a name refers to, what type a piece of syntax spells, which overload or
// template is meant. It is no pass of its own. Declarations are looked at only when the kernel uses them, so host code
// that we could not follow does no harm.

#pragma once

#include "model/frontends/cuda/context/passcontext.h"
#include "model/frontends/cuda/sema/codeevaluator.h"
#include "model/frontends/cuda/sema/effects.h"
#include "model/frontends/cuda/sema/globals.h"
#include "model/frontends/cuda/sema/names.h"
#include "model/frontends/cuda/sema/overloads.h"
#include "model/frontends/cuda/sema/structs.h"
#include "model/frontends/cuda/sema/templates.h"
#include "model/frontends/cuda/sema/typeresolver.h"

namespace coalescope::cuda {

/// The parts of a pass that say what names and types mean. They write no step of the program themselves.
struct Semantics : PassContext {
    Semantics(Compilation& shared, Mode passMode, const LaunchSize& size, CodeEvaluator& codeEvaluator)
        : PassContext(shared, passMode, size)
        , evaluator(codeEvaluator)
    {
    }

    CodeEvaluator& evaluator;

    Globals globals{*this};
    Effects effects{*this};
    Names names{*this};
    TypeResolver typeResolver{*this};
    Structs structs{*this};
    Templates templates{*this};
    Overloads overloads{*this};
};

} // namespace coalescope::cuda
