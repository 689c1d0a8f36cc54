#include "model/kernel/lower/lowering.h"

#include <fmt/format.h>

namespace coalescope::lang {
namespace {

bool sameArgument(const Symbol& a, const Symbol& b)
{
    return a.type == b.type && a.value.operand.value == b.value.operand.value;
}

bool mentionsAuto(const Node& type)
{
    return type.kind == Syntax::Name
        ? type.text == "auto"
        : type.kind >= Syntax::PointerType && type.kind <= Syntax::ArrayType && mentionsAuto(type[0]);
}

} // namespace

Symbol Lowering::templateArgument(const Node& node)
{
    const auto symbol = node.kind == Syntax::Name && !node.has(Templated) ? lookUp(node) : std::nullopt;
    if (symbol && symbol->typeTemplate)
        return *symbol;
    if (const Type* type = tryType(node))
        return {.type = type};
    const Override constants(m_wantsConstant, true);
    const Value value = rvalue(node);
    if (value.type->is(Type::Kind::Opaque))
        return {.type = value.type};
    if (!value.type->is(Type::Kind::Closure) && (!value.type->isScalar() || !value.operand.isConstant()))
        fail(node, fmt::format("{} must be a constant", label(node)));
    return {value};
}

Lowering::Symbols Lowering::templateArguments(const Node& name)
{
    Symbols symbols;
    for (const Node* argument : name.children) {
        // An undeclared type that the kernel's own declarations have named is still that type.
        const Parameter* parameter = argument->kind == Syntax::Name ? m_parameters.find(argument->text) : nullptr;
        const bool isType = parameter && parameter->kind == Parameter::Kind::TemplateType && isUndeclared(*argument);
        symbols.push_back(isType ? Symbol{.type = typeOf(*argument)} : templateArgument(*argument));
    }
    return symbols;
}

void Lowering::bindGiven(const Node& parameters, const Symbols& arguments, Scope& scope)
{
    for (std::size_t i = 0; i < std::min(arguments.size(), parameters.children.size()); ++i) {
        Symbol symbol = arguments[i];
        const bool wantsType = parameters[i].kind == Syntax::Alias;
        const Node* declared = parameters[i].child(0);
        if (const Type* type = !wantsType && symbol.value.type ? m_types.builtIn(declared->text) : nullptr)
            symbol.value = convert(symbol.value, type, parameters[i]);
        if (wantsType ? symbol.type || symbol.typeTemplate : symbol.value.type != nullptr)
            scope.names.emplace_back(parameters[i].text, symbol);
    }
}

/// False if a parameter is left without a value.
bool Lowering::bindDefaults(const Node& parameters, const ScopePointer& scope)
{
    const Override inside(m_scope, scope);
    for (const Node* parameter : parameters.children) {
        const Node* preset = parameter->child(parameter->kind == Syntax::Alias ? 0 : 1);
        if (parameter->text.empty() || scope->find(parameter->text))
            continue;
        if (!preset)
            return false;
        bind(parameter->text, templateArgument(*preset));
    }
    return true;
}

/// Binds the `parameters` that `pattern` names and `scope` lacks. False if `actual` cannot have that form.
bool Lowering::deduce(const Node& pattern, const Symbol& actual, const Node& parameters, Scope& scope)
{
    const Type* type = actual.type;
    if (pattern.kind == Syntax::ReferenceType)
        return deduce(pattern[0], actual, parameters, scope);
    if (pattern.kind == Syntax::PointerType || pattern.kind == Syntax::ArrayType) {
        if (!type || !type->element)
            return false;
        if (pattern.kind == Syntax::ArrayType && pattern.child(1) && type->is(Type::Kind::Array))
            deduce(pattern[1], {number(Scalar::I32, constant(type->count))}, parameters, scope);
        return deduce(pattern[0], {.type = type->element}, parameters, scope);
    }
    if (pattern.kind != Syntax::Name || pattern.qualifier)
        return true;
    if (type && type->is(Type::Kind::Group) && pattern.child(0))
        return deduce(pattern[0], {number(Scalar::I32, constant(type->count))}, parameters, scope);
    for (std::size_t i = 0; type && i < std::min(pattern.children.size(), type->arguments.size()); ++i)
        deduce(pattern[i], type->arguments[i], parameters, scope);
    const auto isNamed = [&](const Node* parameter) { return parameter->text == pattern.text; };
    if (!scope.find(pattern.text) && std::any_of(parameters.children.begin(), parameters.children.end(), isNamed))
        scope.names.emplace_back(pattern.text, actual);
    return true;
}

/// Whether a specialised struct or function is the one for these arguments. Binds its own parameters in `scope`.
bool Lowering::matches(const Node& specialisation, const Symbols& arguments, const ScopePointer& scope)
{
    const Node& patterns = specialisation[specialisation.kind == Syntax::Struct ? 3 : 4];
    if (!specialisation.templateParameters || patterns.children.size() > arguments.size())
        return false;
    for (std::size_t i = 0; i < patterns.children.size(); ++i) {
        if (!deduce(patterns[i], arguments[i], *specialisation.templateParameters, *scope))
            return false;
    }
    if (!bindDefaults(*specialisation.templateParameters, scope))
        return false;
    const Override inside(m_scope, scope);
    for (std::size_t i = 0; i < patterns.children.size(); ++i) {
        if (!sameArgument(templateArgument(patterns[i]), arguments[i]))
            return false;
    }
    return true;
}

const Type* Lowering::instantiate(const Node& declaration, const Node& name)
{
    const Node& parameters = *declaration.templateParameters;
    const ScopePointer around = m_atFileScope.contains(&declaration) ? nullptr : m_scope;
    auto scope = std::make_shared<Scope>(Scope{around});
    Symbols given = templateArguments(name);
    for (std::size_t i = 0; i < std::min(given.size(), parameters.children.size()); ++i) {
        if (parameters[i].kind == Syntax::Alias && given[i].value.type)
            given[i] = {.type = typeOf(name[i])};
    }
    bindGiven(parameters, given, *scope);
    if (!bindDefaults(parameters, scope))
        fail(name, fmt::format("{} lacks a template argument", label(name)));
    if (declaration.kind == Syntax::Alias) {
        const Override inside(m_scope, scope);
        return typeOf(declaration[0]);
    }
    Symbols arguments;
    for (const auto& [parameter, symbol] : scope->names) {
        arguments.push_back(symbol);
        affect(symbol.value.operand.taint);
    }
    const Node* best = &declaration;
    for (const Node* other : globals(declaration)) {
        const auto own = std::make_shared<Scope>();
        if (other->kind != Syntax::Struct || !other->child(3) || !matches(*other, arguments, own))
            continue;
        if (best == &declaration
            || other->templateParameters->children.size() < best->templateParameters->children.size()) {
            best = other;
            scope = own;
        }
    }
    return structType(*best, scope, std::move(arguments));
}

/// How well an argument suits a parameter: 0 if not at all.
int Lowering::fit(const Node& parameter, const Value& argument)
{
    if (!argument.type || mentionsAuto(parameter[0]))
        return 3;
    const Type& wanted = *typeOf(parameter[0]);
    const Type& given = *argument.type;
    if (&wanted == &given || (wanted.element && wanted.element == given.element))
        return 4;
    if (wanted.is(Type::Kind::Opaque) || given.is(Type::Kind::Opaque)
        || (wanted.is(Type::Kind::Group) && given.is(Type::Kind::Group)))
        return 2;
    if (wanted.is(Type::Kind::Number) && given.is(Type::Kind::Number))
        return wanted.isInteger() == given.isInteger() && wanted.isSmallFloat == given.isSmallFloat ? 3 : 2;
    if (wanted.element && given.element)
        return wanted.element->is(Type::Kind::Void) || given.element->is(Type::Kind::Void)
                || wanted.element->bytes == given.element->bytes
            ? 1
            : 0;
    if (wanted.is(Type::Kind::Pointer) && given.isInteger())
        return argument.operand.is(0) || m_mode == Mode::Host;
    const bool isBase = given.base() == &wanted;
    const bool converts
        = wanted.declaration && given.is(Type::Kind::Number) && !methods(wanted, wanted.declaration->text).empty();
    return isBase || converts || (wanted.isScalar() && !methods(given, "operator").empty())
        || (wanted.scalar == Scalar::Bool && given.element);
}

std::optional<Lowering::Callee> Lowering::choose(const std::vector<const Node*>& functions, const ScopePointer& around,
                                                 const Symbols& given, const Values& arguments)
{
    std::optional<Callee> best;
    for (const Node* function : functions) {
        if (function->kind != Syntax::Function || !function->child(2) || function->child(4))
            continue;
        const std::vector<const Node*>& parameters = (*function)[1].children;
        const auto hasDefaults = [&](const Node* other) {
            return other->kind == Syntax::Function && (*other)[1].children.size() == parameters.size()
                && std::all_of((*other)[1].children.begin() + std::ssize(arguments), (*other)[1].children.end(),
                               [](const Node* p) { return p->child(1); })
                && (other == function || !other->child(2));
        };
        m_work += functions.size() / 16;
        const auto defaults = arguments.size() > parameters.size()
            ? functions.end()
            : std::find_if(functions.begin(), functions.end(), hasDefaults);
        if (defaults == functions.end())
            continue;
        Callee callee{function, std::make_shared<Scope>(Scope{around}), *defaults, 1};
        const Node* generic = function->templateParameters;
        if (generic)
            bindGiven(*generic, given, *callee.scope);
        for (std::size_t i = 0; generic && i < arguments.size(); ++i) {
            const Node& pattern = (*parameters[i])[0];
            const Type* type = arguments[i].type;
            if (type && type->is(Type::Kind::Array) && pattern.kind == Syntax::Name)
                type = m_types.pointerTo(type->element);
            if (type)
                deduce(pattern, {.type = type}, *generic, *callee.scope);
        }
        if (generic && !bindDefaults(*generic, callee.scope))
            continue;
        const Override inside(m_scope, callee.scope);
        for (std::size_t i = 0; i < arguments.size() && callee.score; ++i) {
            const int score = fit(*parameters[i], arguments[i]);
            callee.score = score ? callee.score + 2 * score : 0;
        }
        callee.score += callee.score && (!generic || generic->children.empty());
        if (callee.score > (best ? best->score : 0))
            best = callee;
    }
    if (!best || !best->function->templateParameters)
        return best;
    Symbols bound;
    for (const Node* parameter : best->function->templateParameters->children) {
        if (const Symbol* symbol = best->scope->find(parameter->text))
            bound.push_back(*symbol);
    }
    for (const Node* function : functions) {
        const auto own = std::make_shared<Scope>(Scope{around});
        if (function->kind == Syntax::Function && function->child(4) && function->child(2)
            && (*function)[1].children.size() == (*best->function)[1].children.size()
            && matches(*function, bound, own)) {
            for (const Symbol& symbol : bound)
                affect(symbol.value.operand.taint);
            return Callee{function, own, best->defaults};
        }
    }
    return best;
}

} // namespace coalescope::lang
