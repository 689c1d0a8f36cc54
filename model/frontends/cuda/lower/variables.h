#pragma once

#include "model/frontends/cuda/lower/lowerfwd.h"

#include <cstdint>
#include <set>
#include <vector>

namespace coalescope::cuda {

/// Lowers the declaration of a variable. It becomes an array of the kernel, a constant, another name for a place, or
/// a per-thread variable.
class Variables {
public:
    explicit Variables(Lowering& parts);

    /// Defines it, and puts its name into the current scope.
    void declare(VariableNode declaration);
    Value define(VariableNode declaration);
    /// A variable at file scope, at the first `name` that means it.
    Value defineGlobal(VariableNode declaration, const Node& name);

private:
    Value staticArray(VariableNode declaration, const Type* type);
    void warnOfUnusedMembers(VariableNode declaration, const Type& type);
    std::vector<std::int64_t> initialContents(VariableNode declaration, const Type* type, int array);

    TypeTable& m_types;
    const Mode& m_mode;
    Builder& m_builder;
    Reporter& m_reporter;
    Scopes& m_scopes;
    CallStack& m_callStack;
    Effects& m_effects;
    TypeResolver& m_typeResolver;
    Arrays& m_arrays;
    Contents& m_contents;
    Places& m_places;
    Constants& m_constants;
    Identifiers& m_identifiers;
    Conversions& m_conversions;
    Initializers& m_initializers;
    std::set<const Node*> m_copiesSeen; ///< declarations that were checked for unused members
};

} // namespace coalescope::cuda
