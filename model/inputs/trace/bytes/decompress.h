#pragma once

#include "model/inputs/trace/bytes/bytesource.h"

namespace coalescope::tracing {

/// Unpacks xz, gzip and zstd, told by their first bytes, with any number of streams one after another.
/// Other data passes as it is.
Source decompressed(Source source);

} // namespace coalescope::tracing
