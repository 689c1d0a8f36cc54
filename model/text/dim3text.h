#pragma once

#include "model/support/dim3.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace coalescope {

/// "32 × 8", without trailing ones.
std::string sizeText(const Dim3& size);

/// Reads "32,8", "(32, 8)", "32x8" or "32 × 8 × 1". Sizes left out are `least`, and none may be below it. Nothing for
/// any other text.
std::optional<Dim3> readDim3(std::string_view text, std::uint32_t least);
/// The same, but throws InputError.
Dim3 parseDim3(std::string_view text, std::uint32_t least = 1);

/// "3" or "(3, 1)": the place of an index in a grid or block, with as many coordinates as that has.
std::string positionText(const Dim3& size, std::uint64_t index);

} // namespace coalescope
