#pragma once

#include "model/frontends/cuda/context/compilation.h"

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

struct PassContext;
struct LaunchSize;

/// Gives each name that the user can set its value: the user's, or else the source's, or else an invented one.
class ParameterValues {
public:
    explicit ParameterValues(PassContext& parts);

    /// `known` is the source's value; null if it has none.
    Operand valueOf(const std::string& name, Parameter::Kind kind, const Type* type, const Operand* known,
                    const Node& where);
    /// A type for a name that nothing defines.
    const Type* inventType(std::string_view name, const Node& where);
    /// These parameters reach an address, a size or a condition of the kernel.
    void affect(Taint taint);

    /// Warns of each invented value that matters.
    void warnOfInvented(const std::vector<Parameter>& parameters);

private:
    Operand givenValue(const std::string& name, const Type* type);

    Compilation& m_compilation;
    Unit& m_unit;
    TypeTable& m_types;
    Parameters& m_parameters;
    const Mode& m_mode;
    const LaunchSize& m_launch;

    std::map<std::string, Span, std::less<>> m_firstUses;
};

} // namespace coalescope::cuda
