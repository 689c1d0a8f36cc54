#include "model/frontends/cuda/sema/overloads.h"

#include "model/frontends/cuda/sema/semantics.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace coalescope::cuda {

namespace {

bool mentionsAuto(const Node& type)
{
    if (const auto derived = as<DerivedTypeNode>(type))
        return mentionsAuto(derived->inner());
    return type.is(Syntax::Name) && type.text == "auto";
}

bool isWorseCallee(const Callee& a, const Callee& b)
{
    return std::pair(a.score, a.specificity) < std::pair(b.score, b.specificity);
}

} // namespace

Overloads::Overloads(Semantics& parts)
    : m_types(parts.compilation.types)
    , m_mode(parts.mode)
    , m_budget(parts.budget)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_parameterValues(parts.parameterValues)
    , m_globals(parts.globals)
    , m_typeResolver(parts.typeResolver)
    , m_templates(parts.templates)
{
}

Overloads::Fit Overloads::fit(const Type& wanted, const Value& argument) const
{
    const Type& given = *argument.type;
    const bool areGroups = wanted.isGroup() && given.isGroup();
    if (&wanted == &given || (wanted.element && wanted.element == given.element)
        || (areGroups && wanted.count == given.count))
        return ExactFit;
    if (wanted.isOpaque() || given.isOpaque() || areGroups)
        return Conversion;
    if (given.isInteger() && &wanted == m_types.promoted(&given))
        return Promotion;
    if (wanted.isNumber() && given.isNumber()) {
        const bool areAlike = wanted.isInteger() == given.isInteger() && wanted.isSmallFloat == given.isSmallFloat;
        return areAlike ? SameKindOfNumber : Conversion;
    }

    bool converts = false;
    if (wanted.element && given.element) {
        converts = wanted.element->isVoid() || given.element->isVoid() || wanted.element->bytes == given.element->bytes;
    } else if (wanted.isPointer() && given.isInteger()) {
        // In host code an undeclared name is taken for a number, and may be a pointer.
        converts = argument.operand.is(0) || m_mode == Mode::Host;
    } else {
        const bool isConstructed = wanted.declaration && given.isNumber() && !m_globals.constructors(wanted).empty();
        converts = given.base() == &wanted || isConstructed
            || (wanted.isScalar() && !m_globals.conversions(given).empty())
            || (wanted.scalar == Scalar::Bool && given.element);
    }
    return converts ? UnusualConversion : NoFit;
}

/// Whether an `enable_if` in the function's head rules it out. Its template parameters are in scope.
bool Overloads::isDisabled(FunctionNode function)
{
    std::vector<const Node*> types{function.returnType()};
    for (const TemplateParameterNode parameter : templateParametersOf(function))
        types.push_back(parameter.writtenType());
    for (const VariableNode parameter : function.parameters())
        types.push_back(&parameter.type());
    return std::any_of(types.begin(), types.end(),
                       [&](const Node* type) { return type && !m_templates.isEnabled(*type).value_or(true); });
}

/// The function itself or a prototype, whichever has defaults for the parameters past the arguments. Null if none.
const Node* Overloads::declarationWithDefaults(FunctionNode function, const std::vector<const Node*>& functions,
                                               std::size_t arguments) const
{
    m_budget.charge(functions.size() / 16);
    const std::size_t count = function.parameters().size();
    if (arguments > count)
        return nullptr;
    for (const Node* declaration : functions) {
        const auto other = as<FunctionNode>(declaration);
        if (!other || other->parameters().size() != count || (declaration != &function.node() && other->body()))
            continue;
        const NodeList<VariableNode> rest(other->parameters().nodes().subspan(arguments));
        if (std::all_of(rest.begin(), rest.end(), [](VariableNode parameter) { return parameter.initializer(); }))
            return declaration;
    }
    return nullptr;
}

/// False if a template parameter is left without a value.
bool Overloads::deduceParameters(FunctionNode function, const Symbols& given, const Values& arguments,
                                 const ScopePointer& scope)
{
    const TemplateParameters parameters = templateParametersOf(function);
    m_templates.bindGiven(parameters, given, *scope);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Node& pattern = function.parameters()[i].type();
        const Type* type = arguments[i].type;
        if (arguments[i].isArray() && pattern.is(Syntax::Name))
            type = m_types.pointerTo(type->element);
        if (type)
            m_templates.deduce(pattern, {.type = type}, parameters, *scope);
    }
    return m_templates.bindDefaults(parameters, scope);
}

/// Nothing if `function`, which is one of `functions`, cannot take the arguments.
std::optional<Callee> Overloads::candidate(FunctionNode function, const std::vector<const Node*>& functions,
                                           const ScopePointer& around, const Symbols& given, const Values& arguments)
{
    const bool isTemplate = function.node().isTemplate();
    const Node* defaults = declarationWithDefaults(function, functions, arguments.size());
    if (!defaults || (!isTemplate && !given.empty()))
        return std::nullopt;
    Callee callee{function, scopeInside(around), defaults};
    if (isTemplate && !deduceParameters(function, given, arguments, callee.scope))
        return std::nullopt;

    const auto inside = m_scopes.switchTo(callee.scope);
    bool isGeneric = !templateParametersOf(function).empty();
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Node& type = function.parameters()[i].type();
        const bool takesAny = !arguments[i].type || mentionsAuto(type);
        const Fit score = takesAny ? ExactFit : fit(*m_typeResolver.typeOf(type), arguments[i]);
        if (score == NoFit)
            return std::nullopt;
        callee.score += score;
        isGeneric |= mentionsAuto(type);
    }
    if (isTemplate && functions.size() > 1 && isDisabled(function))
        return std::nullopt;

    // A plain function beats every template that fits as well.
    const Nodes passed = function.parameters().nodes().first(arguments.size());
    callee.specificity = isGeneric ? m_templates.specificity(passed, templateParametersOf(function)) : INT32_MAX;
    return callee;
}

