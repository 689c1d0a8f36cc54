#pragma once

#include "model/frontends/cuda/lower/lowering.h"

#include <optional>
#include <unordered_map>

namespace coalescope::cuda {

/// The variables of host code, and what passing over some code does to them. Of a pointer, all that matters is how far
/// it is from the start of its allocation. Every allocation starts at one made-up address, and a pointer whose distance
/// is not known is *adrift* in another region.
class HostValues {
public:
    explicit HostValues(Lowering& parts);

    static bool isAdrift(const Operand& pointer);
    /// `p + 1`, `p - 1` or `&p[1]`.
    static bool addsOffset(const Node& node);

    // As in HostRules.
    void forget(const Value& variable);
    Value toPointer(const Value& value, const Type* to, bool isCast);
    Value advanced(const Value& base, const Value& count, Op op);
    bool isAdvanced(const Value& value) const { return m_advances.contains(value.type); }
    std::optional<Value> pointerArithmetic(Op op, const Value& pointer, const Value& other);
    Value either(const Value& a, const Value& b, const Value& chosen);

    /// For code that is passed over.
    void forgetChanges(const Node& code);
    /// A pointer without a value is taken to start an allocation, which will not do for one that `code` has moved.
    void loseMovedPointers(const Node& code, bool wasFollowed);
    /// For an expression that is not evaluated. A function is taken to return the start of an allocation.
    bool mayBeOffset(const Node& pointer);

private:
    bool isOffset(const Value& value) const;
    Value variableAt(const Node& target);
    void losePointer(const Node& target, bool keepsKnown);

    TypeTable& m_types;
    Parameters& m_parameters;
    Builder& m_builder;
    Budget& m_budget;
    Scopes& m_scopes;
    Effects& m_effects;
    Places& m_places;
    Identifiers& m_identifiers;
    Expressions& m_expressions;

    /// Each `library value + count` has a type of its own, since only the type of such a value is followed.
    std::unordered_map<const Type*, Operand> m_advances;
};

} // namespace coalescope::cuda
