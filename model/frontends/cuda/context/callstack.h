#pragma once

#include "model/frontends/cuda/context/type.h"
#include "model/support/guards.h"

#include <map>
#include <utility>
#include <vector>

namespace coalescope::cuda {

/// A call that is being inlined, or the kernel itself.
struct ActiveCall {
    const Node* function = nullptr; ///< null for a fragment or a pattern
    int path = 0; ///< stands for the chain of calls that led here
    int depth = 0; ///< of the construct that `return` leaves
    const Type* returnType = nullptr; ///< null until `auto` is deduced
    bool returnsReference = false;
    Value result; ///< where all lanes return together
    Value slot; ///< a variable, where they do not
    int breakDepth = -1; ///< of the construct that `break` leaves; -1 outside any
    int continueDepth = -1;
};

class CallStack {
public:
    CallStack() = default;
    CallStack(const CallStack&) = delete;
    CallStack& operator=(const CallStack&) = delete;

    ActiveCall& current() { return *m_current; }
    ActiveCall& outermost() { return m_outermost; }
    [[nodiscard]] Override<ActiveCall*> enter(ActiveCall& call) { return {m_current, &call}; }

    /// The path of a call that is made from here. Each trip of an unrolled loop gets the same one, so that their
    /// accesses share a site.
    int pathOf(const Node& call)
    {
        const int unused = static_cast<int>(m_paths.size()) + 1;
        const auto [found, isNew] = m_paths.try_emplace({m_current->path, &call}, unused);
        if (isNew)
            m_origins.push_back(found->first);
        return found->second;
    }

    /// Where the calls that led here stand, innermost first.
    std::vector<Span> calls() const
    {
        std::vector<Span> spans;
        for (int path = m_current->path; path > 0; path = m_origins[path - 1].first)
            spans.push_back(m_origins[path - 1].second->span);
        return spans;
    }

private:
    ActiveCall m_outermost;
    ActiveCall* m_current = &m_outermost;
    std::map<std::pair<int, const Node*>, int> m_paths;
    std::vector<std::pair<int, const Node*>> m_origins; ///< of each path from 1: the path before it, and the call
};

} // namespace coalescope::cuda
