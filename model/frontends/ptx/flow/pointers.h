#pragma once

// PTX does not say which numbers are addresses. This follows each variable's address and each 64-bit argument through
// the sums that it enters. It tells which arguments are pointers, and which arrays an access may be in.

#include "model/frontends/ptx/flow/inliner.h"

#include <optional>
#include <set>
#include <vector>

namespace coalescope::ptx {

/// What an address starts from: a variable in memory, or an argument of the kernel.
using Root = ParameterPlace;

class Pointers {
public:
    /// `declared` are the arguments that are known to be pointers.
    Pointers(const Module& module, const Body& body, std::set<Root> declared);

    /// The variables and pointers that an address may be made from.
    std::vector<Root> targetsOf(const Term& address) const;
    /// All that the kernel mentions.
    const std::set<Root>& all() const { return m_pointers; }
    /// A pointer that was picked from several arguments which are added to each other.
    const std::optional<Root>& guessed() const { return m_guessed; }

private:
    void connect(const Statement& statement);
    void addFlow(const Term& from, int to);
    void spread();
    std::set<Root> rootsOf(const Term& term) const;
    void choosePointers(const Body& body);

    const Module& m_module;
    std::vector<std::set<Root>> m_roots; ///< by register; the last stands for all that is stored in memory
    std::vector<std::vector<int>> m_flowsTo;
    std::set<Root> m_pointers;
    std::optional<Root> m_guessed;
};

} // namespace coalescope::ptx
