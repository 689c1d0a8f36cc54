#pragma once

#include "model/program/run/launch.h"

#include <cstdint>

namespace coalescope {

/// For finding how far a warp reaches. Of a long loop that repeats itself it visits only the first trips and the last,
/// between which all addresses move evenly. Any other warp is run up to `most` requests. A request may be visited
/// twice. Returns how many the warp makes, or else `most`.
std::uint64_t visitEndsOfWarp(const Kernel& kernel, std::uint64_t block, int warp, std::uint64_t most,
                              const std::function<void(const IssuedRequest&)>& visit, const Job& job);

} // namespace coalescope
