// What an installed compiler is given, and the input that its PTX becomes. app/session/compiler runs the compiler.
#pragma once

#include "model/compiler/outline.h"
#include "model/scenario/scenario.h"
#include "model/support/diagnostic.h"

#include <optional>
#include <string>
#include <vector>

namespace coalescope::compiler {

/// A source with the user's choices written into it: template arguments, macros and constants. The other choices, and
/// the launch of the host code if our own front end finds it, go on to the PTX.
class Order {
public:
    /// Throws InputError.
    Order(const UserInput& input, const Architecture& gpu);

    /// The whole file to compile, after a `prelude`. Its lines are reported as those of `fileName`.
    std::string text(std::string_view prelude) const;
    const std::string& fileName() const { return m_fileName; }
    /// Those that travel with the source, and a stand-in for each that is missing.
    const Headers& headers() const { return m_headers; }

    /// Whether a header among those was changed, so that it must be found before the one on disk.
    bool hasEditedHeaders() const { return m_hasEditedHeaders; }
    bool needsCpp20() const;

    /// Changes what will be compiled so that these errors go away, if that leaves the kernel alone: it does without a
    /// header that was not found, and without host code. False if there is nothing more to try.
    bool avoid(const std::vector<Diagnostic>& errors);
    /// clang is used without a toolkit, so nothing declares what the host code calls.
    void prepareForClang();
    const std::vector<std::string>& missingHeaders() const { return m_missing; }

    /// Throws InputError if the kernel is not in it.
    UserInput inputFrom(std::string ptx) const;

private:
    void findKernel();
    void takeFromSource(const Architecture& gpu);
    void chooseInstance();
    void writeValues();
    bool doWithout(const std::string& header);
    std::string probes() const;
    std::string assumptions() const;

    UserInput m_input;
    std::string m_fileName;
    std::string m_source;
    Headers m_headers;
    std::vector<std::string> m_missing;
    bool m_hasEditedHeaders = false;
    bool m_hadHostErrors = false;
    bool m_isForClang = false;
    bool m_keepsAllKernels = false; ///< none was chosen, so the user may choose in the PTX
    KernelOptions m_options; ///< what is left for the PTX
    std::optional<FunctionOutline> m_kernel;
    std::vector<std::string> m_arguments;
    std::map<std::string, std::string> m_fromSource; ///< arguments, of the template too, that the host code gives
    std::string m_instance; ///< "scale<float, 4>"; empty where the source itself must make the kernel
    std::string m_unset; ///< a template parameter that has no value
    std::vector<std::string> m_fields; ///< values such as "size.x", whose offsets only the compiler knows
};

} // namespace coalescope::compiler
