#pragma once

#include "model/advice/subject/subject.h"

namespace coalescope::advice {

/// Where a thread reads or writes `a[base]`, `a[base + 1]` and so on, in a run of statements or a short loop, moves
/// them as vectors through a per-thread array. Throws InputError if there is no such place where that is safe.
Change widenAccesses(const Subject& subject, int array);

} // namespace coalescope::advice
