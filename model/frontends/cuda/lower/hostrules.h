#pragma once

#include "model/frontends/cuda/context/type.h"

#include <optional>

namespace coalescope::cuda {

/// Where host code is lowered otherwise than device code. Host code is full of libraries that we do not know, and all
/// that is wanted from it is the launch: its sizes, and how far each pointer is from the start of its allocation.
class HostRules {
public:
    /// In place of each statement of a block. What cannot be followed is passed over.
    virtual void lower(const Node& statement) = 0;
    /// For an `if` whose condition is not known.
    virtual void passOver(IfNode branch) = 0;
    virtual void launch(LaunchNode launch) = 0;
    /// Makes a variable unknown, because code that is not followed may write it.
    virtual void forget(const Value& variable) = 0;

    /// The pointer that a library value or a number stands for.
    virtual Value toPointer(const Value& value, const Type* to, bool isCast) = 0;
    /// A library value plus or minus a count, which may turn out to be a pointer.
    virtual Value advanced(const Value& base, const Value& count, Op op) = 0;
    virtual bool isAdvanced(const Value& value) const = 0;
    /// Nothing where the usual rules hold.
    virtual std::optional<Value> pointerArithmetic(Op op, const Value& pointer, const Value& other) = 0;
    /// The result of `?:` on a condition that is not known, where the usual rules give `chosen`.
    virtual Value either(const Value& a, const Value& b, const Value& chosen) = 0;

protected:
    virtual ~HostRules() = default;
};

} // namespace coalescope::cuda
