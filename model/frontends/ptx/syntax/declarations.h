#pragma once

#include "model/frontends/ptx/syntax/module.h"
#include "model/frontends/ptx/syntax/namescopes.h"
#include "model/frontends/ptx/syntax/tokens.h"

#include <vector>

namespace coalescope::ptx {

/// Whether a directive such as `.shared` or `.reg` is next.
bool isAtDeclaration(const Tokens& tokens);
/// Reads `.shared .align 4 .b8 tile[256]` and declares its names. In a list of parameters it takes only one name.
std::vector<Term> readDeclaration(Tokens& tokens, NameScopes& scopes, std::vector<Variable>& variables, bool isInList);
/// A literal, after any minus sign.
Term readNumber(Tokens& tokens, bool isNegative);

} // namespace coalescope::ptx
