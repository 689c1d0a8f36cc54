#pragma once

#include "model/frontends/cuda/sema/semafwd.h"

#include <optional>
#include <unordered_map>

namespace coalescope::cuda {

/// Finds what a name stands for: in the open scopes, among the members of `*this`, and then at file scope. A
/// declaration at file scope is lowered only when a name first means it, so the host code around a kernel does no harm.
class Names {
public:
    explicit Names(Semantics& parts);

    /// Nothing for a function, a built-in name or an undeclared one.
    std::optional<Symbol> lookUp(const Node& name);
    std::optional<Symbol> lookUpGlobal(const Node& name);

private:
    Symbol globalSymbol(const Node& declaration, const Node& name);

    Budget& m_budget;
    Reporter& m_reporter;
    Scopes& m_scopes;
    CodeEvaluator& m_evaluator;
    Globals& m_globals;
    TypeResolver& m_typeResolver;

    std::unordered_map<const Node*, Symbol> m_globalSymbols; ///< by declaration
};

} // namespace coalescope::cuda
