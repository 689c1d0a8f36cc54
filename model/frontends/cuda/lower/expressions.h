#pragma once

#include "model/frontends/cuda/lower/lowerfwd.h"

namespace coalescope::cuda {

/// Lowers an expression to the steps that compute it. The result may be an lvalue, which is not read until someone
/// loads it: that is when a request is made.
class Expressions {
public:
    explicit Expressions(Lowering& parts);

    Value lower(const Node& node);
    Values lowerAll(Nodes nodes);
    Value rvalue(const Node& node);
    /// As a bool.
    Operand condition(const Node& node);
    /// Leaves no trace in the program.
    const Type* typeOf(const Node& node);
    /// The `a` of `a.x`, or the `*p` of `p->x`.
    Value objectOf(MemberNode member);

private:
    Value lowerByKind(const Node& node);
    Value subscript(SubscriptNode node);
    Value member(MemberNode node);
    Value cast(CastNode node);
    Value sizeOf(SizeOfNode node);
    Value fold(FoldNode node);
    Value folded(std::string_view op, const Value& left, const Value& right, const Node& node);
    Value launch(LaunchNode node);
    Value conditional(ConditionalNode node);
    Value knownArm(ConditionalNode node, bool holds);
    Value selected(Operand test, const Value& then, const Value& otherwise, const Node& node);

    Unit& m_unit;
    TypeTable& m_types;
    Parameters& m_parameters;
    const Mode& m_mode;
    Builder& m_builder;
    Budget& m_budget;
    Reporter& m_reporter;
    Scopes& m_scopes;
    ParameterValues& m_parameterValues;
    TypeResolver& m_typeResolver;
    Unknowns& m_unknowns;
    MemoryAccesses& m_accesses;
    Places& m_places;
    Checkpoints& m_checkpoints;
    HostRules* m_host; ///< null in device code
    Library& m_library;
    Identifiers& m_identifiers;
    Operators& m_operators;
    Conversions& m_conversions;
    Initializers& m_initializers;
    Calls& m_calls;
};

} // namespace coalescope::cuda
