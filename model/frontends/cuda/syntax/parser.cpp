// The parser's entry points, and how it makes a node. The grammar is in the files named parse….cpp.

#include "model/frontends/cuda/syntax/parser.h"

#include "model/frontends/cuda/syntax/parse.h"
#include "model/program/ir/limits.h"

#include <fmt/format.h>

#include <string_view>
#include <vector>

namespace coalescope::cuda {

Parser::Parser(Unit& unit, const std::vector<Token>& tokens)
    : TokenCursor(unit, tokens)
    , m_names(*this)
{
}

/// Counts one level of the recursion, which must stop well before the stack is used up.
Nesting Parser::descend()
{
    if (m_depth >= limits::nesting)
        m_unit.exceed(peek().span, fmt::format("the code is nested deeper than the limit of {}", limits::nesting));
    return Nesting(m_depth);
}

/// A node from the token at `first` to the last one taken.
Node* Parser::make(Syntax kind, std::size_t first, Children children, std::string_view text)
{
    const Token& begin = tokenAt(first);
    const Token& end = tokenAt(m_at > first ? m_at - 1 : first);
    Node& node = m_unit.nodes.emplace_back();
    node.kind = kind;
    node.span = begin.span.joined(end.span);
    if (begin.fromMacro || end.fromMacro)
        node.flags |= FromMacro;
    if (begin.inMacroArgument)
        node.flags |= InMacroArgument;
    node.taint = begin.taint;
    node.unroll = begin.unroll;
    node.text = text;
    node.children = std::move(children);
    node.nameSpace = m_nameSpace;
    return &node;
}

const Node* Parser::file()
{
    Children items;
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

} // namespace coalescope::cuda
