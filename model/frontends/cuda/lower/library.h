#pragma once

#include "model/frontends/cuda/context/type.h"
#include "model/frontends/cuda/syntax/threadnames.h"

#include <optional>

namespace coalescope::cuda {

/// The names that a source uses without declaring them: `threadIdx`, `__syncthreads`, `min`. Each function returns
/// nothing for a name that the library does not have.
class Library {
public:
    virtual ~Library() = default;

    virtual std::optional<Value> value(const Node& name) = 0;
    virtual Operand valueOf(const ThreadName& name) = 0;
    /// `threadIdx.x`, without building all of `threadIdx`.
    virtual std::optional<Value> member(MemberNode member) = 0;
    virtual std::optional<Value> callFunction(CallNode call, const Values& arguments) = 0;
    /// The object is the first of the arguments.
    virtual std::optional<Value> callMethod(CallNode call, const Values& arguments) = 0;
    virtual void assembly(AsmNode statement) = 0;
};

} // namespace coalescope::cuda
