#pragma once

#include "model/frontends/cuda/lower/lowerfwd.h"

namespace coalescope::cuda {

/// Gives a new object its first value: from a list, by a constructor, or by default.
class Initializers {
public:
    explicit Initializers(Lowering& parts);

    /// What stands in the brackets of an initializer, or else its one value.
    Values valuesOf(const Node& initializer);
    /// The same for a list in braces that was passed along as a value.
    Values itemsOf(const Value& list);

    void initialize(const Value& target, const Values& values, const Node& node);
    /// For a variable without an initializer.
    void initializeByDefault(const Value& target, VariableNode declaration);
    /// What a constructor does before its body.
    void initializeMembers(FunctionNode constructor, const Value& object);
    /// `Type(values)`.
    Value construct(const Type* type, const Values& values, const Node& node);

private:
    void initializeScalar(const Value& target, const Values& values, const Node& node);
    bool initializeWhole(const Value& target, const Values& values, const Node& node);
    void initializeParts(const Value& target, const Values& values, std::size_t& next, const Node& node);
    void initializeOmitted(const Type& owner, const Field& member, const Value& slot, const Node& node);

    TypeTable& m_types;
    Budget& m_budget;
    Reporter& m_reporter;
    Scopes& m_scopes;
    Globals& m_globals;
    Overloads& m_overloads;
    Unknowns& m_unknowns;
    Places& m_places;
    Expressions& m_expressions;
    Conversions& m_conversions;
    Calls& m_calls;
    Inliner& m_inliner;
};

} // namespace coalescope::cuda
