#pragma once

#include "model/frontends/cuda/syntax/unit.h"
#include "model/program/ir/builder.h"
#include "model/support/guards.h"

#include <cstdint>

namespace coalescope::cuda {

struct PassContext;

/// Keeps a pass within its limits of time, depth and size, whatever the source. Work is counted and not timed, so that
/// the same source gets the same answer on every machine.
class Budget {
public:
    explicit Budget(PassContext& parts);

    /// One level deeper for as long as the result lives, and one unit of work. Throws LimitError.
    [[nodiscard]] Nesting enter(const Node& node);
    /// The same without work. The next `spend` checks it.
    [[nodiscard]] Nesting descend() { return Nesting(m_depth); }
    /// Throws LimitError, which points at `node`.
    void spend(const Node& node, std::uint64_t work = 1);
    /// Work that the next `spend` checks.
    void charge(std::uint64_t work) { m_work += work; }

    std::uint64_t work() const { return m_work; }
    /// From here on, loops stay rolled, so that the rest of the kernel still fits.
    bool isHalfSpent() const;

private:
    void check(const Node& node, int depth) const;

    Unit& m_unit;
    Builder& m_builder;

    int m_depth = 0;
    std::uint64_t m_work = 0;
};

} // namespace coalescope::cuda
