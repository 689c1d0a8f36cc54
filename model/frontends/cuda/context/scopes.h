#pragma once

#include "model/frontends/cuda/context/type.h"
#include "model/support/guards.h"

#include <memory>
#include <string_view>

namespace coalescope::cuda {

/// The scopes that are open where the pass stands. File scope is not among them: see Globals.
class Scopes {
public:
    /// Leaves the scope when it ends. `saved()` is the one that was current before.
    using Guard = Override<ScopePointer>;

    const ScopePointer& current() const { return m_current; }
    /// The one that holds the kernel's arguments.
    const ScopePointer& outermost() const { return m_outermost; }

    /// A new scope inside the current one.
    [[nodiscard]] Guard enterBlock() { return enterInside(m_current); }
    /// A new scope that sees nothing but file scope.
    [[nodiscard]] Guard enterFileScope() { return enterInside(nullptr); }
    [[nodiscard]] Guard enterInside(ScopePointer parent) { return switchTo(scopeInside(std::move(parent))); }
    [[nodiscard]] Guard switchTo(ScopePointer scope) { return {m_current, std::move(scope)}; }

    void bind(std::string_view name, const Symbol& symbol) { m_current->names.emplace_back(name, symbol); }
    /// Makes the names of another scope visible here, as those of a base or a plain enum are.
    void bindAllOf(const Scope& other)
    {
        m_current->names.insert(m_current->names.end(), other.names.begin(), other.names.end());
    }

    /// Null if no open scope has the name.
    const Symbol* local(std::string_view name) const
    {
        for (const Scope* scope = m_current.get(); scope; scope = scope->parent.get()) {
            if (const Symbol* symbol = scope->find(name))
                return symbol;
        }
        return nullptr;
    }

private:
    ScopePointer m_outermost = std::make_shared<Scope>();
    ScopePointer m_current = m_outermost;
};

} // namespace coalescope::cuda
