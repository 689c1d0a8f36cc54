#pragma once

// Most blocks and loop trips repeat others, moved by an offset that matters only modulo a line or a row of banks.
// Folding runs one block for a whole box of the grid. The Tracker proves as it goes how far that block stands for its
// neighbours, and the LoopFolder does the same for trips. What is left of the box, such as its ragged edge, is run in
// the same way. Nothing is sampled.

#include "model/program/run/launch.h"

#include <optional>

namespace coalescope {

struct FoldOptions {
    /// A step costs about as much here as this many do without folding. Folding is given up once it no longer pays.
    /// With 0 it goes on regardless.
    double costOfStep = 64;
};

/// The same totals and warnings as `countLaunch`. Nothing if the launch repeats too little. Throws InputError and
/// Cancelled.
std::optional<LaunchTotals> foldLaunch(const Kernel& kernel, const Job& job = {}, const FoldOptions& options = {});
/// Folded where that pays, and otherwise on all cores.
LaunchTotals countExactly(const Kernel& kernel, const Job& job = {});

} // namespace coalescope
