#pragma once

#include "model/scenario/scenario.h"

namespace coalescope {

/// What a new window shows.
Scenario starterScenario();
// These give an input that is still blank something that works.
void startKernel(UserInput& input);
void startLanes(UserInput& input);
void startTile(UserInput& input);

} // namespace coalescope
