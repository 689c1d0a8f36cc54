#include "model/kernel/syntax/parser.h"

#include "model/kernel/limits.h"
#include "model/kernel/lower/types.h"
#include "model/support/wording.h"

#include <fmt/format.h>

namespace coalescope::lang {

Parser::Parser(Unit& unit, const std::vector<Token>& tokens)
    : m_unit(unit)
    , m_tokens(tokens)
    , m_closers(tokens.size(), static_cast<std::uint32_t>(tokens.size() - 1))
{
    // Braces pair up even when a round or square bracket between them is left open.
    std::vector<std::uint32_t> open;
    for (std::uint32_t i = 0; i < tokens.size(); ++i) {
        const char mark = tokens[i].kind == Token::Kind::Mark ? tokens[i].text[0] : ' ';
        if (mark == '(' || mark == '[' || mark == '{')
            open.push_back(i);
        while (mark == '}' && !open.empty() && !tokens[open.back()].is("{"))
            open.pop_back();
        if (!open.empty() && (mark == '}' || mark == ')' || mark == ']')
            && tokens[open.back()].text[0]
                == (mark == '}'       ? '{'
                        : mark == ')' ? '('
                                      : '[')) {
            m_closers[open.back()] = i;
            open.pop_back();
        }
    }
}

Parser::NameScope::NameScope(Parser& parser)
    : m_parser(parser)
    , m_size(parser.m_hidden.size())
{
}

Parser::NameScope::~NameScope()
{
    for (auto& hidden = m_parser.m_hidden; hidden.size() > m_size; hidden.pop_back())
        m_parser.m_names.find(hidden.back().first)->second = hidden.back().second;
}

const Token& Parser::take()
{
    const Token& token = peek();
    m_at += !atEnd();
    return token;
}

bool Parser::accept(std::string_view text)
{
    const bool found = peek().is(text);
    m_at += found;
    return found;
}

void Parser::expect(std::string_view text)
{
    if (!accept(text))
        unexpected(inQuotes(text));
}

void Parser::unexpected(std::string_view wanted) const
{
    m_unit.fail(peek().span,
                atEnd() ? fmt::format("expected {} at the end", wanted)
                        : fmt::format("expected {}, not {}", wanted, inQuotes(peek().text)));
}

void Parser::checkDepth() const
{
    if (m_depth > limits::nesting)
        m_unit.exceed(peek().span, fmt::format("the code is nested deeper than the limit of {}", limits::nesting));
}

Node* Parser::make(Syntax kind, std::size_t first, Nodes children, std::string_view text)
{
    const Token& begin = tokenAt(first);
    const Token& end = tokenAt(m_at > first ? m_at - 1 : first);
    Node& node = m_unit.nodes.emplace_back();
    node.kind = kind;
    node.span = begin.span.joined(end.span);
    node.flags = (begin.fromMacro || end.fromMacro ? FromMacro : 0U) | (begin.inMacroArgument ? InMacroArgument : 0U);
    node.taint = begin.taint;
    node.unroll = begin.unroll;
    node.text = text;
    node.children = std::move(children);
    node.nameSpace = m_nameSpace;
    return &node;
}

std::size_t Parser::afterBrackets(std::size_t at) const
{
    return std::min<std::size_t>(m_closers[std::min(at, m_closers.size() - 1)] + 1, m_tokens.size() - 1);
}

/// 0 if the `<` has no `>` that could close template arguments.
std::size_t Parser::afterAngles(std::size_t at) const
{
    constexpr int farthest = 200;
    for (int depth = 0, seen = 0; seen < farthest; ++seen) {
        const Token& token = tokenAt(at);
        if (token.kind == Token::Kind::End || (!token.isWord() && isOneOf(token.text, "; { } ) ] =")))
            break;
        depth += (token.is("<") && tokenAt(at - 1).isWord()) - token.is(">");
        at = token.is("(") || token.is("[") ? afterBrackets(at) : at + 1;
        if (depth <= 0)
            return at;
    }
    return 0;
}

bool Parser::opensArguments(std::size_t at, NameKind kind) const
{
    if (!tokenAt(at).is("<") || kind == NameKind::Value)
        return false;
    const std::size_t end = afterAngles(at);
    if (!end || kind != NameKind::Undeclared)
        return end != 0;
    for (std::size_t i = at; i < end; ++i) {
        if (isOneOf(tokenAt(i).text, "&& || ?"))
            return false;
    }
    return isOneOf(tokenAt(end).text, "( :: { <<<") || (at >= 2 && tokenAt(at - 2).is("::"))
        || isTypeWord(tokenAt(at + 1).text);
}

/// The end of a qualified name where a type may stand, and what its last part is.
std::size_t Parser::afterName(std::size_t at, NameKind& kind) const
{
    for (at += tokenAt(at).is("::"); tokenAt(at).isWord(); ++at) {
        at += tokenAt(at).is("template");
        kind = kindOf(tokenAt(at++).text);
        const std::size_t end = tokenAt(at).is("<") && kind != NameKind::Value ? afterAngles(at) : 0;
        at = end ? end : at;
        if (!tokenAt(at).is("::"))
            break;
    }
    return at;
}

Parser::NameKind Parser::kindOf(std::string_view name) const
{
    const auto found = m_names.find(name);
    if (found != m_names.end() && found->second != NameKind::Undeclared)
        return found->second;
    return isBuiltInTypeName(name) ? NameKind::Type : NameKind::Undeclared;
}

void Parser::declare(std::string_view name, NameKind kind)
{
    m_hidden.emplace_back(name, std::exchange(m_names[name], kind));
}

/// The bracket of `float (*rows)[32]` or `int (*f)(int)`, and not that of `float(*p)`.
bool Parser::opensDeclarator(std::size_t at) const
{
    return tokenAt(at).is("(") && isOneOf(tokenAt(at + 1).text, "* &")
        && isOneOf(tokenAt(afterBrackets(at)).text, "[ (");
}

/// In a cast, `sizeof` or template arguments.
bool Parser::startsType(std::size_t at) const
{
    const Token& first = tokenAt(at);
    if (!first.isWord())
        return false;
    if (isSpecifier(first.text))
        return true;
    NameKind kind = NameKind::Type;
    std::size_t end = isTypeWord(first.text) ? at + 1 : afterName(at, kind);
    if (kind == NameKind::Type || kind == NameKind::TypeTemplate) {
        return !tokenAt(end).is("{") && (!tokenAt(end).is("(") || opensDeclarator(end));
    }
    const std::size_t nameEnd = end;
    while (isOneOf(tokenAt(end).text, "* & const __restrict__"))
        ++end;
    return kind == NameKind::Undeclared && end > nameEnd && isOneOf(tokenAt(end).text, ") > ,");
}

bool Parser::startsDeclaration(std::size_t at) const
{
    const Token& first = tokenAt(at);
    if (first.is("[") && tokenAt(at + 1).is("["))
        return true;
    if (!first.isWord() || isOneOf(first.text, "sizeof new delete throw not this"))
        return false;
    if (isSpecifier(first.text) || isTypeWord(first.text))
        return true;
    NameKind kind = NameKind::Undeclared;
    std::size_t end = afterName(at, kind);
    if (tokenAt(end).isWord())
        return !isOneOf(tokenAt(end).text, "and or");
    if (kind == NameKind::Type || kind == NameKind::TypeTemplate) {
        return isOneOf(tokenAt(end).text, "* & &&") || opensDeclarator(end);
    }
    const std::size_t nameEnd = end;
    while (isOneOf(tokenAt(end).text, "* & const __restrict__ __restrict"))
        ++end;
    return kind == NameKind::Undeclared && end > nameEnd && tokenAt(end).isWord()
        && isOneOf(tokenAt(end + 1).text, "= ; , :");
}

const Node* Parser::file()
{
    Nodes items;
    // A fragment cut out of a kernel may end with that kernel's brace.
    do
        fileItems(items);
    while (accept("}"));
    return make(Syntax::Group, 0, std::move(items));
}

const Node* Parser::wholeExpression()
{
    const Node* node = expression();
    if (!atEnd())
        unexpected("an operator");
    return node;
}

const Node* Parser::wholeType()
{
    const Node* node = type();
    if (!atEnd())
        unexpected("the end of the type");
    return node;
}

const Node* parseFile(Unit& unit, const std::vector<Token>& tokens)
{
    return Parser(unit, tokens).file();
}

const Node* parseExpression(Unit& unit, const std::vector<Token>& tokens)
{
    return Parser(unit, tokens).wholeExpression();
}

const Node* parseType(Unit& unit, const std::vector<Token>& tokens)
{
    return Parser(unit, tokens).wholeType();
}

} // namespace coalescope::lang
