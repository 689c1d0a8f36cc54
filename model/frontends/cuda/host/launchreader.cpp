#include "model/frontends/cuda/host/launchreader.h"

#include "model/frontends/cuda/host/hostvalues.h"
#include "model/frontends/cuda/lower/lowering.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace coalescope::cuda {

LaunchReader::LaunchReader(Lowering& lowering, HostValues& values, FunctionNode kernel)
    : m_lowering(lowering)
    , m_values(values)
    , m_kernel(kernel)
{
}

HostLaunch LaunchReader::read(LaunchNode launch)
{
    HostLaunch found;
    attempt([&] { found.grid = sizeOf(launch.grid()); });
    attempt([&] { found.block = sizeOf(launch.block()); });
    attempt([&] {
        const Operand bytes
            = launch.sharedBytes() ? m_lowering.expressions.rvalue(*launch.sharedBytes()).operand : Operand();
        if (bytes.isConstant() && bytes.value > 0)
            found.sharedBytes = static_cast<std::uint64_t>(bytes.value);
    });
    found.templateArguments = templateArgumentsOf(launch);
    found.arguments.resize(launch.arguments().size());
    for (std::size_t i = 0; i < found.arguments.size(); ++i)
        attempt([&] { found.arguments[i] = argumentOf(*launch.arguments()[i], m_kernel.parameters().find(i)); });
    return found;
}

HostLaunch::Size LaunchReader::sizeOf(const Node* written)
{
    if (!written)
        return {};
    const Type* dim3 = m_lowering.compilation.types.builtIn("dim3");
    const Value value = m_lowering.conversions.convert(m_lowering.expressions.lower(*written), dim3, *written);
    std::array<std::uint32_t, 3> extents{};
    Taint taint = 0;
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        const Operand extent = m_lowering.places.fetch(value, dim3->leaves()[axis]);
        if (!extent.isConstant() || extent.is(0))
            return {};
        extents[axis] = static_cast<std::uint32_t>(extent.value);
        taint |= extent.taint;
    }
    return {Dim3{extents[0], extents[1], extents[2]}, taint};
}

Symbols LaunchReader::templateArgumentsOf(LaunchNode launch)
{
    const Nodes written = cuda::templateArgumentsOf(launch.kernel());
    const TemplateParameters parameters = templateParametersOf(m_kernel);
    Symbols arguments(written.size());
    for (std::size_t i = 0; i < written.size() && !parameters.empty(); ++i) {
        // A pack comes last, and takes all that are left.
        const TemplateParameterNode parameter = parameters[std::min(i, parameters.size() - 1)];
        // A type from a header is left for the user to set.
        const bool isUnknownType = parameter.isType() && m_lowering.identifiers.isUndeclared(*written[i])
            && !m_lowering.compilation.types.builtIn(written[i]->text);
        if (!isUnknownType)
            attempt([&] { arguments[i] = m_lowering.templates.argument(*written[i]); });
    }
    return arguments;
}

Value LaunchReader::argumentOf(const Node& written, std::optional<VariableNode> parameter)
{
    // An undeclared name is as likely a pointer as a size: the kernel's own parameter says which.
    const bool points = parameter && !parameter->type().is(Syntax::Name);
    const Value value = points ? pointerOf(written, *parameter) : m_lowering.expressions.rvalue(written);
    // The host's variables and arrays mean nothing to the kernel's pass.
    return {value.type, value.operand.origins ? m_lowering.builder.unknown(Unknowns::notFollowed) : value.operand};
}

/// No constant where the pointer is taken to be the start of an allocation.
Value LaunchReader::pointerOf(const Node& written, VariableNode parameter)
{
    Compilation& compilation = m_lowering.compilation;
    Value value;
    const bool followed = attempt([&] {
        if (m_lowering.identifiers.isUndeclared(written))
            return;
        Value given = m_lowering.expressions.rvalue(written);
        const auto declared = as<DerivedTypeNode>(parameter.type());
        if (declared && (given.type->isNumber() || m_values.isAdvanced(given)))
            given = m_values.toPointer(
                given, compilation.types.pointerTo(m_lowering.typeResolver.typeOf(declared->inner())), false);
        if (given.type->isPointer())
            value = given;
    });

    const bool isUnplaced = followed ? HostValues::isAdrift(value.operand) : hasPart(written, HostValues::addsOffset);
    if (isUnplaced && !compilation.parameters.given(parameter.name())) {
        addWarning(compilation.warnings,
                   {Diagnostic::Kind::Invented,
                    fmt::format("the offset of {} in its allocation is not known, so 0 is assumed", parameter.name()),
                    compilation.unit->source->place(written.span),
                    {std::string(parameter.name())}});
    }
    // A pointer that is still null was allocated by code that could not be followed.
    if (isUnplaced || (value.operand.is(0) && !isOneOf(written.text, "nullptr NULL")))
        value.operand = m_lowering.builder.unknown(Unknowns::notFollowed);
    return value;
}

} // namespace coalescope::cuda
