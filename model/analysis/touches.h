#pragma once

#include "model/analysis/launchreplay.h"

#include <string>
#include <vector>

namespace coalescope {

/// "k = 5", for the loops around a request; empty outside any.
std::string countersText(const LaunchReplay& replay, const IssuedRequest& issued);

/// A few lines on which threads touch a cell, and when. It runs the launch, or as much as it can in a moment.
std::string whoTouches(const LaunchReplay& replay, int array, ArrayCell cell);

struct Touch {
    int array = 0;
    Address address = 0;
    int bytes = 0;
};

/// What one thread of the shown block touches, as far as its first few thousand requests go.
std::vector<Touch> touchesOfThread(const LaunchReplay& replay, int thread);

} // namespace coalescope
