#pragma once

#include "model/kernel/ir/program.h"
#include "model/kernel/launch.h"

namespace coalescope::lang {

/// What went wrong while a kernel ran. Each finding is kept once, as it first occurred in the launch.
class Findings {
public:
    enum class Kind : std::uint8_t { UnknownAddress, UnknownCondition, Misaligned, OutOfRange };

    /// `describe` returns the cause, and is called only for a new finding.
    template <typename Describe>
    void add(Kind kind, Span span, std::uint64_t block, Describe describe)
    {
        const auto [found, isNew] = m_found.try_emplace({span, kind});
        if (isNew)
            found->second = {block, describe()};
    }

    void merge(const Findings& other);
    std::vector<Warning> warnings(const Source& source) const;

private:
    std::map<std::pair<Span, Kind>, std::pair<std::uint64_t, std::string>> m_found;
};

/// "lane 3 of warp 1 in block 7", leaving out what the launch has only one of.
std::string laneInLaunch(const Kernel& kernel, int lane, const RequestPosition& position);

} // namespace coalescope::lang
