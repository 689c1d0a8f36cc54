#pragma once

#include "model/analysis/reuse.h"
#include "views/scene/page.h"

namespace coalescope {

/// Step 0 is the cold start, each request is a step, and the last is the final write-back.
int lastStepOf(const BlockReplay& replay);

/// A block's requests on their way through L1 and L2, with the bytes moved before and after reuse.
Scene composeCacheView(const BlockReplay& replay, double time, const FigureParts& parts, const Theme& theme,
                       const QSizeF& room);

} // namespace coalescope
