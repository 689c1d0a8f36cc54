#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

/// A built-in scalar or vector type of CUDA.
struct ElementType {
    std::string name;
    int bytes = 4;
    int alignment = 4;
    int components = 1;
};

/// The types to offer in a list, smallest first.
const std::vector<ElementType>& commonElementTypes();
/// Any scalar or vector type: "unsigned char", "uint16_t", "half2", "float3", "double4_32a".
std::optional<ElementType> findElementType(std::string_view name);
/// The same, but throws InputError.
ElementType elementTypeNamed(std::string_view name);

} // namespace coalescope
