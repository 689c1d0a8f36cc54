#pragma once

#include "model/inputs/trace/records/reader.h"

/// The instruction lines of an Accel-Sim trace:
///     [ids] [source line] PC MASK count destinations OPCODE count sources WIDTH [MODE addresses] [tail]
namespace coalescope::tracing {

/// What the header and the first lines tell. The version does not fix the layout, so that is measured.
struct AccelSimDialect {
    int columnsBeforePc = 0; ///< the ids and the source line
    std::optional<int> tailWords;
    bool mayListIdleLanes = false; ///< tracer 3 or older, which may have the 2020 mask bug
    bool predatesMaskFix = false; ///< and from before NVBit 1.5.1, so it probably has
    Address sharedBase = 0;
    Address localBase = 0;

    bool linesHaveIds() const { return columnsBeforePc >= 4; }
    void measureLayout(std::span<const std::string_view> instructionLines);
};

/// Adds the line's requests to the batch, or a note of why not. Their launch, and in a grouped file their block and
/// warp, are left to the caller.
void readInstructionLine(const AccelSimDialect& dialect, const Line& line, Batch& batch);

} // namespace coalescope::tracing
