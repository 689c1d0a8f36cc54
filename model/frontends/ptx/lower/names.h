#pragma once

#include <string>
#include <string_view>

namespace coalescope::ptx {

/// As C++ writes it: "void ns::scale<float, 4>(float*, int)". A name that is not mangled stays as it is.
std::string demangled(std::string_view symbol);
/// Without its result and its parameters: "ns::scale<float, 4>".
std::string qualifiedNameOf(std::string_view demangledName);
/// Only "scale".
std::string plainNameOf(std::string_view demangledName);

} // namespace coalescope::ptx
