#include "model/frontends/cuda/host/entryarguments.h"

#include "model/frontends/cuda/lower/lowering.h"
#include "model/frontends/cuda/syntax/lexer.h"
#include "model/frontends/cuda/syntax/parse.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>

namespace coalescope::cuda {

EntryArguments::EntryArguments(Lowering& parts)
    : m_unit(*parts.compilation.unit)
    , m_globals(parts.globals)
    , m_types(parts.compilation.types)
    , m_parameters(parts.compilation.parameters)
    , m_mode(parts.mode)
    , m_builder(parts.builder)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_callStack(parts.callStack)
    , m_parameterValues(parts.parameterValues)
    , m_typeResolver(parts.typeResolver)
    , m_templates(parts.templates)
    , m_unknowns(parts.unknowns)
    , m_arrays(parts.arrays)
    , m_places(parts.places)
    , m_dataflow(parts.dataflow)
    , m_expressions(parts.expressions)
{
}

void EntryArguments::bind(FunctionNode function, const HostLaunch& launch)
{
    bindTemplate(function, launch);
    for (std::size_t i = 0; i < function.parameters().size(); ++i) {
        const VariableNode parameter = function.parameters()[i];
        const Type* type = m_typeResolver.typeOf(parameter.type());
        if (type->isArray())
            type = m_types.pointerTo(type->element);

        Value passed = i < launch.arguments.size() ? launch.arguments[i] : Value{};
        if (!passed.type && parameter.initializer() && m_mode != Mode::Host)
            passed = m_expressions.rvalue(*parameter.initializer());
        const bool isKnown = passed.type && passed.type->isScalar() && passed.operand.isConstant();
        if (!parameter.name().empty())
            m_scopes.bind(parameter.name(), {argument(parameter, type, isKnown ? &passed : nullptr)});
    }
}

void EntryArguments::bindOfFragment(VariableNode declaration)
{
    m_scopes.bind(declaration.name(), {argument(declaration, m_typeResolver.typeOf(declaration.type()), nullptr)});
}

void EntryArguments::bindTemplate(FunctionNode function, const HostLaunch& launch)
{
    if (!function.node().isTemplate())
        return;
    const TemplateParameters parameters = templateParametersOf(function);
    Scope launched;
    m_templates.bindGiven(parameters, launch.templateArguments, launched);
    for (std::size_t i = 0; i < std::min(launch.arguments.size(), function.parameters().size()); ++i) {
        const Type* type = launch.arguments[i].type;
        if (type && !type->isOpaque())
            m_templates.deduce(function.parameters()[i].type(), {.type = type}, parameters, launched);
    }

    for (const TemplateParameterNode parameter : parameters) {
        Symbol known;
        if (const Symbol* symbol = launched.find(parameter.name()))
            known = *symbol;
        else if (parameter.defaultArgument())
            known = m_templates.argument(*parameter.defaultArgument());
        if (const auto named = givenFunctionOrTemplate(parameter))
            known = *named;
        if (!parameter.name().empty())
            m_scopes.bind(parameter.name(), templateArgument(parameter, known));
    }
}

/// Nothing unless the user has set the parameter to the name of a function or a template.
std::optional<Symbol> EntryArguments::givenFunctionOrTemplate(TemplateParameterNode parameter)
{
    const std::string* text = m_parameters.given(parameter.name());
    if (!text)
        return std::nullopt;
    std::vector<Token> tokens = tokenizeAs(m_unit, *text, parameter.node().span);
    if (tokens.size() != 1 || !tokens.front().isWord() || m_globals.named(tokens.front().text).empty())
        return std::nullopt;
    tokens.push_back(m_unit.tokens.back());
    Symbol symbol = m_templates.argument(*parseExpression(m_unit, tokens));
    if (!symbol.typeTemplate && !(symbol.value.type && symbol.value.type->isClosure()))
        return std::nullopt;
    m_parameters.affect(m_parameters.add(
        {.name = std::string(parameter.name()), .kind = Parameter::Kind::TemplateType, .typeName = *text}));
    return symbol;
}

/// A type or a number is the user's to set, and starts as what is `known`.
Symbol EntryArguments::templateArgument(TemplateParameterNode parameter, const Symbol& known)
{
    if (known.typeTemplate || known.pack || (known.value.type && known.value.type->isClosure()))
        return known;
    if (parameter.isType())
        return {.type = m_typeResolver.parameterType(parameter.name(), known.type, parameter)};

    const Node& written = *parameter.writtenType();
    const Type* type = written.text == "auto" ? m_types.of(Scalar::I32) : m_typeResolver.typeOf(written);
    if (!type->isNumber())
        m_reporter.fail(
            parameter,
            fmt::format("{} has no value: set it to the name of a function, or launch the kernel in the source",
                        parameter.name()));
    const Operand value = m_parameterValues.valueOf(std::string(parameter.name()), Parameter::Kind::TemplateValue, type,
                                                    known.value.type ? &known.value.operand : nullptr, parameter);
    m_parameters.use(value.taint);
    return {{type, value}};
}

/// Each scalar in a struct is a parameter of its own, such as "A.width".
Value EntryArguments::argument(VariableNode declaration, const Type* type, const Value* passed)
{
    // Host code passes huge structs around, and more than 64 parameters cannot be told apart by their taint.
    const std::size_t mostFields = m_mode == Mode::Host ? 16 : 256;
    const Value variable = m_places.temporary(type, declaration);
    m_places.clobber(variable.operand, m_unknowns.because(declaration, "the argument {}", declaration.name()));
    for (const auto& [path, leaf] : type->namedLeaves(mostFields)) {
        const std::string name = std::string(declaration.name()) + path;
        const Operand value = leaf.type->isPointer() ? pointer(name, leaf.type, declaration, passed)
                                                     : number(name, leaf.type, declaration, passed);
        m_places.put(variable, {leaf.offset, leaf.type->scalar}, value);
    }
    return variable;
}

Operand EntryArguments::pointer(const std::string& name, const Type* type, VariableNode declaration,
                                const Value* passed)
{
    const std::int64_t address = passed ? passed->operand.value : 0;
    if (passed && !m_parameters.given(name)) {
        if (address == 0)
            return constant(0, m_parameters.taintOf(name));
        m_parameterValues.affect(passed->operand.taint);
    }
    return m_arrays.addPointee(name, type->element, &declaration.node(), address - regionStart(regionOf(address)));
}

Operand EntryArguments::number(const std::string& name, const Type* type, VariableNode declaration, const Value* passed)
{
    if (const auto symbol = passed && !type->isSmallFloat ? std::nullopt : m_dataflow.symbolFor(name, type->scalar))
        return *symbol;
    if (type->isSmallFloat) {
        m_parameters.allow(name);
        return m_unknowns.because(declaration, "the argument {}", declaration.name());
    }
    Operand known;
    if (passed)
        known = m_builder.convert(passed->operand, passed->type->scalar, type->scalar);
    const Operand value
        = m_parameterValues.valueOf(name, Parameter::Kind::Argument, type, passed ? &known : nullptr, declaration);
    // The host's values must fold, to give the launch. The kernel's must not, since a compiler does not know them.
    if (m_mode == Mode::Host)
        return value;
    if (m_callStack.outermost().function && type->isInteger())
        m_parameters.use(value.taint);
    return m_builder.atStart(Op::Given, value.value, value.taint);
}

} // namespace coalescope::cuda
