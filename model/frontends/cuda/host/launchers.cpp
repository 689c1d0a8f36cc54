#include "model/frontends/cuda/host/launchers.h"

#include <algorithm>
#include <string_view>
#include <unordered_set>

namespace coalescope::cuda {

namespace {

/// The name that a launch or a call starts; empty for any other node.
std::string_view startedBy(const Node& node)
{
    if (const auto launch = as<LaunchNode>(node))
        return launch->kernel().text;
    return node.is(Syntax::Call) ? CallNode(node).callee().text : std::string_view();
}

/// A macro's `do … while (0)` is no loop.
bool runsOnce(const Node& loop)
{
    return loop.is(Syntax::DoWhile) && isOneOf(LoopNode(loop).condition()->text, "0 false");
}

} // namespace

Launchers::Launchers(const Unit& unit, FunctionNode kernel)
    : m_unit(unit)
    , m_kernel(kernel.name())
    , m_names{m_kernel}
{
    constexpr int mostLevels = 4;
    for (int level = 0; level < mostLevels; ++level) {
        for (const Node* item : unit.items()) {
            if (item->is(Syntax::Function) && !item->has(GlobalSpace) && !m_names.contains(item->text)
                && isAnywhereIn(*item)) {
                m_functions.insert(m_functions.begin(), FunctionNode(*item));
                m_names.insert(item->text);
            }
        }
    }
}

bool Launchers::leadsToLaunch(const Node& node) const
{
    const std::string_view name = startedBy(node);
    return !name.empty() && m_names.contains(name) && node.is(Syntax::Launch) == (name == m_kernel);
}

bool Launchers::isAnywhereIn(const Node& code) const
{
    return hasPart(code, [&](const Node& part) { return leadsToLaunch(part); });
}

const Node* Launchers::indirectLaunch() const
{
    std::unordered_set<std::string_view> launching;
    for (const Node* item : m_unit.items()) {
        if (item->is(Syntax::Function) && hasPart(*item, [](const Node& part) { return part.is(Syntax::Launch); }))
            launching.insert(item->text);
    }
    const Node* found = nullptr;
    walk(*m_unit.root, [&](const Node& part) {
        if (found || !part.is(Syntax::Call) || !launching.contains(startedBy(part)))
            return;
        const Nodes arguments = CallNode(part).arguments();
        if (std::any_of(arguments.begin(), arguments.end(),
                        [&](const Node* argument) { return argument->is(Syntax::Name) && argument->text == m_kernel; }))
            found = &part;
    });
    return found;
}

bool Launchers::mayLaunchAgain() const
{
    std::unordered_set<std::string_view> seen;
    return hasPart(*m_unit.root, [&](const Node& part) {
        if (part.isLoop())
            return !runsOnce(part) && isAnywhereIn(part);
        const std::string_view name = startedBy(part);
        return !name.empty() && m_names.contains(name) && !seen.insert(name).second;
    });
}

} // namespace coalescope::cuda
