#include "model/frontends/cuda/sema/templates.h"

#include "model/frontends/cuda/sema/semantics.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_set>

namespace coalescope::cuda {

namespace {

bool sameArgument(const Symbol& a, const Symbol& b)
{
    return a.type == b.type && a.value.operand.value == b.value.operand.value;
}

} // namespace

Templates::Templates(Semantics& parts)
    : m_types(parts.compilation.types)
    , m_parameters(parts.compilation.parameters)
    , m_budget(parts.budget)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_parameterValues(parts.parameterValues)
    , m_evaluator(parts.evaluator)
    , m_globals(parts.globals)
    , m_names(parts.names)
    , m_typeResolver(parts.typeResolver)
    , m_structs(parts.structs)
{
}

Symbol Templates::argument(const Node& node)
{
    if (node.is(Syntax::Name) && !node.has(Templated)) {
        if (const auto symbol = m_names.lookUp(node); symbol && symbol->typeTemplate)
            return *symbol;
    }
    if (const Type* type = m_typeResolver.tryType(node))
        return {.type = type};

    const Value value = m_evaluator.constantExpression(node);
    // A name from a library may as well be a type.
    if (value.type->isOpaque())
        return {.type = value.type};
    if (!value.type->isClosure() && (!value.type->isScalar() || !value.operand.isConstant()))
        m_reporter.fail(node, fmt::format("{} must be a constant", m_reporter.label(node)));
    return {value};
}

Symbols Templates::argumentsOf(const Node& name)
{
    Symbols symbols;
    for (const Node* given : templateArgumentsOf(name)) {
        // An undeclared type that the kernel's own declarations have named is still that type.
        const Parameter* parameter = given->is(Syntax::Name) ? m_parameters.find(given->text) : nullptr;
        const bool isType
            = parameter && parameter->kind == Parameter::Kind::TemplateType && m_evaluator.isUndeclared(*given);
        symbols.push_back(isType ? Symbol{.type = m_typeResolver.typeOf(*given)} : argument(*given));
    }
    return symbols;
}

void Templates::bindGiven(TemplateParameters parameters, const Symbols& arguments, Scope& scope)
{
    for (std::size_t i = 0; i < std::min(arguments.size(), parameters.size()); ++i) {
        const TemplateParameterNode parameter = parameters[i];
        if (parameter.has(Pack)) {
            const auto rest
                = std::make_shared<const Symbols>(arguments.begin() + static_cast<std::ptrdiff_t>(i), arguments.end());
            scope.names.emplace_back(parameter.name(), Symbol{.pack = rest});
            return;
        }
        Symbol symbol = arguments[i];
        const bool suits = parameter.isType() ? symbol.type || symbol.typeTemplate : symbol.value.type != nullptr;
        if (!suits)
            continue;
        if (const Type* type = parameter.isType() ? nullptr : m_types.builtIn(parameter.writtenType()->text))
            symbol.value = m_evaluator.convert(symbol.value, type, parameter);
        scope.names.emplace_back(parameter.name(), symbol);
    }
}

bool Templates::bindDefaults(TemplateParameters parameters, const ScopePointer& scope)
{
    // A default may use the parameters before it.
    const auto inside = m_scopes.switchTo(scope);
    for (const TemplateParameterNode parameter : parameters) {
        if (parameter.name().empty() || scope->find(parameter.name()))
            continue;
        if (parameter.has(Pack)) {
            m_scopes.bind(parameter.name(), {.pack = std::make_shared<const Symbols>()});
            continue;
        }
        if (!parameter.defaultArgument())
            return false;
        m_scopes.bind(parameter.name(), argument(*parameter.defaultArgument()));
    }
    return true;
}

bool Templates::deduce(const Node& pattern, const Symbol& actual, TemplateParameters parameters, Scope& scope)
{
    const Type* type = actual.type;
    const auto countOfType = [&] { return Symbol{m_types.number(Scalar::I32, constant(type->count))}; };
    if (const auto derived = as<DerivedTypeNode>(pattern)) {
        if (pattern.is(Syntax::ReferenceType))
            return deduce(derived->inner(), actual, parameters, scope);
        if (!type || !type->element)
            return false;
        if (derived->extent() && type->isArray())
            deduce(*derived->extent(), countOfType(), parameters, scope);
        return deduce(derived->inner(), {.type = type->element}, parameters, scope);
    }
    if (!pattern.is(Syntax::Name) || pattern.qualifier)
        return true;

    const Nodes inner = templateArgumentsOf(pattern);
    if (type && type->isGroup() && !inner.empty())
        return deduce(*inner.front(), countOfType(), parameters, scope);
    for (std::size_t i = 0; type && i < std::min(inner.size(), type->arguments.size()); ++i)
        deduce(*inner[i], type->arguments[i], parameters, scope);

    const auto isNamed = [&](TemplateParameterNode parameter) { return parameter.name() == pattern.text; };
    if (!scope.find(pattern.text) && std::any_of(parameters.begin(), parameters.end(), isNamed))
        scope.names.emplace_back(pattern.text, actual);
    return true;
}

bool Templates::matches(const Node& declaration, const Node& specialisation, const Symbols& arguments,
                        const ScopePointer& scope)
{
    const Nodes patterns = templateArgumentsOf(specialisation);
    const TemplateParameters parameters = templateParametersOf(declaration);
    if (!declaration.isTemplate() || patterns.size() > arguments.size())
        return false;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        if (!deduce(*patterns[i], arguments[i], parameters, *scope))
            return false;
    }
    if (!bindDefaults(parameters, scope))
        return false;

