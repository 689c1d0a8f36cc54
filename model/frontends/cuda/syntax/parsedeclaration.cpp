// Declarations: variables, functions, aliases and templates.

#include "model/frontends/cuda/syntax/parser.h"

#include <algorithm>

namespace coalescope::cuda {

const Node* Parser::declaration(Context context, const Node* templateHead)
{
    const std::size_t first = m_at;
    if (peek().is("template"))
        return templateDeclaration(context);
    if (peek().is("using") || peek().is("namespace"))
        return usingDeclaration(templateHead);

    const Specifiers found = specifiers(templateHead);
    Children items;
    if (found.definition)
        items.push_back(found.definition);
    if (found.type && accept(";")) {
        // The members of an unnamed union are those of the struct around it.
        if (found.type->kind == Syntax::Struct && found.type->text.empty())
            items.push_back(variable(first, found, {found.type, nullptr, found.flags}));
        return make(Syntax::Group, first, std::move(items));
    }
    do {
        const bool destructor = accept("~");
        Declarator declared = declarator(found);
        if (!declared.name)
            unexpected("a name");
        if (declared.name->text == "operator")
            declared.type = type();
        if (peek().is("(") && opensParameters(context)) {
            if (declared.type && context == Context::File)
                m_names.declare(declared.name->text, templateHead ? NameKind::Template : NameKind::Undeclared);
            Node* node = function(first, found, declared);
            node->templateHead = templateHead;
            node->text = destructor ? "~" : node->text;
            items.push_back(node);
            if (FunctionNode(*node).body())
                return make(Syntax::Group, first, std::move(items));
            continue;
        }
        if (!declared.type)
            unexpected("a type");
        Node* node = variable(first, found, declared);
        node->templateHead = templateHead;
        items.push_back(node);
    } while (accept(","));
    endStatement();
    return make(Syntax::Group, first, std::move(items));
}

const Node* Parser::templateDeclaration(Context context)
{
    const Nesting nesting = descend();
    if (!peek(1).is("<"))
        return usingDeclaration(nullptr);
    const std::size_t first = m_at++;
    const Node* result = nullptr;
    {
        const Lookahead::NameScope scope(m_names);
        expect("<");
        Children items;
        {
            const Override angles(m_inAngles, true);
            while (!peek().is(">") && (items.empty() || accept(","))) {
                const std::size_t itemFirst = m_at;
                if (peek().is("template"))
                    m_at = std::max(afterAngles(m_at + 1), m_at + 1);
                const bool isType = isOneOf(peek().text, "typename class") && !peek(2).is("::");
                const bool isPack = peek(1).is("...");
                if (!isType && !isPack) {
                    items.push_back(parameter());
                    continue;
                }
                const Node* valueType = isType ? nullptr : type();
                m_at += (isType ? 1 : 0) + (isPack ? 1 : 0);
                const std::string_view text = peek().isWord() ? take().text : "";
                m_names.declare(text, isType ? NameKind::Type : NameKind::Value);
                Node* item = isType ? make(Syntax::Alias, itemFirst, {accept("=") ? type() : nullptr}, text)
                                    : make(Syntax::Variable, itemFirst, {valueType}, text);
                item->flags |= isPack ? Pack : 0U;
                items.push_back(item);
            }
        }
        expect(">");
        const bool hasPack = std::any_of(items.begin(), items.end(), [](const Node* item) { return item->has(Pack); });
        if (hasPack && isOneOf(peek().text, "struct class union using"))
            m_unit.fail(peek().span, "variadic templates of types are not supported");
        result = declaration(context, make(Syntax::List, first, std::move(items)));
    }
    for (const Node* item : result->children) {
        const bool isType = item->kind == Syntax::Struct || item->kind == Syntax::Alias;
        if (item->kind != Syntax::Function || FunctionNode(*item).returnType())
            m_names.declare(item->text, isType ? NameKind::TypeTemplate : NameKind::Template);
    }
    return result;
}

/// Only an alias makes a node. An explicit instantiation is passed over here too.
const Node* Parser::usingDeclaration(const Node* templateHead)
{
    const std::size_t first = m_at;
    if (!take().is("using") || !peek(1).is("=")) {
        while (!atEnd() && !accept(";"))
            take();
        if (tokenAt(first).is("using") && m_structName.empty())
            noteUsing(first);
        return make(Syntax::Group, first);
    }
    const std::string_view text = take().text;
    take();
    Node* alias = make(Syntax::Alias, first, {type()}, text);
    alias->templateHead = templateHead;
    m_names.declare(text, NameKind::Type);
    endStatement();
    return make(Syntax::Group, first, {alias});
}

/// For the `using` that has just been passed.
void Parser::noteUsing(std::size_t first)
{
    constexpr std::size_t mostUsings = 1000;
    if (m_unit.usings.size() == mostUsings)
        m_unit.exceed(tokenAt(first).span, "this using is past the limit of " + std::to_string(mostUsings));
    Using found{.nameSpace = m_nameSpace, .reach = {tokenAt(first).span.begin, UINT32_MAX}};
    const bool isDirective = tokenAt(first + 1).is("namespace");
    for (std::size_t at = first + (isDirective ? 2 : 1); at < m_at; ++at) {
        if (!tokenAt(at).isWord())
            continue;
        if (isDirective || tokenAt(at + 1).is("::"))
            found.target.append(tokenAt(at).text).append("::");
        else
            found.name = tokenAt(at).text;
    }
    m_unit.usings.push_back(std::move(found));
}

Node* Parser::variable(std::size_t first, Specifiers specifiers, const Declarator& declarator)
{
    const std::string_view text = declarator.name ? declarator.name->text : "";
    const bool isAlias = (declarator.flags & Typedef) != 0;
    std::uint32_t flags = declarator.flags;
    const Node* initializer = nullptr;
    if (declarator.name) {
        m_names.declare(text, isAlias ? NameKind::Type : NameKind::Value);
        while (attribute(specifiers)) { }
        if (!m_structName.empty() && peek().is(":") && peek(1).kind == Token::Kind::Number) {
            m_at += 2;
            flags |= BitField;
        }
        if (accept("="))
            initializer = assignment();
        else if (peek().is("(") || peek().is("{"))
            initializer = list();
    }
    Node* node = make(isAlias ? Syntax::Alias : Syntax::Variable, first,
                      {asVector(declarator.type, specifiers), initializer, specifiers.alignment}, text);
    node->flags |= flags;
    return node;
}

/// Tells `void f(int n)` from `dim3 block(32, 8)`.
bool Parser::opensParameters(Context context) const
{
    if (context == Context::Struct || peek(1).is(")"))
        return true;
    if (context == Context::File && isOneOf(tokenAt(afterBrackets(m_at)).text, "{ const noexcept -> :"))
        return true;
    if (m_names.startsType(m_at + 1))
        return true;
    return context == Context::File && peek(1).isWord() && peek(2).isWord();
}

Node* Parser::function(std::size_t first, const Specifiers& specifiers, const Declarator& declarator)
{
    const Lookahead::NameScope scope(m_names);
    const Override outside(m_structName, {});
    const Node* returned = declarator.type;
    const Node* taken = peek().is("(") ? parameters() : make(Syntax::List, first);
    for (Specifiers ignored; attribute(ignored) || accept("const") || accept("volatile") || accept("mutable")
         || accept("override") || accept("noexcept") || accept("constexpr");) { }
    if (accept("->"))
        returned = type();
    Children initializers;
    if (accept(":")) {
        do {
            const std::size_t itemFirst = m_at;
            const Node* member = name(true);
            initializers.push_back(make(Syntax::Call, itemFirst, {member, list()}));
        } while (accept(","));
    }
    if (accept("="))
        take();
    const Node* members = make(Syntax::List, first, std::move(initializers));
    const Node* body = peek().is("{") ? block() : nullptr;
    const Node* specialised = declarator.name->has(Templated) ? declarator.name : nullptr;
    Node* node = make(Syntax::Function, first, {returned, taken, body, members, specialised}, declarator.name->text);
    node->flags |= (specifiers.flags | declarator.flags) & ~Const;
    node->qualifier = declarator.name->qualifier;
    return node;
}

const Node* Parser::parameters()
{
    const Override plain(m_inAngles, false);
    const std::size_t first = m_at++;
    Children items;
    if (peek().is("void") && peek(1).is(")"))
        take();
    while (!peek().is(")") && (items.empty() || accept(",")) && !accept("..."))
        items.push_back(parameter());
    expect(")");
    return make(Syntax::List, first, std::move(items));
}

const Node* Parser::parameter()
{
    const std::size_t first = m_at;
    const Specifiers found = specifiers();
    if (!found.type)
        unexpected("a parameter");
    const Declarator declared = declarator(found);
    if (peek().is("...") && peek(1).isWord())
        m_unit.fail(peek().span, "variadic templates with a pack of arguments are not supported");
    const std::string_view text = declared.name ? declared.name->text : "";
    m_names.declare(text, NameKind::Value);
    Node* node = make(Syntax::Variable, first, {declared.type, accept("=") ? assignment() : nullptr, nullptr}, text);
    node->flags |= declared.flags;
    return node;
}

} // namespace coalescope::cuda
