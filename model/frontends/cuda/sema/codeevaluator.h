#pragma once

#include "model/frontends/cuda/context/type.h"

#include <cstdint>
#include <functional>

namespace coalescope::cuda {

/// In C++ a type can depend on any code: `float a[f(N) + sizeof(x)]`. This is how the lower layers have code evaluated,
/// without knowing who does it. Everything here throws InputError.
class CodeEvaluator {
public:
    virtual Value expression(const Node& node) = 0;
    /// The rvalue of an expression that ought to be a constant. The caller checks that it is.
    virtual Value constantExpression(const Node& node) = 0;
    virtual std::int64_t integerConstant(const Node& node) = 0;
    /// The value of a static member.
    virtual Value constantVariable(VariableNode declaration) = 0;
    /// A variable at file scope, at the first `name` that means it.
    virtual Value globalVariable(VariableNode declaration, const Node& name) = 0;
    /// The member of `*self` that a bare `name` means.
    virtual Value memberOf(const Value& self, const Field& field, const Node& name) = 0;
    virtual Value convert(const Value& value, const Type* to, const Node& node) = 0;

    /// Leaves no trace in the program.
    virtual const Type* typeOfExpression(const Node& node) = 0;
    /// Runs `action` for its answer alone: what it adds to the program is taken back, and an error only ends it.
    virtual void tryOut(const std::function<void()>& action) = 0;
    virtual bool isUndeclared(const Node& node) = 0;

protected:
    virtual ~CodeEvaluator() = default;
};

} // namespace coalescope::cuda
