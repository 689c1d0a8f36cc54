#pragma once

#include "model/explain/diagnosis.h"
#include "model/explain/steps.h"
#include "model/inputs/tile/tileinput.h"
#include "model/workloads/shown.h"

#include <map>
#include <vector>

namespace coalescope {

// A request of a tile is told in the tile's own terms, and plays lane group by lane group.

const TileRequest& tileRequestOf(const Shown& shown);
/// The turn that needs the most wavefronts; the first of equals.
int worstTurnOf(const Service& service);
/// The banks of one turn that more than one wavefront visits, with the number of those.
std::map<int, int> contestedBanks(const Service& service, int turn);

/// As `diagnose`, but for a request of a tile it names the rows and columns that collide.
Diagnosis diagnoseShown(const Service& service, const Shown& shown);
/// In each step but the first, `first` is the turn.
std::vector<AnimationStep> tileStepsOf(const Service& service);

} // namespace coalescope
