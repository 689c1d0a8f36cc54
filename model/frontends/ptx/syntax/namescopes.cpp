#include "model/frontends/ptx/syntax/namescopes.h"

#include "model/text/wording.h"
#include "model/text/words.h"

#include <optional>
#include <ranges>
#include <utility>

namespace coalescope::ptx {

void NameScopes::beginBody(Body& body)
{
    m_body = &body;
    open();
}

void NameScopes::endBody()
{
    for (std::size_t i = 0; i < m_body->statements.size(); ++i) {
        Statement& statement = m_body->statements[i];
        if (!isOneOf(statement.name(), "bra brx"))
            continue;
        const std::string_view name = statement.operand(statement.name() == "brx" ? 1 : 0).text;
        statement.operands.back() = {.kind = Term::Kind::Label,
                                     .value = labelNamed(name, m_scopeOfStatement[i], statement.place()),
                                     .text = name};
    }
    for (const Table& table : m_tables) {
        for (const std::string_view name : table.targets)
            m_body->branchTargets[table.label].push_back(labelNamed(name, table.scope, {}));
    }
    m_scopes.resize(1);
    m_open.resize(1);
    m_scopeOfStatement.clear();
    m_tables.clear();
    m_body = nullptr;
}

void NameScopes::open()
{
    m_scopes.push_back({m_open.back()});
    m_open.push_back(static_cast<int>(m_scopes.size()) - 1);
}

void NameScopes::close()
{
    m_open.pop_back();
}

Term NameScopes::addRegister(Scope& scope, std::string_view name, ir::Scalar type)
{
    m_body->registers.push_back(type);
    return scope.names[name] = {.kind = Term::Kind::Register, .value = std::ssize(m_body->registers) - 1, .text = name};
}

Term NameScopes::declareRegister(std::string_view name, ir::Scalar type)
{
    return addRegister(m_scopes[m_open.back()], name, type);
}

Term NameScopes::declareInBody(std::string_view name)
{
    return addRegister(m_scopes[m_open.at(1)], name, ir::Scalar::I64);
}

void NameScopes::declareRegisters(std::string_view prefix, std::int64_t count, ir::Scalar type)
{
    m_scopes[m_open.back()].families[prefix] = {count, type};
}

Term NameScopes::declareVariable(std::string_view name, int index)
{
    return m_scopes[m_open.back()].names[name] = {.kind = Term::Kind::Variable, .value = index, .text = name};
}

int NameScopes::declareLabel(std::string_view name)
{
    m_body->labels.push_back(static_cast<int>(m_body->statements.size()));
    return m_scopes[m_open.back()].labels[name] = static_cast<int>(m_body->labels.size()) - 1;
}

void NameScopes::declareTable(std::string_view name, std::vector<std::string_view> labels)
{
    m_tables.push_back({declareLabel(name), m_open.back(), std::move(labels)});
}

Term NameScopes::find(std::string_view name)
{
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    const std::optional<std::int64_t> number = parseInteger(name.substr(digits));
    for (auto index = m_open.rbegin(); index != m_open.rend(); ++index) {
        Scope& scope = m_scopes[*index];
        if (const auto found = scope.names.find(name); found != scope.names.end())
            return found->second;
        const auto family = scope.families.find(name.substr(0, digits));
        if (number && family != scope.families.end() && *number < family->second.count)
            return addRegister(scope, name, family->second.type);
    }
    return {.text = name};
}

int NameScopes::labelNamed(std::string_view name, int scope, const Place& use) const
{
    for (; scope >= 0; scope = m_scopes[scope].parent) {
        if (const auto found = m_scopes[scope].labels.find(name); found != m_scopes[scope].labels.end())
            return found->second;
    }
    throw InputError("there is no label " + inQuotes(name), use);
}

} // namespace coalescope::ptx
