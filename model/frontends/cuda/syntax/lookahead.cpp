#include "model/frontends/cuda/syntax/lookahead.h"

#include "model/frontends/cuda/syntax/keywords.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace coalescope::cuda {

Lookahead::NameScope::NameScope(Lookahead& names)
    : m_names(names)
    , m_size(names.m_hidden.size())
{
}

Lookahead::NameScope::~NameScope()
{
    for (auto& hidden = m_names.m_hidden; hidden.size() > m_size; hidden.pop_back())
        m_names.m_kinds.find(hidden.back().first)->second = hidden.back().second;
}

void Lookahead::declare(std::string_view name, NameKind kind)
{
    m_hidden.emplace_back(name, std::exchange(m_kinds[name], kind));
}

NameKind Lookahead::kindOf(std::string_view name) const
{
    const auto found = m_kinds.find(name);
    if (found != m_kinds.end() && found->second != NameKind::Undeclared)
        return found->second;
    return isBuiltInTypeName(name) ? NameKind::Type : NameKind::Undeclared;
}

bool Lookahead::opensArguments(std::size_t at, NameKind kind) const
{
    if (!tokenAt(at).is("<") || kind == NameKind::Value)
        return false;
    const std::size_t end = m_tokens.afterAngles(at);
    if (!end || kind != NameKind::Undeclared)
        return end != 0;

    // `i < n && j > (m)` has the shape of a template, and is none.
    for (std::size_t i = at; i < end; ++i) {
        if (isOneOf(tokenAt(i).text, "&& || ?"))
            return false;
    }
    const bool isQualified = at >= 2 && tokenAt(at - 2).is("::");
    return isOneOf(tokenAt(end).text, "( :: { <<<") || isQualified || isTypeWord(tokenAt(at + 1).text);
}

/// For a place where a type may stand.
Lookahead::QualifiedName Lookahead::nameAt(std::size_t at) const
{
    NameKind kind = NameKind::Undeclared;
    for (at += tokenAt(at).is("::"); tokenAt(at).isWord(); ++at) {
        if (tokenAt(at).is("template"))
            ++at;
        kind = kindOf(tokenAt(at++).text);
        if (tokenAt(at).is("<") && kind != NameKind::Value)
            at = std::max(at, m_tokens.afterAngles(at));
        if (!tokenAt(at).is("::"))
            break;
    }
    return {at, kind};
}

std::size_t Lookahead::after(std::size_t at, std::string_view skippedWords) const
{
    while (isOneOf(tokenAt(at).text, skippedWords))
        ++at;
    return at;
}

/// The bracket of `float (*rows)[32]` or `int (*f)(int)`, and not that of `float(*p)`.
bool Lookahead::opensDeclarator(std::size_t at) const
{
    return tokenAt(at).is("(") && isOneOf(tokenAt(at + 1).text, "* &")
        && isOneOf(tokenAt(m_tokens.afterBrackets(at)).text, "[ (");
}

bool Lookahead::startsType(std::size_t at) const
{
    const Token& first = tokenAt(at);
    if (!first.isWord())
        return false;
    if (isSpecifier(first.text))
        return true;

    const QualifiedName name = isTypeWord(first.text) ? QualifiedName{at + 1, NameKind::Type} : nameAt(at);
    if (name.isType()) {
        // `T{…}` and `T(…)` are values.
        const Token& next = tokenAt(name.end);
        return !next.is("{") && (!next.is("(") || opensDeclarator(name.end));
    }
    // No expression ends in `*` or `&`, so `(Unknown*)` is a type.
    const std::size_t end = after(name.end, "* & const __restrict__");
    return name.kind == NameKind::Undeclared && end > name.end && isOneOf(tokenAt(end).text, ") > ,");
}

bool Lookahead::startsDeclaration(std::size_t at) const
{
    const Token& first = tokenAt(at);
    if (first.is("[") && tokenAt(at + 1).is("["))
        return true;
    if (!first.isWord() || isOneOf(first.text, "sizeof new delete throw not this"))
        return false;
    if (isSpecifier(first.text) || isTypeWord(first.text))
        return true;

    const QualifiedName name = nameAt(at);
    if (tokenAt(name.end).isWord())
        return !isOneOf(tokenAt(name.end).text, "and or");
    if (name.isType())
        return isOneOf(tokenAt(name.end).text, "* & &&") || opensDeclarator(name.end);
    // Nobody writes `a * b;` for the product.
    const std::size_t end = after(name.end, "* & const __restrict__ __restrict");
    return name.kind == NameKind::Undeclared && end > name.end && tokenAt(end).isWord()
        && isOneOf(tokenAt(end + 1).text, "= ; , :");
}

} // namespace coalescope::cuda
