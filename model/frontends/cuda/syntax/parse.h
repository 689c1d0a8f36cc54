#pragma once

#include "model/frontends/cuda/syntax/unit.h"

#include <vector>

namespace coalescope::cuda {

/// Statements and declarations that cannot be read become Invalid nodes, since they may be host code.
const Node* parseFile(Unit& unit, const std::vector<Token>& tokens);

// These two throw InputError unless the tokens are just that.
const Node* parseExpression(Unit& unit, const std::vector<Token>& tokens);
const Node* parseType(Unit& unit, const std::vector<Token>& tokens);

} // namespace coalescope::cuda
