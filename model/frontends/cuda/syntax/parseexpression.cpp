// Expressions, from the loosest rule (the comma) to the tightest (a name). Binary operators go by precedence climbing.

#include "model/frontends/cuda/syntax/parser.h"

#include <array>

namespace coalescope::cuda {
namespace {

/// 0 for what is no binary operator.
int precedenceOf(std::string_view text)
{
    static constexpr std::array levels{"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (std::size_t i = 0; i < levels.size(); ++i) {
        if (isOneOf(text, levels[i]))
            return static_cast<int>(i) + 1;
    }
    return 0;
}

} // namespace

/// Joins the `>` tokens that the lexer left apart.
std::string_view Parser::peekOperator(std::size_t& length) const
{
    length = 1;
    if (peek().is("and"))
        return "&&";
    if (peek().is("or"))
        return "||";
    if (peek().isWord())
        return {};
    if (!peek().is(">"))
        return peek().text;
    if (m_inAngles)
        return {};
    const auto follows = [&](std::string_view text) { return peek(length).is(text) && !peek(length).spaced; };
    const bool shift = follows(">");
    length += shift;
    const bool equals = follows("=");
    length += equals;
    if (shift)
        return equals ? ">>=" : ">>";
    return equals ? ">=" : ">";
}

const Node* Parser::expression()
{
    const std::size_t first = m_at;
    const Node* node = assignment();
    while (!peek(1).is("...") && accept(","))
        node = make(Syntax::Binary, first, {node, assignment()}, ",");
    return node;
}

const Node* Parser::assignment()
{
    const Nesting nesting = descend();
    const std::size_t first = m_at;
    const Node* node = binary(0);
    if (accept("?")) {
        const Node* then = expression();
        expect(":");
        return make(Syntax::Conditional, first, {node, then, assignment()});
    }
    std::size_t length = 0;
    const std::string_view text = peekOperator(length);
    if (!isOneOf(text, "= += -= *= /= %= &= |= ^= <<= >>="))
        return node;
    m_at += length;
    return make(Syntax::Assign, first, {node, assignment()}, text.substr(0, text.size() - 1));
}

const Node* Parser::binary(int lowest)
{
    const std::size_t first = m_at;
    for (const Node* node = unary();;) {
        std::size_t length = 0;
        const std::string_view text = peekOperator(length);
        const int precedence = precedenceOf(text);
        const bool isFolded = peek(length).is("...") && !peek(length + 1).is(";");
        if (precedence <= lowest || isFolded)
            return node;
        m_at += length;
        node = make(Syntax::Binary, first, {node, binary(precedence)}, text);
    }
}

const Node* Parser::unary()
{
    const std::size_t first = m_at;
    const std::string_view text = peek().is("not") ? "!" : peek().text;
    const auto operand = [&] {
        const Nesting nesting = descend();
        return unary();
    };
    if (isOneOf(text, "+ - ! ~ * & ++ --")) {
        take();
        return make(Syntax::Unary, first, {operand()}, text);
    }
    if (isOneOf(text, "sizeof alignof __alignof__ __alignof")) {
        take();
        if (accept("...")) {
            expect("(");
            const Node* pack = name();
            expect(")");
            return make(Syntax::SizeOf, first, {pack}, "sizeof...");
        }
        if (!peek().is("(") || !m_names.startsType(m_at + 1))
            return make(Syntax::SizeOf, first, {operand()}, text);
        take();
        const Node* measured = type();
        expect(")");
        return make(Syntax::SizeOf, first, {measured}, text);
    }
    if (text != "(")
        return postfix();
    const bool undeclaredType = peek(1).isWord() && peek(2).is(")")
        && m_names.kindOf(peek(1).text) == NameKind::Undeclared
        && ((peek(3).isWord() && !isOneOf(peek(3).text, "and or")) || peek(3).kind == Token::Kind::Number);
    if (!undeclaredType && !m_names.startsType(m_at + 1))
        return postfix();
    take();
    const Node* target = type();
    expect(")");
    return make(Syntax::Cast, first, {target, operand()});
}

const Node* Parser::postfix()
{
    const std::size_t first = m_at;
    for (const Node* node = primary();;) {
        const std::string_view text = peek().text;
        if (accept("[")) {
            const Override plain(m_inAngles, false);
            const Node* index = expression();
            expect("]");
            node = make(Syntax::Subscript, first, {node, index});
        } else if (text == "("
                   || (text == "{" && node->kind == Syntax::Name && m_names.kindOf(node->text) != NameKind::Value)) {
            node = make(Syntax::Call, first, {node, list()});
        } else if (accept(".") || accept("->")) {
            accept("template");
            node = make(Syntax::Member, first, {node, name()}, text);
        } else if (accept("++") || accept("--")) {
            node = make(Syntax::Postfix, first, {node}, text);
        } else if (text == "<<<" || (text == "<<" && peek(1).is("<"))) {
            node = chevronLaunch(first, *node);
        } else {
            return node;
        }
    }
}

const Node* Parser::primary()
{
    const std::size_t first = m_at;
    const Token& token = peek();
    if (token.kind == Token::Kind::Number || token.kind == Token::Kind::Character) {
        take();
        return make(token.kind == Token::Kind::Number ? Syntax::Number : Syntax::Character, first, {}, token.text);
    }
    if (token.kind == Token::Kind::String) {
        while (peek().kind == Token::Kind::String || peek().text.starts_with("PRI"))
            take();
        return make(Syntax::String, first);
    }
    if (token.is("("))
        return bracketed();
    // What an author left out, as in `a[i] = ...;`, is a name that nothing defines.
    if ((token.is("...") || token.is("…")) && peek(1).is(";")) {
        take();
        return make(Syntax::Name, first, {}, "...");
    }
    if (token.is("{"))
        return list();
    if (token.is("["))
        return lambda();
    if (isOneOf(token.text, "static_cast reinterpret_cast const_cast")) {
        take();
        expect("<");
        const Node* target = type();
        expect(">");
        if (!peek().is("("))
            unexpected("\"(\"");
        return make(Syntax::Cast, first, {target, primary()});
    }
    if (token.isWord() && isTypeWord(token.text))
        return basicType();
    accept("typename");
    if (accept("new")) {
        // It is a call like any other whose result is not known.
        const Node* callee = make(Syntax::Name, first, {}, token.text);
        type();
        return make(Syntax::Call, first,
                    {callee, peek().is("(") || peek().is("{") ? list() : make(Syntax::List, first)});
    }
    if (isOneOf(token.text, "delete throw"))
        m_unit.fail(token.span, std::string(token.text) + " is not supported in device code");
    if ((!token.isWord() && !token.is("::")) || isOneOf(token.text, "if else for while do return"))
        unexpected("a value");
    return launchByCall(first, *name());
}

/// An expression in round brackets, which may be a fold.
const Node* Parser::bracketed()
{
    const Override plain(m_inAngles, false);
    const std::size_t first = m_at++;
    const Node* before = peek().is("...") ? nullptr : expression();
    if (before && !peek(1).is("...")) {
        expect(")");
        return before;
    }
    std::string_view op = before ? take().text : "";
    expect("...");
    const Node* after = nullptr;
    if (!peek().is(")")) {
        op = take().text;
        after = unary();
    }
    if (op != "," && precedenceOf(op) == 0)
        unexpected("an operator beside the dots");
    expect(")");
    return make(Syntax::Fold, first, {before, after}, op);
}

const Node* Parser::lambda()
{
    const std::size_t first = m_at++;
    Children children{nullptr};
    std::uint32_t flags = 0;
    for (; !accept("]"); accept(",")) {
        const std::size_t captureFirst = m_at;
        const std::uint32_t how = accept("&") ? ByReference : 0U;
        if (accept("=") || accept("*") || !peek().isWord()) {
            if (m_at == captureFirst)
                unexpected("a capture");
            flags |= how;
            continue;
        }
        const std::string_view captured = take().text;
        Node* capture = make(Syntax::Variable, captureFirst, {nullptr, accept("=") ? assignment() : nullptr}, captured);
        capture->flags |= how;
        children.push_back(capture);
    }
    while (peek().isWord() && isSpecifier(peek().text))
        take();
    Declarator head;
    head.type = make(Syntax::Name, first, {}, "auto");
    head.name = make(Syntax::Name, first, {}, "operator()");
    children[0] = function(first, {}, head);
    if (!FunctionNode(*children[0]).body())
        unexpected("the body of a lambda");
    Node* node = make(Syntax::Lambda, first, std::move(children));
    node->flags |= flags;
    return node;
}

const Node* Parser::list()
{
    const Override plain(m_inAngles, false);
    const std::size_t first = m_at;
    const bool braces = accept("{");
    if (!braces)
        expect("(");
    const std::string_view closer = braces ? "}" : ")";
    Children items;
    while (!peek().is(closer)) {
        const std::size_t itemFirst = m_at;
        if (braces && peek().is(".") && peek(2).is("=")) {
            m_at += 3;
            items.push_back(make(Syntax::Designated, itemFirst, {assignment()}, tokenAt(itemFirst + 1).text));
        } else {
            items.push_back(assignment());
        }
        if (!accept(","))
            break;
    }
    expect(closer);
    return make(Syntax::List, first, std::move(items));
}

const Node* Parser::typeOrExpression()
{
    return m_names.startsType(m_at) ? type() : assignment();
}

Node* Parser::name(bool isType)
{
    const Nesting nesting = descend();
    const std::size_t first = m_at;
    const bool rooted = accept("::");
    Node* node = nullptr;
    for (int parts = 0; parts == 0 || accept("::"); ++parts) {
        const bool saidTemplate = accept("template") || (m_at > 0 && tokenAt(m_at - 1).is("template"));
        constexpr int mostParts = 16;
        if (!peek().isWord() || parts > mostParts)
            unexpected("a name");
        const std::string_view text = peek().is("operator") ? operatorName() : take().text;
        const bool templated
            = m_names.opensArguments(m_at, isType || saidTemplate ? NameKind::Template : m_names.kindOf(text));
        Children arguments;
        if (templated) {
            const Override angles(m_inAngles, true);
            for (take(); !peek().is(">") && (arguments.empty() || accept(","));)
                arguments.push_back(typeOrExpression());
            expect(">");
        }
        Node* part = make(Syntax::Name, first, std::move(arguments), text);
        part->flags |= (templated ? Templated : 0U) | (rooted ? Rooted : 0U);
        part->qualifier = node;
        node = part;
    }
    return node;
}

/// "operator*=", or just "operator" before the type of a conversion.
std::string_view Parser::operatorName()
{
    std::string text(take().text);
    if (peek().is("(") || peek().is("["))
        text += take().text;
    while (peek().kind == Token::Kind::Mark && !peek().is("(") && !peek().is(";"))
        text += take().text;
    return m_unit.keep(text);
}

} // namespace coalescope::cuda
