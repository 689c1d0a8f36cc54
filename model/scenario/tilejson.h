#pragma once

#include "model/json/jsonfield.h"
#include "model/scenario/scenario.h"

#include <string>

namespace coalescope {

// The Tile input as JSON, for the table in inputforms.cpp.
Json tileJson(const UserInput& input, const std::string& folder);
void readTile(const JsonField& object, UserInput& input);

} // namespace coalescope