    // With what was deduced put in, the patterns must give the arguments back.
    const auto inside = m_scopes.switchTo(scope);
    const Node* undecided = nullptr;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        const std::optional<bool> enabled = isEnabled(*patterns[i]);
        if (!enabled)
            undecided = patterns[i];
        else if (!*enabled || !sameArgument(argument(*patterns[i]), arguments[i]))
            return false;
    }
    if (undecided)
        m_reporter.guess(*undecided,
                         fmt::format("{} cannot be worked out, and is taken to hold", m_reporter.label(*undecided)));
    return true;
}

const Type* Templates::instantiate(const Node& declaration, const Node& name)
{
    const TemplateParameters parameters = templateParametersOf(declaration);
    const ScopePointer scope = scopeInside(m_globals.scopeAround(declaration));
    Symbols given = argumentsOf(name);
    for (std::size_t i = 0; i < std::min(given.size(), parameters.size()); ++i) {
        // An undeclared name was taken for a value, and only the parameter shows that it is a type.
        if (parameters[i].isType() && given[i].value.type)
            given[i] = {.type = m_typeResolver.typeOf(*templateArgumentsOf(name)[i])};
    }
    bindGiven(parameters, given, *scope);
    if (!bindDefaults(parameters, scope))
        m_reporter.fail(name, fmt::format("{} lacks a template argument", m_reporter.label(name)));

    if (const auto alias = as<AliasNode>(declaration)) {
        const auto inside = m_scopes.switchTo(scope);
        return m_typeResolver.typeOf(alias->type());
    }
    return bestInstance(StructNode(declaration), scope, completed(parameters, given, scope), name);
}

/// An argument for every parameter. One without a name is not in the scope, and still tells specialisations apart.
Symbols Templates::completed(TemplateParameters parameters, const Symbols& given, const ScopePointer& scope)
{
    const auto inside = m_scopes.switchTo(scope);
    Symbols arguments(parameters.size());
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (const Symbol* symbol = scope->find(parameters[i].name()))
            arguments[i] = *symbol;
        else if (i < given.size())
            arguments[i] = given[i];
        else if (parameters[i].defaultArgument())
            arguments[i] = argument(*parameters[i].defaultArgument());
        m_parameterValues.affect(arguments[i].value.operand.taint);
    }
    return arguments;
}

/// The most specific specialisation that matches, or else the primary template in `scope`.
const Type* Templates::bestInstance(StructNode primary, ScopePointer scope, Symbols arguments, const Node& name)
{
    StructNode best = primary;
    int mostParts = -1;
    bool isTied = false;
    for (const Node* declaration : m_globals.meantBy(primary)) {
        const auto other = as<StructNode>(declaration);
        const ScopePointer own = scopeInside(nullptr);
        if (!other || !other->specialisation() || !matches(*other, *other->specialisation(), arguments, own))
            continue;
        const TemplateParameters open = templateParametersOf(*other);
        const int parts = open.empty() ? INT32_MAX : specificity(templateArgumentsOf(*other->specialisation()), open);
        if (parts >= mostParts)
            isTied = parts == mostParts;
        if (parts > mostParts) {
            mostParts = parts;
            best = *other;
            scope = own;
        }
    }
    if (isTied)
        m_reporter.guess(best,
                         fmt::format("several specialisations suit {}, and this one is taken", m_reporter.label(name)));
    return m_structs.structType(best, scope, std::move(arguments));
}

std::optional<bool> Templates::isEnabled(const Node& type)
{
    const Nesting nesting = m_budget.enter(type);
    if (type.is(Syntax::PointerType) || type.is(Syntax::ReferenceType))
        return isEnabled(DerivedTypeNode(type).inner());
    const Node& trait = type.text == "type" && type.qualifier ? *type.qualifier : type;
    const Nodes written = templateArgumentsOf(trait);
    if (written.empty())
        return true;
    if (trait.text == "void_t")
        return std::nullopt;

    std::optional<bool> holds;
    m_evaluator.tryOut([&] {
        if (trait.text.starts_with("enable_if")) {
            holds = m_evaluator.integerConstant(*written.front()) != 0;
            return;
        }
        // An alias template may stand for an `enable_if`.
        const auto alias = as<AliasNode>(m_names.lookUp(trait).value_or(Symbol()).typeTemplate);
        if (!alias) {
            holds = true;
            return;
        }
        const Symbols given = argumentsOf(trait);
        const auto inside = m_scopes.enterInside(m_globals.scopeAround(*alias));
        bindGiven(templateParametersOf(*alias), given, *m_scopes.current());
        if (bindDefaults(templateParametersOf(*alias), m_scopes.current()))
            holds = isEnabled(alias->type());
    });
    return holds;
}

int Templates::specificity(Nodes patterns, TemplateParameters parameters) const
{
    // A parameter is free only the first time: `Pair<T, T>` says more than `Pair<T, U>`.
    std::unordered_set<std::string_view> unmet;
    for (const TemplateParameterNode parameter : parameters)
        unmet.insert(parameter.name());

    int parts = 0;
    for (const Node* pattern : patterns) {
        walk(pattern->is(Syntax::Variable) ? VariableNode(*pattern).type() : *pattern, [&](const Node& part) {
            const bool isFree = part.is(Syntax::Name) && (part.text == "auto" || unmet.erase(part.text));
            parts += !isFree && !part.is(Syntax::ReferenceType);
        });
    }
    m_budget.charge(static_cast<std::uint64_t>(parts) / 4);
    return parts;
}

} // namespace coalescope::cuda
