#pragma once

#include "model/scenario/scenario.h"

namespace coalescope {

/// What a new window shows.
Scenario starterScenario();
/// Switches to `kind`. A kernel or table of lanes that is still blank gets something that works.
UserInput withStarter(UserInput input, InputKind kind);

} // namespace coalescope
