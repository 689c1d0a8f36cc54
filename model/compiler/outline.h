// Finds the functions of a C++ source by its brackets alone, so that it works on code that the CUDA front end declines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace coalescope::compiler {

/// The text with spaces in place of its comments, strings and directives. Every other byte stays where it is.
std::string codeOnly(std::string_view source);

/// A function that is defined outside any class.
struct FunctionOutline {
    std::size_t begin = 0; ///< bytes of the source
    std::size_t end = 0;
    std::string head; ///< all before its body
    std::vector<std::string> namespaces; ///< the named ones around it, outermost first

    /// Empty for a specialisation or an operator.
    std::string name() const;
    bool isKernel() const;
    bool isForHostOnly() const;
    /// As declared: "typename T", "int N = 4".
    std::vector<std::string> templateParameters() const;
};

std::vector<FunctionOutline> functionsOf(std::string_view source);

/// Where `word` first stands as a whole word, from `from` on; npos if it does not.
std::size_t findWord(std::string_view code, std::string_view word, std::size_t from = 0);

} // namespace coalescope::compiler
