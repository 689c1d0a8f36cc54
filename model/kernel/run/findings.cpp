#include "model/kernel/run/findings.h"

#include "model/kernel/parameters.h"

#include <fmt/format.h>

namespace coalescope::lang {

void Findings::merge(const Findings& other)
{
    for (const auto& [key, finding] : other.m_found) {
        auto& kept = m_found.try_emplace(key, finding).first->second;
        kept = std::min(kept, finding);
    }
}

std::vector<Warning> Findings::warnings(const Source& source) const
{
    std::vector<Warning> all;
    for (const auto& [key, finding] : m_found)
        addWarning(all, {finding.second, source.place(key.first), key.second != Kind::OutOfRange});
    return all;
}

std::string laneInLaunch(const Kernel& kernel, int lane, const RequestPosition& position)
{
    return fmt::format("lane {}{}{}", lane, kernel.warpsPerBlock() > 1 ? fmt::format(" of warp {}", position.warp) : "",
                       kernel.grid.volume() > 1 ? fmt::format(" in block {}", position.block) : "");
}

} // namespace coalescope::lang
