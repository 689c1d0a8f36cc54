#pragma once

#include "model/program/ir/program.h"
#include "model/program/run/shapes.h"

#include <cstdint>
#include <optional>
#include <span>

namespace coalescope::ir {

/// Decides when a warp has run for too long. A loop whose counter nears its bound gets more time than one that shows
/// no sign of ending.
class LoopWatch {
public:
    /// `loop` opens the outermost loop that the warp is in, and `work` is all that it has done. Throws LimitError.
    void check(const Program& program, const ProgramStep& loop, std::span<const WarpValue> registers,
               std::uint64_t work);

private:
    const ProgramStep* m_loop = nullptr;
    std::optional<double> m_firstGap; ///< from its counter to its bound, when it was first checked
    std::uint64_t m_firstWork = 0;
};

} // namespace coalescope::ir
