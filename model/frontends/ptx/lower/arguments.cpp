#include "model/frontends/ptx/lower/arguments.h"

#include "model/program/ir/limits.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

namespace coalescope::ptx {

namespace {

/// Triton leaves out an integer that equals 1, and adds up to two pointers of its own that the kernel does not use.
std::size_t parametersAddedByTriton(const Module& module, const Function& entry, const Body& body)
{
    std::size_t added = 0;
    for (auto parameter = entry.parameters.rbegin(); parameter != entry.parameters.rend() && added < 2;
         ++parameter, ++added) {
        const auto loadsIt = [&](const Statement& statement) {
            return loadedArgument(statement).value_or(ParameterPlace{-1}).variable == parameter->index();
        };
        if (!module.variables[parameter->index()].isPointer || std::ranges::any_of(body.statements, loadsIt))
            break;
    }
    return added;
}

std::vector<SourceParameter> fitted(std::vector<SourceParameter> signature, const Module& module, const Function& entry,
                                    const Body& body)
{
    const std::size_t count = entry.parameters.size();
    std::set<std::string> names;
    for (const SourceParameter& parameter : signature)
        names.insert(parameter.name);
    const std::size_t added = entry.directives.contains(".reqntid") ? parametersAddedByTriton(module, entry, body) : 0;
    if (names.size() != signature.size() || signature.size() + added != count)
        signature.clear();
    signature.resize(count);
    for (std::size_t position = 0; position < count; ++position) {
        if (signature[position].name.empty())
            signature[position].name = fmt::format("param_{}", position);
    }
    return signature;
}

} // namespace

Arguments::Arguments(const Module& module, const Function& entry, const Body& body,
                     std::vector<SourceParameter> signature, const std::map<std::string, std::string>& values,
                     const std::map<std::string, std::string>& defaults)
    : m_module(module)
    , m_entry(entry)
    , m_signature(fitted(std::move(signature), module, entry, body))
    , m_parameters(byName(values), byName(defaults))
{
}

std::map<std::string, std::string> Arguments::byName(const std::map<std::string, std::string>& values) const
{
    std::map<std::string, std::string> named;
    for (const auto& [key, value] : values) {
        const std::string head = key.substr(0, key.find('+'));
        const std::optional<std::int64_t> offset = head == key ? 0 : parseInteger(key.substr(head.size() + 1));
        std::string name = key;
        for (std::size_t position = 0; offset && position < m_signature.size(); ++position) {
            const Term& parameter = m_entry.parameters[position];
            if (head == std::to_string(position) || head == parameter.text || head == m_signature[position].name
                || head == fmt::format("param_{}", position))
                name = nameOf({parameter.index(), *offset});
        }
        // A slider sets the usual name, and outranks what the command line said under another.
        if (name == key || !named.contains(name))
            named[name] = value;
    }
    return named;
}

std::size_t Arguments::positionOf(int variable) const
{
    const auto found = std::ranges::find(m_entry.parameters, variable, &Term::index);
    if (found == m_entry.parameters.end())
        throw InputError(fmt::format("{} is used as an argument of the kernel, but it belongs to a call",
                                     inQuotes(m_module.variables[variable].name)),
                         {.line = m_module.variables[variable].line});
    return static_cast<std::size_t>(found - m_entry.parameters.begin());
}

std::string Arguments::positionText(const ParameterPlace& place) const
{
    const bool isInside = m_module.variables[place.variable].isArray || place.offset != 0;
    return std::to_string(positionOf(place.variable)) + (isInside ? fmt::format("+{}", place.offset) : "");
}

std::string Arguments::nameOf(const ParameterPlace& place) const
{
    const std::string position = positionText(place);
    return m_signature[positionOf(place.variable)].name
        + position.substr(std::min(position.find('+'), position.size()));
}

std::string Arguments::pointeeOf(const ParameterPlace& place) const
{
    return m_module.variables[place.variable].isArray ? std::string() : m_signature[positionOf(place.variable)].pointee;
}

std::set<Root> Arguments::declaredPointers() const
{
    std::set<Root> pointers;
    for (std::size_t position = 0; position < m_signature.size(); ++position) {
        const Variable& variable = m_module.variables[m_entry.parameters[position].index()];
        if (variable.isPointer || (m_signature[position].isPointer && !variable.isArray))
            pointers.insert({m_entry.parameters[position].index()});
    }
    return pointers;
}

std::pair<std::int64_t, ir::Taint> Arguments::offsetOf(const ParameterPlace& pointer, int elementBytes)
{
    const std::string name = nameOf(pointer);
    const std::int64_t offset = m_parameters.givenInteger(name).value_or(0);
    if (offset > ir::limits::typeBytes || offset < -ir::limits::typeBytes)
        throw InputError(fmt::format("the offset of {} must be within {} of 0", name, byteSize(ir::limits::typeBytes)));
    const ir::Taint taint = m_parameters.add({.name = name,
                                              .kind = Parameter::Kind::PointerOffset,
                                              .value = offset,
                                              .step = elementBytes,
                                              .position = positionText(pointer)});
    m_parameters.use(taint);
    return {offset, taint};
}

Operand Arguments::valueOf(const ParameterPlace& place, const DataType& type, const Kernel& kernel)
{
    Parameter parameter{.name = nameOf(place), .kind = Parameter::Kind::Argument, .position = positionText(place)};
    const std::string* given = m_parameters.given(parameter.name);
    const Scalar real = type.bytes == 8 ? Scalar::F64 : Scalar::F32;
    const bool isReal = !type.isInteger() || (given && holdsText(*given, "."));
    if (isReal && type.bytes >= 4) {
        const std::optional<double> value = given ? parseReal(*given) : 1.0;
        if (!value)
            throw InputError(fmt::format("the value of {}, {}, is not a number", parameter.name, inQuotes(*given)));
        const std::int64_t bits = floatBits(real, *value);
        parameter.value = evaluate(Op::Convert, Scalar::I64, bits, static_cast<int>(real));
        parameter.invented = !given;
        return constant(bits, m_parameters.add(parameter));
    }

    // A number without a name is most often a size, and so is one like the k of a product.
    const bool isNamed
        = parameter.name.size() > 1 && !parameter.name.starts_with("param_") && !holdsText(parameter.name, "+");
    const std::int64_t invented
        = type.bytes >= 4 ? ir::inventedValue(isNamed ? parameter.name : "n", kernel.grid, kernel.block) : 1;
    parameter.value = m_parameters.givenInteger(parameter.name).value_or(invented);
    parameter.invented = !given;
    const int bits = 8 * type.bytes;
    if (bits < 64 && (parameter.value >> bits > 0 || parameter.value >> (bits - 1) < -1))
        throw InputError(fmt::format("the value of {}, {}, does not fit its {}", parameter.name, parameter.value,
                                     counted(static_cast<std::uint64_t>(type.bytes), "byte")));
    return constant(parameter.value, m_parameters.add(parameter));
}

Operand Arguments::bitsAt(const ParameterPlace& place, const DataType& type, const Kernel& kernel)
{
    const Variable& variable = m_module.variables[place.variable];
    if (place.offset < 0 || place.offset > variable.bytes - type.bytes)
        throw InputError(fmt::format("a load reaches outside the parameter {}", inQuotes(variable.name)),
                         {{}, variable.line});
    if (!variable.isArray && variable.bytes <= 8) {
        const Operand whole = valueOf({place.variable}, variable.type, kernel);
        return constant(whole.value >> (8 * place.offset), whole.taint);
    }
    // A compiler may load two fields of a struct at once.
    const ParameterPlace upper{place.variable, place.offset + type.bytes / 2};
    if (type.bytes == 1 || type.bytes > 8 || !m_parameters.given(nameOf(upper)))
        return valueOf(place, type, kernel);
    const DataType half
        = *dataTypeNamed(std::array{"u8", "u16", "", "u32"}.at(static_cast<std::size_t>(type.bytes / 2 - 1)));
    const Operand low = bitsAt(place, half, kernel);
    const Operand high = bitsAt(upper, half, kernel);
    return constant(ir::addScaled(wrap(*half.scalar, low.value), high.value, std::int64_t{1} << (8 * half.bytes)),
                    low.taint | high.taint);
}

void Arguments::finish(Kernel& kernel, ir::Taint steering)
{
    m_parameters.affect(steering);
    kernel.parameters = m_parameters.list();
    // The compiler has dropped the load of an argument that the kernel does not use, and it may still be set.
    for (const Term& parameter : m_entry.parameters) {
        constexpr std::int64_t largestStruct = 4096;
        const Variable& variable = m_module.variables[parameter.index()];
        for (std::int64_t offset = 0; offset < (variable.isArray ? std::min(variable.bytes, largestStruct) : 1);
             ++offset) {
            if (const std::string name = nameOf({parameter.index(), offset}); m_parameters.given(name))
                m_parameters.allow(name);
        }
    }
    kernel.unusedValue = m_parameters.unusedValue(kernel.parameters);
    for (const Parameter& parameter : kernel.parameters) {
        if (parameter.invented && parameter.affectsAddresses)
            addWarning(kernel.warnings,
                       {Diagnostic::Kind::Invented,
                        fmt::format("the argument {} has no value, so {} is assumed", parameter.name, parameter.value),
                        {},
                        {parameter.name}});
    }
}

} // namespace coalescope::ptx
