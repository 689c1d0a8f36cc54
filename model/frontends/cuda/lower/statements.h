#pragma once

#include "model/frontends/cuda/lower/lowerfwd.h"

namespace coalescope::cuda {

/// Lowers statements. A branch whose condition is a constant leaves only the arm that is taken.
class Statements {
public:
    explicit Statements(Lowering& parts);

    void lower(const Node& node);
    /// Whether this expression is the whole of the statement being lowered, so that nothing uses its value.
    bool discards(const Node& expression) const { return &expression == m_discarded; }

private:
    void lowerInOrder(BlockNode block);
    void lowerExpression(const Node& expression);
    void lowerJump(const Node& node);
    void lowerIf(IfNode branch);
    void lowerArm(const Node* arm);
    void warnOfStoreInBothArms(IfNode branch);
    void lowerSwitch(SwitchNode node);

    TypeTable& m_types;
    Builder& m_builder;
    Budget& m_budget;
    Reporter& m_reporter;
    Scopes& m_scopes;
    CallStack& m_callStack;
    ParameterValues& m_parameterValues;
    TypeResolver& m_typeResolver;
    Overloads& m_overloads;
    MemoryAccesses& m_accesses;
    Places& m_places;
    HostRules* m_host; ///< null in device code
    Library& m_library;
    Constants& m_constants;
    Expressions& m_expressions;
    Conversions& m_conversions;
    Variables& m_variables;
    Inliner& m_inliner;
    Loops& m_loops;

    const Node* m_discarded = nullptr;
};

} // namespace coalescope::cuda
