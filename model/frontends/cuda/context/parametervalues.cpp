#include "model/frontends/cuda/context/parametervalues.h"

#include "model/frontends/cuda/context/passcontext.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

namespace {

Operand constantOfType(Scalar type, std::int64_t integer)
{
    return constant(evaluate(Op::Convert, type, integer, static_cast<int>(Scalar::I64)));
}

bool mayMeanThread(const Parameter& parameter)
{
    return parameter.kind == Parameter::Kind::FreeName
        && isOneOf(lowered(parameter.name), "i t x id idx index gid thread");
}

std::string assumptionAbout(const Parameter& parameter)
{
    if (parameter.kind == Parameter::Kind::TemplateType)
        return fmt::format("{} has no definition, so {} is assumed", parameter.name, parameter.typeName);

    std::string sentence = fmt::format("{} has no value, so {} is assumed", parameter.name, parameter.value);
    if (mayMeanThread(parameter))
        sentence += "; for the thread's index, write threadIdx.x";
    return sentence;
}

} // namespace

ParameterValues::ParameterValues(PassContext& parts)
    : m_compilation(parts.compilation)
    , m_unit(*parts.compilation.unit)
    , m_types(parts.compilation.types)
    , m_parameters(parts.compilation.parameters)
    , m_mode(parts.mode)
    , m_launch(parts.launch)
{
}

Operand ParameterValues::valueOf(const std::string& name, Parameter::Kind kind, const Type* type, const Operand* known,
                                 const Node& where)
{
    // The host code may have met the name first, and both passes must agree on it.
    const Parameter* earlier = m_parameters.find(name);
    const bool wasInvented = earlier && earlier->invented;

    Parameter parameter{name, kind};
    Operand value;
    if (m_parameters.given(name)) {
        value = givenValue(name, type);
    } else if (known) {
        value = *known;
        parameter.invented = wasInvented && (known->taint & m_parameters.taintOf(name));
    } else {
        std::int64_t invented = 1;
        if (wasInvented)
            invented = earlier->value;
        else if (type->isInteger() && type->scalar != Scalar::Bool)
            invented = inventedValue(name, m_launch.grid, m_launch.block);
        value = constantOfType(type->scalar, invented);
        parameter.invented = true;
    }

    parameter.value = evaluate(Op::Convert, Scalar::I64, value.value, static_cast<int>(type->scalar));
    m_firstUses.emplace(name, where.span);
    value.taint |= m_parameters.add(parameter);
    return value;
}

Operand ParameterValues::givenValue(const std::string& name, const Type* type)
{
    const Scalar scalar = type->scalar;
    if (const auto real = isFloat(scalar) ? parseReal(*m_parameters.given(name)) : std::nullopt)
        return constant(floatBits(scalar, *real));

    const std::int64_t integer = *m_parameters.givenInteger(name);
    const bool fits = isFloat(scalar) || wrap(scalar, integer) == integer;
    if (!fits && m_mode != Mode::Host)
        throw InputError(fmt::format("the value of {}, {}, does not fit its type, {}", name, integer, type->name));
    return constantOfType(scalar, integer);
}

const Type* ParameterValues::inventType(std::string_view name, const Node& where)
{
    m_firstUses.emplace(name, where.span);
    const bool counts = holdsAny(lowered(name), {"ind", "idx", "int", "size"});
    return m_types.of(counts ? Scalar::I32 : Scalar::F32);
}

void ParameterValues::affect(Taint taint)
{
    if (m_mode != Mode::Host)
        m_parameters.affect(taint);
}

void ParameterValues::warnOfInvented(const std::vector<Parameter>& parameters)
{
    for (const Parameter& parameter : parameters) {
        if (!parameter.invented || !parameter.affectsAddresses)
            continue;
        const auto use = m_firstUses.find(parameter.name);
        const Place place = use == m_firstUses.end() ? Place() : m_unit.source->place(use->second);
        addWarning(m_compilation.warnings,
                   {Diagnostic::Kind::Invented,
                    assumptionAbout(parameter),
                    place,
                    {parameter.name, {}, mayMeanThread(parameter) ? "threadIdx.x" : ""}});
    }
}

} // namespace coalescope::cuda
