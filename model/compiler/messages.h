#pragma once

#include "model/support/diagnostic.h"

#include <string>
#include <string_view>
#include <vector>

namespace coalescope::compiler {

/// The errors among what nvcc, clang or their host compiler printed, with the files as they named them.
std::vector<Diagnostic> errorsIn(std::string_view output);

/// The header that an error says was not found; empty for any other error.
std::string missingHeaderOf(const Diagnostic& error);

/// Whether the compiler is too old or too new for the GPU or for the language standard that it was given.
bool refusesOptions(std::string_view output);

/// A source that did not compile. As an InputError it is the first of them.
class CompilerErrors : public InputError {
public:
    explicit CompilerErrors(std::vector<Diagnostic> errors);
    const std::vector<Diagnostic>& errors() const { return m_errors; }

private:
    std::vector<Diagnostic> m_errors;
};

} // namespace coalescope::compiler
