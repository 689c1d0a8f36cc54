#pragma once

#include "model/analysis/sweep.h"
#include "model/lessons/lesson.h"

#include <vector>

namespace coalescope {

/// One slider, or for a pattern two, that can meet the page's challenge. Empty if none was found. It does not look at
/// the page's solution, so it serves an assignment too. Throws InputError and Cancelled.
std::vector<SweepAxis> slidersThatSolve(const LessonPage& page, const Job& job = {});

} // namespace coalescope
