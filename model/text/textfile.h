#pragma once

#include "model/text/encoding.h"

#include <cstdint>
#include <fstream>
#include <string>

namespace coalescope {

// Paths are UTF-8. Each function throws InputError, naming the file and the reason.

std::ifstream openFile(const std::string& path);
/// A file of more than `limit` bytes is refused.
std::string readFileBytes(const std::string& path, std::uint64_t limit);
std::string readTextFile(const std::string& path, std::uint64_t limit);

} // namespace coalescope
