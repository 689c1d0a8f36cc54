#pragma once

#include "model/frontends/cuda/context/callstack.h"
#include "model/frontends/cuda/lower/lowerfwd.h"
#include "model/frontends/cuda/sema/overloads.h"

namespace coalescope::cuda {

/// The program has no calls: the body of a function is lowered anew wherever it is called, inside a construct that
/// `return` leaves.
class Inliner {
public:
    explicit Inliner(Lowering& parts);

    /// `object` is null unless it is a member function or a constructor.
    Value inlineCall(const Callee& callee, const Value* object, const Values& arguments, const Node& node);
    void lowerReturn(ReturnNode statement);
    /// What a parameter stands for inside the call: the argument itself, or a copy.
    Value passed(VariableNode parameter, const Value& argument);

private:
    void bindParameters(const Callee& callee, const Values& arguments, const ScopePointer& caller, const Node& node);
    const Type* declaredReturnType(FunctionNode function);
    Value resultOf(ActiveCall& call, bool returnedTogether, const Node& node);

    Unit& m_unit;
    TypeTable& m_types;
    Builder& m_builder;
    Reporter& m_reporter;
    Scopes& m_scopes;
    CallStack& m_callStack;
    TypeResolver& m_typeResolver;
    Unknowns& m_unknowns;
    MemoryAccesses& m_accesses;
    Places& m_places;
    Expressions& m_expressions;
    Conversions& m_conversions;
    Initializers& m_initializers;
    Statements& m_statements;

    int m_depth = 0;
};

} // namespace coalescope::cuda
