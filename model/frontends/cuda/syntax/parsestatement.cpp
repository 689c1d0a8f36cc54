// Statements, and the items of a file. One that cannot be read becomes an Invalid node and parsing goes on after it:
// it is an error only if the kernel turns out to need it.

#include "model/frontends/cuda/syntax/literal.h"
#include "model/frontends/cuda/syntax/parser.h"
#include "model/program/ir/limits.h"

#include <fmt/format.h>

namespace coalescope::cuda {

void Parser::fileItems(Children& items)
{
    const Nesting nesting = descend();
    while (!atEnd() && !peek().is("}")) {
        std::size_t brace = 0;
        if (peek().is("extern") && peek(1).kind == Token::Kind::String) {
            brace = 2;
        } else if (peek().is("namespace") || (peek().is("inline") && peek(1).is("namespace"))) {
            while (peek(brace).isWord() || peek(brace).is("::"))
                ++brace;
        }
        if (brace && peek(brace).is("{")) {
            const Override inside(m_nameSpace, openedNameSpace(brace));
            m_at += brace + 1;
            fileItems(items);
            accept("}");
        } else if (const Node* item = statementOrInvalid(Context::File); item->kind == Syntax::Group) {
            items.insert(items.end(), item->children.begin(), item->children.end());
        } else {
            items.push_back(item);
        }
    }
}

/// For the head that ends `brace` tokens on. An inline or unnamed namespace is one with that around it.
std::string_view Parser::openedNameSpace(std::size_t brace)
{
    if (!peek().is("namespace") || brace == 1)
        return m_nameSpace;
    std::string path(m_nameSpace);
    for (std::size_t ahead = 1; ahead < brace; ++ahead)
        path += peek(ahead).text;
    constexpr std::size_t longestPath = 1000;
    if (path.size() > longestPath)
        m_unit.exceed(peek().span,
                      fmt::format("this namespace's full name is past the limit of {} bytes", longestPath));
    return m_unit.keep(path + "::");
}

const Node* Parser::statementOrInvalid(Context context)
{
    const std::size_t first = m_at;
    try {
        return statement(context);
    } catch (const LimitError&) {
        throw;
    } catch (const InputError& error) {
        constexpr int mostInvalid = 2000;
        if (++m_invalid > mostInvalid)
            throw LimitError(fmt::format("more than {} statements cannot be read as CUDA", mostInvalid), error.place());
        return invalid(first, error.cause());
    }
}

/// Skips the statement that starts at `first`. The node stands where the parser stopped.
const Node* Parser::invalid(std::size_t first, const std::string& cause)
{
    const Span where = peek().span;
    Children words;
    std::uint32_t flags = 0;
    bool inHead = true;
    for (m_at = first; !atEnd() && !(peek().is("}") && m_at > first);) {
        const Token& token = peek();
        const bool opens = token.is("{") || token.is("(") || token.is("[");
        const bool closed = opens && isClosed(m_at);
        m_at = closed ? afterBrackets(m_at) : m_at + 1;
        flags |= token.is("__global__") ? GlobalSpace : 0U;
        inHead = inHead && !token.is("=");
        if (inHead && token.isWord() && isOneOf(peek().text, "( [ { = ; :"))
            words.push_back(make(Syntax::Name, m_at - 1, {}, token.text));
        if (token.is(";") || (token.is("{") && closed && !peek().is("else") && !peek().is("catch")))
            break;
    }
    Node* node = make(Syntax::Invalid, first, std::move(words), m_unit.keep(cause));
    node->span = where;
    node->flags |= flags;
    return node;
}

/// The last statement of a fragment may lack its semicolon.
void Parser::endStatement()
{
    if (!atEnd())
        expect(";");
}

const Node* Parser::statement(Context context)
{
    const Nesting nesting = descend();
    const Override plain(m_inAngles, false);
    const std::size_t first = m_at;
    const std::string_view word = peek().text;
    if (word == "{")
        return block();
    if (accept(";") || accept("...") || accept("…"))
        return make(Syntax::Group, first);
    if (word == "if")
        return ifStatement();
    if (isOneOf(word, "for while do"))
        return loop();
    if (isOneOf(word, "asm __asm__ __asm"))
        return assembly();
    if (isOneOf(word, "static_assert _Pragma")) {
        m_at = afterBrackets(m_at + 1);
        return word == "_Pragma" && !peek().is("}") ? statement(context) : make(Syntax::Group, first);
    }
    if (accept("switch")) {
        expect("(");
        const Node* value = expression();
        expect(")");
        return make(Syntax::Switch, first, {value, block()});
    }
    if (accept("case") || accept("default")) {
        const Node* value = word == "case" ? binary(0) : nullptr;
        expect(":");
        return make(Syntax::Case, first, {value});
    }
    if (isOneOf(word, "break continue return"))
        return jump();
    if (word == "goto")
        m_unit.fail(peek().span, "goto is not supported: use break, continue or return");
    if (word == "else")
        m_unit.fail(peek().span, "this else has no if");
    if (accept("try"))
        return block();
    if (peek().isWord() && peek(1).is(":")) {
        m_at += 2;
        return make(Syntax::Group, first);
    }
    if (context == Context::Struct || isOneOf(word, "template using namespace") || m_names.startsDeclaration(m_at))
        return declaration(context);
    const Node* value = expression();
    endStatement();
    return make(Syntax::Expression, first, {value});
}

const Node* Parser::block()
{
    const Lookahead::NameScope scope(m_names);
    const std::size_t first = m_at;
    expect("{");
    Children statements;
    const std::size_t usingsBefore = m_unit.usings.size();
    while (!peek().is("}") && !atEnd())
        statements.push_back(statementOrInvalid(Context::Block));
    for (std::size_t i = usingsBefore; i < m_unit.usings.size(); ++i) {
        if (!std::exchange(m_unit.usings[i].inBlock, true))
            m_unit.usings[i].reach.end = peek().span.end;
    }
    if (!accept("}")) {
        statements.push_back(make(Syntax::Invalid, first, {}, "this brace is never closed"));
        m_unit.nodes.back().span = tokenAt(first).span;
    }
    return make(Syntax::Block, first, std::move(statements));
}

const Node* Parser::ifStatement()
{
    const Lookahead::NameScope scope(m_names);
    const std::size_t first = m_at++;
    accept("constexpr");
    expect("(");
    const Node* init = m_names.startsDeclaration(m_at) && !peek(1).is("(") ? declaration(Context::Block) : nullptr;
    const Node* condition = expression();
    expect(")");
    const Node* then = statement();
    const Node* otherwise = accept("else") ? statement() : nullptr;
    return make(Syntax::If, first, {init, condition, then, otherwise});
}

const Node* Parser::jump()
{
    const std::size_t first = m_at;
    const std::string_view word = take().text;
    if (word != "return") {
        endStatement();
        return make(word == "break" ? Syntax::Break : Syntax::Continue, first);
    }
    const Node* value = peek().is(";") || atEnd() ? nullptr : expression();
    endStatement();
    return make(Syntax::Return, first, {value});
}

const Node* Parser::loop()
{
    const Lookahead::NameScope scope(m_names);
    const std::size_t first = m_at;
    const std::string_view word = take().text;
    if (word != "for") {
        const Node* body = word == "do" ? statement() : nullptr;
        if (body)
            expect("while");
        expect("(");
        const Node* condition = expression();
        expect(")");
        if (!body)
            return make(Syntax::For, first, {nullptr, condition, nullptr, statement()});
        endStatement();
        return make(Syntax::DoWhile, first, {nullptr, condition, nullptr, body});
    }
    expect("(");
    std::size_t end = m_at;
    while (tokenAt(end).isWord() || isOneOf(tokenAt(end).text, "& && * ::"))
        ++end;
    if (tokenAt(end).is(":")) {
        const Node* element = parameter();
        expect(":");
        const Node* range = expression();
        expect(")");
        return make(Syntax::RangeFor, first, {element, range, statement()});
    }
    const Node* init = statement();
    const Node* condition = peek().is(";") ? nullptr : expression();
    expect(";");
    const Node* step = peek().is(")") ? nullptr : expression();
    expect(")");
    return make(Syntax::For, first, {init, condition, step, statement()});
}

const Node* Parser::assembly()
{
    const std::size_t first = m_at++;
    while (peek().isWord())
        take();
    expect("(");
    const auto strings = [&] {
        std::string text;
        while (peek().kind == Token::Kind::String)
            text += stringValue(take().text);
        return m_unit.keep(text);
    };
    const std::string_view code = strings();
    Children operands;
    while (!accept(")")) {
        if (accept(":") || accept("::") || accept(","))
            continue;
        if (peek().kind != Token::Kind::String)
            unexpected("a constraint such as \"r\"");
        const std::size_t operandFirst = m_at;
        const std::string_view constraint = strings();
        if (accept("(")) {
            const Node* value = expression();
            expect(")");
            operands.push_back(make(Syntax::AsmOperand, operandFirst, {value}, constraint));
        }
    }
    const Node* node = make(Syntax::Asm, first, std::move(operands), code);
    endStatement();
    return node;
}

} // namespace coalescope::cuda
