#pragma once

#include "model/program/ir/program.h"
#include "model/program/run/launch.h"

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace coalescope::ir {

/// What went wrong while a kernel ran. Each finding is kept once, as it first occurred in the launch.
class Findings {
public:
    struct Description {
        std::string cause;
        std::vector<int> sites; ///< those whose requests it is about
        std::string subject = {};
    };

    /// `describe` returns a Description, and is called only for a new finding.
    template <typename Describe>
    void add(Diagnostic::Kind kind, Span span, std::uint64_t block, Describe describe)
    {
        const auto [found, isNew] = m_found.try_emplace({span, orderOf(kind)});
        if (isNew)
            found->second = {kind, block, describe()};
    }

    void merge(const Findings& other);
    /// In the order of the source.
    std::vector<Diagnostic> warnings(const Kernel& kernel) const;

private:
    struct Finding {
        Diagnostic::Kind kind = Diagnostic::Kind::Remark;
        std::uint64_t block = 0;
        Description description;
    };

    /// At one place, what clears `exact` comes first.
    static int orderOf(Diagnostic::Kind kind)
    {
        return kind == Diagnostic::Kind::OutOfRange ? INT32_MAX : static_cast<int>(kind);
    }

    std::map<std::pair<Span, int>, Finding> m_found;
};

/// "lane 3 of warp 1 in block 7", leaving out what the launch has only one of.
std::string laneInLaunch(const Kernel& kernel, int lane, const RequestPosition& position);

} // namespace coalescope::ir
