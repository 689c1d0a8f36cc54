#pragma once

#include "model/frontends/cuda/syntax/unit.h"

#include <string_view>
#include <vector>

namespace coalescope::cuda {

/// The tokens of a part of the source, with an End token. `>` always stands alone, as it may close a template.
std::vector<Token> tokenize(Unit& unit, Span part);
/// The same for text that stands in for `span`, without the End token.
std::vector<Token> tokenizeAs(Unit& unit, std::string_view text, Span span);

} // namespace coalescope::cuda
