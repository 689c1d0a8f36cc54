#pragma once

#include "model/program/ir/kerneloptions.h"

namespace coalescope {

/// Reads "i * 7 % 64", "random:0..255:42" or "list:3,1,4". Throws InputError.
ArrayContents parseArrayContents(std::string_view text);
/// The text that `parseArrayContents` reads back.
std::string arrayContentsText(const ArrayContents& contents);

} // namespace coalescope
