#include "model/frontends/cuda/sema/globals.h"

#include "model/frontends/cuda/sema/semantics.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace coalescope::cuda {

namespace {

/// How near a declaration is to a name: the length of the namespace in which the name finds it.
using Nearness = std::ptrdiff_t;
constexpr Nearness outOfSight = -1;
constexpr Nearness inOwnBlock = PTRDIFF_MAX;

/// "a::b::" for `a::b::name`.
std::string qualifiersOf(const Node& name)
{
    std::string path;
    for (const Node* part = name.qualifier; part; part = part->qualifier)
        path.insert(0, std::string(part->text) + "::");
    return path;
}

bool endsWithPath(std::string_view whole, std::string_view end)
{
    return whole == end || (!end.empty() && whole.ends_with(end) && whole[whole.size() - end.size() - 1] == ':');
}

/// The innermost namespace that holds both.
std::string_view commonNameSpace(std::string_view a, std::string_view b)
{
    const std::string_view same = a.substr(0, std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin());
    return same.substr(0, same.rfind(':') + 1);
}

/// `written` is the name's qualifiers.
Nearness nearnessOf(const Node& declaration, const Node& name, std::string_view written,
                    const std::vector<Using>& usings)
{
    const std::string home = std::string(declaration.nameSpace) + qualifiersOf(declaration);
    const std::string_view from = name.has(Rooted) ? std::string_view() : name.nameSpace;
    if (name.qualifier) {
        if (!endsWithPath(home, written))
            return outOfSight;
        const std::string_view around = std::string_view(home).substr(0, home.size() - written.size());
        return from.starts_with(around) ? std::ssize(around) + 1 : 0;
    }

    Nearness nearness = from.starts_with(home) ? std::ssize(home) : outOfSight;
    for (const Using& used : usings) {
        const bool isInForce = name.span.begin >= used.reach.begin && name.span.begin < used.reach.end
            && from.starts_with(used.nameSpace) && !(used.inBlock && name.has(Rooted));
        if (!isInForce || !endsWithPath(home, used.target))
            continue;
        if (used.name.empty())
            nearness = std::max(nearness, std::ssize(commonNameSpace(used.nameSpace, home)));
        else if (used.name == name.text)
            nearness = std::max(nearness, used.inBlock ? inOwnBlock : std::ssize(used.nameSpace));
    }
    return nearness;
}

} // namespace

Globals::Globals(Semantics& parts)
    : m_unit(*parts.compilation.unit)
    , m_budget(parts.budget)
    , m_scopes(parts.scopes)
{
    for (const Node* item : m_unit.items())
        add(*item);
    for (const Node* item : m_unit.prelude)
        add(*item);
}

void Globals::add(const Node& item)
{
    m_atFileScope.insert(&item);
    if (item.isDeclaration() && !item.text.empty()) {
        // A definition goes before a mere declaration.
        std::vector<const Node*>& same = m_byName[item.text];
        same.insert(!same.empty() && same.front()->has(Extern) ? same.begin() : same.end(), &item);
    }
    if (const auto unread = as<InvalidNode>(item)) {
        for (const Node* name : unread->possibleNames())
            m_byName[name->text].push_back(&item);
    }
    if (item.is(Syntax::Enum) && !item.has(Scoped)) {
        for (const VariableNode enumerator : EnumNode(item).enumerators())
            m_byName[enumerator.name()].push_back(&item);
    }
}

Nodes Globals::named(std::string_view name) const
{
    const auto found = m_byName.find(name);
    return found == m_byName.end() ? Nodes() : Nodes(found->second);
}

std::vector<const Node*> Globals::meantBy(const Node& name) const
{
    const Nodes all = named(name.text);
    if (all.empty() || (all.size() == 1 && !name.qualifier))
        return {all.begin(), all.end()};

    const std::string written = qualifiersOf(name);
    m_budget.charge(all.size() * (1 + m_unit.usings.size() / 4) / 4 + written.size() / 64);
    std::vector<const Node*> nearest;
    Nearness best = outOfSight;
    for (const Node* declaration : all) {
        const Nearness nearness = nearnessOf(*declaration, name, written, m_unit.usings);
        if (nearness > best)
            nearest.clear();
        best = std::max(best, nearness);
        if (nearness == best)
            nearest.push_back(declaration);
    }

    // `std::min` is not the source's own `min`.
    const bool fromLibrary
        = name.qualifier && isOneOf(name.qualifier->text, "std cg cooperative_groups wmma cub cuda thrust");
    if (best == outOfSight && fromLibrary)
        return {};
    return nearest;
}

std::vector<const Node*> Globals::functionsFor(const Node& name, const Values& arguments) const
{
    std::vector<const Node*> functions = meantBy(name);
    const Nodes all = named(name.text);
    if (functions.empty() || name.qualifier || name.has(Rooted) || functions.size() == all.size())
        return functions;

    const std::unordered_set<const Node*> inSight(functions.begin(), functions.end());
    for (const Node* function : all) {
        const auto isNeighbour = [&](const Value& argument) {
            const Type* type = argument.type && argument.type->element ? argument.type->element : argument.type;
            return type && type->isStruct() && type->declaration && type->declaration->nameSpace == function->nameSpace;
        };
        if (function->is(Syntax::Function) && !function->qualifier && !inSight.contains(function)
            && std::any_of(arguments.begin(), arguments.end(), isNeighbour))
            functions.push_back(function);
    }
    return functions;
}

std::vector<const Node*> Globals::methods(const Type& type, std::string_view name) const
{
    if (type.isClosure() && name == "operator()")
        return type.declaration->is(Syntax::Name) ? meantBy(*type.declaration) : std::vector{type.declaration};
    if (!type.isStruct() || !type.declaration)
        return {};

    const StructNode owner(*type.declaration);
    m_budget.charge(owner.members().size() / 16);
    std::vector<const Node*> found;
    for (const Node* member : owner.members()) {
        if (member->text == name && isFunctionDefinition(*member))
            found.push_back(member);
    }
    for (const Node* function : named(name)) {
        if (isFunctionDefinition(*function) && function->qualifier && function->qualifier->text == owner.name())
            found.push_back(function);
    }
    return found;
}

ScopePointer Globals::scopeAround(const Node& declaration) const
{
    return isAtFileScope(declaration) ? nullptr : m_scopes.current();
}

} // namespace coalescope::cuda
