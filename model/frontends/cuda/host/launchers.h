#pragma once

#include "model/frontends/cuda/syntax/unit.h"

#include <string_view>
#include <unordered_set>
#include <vector>

namespace coalescope::cuda {

/// The host functions that lead to a launch of one kernel, going by the names that they call.
class Launchers {
public:
    Launchers(const Unit& unit, FunctionNode kernel);

    /// Outermost first, since a caller knows the sizes that it passes down.
    const std::vector<FunctionNode>& functions() const { return m_functions; }
    /// Whether this very node launches the kernel, or calls a function that leads to its launch.
    bool leadsToLaunch(const Node& node) const;
    bool isAnywhereIn(const Node& code) const;
    /// By a loop, or from several places.
    bool mayLaunchAgain() const;
    /// A call that hands the kernel to a function which launches something. Null if there is none.
    const Node* indirectLaunch() const;

private:
    const Unit& m_unit;
    std::string_view m_kernel;
    std::unordered_set<std::string_view> m_names; ///< with that of the kernel
    std::vector<FunctionNode> m_functions;
};

} // namespace coalescope::cuda
