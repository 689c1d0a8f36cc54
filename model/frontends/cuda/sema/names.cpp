#include "model/frontends/cuda/sema/names.h"

#include "model/frontends/cuda/sema/semantics.h"

#include <fmt/format.h>

#include <optional>
#include <string_view>

namespace coalescope::cuda {

namespace {

bool declaresSymbol(const Node& declaration, std::string_view name)
{
    if (const auto structure = as<StructNode>(declaration))
        return !structure->specialisation();
    // `typedef struct Node Node;` adds nothing.
    if (const auto alias = as<AliasNode>(declaration))
        return !alias->type().is(Syntax::Name) || alias->type().text != name;
    return !declaration.is(Syntax::Function) && !declaration.is(Syntax::Invalid);
}

} // namespace

Names::Names(Semantics& parts)
    : m_budget(parts.budget)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_evaluator(parts.evaluator)
    , m_globals(parts.globals)
    , m_typeResolver(parts.typeResolver)
{
}

std::optional<Symbol> Names::lookUp(const Node& name)
{
    if (name.qualifier) {
        const Type* owner = m_typeResolver.tryType(*name.qualifier);
        // A qualifier that is no type is a namespace.
        if (!owner || owner->isOpaque())
            return lookUpGlobal(name);
        const Symbol* symbol = owner->scope ? owner->scope->find(name.text) : nullptr;
        return symbol ? std::optional(*symbol) : std::nullopt;
    }
    if (name.has(Rooted))
        return lookUpGlobal(name);

    for (const Scope* scope = m_scopes.current().get(); scope; scope = scope->parent.get()) {
        m_budget.charge(scope->names.size() / 64);
        if (const Symbol* symbol = scope->find(name.text))
            return *symbol;
        const auto field = scope->owner ? scope->owner->field(name.text) : std::nullopt;
        if (const Symbol* self = field ? m_scopes.local("this") : nullptr)
            return Symbol{m_evaluator.memberOf(self->value, *field, name)};
    }
    return lookUpGlobal(name);
}

std::optional<Symbol> Names::lookUpGlobal(const Node& name)
{
    const Node* first = nullptr;
    for (const Node* declaration : m_globals.meantBy(name)) {
        if (!declaresSymbol(*declaration, name.text))
            continue;
        if (!first)
            first = declaration;
        if (declaration->nameSpace != first->nameSpace) {
            m_reporter.guess(name,
                             fmt::format("{0} is declared in several namespaces, and is taken to be {1}{0}", name.text,
                                         first->nameSpace));
            break;
        }
    }
    if (!first)
        return std::nullopt;
    return globalSymbol(*first, name);
}

Symbol Names::globalSymbol(const Node& declaration, const Node& name)
{
    if (declaration.isTemplate())
        return {.typeTemplate = &declaration};

    auto found = m_globalSymbols.find(&declaration);
    if (found == m_globalSymbols.end()) {
        const auto outside = m_scopes.enterFileScope();
        const Nesting nesting = m_budget.enter(name);
        Symbol symbol;
        if (declaration.is(Syntax::Variable))
            symbol.value = m_evaluator.globalVariable(VariableNode(declaration), name);
        else
            symbol.type = m_typeResolver.declaredType(declaration);
        found = m_globalSymbols.emplace(&declaration, symbol).first;
    }
    const bool isEnumerator = declaration.is(Syntax::Enum) && declaration.text != name.text;
    return isEnumerator ? *found->second.type->scope->find(name.text) : found->second;
}

} // namespace coalescope::cuda
