#pragma once

#include "model/advice/layout.h"
#include "model/advice/subject/subject.h"

namespace coalescope::advice {

/// Makes each part of a layout change in turn, and checks each. Throws InputError.
Change applyLayout(const Subject& subject, const LayoutChange& layout);

} // namespace coalescope::advice
