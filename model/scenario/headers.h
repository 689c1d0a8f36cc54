#pragma once

#include "model/program/ir/kerneloptions.h"

#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

/// Reads the headers that a source includes, and those that they include, as a compiler finds them: a quoted name
/// beside the file that names it, and then any name in `folders`. `sourcePath` may be empty. A header that is not found
/// keeps the text that it has in `known`, if any. The toolkit's own headers are never read.
/// For PTX, it reads the sources that the kernels were written in.
Headers readHeaders(std::string_view source, const std::string& sourcePath, const std::vector<std::string>& folders,
                    const Headers& known = {});

} // namespace coalescope
