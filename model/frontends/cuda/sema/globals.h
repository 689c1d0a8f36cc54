#pragma once

#include "model/frontends/cuda/sema/semafwd.h"

#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace coalescope::cuda {

/// The declarations at file scope and in namespaces, and which of them a name can mean.
class Globals {
public:
    explicit Globals(Semantics& parts);

    /// Every declaration of this name, wherever it stands.
    Nodes named(std::string_view name) const;
    /// Those that `name` means where it stands. The nearest hide the others. If none is in sight, a header may have
    /// brought any of them in.
    std::vector<const Node*> meantBy(const Node& name) const;
    /// A call also finds the functions in the namespaces of its arguments' structs.
    std::vector<const Node*> functionsFor(const Node& name, const Values& arguments) const;
    /// The member functions that have a body, defined inside the struct or outside.
    std::vector<const Node*> methods(const Type& type, std::string_view name) const;
    std::vector<const Node*> constructors(const Type& type) const { return methods(type, type.declaration->text); }
    std::vector<const Node*> conversions(const Type& type) const { return methods(type, "operator"); }

    bool isAtFileScope(const Node& declaration) const { return m_atFileScope.contains(&declaration); }
    /// The scope whose names a declaration sees, besides file scope.
    ScopePointer scopeAround(const Node& declaration) const;

private:
    void add(const Node& item);

    Unit& m_unit;
    Budget& m_budget;
    Scopes& m_scopes;

    std::unordered_map<std::string_view, std::vector<const Node*>> m_byName;
    std::unordered_set<const Node*> m_atFileScope;
};

} // namespace coalescope::cuda
