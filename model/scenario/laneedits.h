#pragma once

#include "model/scenario/scenario.h"

// Edits of a table of lanes. `firstThread` is the thread in lane 0 of the warp that `lanes` refers to.
namespace coalescope {

void setLaneAddress(LanesInput& input, std::size_t thread, Address address);
/// A lane that is switched on again returns to the address it had.
void setLanesActive(LanesInput& input, std::size_t firstThread, LaneMask lanes, bool active);
void shiftLanes(LanesInput& input, std::size_t firstThread, LaneMask lanes, std::int64_t bytes);
/// The active ones among `lanes` trade addresses, first with last.
void reverseLanes(LanesInput& input, std::size_t firstThread, LaneMask lanes);

/// A table that makes this one request, with addresses relative to `origin`.
LanesInput lanesOf(const Request& request, Address origin);

} // namespace coalescope
