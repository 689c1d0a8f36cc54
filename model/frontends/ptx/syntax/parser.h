#pragma once

#include "model/frontends/ptx/syntax/module.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::ptx {

// Each throws InputError, with the line and column.

Module parseModule(std::string_view text);
/// The code of an `asm` statement. Its operands, `%0` and so on, are the first registers.
Body parseInline(std::string_view code, std::span<const std::string> operandNames);

/// Whether the first word of a text, after its comments, is one that only PTX begins with. It does not throw.
bool isPtx(std::string_view text);

} // namespace coalescope::ptx
