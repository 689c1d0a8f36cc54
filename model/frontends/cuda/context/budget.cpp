#include "model/frontends/cuda/context/budget.h"

#include "model/frontends/cuda/context/passcontext.h"
#include "model/program/ir/limits.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <cstdint>

namespace coalescope::cuda {

Budget::Budget(PassContext& parts)
    : m_unit(*parts.compilation.unit)
    , m_builder(parts.builder)
{
}

Nesting Budget::enter(const Node& node)
{
    ++m_work;
    check(node, m_depth + 1);
    return descend();
}

void Budget::spend(const Node& node, std::uint64_t work)
{
    m_work += work;
    check(node, m_depth);
}

bool Budget::isHalfSpent() const
{
    return m_work > limits::loweringWork / 2 || m_builder.size() > limits::steps / 2;
}

void Budget::check(const Node& node, int depth) const
{
    if (depth > limits::loweringDepth)
        m_unit.exceed(node.span, fmt::format("the code is nested deeper than the limit of {}", limits::loweringDepth));
    if (m_work > limits::loweringWork || m_builder.size() > limits::steps)
        m_unit.exceed(
            node.span,
            fmt::format("with its calls inlined, the kernel is past the limit of {} steps", grouped(limits::steps)));
}

} // namespace coalescope::cuda
