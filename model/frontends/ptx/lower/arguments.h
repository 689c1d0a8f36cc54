#pragma once

#include "model/frontends/ptx/flow/pointers.h"
#include "model/frontends/ptx/lower/signature.h"
#include "model/frontends/ptx/semantics/thread.h"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace coalescope::ptx {

/// The kernel's arguments, with their names and values. One goes by its name in the source, if that is here, and
/// otherwise as `param_2`. A place in a struct has its byte after that, as in `shape+8`.
class Arguments {
public:
    /// `signature` is used only if it fits. A value may also be given by position, or by the name in the PTX.
    Arguments(const Module& module, const Function& entry, const Body& body, std::vector<SourceParameter> signature,
              const std::map<std::string, std::string>& values, const std::map<std::string, std::string>& defaults);

    std::set<Root> declaredPointers() const;
    std::string nameOf(const ParameterPlace& place) const;
    /// Empty if the source does not say.
    std::string pointeeOf(const ParameterPlace& place) const;

    /// The offset that the user gave a pointer, and the taint of that parameter. Throws InputError.
    std::pair<std::int64_t, ir::Taint> offsetOf(const ParameterPlace& pointer, int elementBytes);
    /// The bits that a load of this type finds in an argument that is no pointer. Throws InputError.
    Operand bitsAt(const ParameterPlace& place, const DataType& type, const Kernel& kernel);

    /// Lists the parameters in the kernel, and warns of each invented value that matters.
    void finish(Kernel& kernel, ir::Taint steering);

private:
    std::size_t positionOf(int variable) const;
    std::string positionText(const ParameterPlace& place) const;
    std::map<std::string, std::string> byName(const std::map<std::string, std::string>& values) const;
    Operand valueOf(const ParameterPlace& place, const DataType& type, const Kernel& kernel);

    const Module& m_module;
    const Function& m_entry;
    std::vector<SourceParameter> m_signature; ///< one for each parameter
    ir::Parameters m_parameters;
};

} // namespace coalescope::ptx
