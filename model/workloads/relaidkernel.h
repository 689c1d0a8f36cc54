#pragma once

#include "model/program/ir/kernel.h"

#include <map>
#include <string>

namespace coalescope {

/// Makes the kernel's requests go where these relayouts, by array name, put the data. The other arrays stay where they
/// are. "shared" names all of shared memory, in bytes, unless an array has that name. Throws InputError.
Kernel relaid(Kernel kernel, const std::map<std::string, std::string>& relayouts);

} // namespace coalescope
