#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace coalescope::ptx {

/// A parameter as the source declares it.
struct SourceParameter {
    std::string name;
    bool isPointer = false;
    std::string pointee = {}; ///< "float", without `const` and its kin
};

/// The parts of a list in brackets that opens at the start of `text`, without comments and default values. Empty if it
/// is not closed.
std::vector<std::string> declarationsIn(std::string_view text);
/// "n" for "const int n" and "x" for "float x[4]".
std::string declaredNameOf(std::string_view declaration);
/// Of the first function with this name in CUDA or in Python. Triton's `constexpr` ones are left out.
std::vector<SourceParameter> signatureIn(std::string_view source, const std::string& function);

} // namespace coalescope::ptx