bool Overloads::readAlike(const Node& a, const Node& b) const
{
    const auto partsOf = [&](const Node& code) {
        std::vector<std::pair<Syntax, std::string_view>> parts;
        walk(code, [&](const Node& part) {
            for (const Node* name = &part; name; name = name->qualifier)
                parts.emplace_back(name->kind, name->text);
        });
        m_budget.charge(parts.size());
        return parts;
    };
    return partsOf(a) == partsOf(b);
}

/// As a member and its `const` twin mostly do.
bool Overloads::doAlike(FunctionNode a, FunctionNode b) const
{
    if (a.returnType() && b.returnType()
        && !readAlike(withoutReference(*a.returnType()), withoutReference(*b.returnType())))
        return false;
    return a.node().nameSpace == b.node().nameSpace && readAlike(a.parameterList(), b.parameterList())
        && readAlike(*a.body(), *b.body()) && readAlike(a.memberInitializerList(), b.memberInitializerList());
}

std::optional<Callee> Overloads::bestOf(const std::vector<Callee>& candidates)
{
    const auto best = std::max_element(candidates.begin(), candidates.end(), isWorseCallee);
    if (best == candidates.end())
        return std::nullopt;
    const FunctionNode chosen = best->function;
    const auto isRival = [&](const Callee& other) {
        return &other.function.node() != &chosen.node() && !isWorseCallee(other, *best)
            && !doAlike(chosen, other.function);
    };
    if (std::any_of(candidates.begin(), candidates.end(), isRival))
        m_reporter.guess(
            chosen,
            fmt::format("several overloads of {} suit a call equally well, and this one is taken", chosen.name()));
    return *best;
}

std::optional<Callee> Overloads::choose(const std::vector<const Node*>& functions, const ScopePointer& around,
                                        const Symbols& given, const Values& arguments)
{
    std::vector<Callee> candidates;
    for (const Node* function : functions) {
        // As in C++, a specialisation takes no part in the choice: it replaces the template that wins.
        if (!isFunctionDefinition(*function) || FunctionNode(*function).specialisation())
            continue;
        if (auto callee = candidate(FunctionNode(*function), functions, around, given, arguments))
            candidates.push_back(std::move(*callee));
    }
    std::optional<Callee> best = bestOf(candidates);
    if (best && best->function.node().isTemplate())
        return specialised(*best, functions, around);
    return best;
}

Callee Overloads::specialised(const Callee& general, const std::vector<const Node*>& functions,
                              const ScopePointer& around)
{
    Symbols bound;
    for (const TemplateParameterNode parameter : templateParametersOf(general.function)) {
        if (const Symbol* symbol = general.scope->find(parameter.name()))
            bound.push_back(*symbol);
    }
    for (const Node* declaration : functions) {
        const auto function = as<FunctionNode>(declaration);
        if (!function || !function->specialisation() || !function->body()
            || function->parameters().size() != general.function.parameters().size())
            continue;
        const ScopePointer own = scopeInside(around);
        if (m_templates.matches(*function, *function->specialisation(), bound, own)) {
            for (const Symbol& symbol : bound)
                m_parameterValues.affect(symbol.value.operand.taint);
            return {*function, own, general.defaults};
        }
    }
    return general;
}

std::optional<Callee> Overloads::chooseConversion(const Value& object, const Type* to, bool isExplicit)
{
    std::vector<Callee> candidates;
    for (const Node* conversion : m_globals.conversions(*object.type)) {
        Callee callee{FunctionNode(*conversion), scopeInside(object.type->scope)};
        const Node& written = *callee.function.returnType();
        if (conversion->isTemplate() && to)
            m_templates.deduce(written, {.type = to}, templateParametersOf(*conversion), *callee.scope);

        const auto inside = m_scopes.switchTo(callee.scope);
        const Type* result = mentionsAuto(written) ? m_types.opaque("auto") : m_typeResolver.typeOf(written);
        // Any value but 0, which would also suit a pointer.
        callee.score = to ? fit(*to, {result, constant(1)}) : int{result->isScalar()};
        // An explicit conversion that C++ would not use here stays as a last resort.
        if (conversion->has(Explicit) && !(isExplicit && callee.score == ExactFit))
            callee.score = callee.score == ExactFit ? 0 : -1;
        callee.specificity = !conversion->isTemplate();
        candidates.push_back(std::move(callee));
    }

    const auto isExact = [](const Callee& callee) { return callee.score == ExactFit; };
    if (!candidates.empty() && to && to->isStruct() && to->declaration
        && std::none_of(candidates.begin(), candidates.end(), isExact)
        && choose(m_globals.constructors(*to), to->scope, {}, {object}))
        return std::nullopt;
    return bestOf(candidates);
}

} // namespace coalescope::cuda
