#include "model/frontends/cuda/storage/unknowns.h"

#include "model/frontends/cuda/storage/storage.h"

#include <fmt/format.h>

#include <cassert>
#include <cstdint>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

Unknowns::Unknowns(Storage& parts)
    : m_unit(*parts.compilation.unit)
    , m_program(*parts.program)
    , m_builder(parts.builder)
{
    assert(m_program.causes.size() == notFollowed);
    m_program.causes.emplace_back().text
        = "a variable that has no value, is indexed out of range or is too large to follow";
}

int Unknowns::cause(const Node& node, std::string_view what, std::string_view name, const std::vector<int>& arrays)
{
    const auto [found, isNew] = m_known.try_emplace({&node, what, name}, static_cast<int>(m_program.causes.size()));
    if (isNew) {
        const std::int64_t line = m_unit.source->place(node.span).line;
        m_program.causes.push_back({fmt::format("{} (line {})", fmt::format(fmt::runtime(what), name), line), arrays});
    }
    return found->second;
}

Operand Unknowns::lackOfValue(const Node& node, std::string_view what, std::string_view name)
{
    const int lack = cause(node, what, name);
    m_program.causes[lack].isLackOfValue = true;
    return m_builder.unknown(lack);
}

Operand Unknowns::because(const Node& node, std::string_view what, std::string_view name)
{
    return m_builder.unknown(cause(node, what, name));
}

} // namespace coalescope::cuda
