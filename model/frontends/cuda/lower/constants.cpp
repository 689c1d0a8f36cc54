#include "model/frontends/cuda/lower/constants.h"

#include "model/frontends/cuda/lower/lowering.h"
#include "model/frontends/cuda/syntax/literal.h"

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <vector>

namespace coalescope::cuda {

Constants::Constants(Lowering& parts)
    : m_unit(*parts.compilation.unit)
    , m_parameters(parts.compilation.parameters)
    , m_mode(parts.mode)
    , m_builder(parts.builder)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_parameterValues(parts.parameterValues)
    , m_places(parts.places)
    , m_expressions(parts.expressions)
    , m_variables(parts.variables)
{
}

std::int64_t Constants::integer(const Node& node)
{
    const auto wanted = want();
    const Value value = m_expressions.rvalue(node);
    if (!value.type->isInteger() || !value.operand.isConstant())
        m_reporter.fail(node, fmt::format("{} must be an integer constant", m_reporter.label(node)));
    m_parameterValues.affect(value.operand.taint);
    return value.operand.value;
}

Value Constants::adjustable(VariableNode declaration, Value value)
{
    const std::string name(declaration.name());
    const Type* owner = m_scopes.current()->owner;
    const bool isInTemplate = owner && !owner->arguments.empty();
    if (!value.type->isInteger() || isInTemplate)
        return value;

    // In host code even an unknown value, such as one from the command line, is the user's to set.
    const bool isKnown = value.operand.isConstant();
    const Parameter* namesake = m_parameters.find(name);
    if (m_mode != Mode::Host && (!isKnown || (namesake && namesake->kind != Parameter::Kind::Constant)))
        return value;
    if (isKnown && !m_parameters.given(name)) {
        // One that follows from other constants should go on following them.
        const Node* initializer = declaration.initializer();
        if (value.operand.taint || !initializer || !literalValue(m_unit, *initializer))
            return value;
    }
    value.operand = m_parameterValues.valueOf(name, Parameter::Kind::Constant, value.type,
                                              isKnown ? &value.operand : nullptr, declaration);
    return value;
}

Value Constants::global(VariableNode declaration, const Node& name)
{
    const Builder::Mark mark = m_builder.mark();
    const auto wanted = want();
    Value value = m_variables.define(declaration);
    const Type& type = *value.type;

    std::vector<Operand> scalars;
    for (const Leaf& leaf : type.leaves()) {
        scalars.push_back(value.isLvalue ? m_places.fetch(value, leaf) : value.operand);
        if (!scalars.back().isConstant())
            m_reporter.fail(name, fmt::format("the value of {} is not a constant that can be worked out", name.text));
    }
    m_builder.rollBack(mark);
    if (value.isLvalue)
        value.operand = m_builder.declareAtStart(type.leaves(), type.bytes, scalars);
    return value;
}

} // namespace coalescope::cuda
