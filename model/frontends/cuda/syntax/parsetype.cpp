// Types. As in C, a declaration is specifiers (`const float`) and then a declarator (`*rows[4]`), which wraps their
// type.

#include "model/frontends/cuda/syntax/parser.h"
#include "model/program/ir/limits.h"

namespace coalescope::cuda {
bool Parser::attribute(Specifiers& specifiers)
{
    if (peek().is("[") && peek(1).is("[")) {
        m_at = afterBrackets(m_at);
        return true;
    }
    const bool aligns = isOneOf(peek().text, alignmentWords);
    if (!peek(1).is("(") || (!aligns && !isOneOf(peek().text, attributeWords)))
        return false;
    const Override plain(m_inAngles, false);
    const std::size_t end = afterBrackets(m_at + 1);
    for (bool first = true; m_at < end; first = false) {
        const std::string_view word = take().text;
        specifiers.flags |= isOneOf(word, "packed __packed__") ? Packed : 0U;
        if (isOneOf(word, "vector_size __vector_size__ ext_vector_type __ext_vector_type__") && accept("(")) {
            specifiers.vectorSize = assignment();
            specifiers.vectorAttribute = word;
        }
        if (((first && aligns) || isOneOf(word, "aligned __aligned__ align")) && accept("("))
            specifiers.alignment = typeOrExpression();
    }
    return true;
}

/// Uses up the attribute of a vector, if there is one.
const Node* Parser::asVector(const Node* element, Specifiers& specifiers)
{
    if (!element || !specifiers.vectorSize)
        return element;
    Node* vector = make(Syntax::VectorType, m_at - 1, {element, std::exchange(specifiers.vectorSize, nullptr)},
                        specifiers.vectorAttribute);
    vector->span = vector->span.joined(element->span);
    return vector;
}

/// A constructor, destructor or conversion, which have no type in front.
bool Parser::startsConstructor() const
{
    if (peek().is("~") || peek().is("operator"))
        return true;
    if (peek(1).is("::") && peek(2).is(peek().text))
        return peek(3).is("(");
    return peek().is(m_structName) && peek(1).is("(");
}

Parser::Specifiers Parser::specifiers(const Node* templateHead)
{
    const Nesting nesting = descend();
    for (Specifiers found;;) {
        const std::size_t first = m_at;
        const std::string_view word = peek().text;
        if (attribute(found))
            continue;
        if (const auto flags = specifierFlags(word)) {
            found.flags |= *flags;
            m_at += word == "extern" && peek(1).kind == Token::Kind::String ? 2 : 1;
        } else if (found.type || (!peek().isWord() && word != "::") || startsConstructor()) {
            found.type = asVector(found.type, found);
            return found;
        } else if (isTypeWord(word)) {
            found.type = basicType();
        } else if (isOneOf(word, "struct class union")) {
            found.type = structType(found, templateHead);
        } else if (word == "enum") {
            found.type = enumType(found);
        } else if (accept("decltype")) {
            found.type = make(Syntax::DeclType, first, {primary()});
        } else if (m_names.kindOf(word) == NameKind::Undeclared && peek(1).isWord()
                   && (isTypeWord(peek(1).text)
                       || isOneOf(peek(1).text, "inline static constexpr __global__ __device__")
                       || (m_names.kindOf(peek(1).text) == NameKind::Type && peek(2).isWord()))) {
            // A macro of some header, such as HOST_DEVICE.
            take();
        } else {
            found.type = name(true);
        }
    }
}

const Node* Parser::basicType()
{
    const std::size_t first = m_at;
    std::string_view stem = "int";
    bool isUnsigned = false;
    while (isTypeWord(peek().text) || (peek().is("const") && isTypeWord(peek(1).text))) {
        const std::string_view word = take().text;
        isUnsigned |= word == "unsigned";
        if (!isOneOf(word, "int signed unsigned const"))
            stem = word == "long" && stem == "long" ? "long long" : word;
    }
    return make(Syntax::Name, first, {}, isUnsigned ? m_unit.keep("unsigned " + std::string(stem)) : stem);
}

const Node* Parser::structType(Specifiers& outer, const Node* templateHead)
{
    const std::size_t first = m_at;
    Specifiers own;
    own.flags = take().is("union") ? Union : 0U;
    while (attribute(own)) { }
    const Node* tag = peek().isWord() ? name(true) : nullptr;
    if (tag)
        m_names.declare(tag->text, templateHead ? NameKind::TypeTemplate : NameKind::Type);
    accept("final");
    const Node* base = nullptr;
    if (accept(":")) {
        while (isOneOf(peek().text, "public private protected"))
            take();
        base = name(true);
    }
    const bool isDefined = !tag || base || peek().is("{");
    if (!isDefined && !(templateHead && peek().is(";")))
        return tag;
    if (!isDefined) {
        Node* node = make(Syntax::Struct, first, {make(Syntax::Group, first)}, tag->text);
        node->flags |= Extern;
        node->templateHead = templateHead;
        return outer.definition = node;
    }

    expect("{");
    Children members;
    {
        const Lookahead::NameScope scope(m_names);
        const Override inside(m_structName, tag ? tag->text : "{}");
        while (!peek().is("}") && !atEnd()) {
            const Node* member = statementOrInvalid(Context::Struct);
            if (member->kind == Syntax::Group)
                members.insert(members.end(), member->children.begin(), member->children.end());
            else
                members.push_back(member);
        }
    }
    expect("}");
    while (attribute(own)) { }
    const bool specialised = tag && tag->has(Templated);
    Node* node
        = make(Syntax::Struct, first,
               {make(Syntax::Group, first, std::move(members)), base, own.alignment, specialised ? tag : nullptr},
               tag ? tag->text : "");
    node->flags |= own.flags;
    node->templateHead = templateHead;
    return outer.definition = node;
}

const Node* Parser::enumType(Specifiers& outer)
{
    const std::size_t first = m_at++;
    const bool scoped = accept("class") || accept("struct");
    const Node* tag = peek().isWord() ? name() : nullptr;
    if (tag)
        m_names.declare(tag->text, NameKind::Type);
    Children children{accept(":") ? type() : nullptr};
    if (tag && !peek().is("{"))
        return tag;
    expect("{");
    while (peek().isWord()) {
        const std::size_t itemFirst = m_at;
        const std::string_view text = take().text;
        children.push_back(make(Syntax::Variable, itemFirst, {nullptr, accept("=") ? assignment() : nullptr}, text));
        m_names.declare(text, NameKind::Value);
        accept(",");
    }
    expect("}");
    Node* node = make(Syntax::Enum, first, std::move(children), tag ? tag->text : "");
    node->flags |= scoped ? Scoped : 0U;
    return outer.definition = node;
}

Parser::Declarator Parser::declarator(const Specifiers& specifiers, bool named)
{
    const std::size_t first = m_at;
    Declarator result{specifiers.type, nullptr, specifiers.flags};
    if (!result.type) {
        result.name = name();
        return result;
    }
    const auto pointers = [&] {
        for (int words = 0;; ++words) {
            if (words > limits::typeDepth)
                unexpected("a name");
            if (accept("*")) {
                Node* pointer = make(Syntax::PointerType, first, {result.type});
                pointer->flags |= result.flags & Volatile;
                result.flags &= ~(Volatile | Const);
                result.type = pointer;
            } else if (accept("&") || accept("&&")) {
                result.type = make(Syntax::ReferenceType, first, {result.type});
            } else if (const auto flags = specifierFlags(peek().text)) {
                result.flags |= *flags;
                take();
            } else if (Specifiers ignored; !attribute(ignored)) {
                return;
            }
        }
    };
    pointers();
    if (peek().is("(") && isOneOf(peek(1).text, "* &")) {
        // In `float (*rows)[32]` the extents bind before what is in the brackets.
        const std::size_t inner = m_at + 1;
        m_at = afterBrackets(m_at);
        const bool isFunction = peek().is("(");
        if (isFunction)
            m_at = afterBrackets(m_at);
        result.type = extents(result.type);
        const std::size_t end = std::exchange(m_at, inner);
        pointers();
        if (isFunction)
            result.type = make(Syntax::Name, first, {}, functionPointerName);
        result.name = named && peek().isWord() ? name() : nullptr;
        result.type = extents(result.type);
        expect(")");
        m_at = end;
        return result;
    }
    if (named && peek().isWord())
        result.name = name();
    result.type = extents(result.type);
    return result;
}

const Node* Parser::extents(const Node* element)
{
    const Nesting nesting = descend();
    const std::size_t first = m_at;
    if (peek(1).is("[") || !accept("["))
        return element;
    const Override plain(m_inAngles, false);
    const Node* extent = peek().is("]") ? nullptr : expression();
    expect("]");
    const std::size_t end = m_at;
    const Node* inner = extents(element);
    const Override ownBrackets(m_at, end);
    return make(Syntax::ArrayType, first, {inner, extent});
}

const Node* Parser::type()
{
    const Specifiers found = specifiers();
    if (!found.type)
        unexpected("a type");
    return declarator(found, false).type;
}

} // namespace coalescope::cuda
