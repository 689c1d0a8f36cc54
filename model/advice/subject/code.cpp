#include "model/advice/subject/code.h"

#include "model/frontends/cuda/syntax/lexer.h"
#include "model/memory/elementtype.h"
#include "model/text/wording.h"

#include <cctype>

namespace coalescope::advice {
namespace {

constexpr int deepestDefinition = 8;

constexpr std::string_view pureFunctions
    = "min max abs fabs fabsf fmin fmax fminf fmaxf sqrt sqrtf rsqrtf exp expf __expf log logf __logf sin sinf cos "
      "cosf "
      "tanh tanhf pow powf fma fmaf floor floorf ceil ceilf __mul24 __umul24 __popc __brev __clz __half2float "
      "__float2half __hadd __hmul __bfloat162float __float2bfloat16";

Code::Binding bindingOfOperator(std::string_view mark)
{
    if (isOneOf(mark, "* / %"))
        return Code::Binding::Product;
    return isOneOf(mark, "+ -") ? Code::Binding::Sum : Code::Binding::Loose;
}

std::optional<std::int64_t> computed(std::string_view operation, std::int64_t left, std::int64_t right)
{
    constexpr std::int64_t largest = INT32_MAX;
    if (left < 0 || right < 0 || left > largest || right > largest)
        return std::nullopt;
    if (isOneOf(operation, "+ -"))
        return operation == "+" ? left + right : left - right;
    if (operation == "*")
        return left * right;
    if (operation == "/" && right)
        return left / right;
    return operation == "<<" && right < 31 ? std::optional(left << right) : std::nullopt;
}

} // namespace

Code::Code(const std::string& text, const Translation& translation)
    : m_ownBytes(static_cast<std::uint32_t>(text.size()))
    , m_text(translation.hasHeaders ? translation.unit->source->wholeText() : text)
    , m_translated(translation.unit)
    , m_parameters(translation.kernel.parameters)
    , m_block(translation.kernel.block)
    , m_root(translation.root)
    , m_function(translation.function)
    , m_tokens(tokenize(*m_unit, m_unit->source->add(m_text)))
{
    readDirectives();
    walk(*m_root,
         [&](const Node& node) { forEachPart(node, [&](const Node& part) { m_parents.emplace(&part, &node); }); });
}

void Code::readDirectives()
{
    m_directives.assign(m_tokens.size(), none);
    for (std::size_t first = 0; first + 1 < m_tokens.size(); ++first) {
        if (!token(first).startsLine || !token(first).is("#"))
            continue;
        std::size_t end = first;
        do
            m_directives[end++] = first;
        while (end + 1 < m_tokens.size() && !token(end).startsLine);
        if (!token(first + 1).is("define") || end < first + 3)
            continue;
        const bool takesArguments = token(first + 3).is("(") && !token(first + 3).spaced;
        m_macroBodies[token(first + 2).text] = {takesArguments ? closerOf(first + 3) + 1 : first + 3, end};
    }
}

void Code::refuse(Span span, const std::string& cause) const
{
    m_unit->fail(span, cause);
}

std::size_t Code::tokenAt(std::uint32_t offset) const
{
    const auto before = [&](const Token& candidate) { return candidate.span.begin < offset; };
    return static_cast<std::size_t>(std::partition_point(m_tokens.begin(), m_tokens.end() - 1, before)
                                    - m_tokens.begin());
}

std::vector<std::size_t> Code::occurrences(std::string_view word) const
{
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < m_tokens.size(); ++i) {
        if (token(i).is(word) && !isOneOf(token(i - 1).text, ". ->") && !isMacroParameter(i))
            found.push_back(i);
    }
    return found;
}

std::size_t Code::closerOf(std::size_t opener) const
{
    std::size_t at = opener;
    for (int depth = 0; at + 1 < m_tokens.size(); ++at) {
        depth += isOneOf(token(at).text, "( [ {") - isOneOf(token(at).text, ") ] }");
        if (depth <= 0)
            break;
    }
    return at;
}

std::string_view Code::macroAround(std::size_t index) const
{
    if (inDirective(index) && token(m_directives[index] + 1).is("define"))
        return token(m_directives[index] + 2).text;
    return "";
}

bool Code::isMacroParameter(std::size_t index) const
{
    const std::size_t opener = m_directives[index] + 3;
    if (macroAround(index).empty() || !token(opener).is("(") || token(opener).spaced)
        return false;
    for (std::size_t i = closerOf(opener); i > opener; --i) {
        if (token(i).isWord() && token(i).is(token(index).text))
            return true;
    }
    return false;
}

Code::Binding Code::bindingOf(Span span) const
{
    return bindingOf({tokenAt(span.begin), tokenAt(span.end)}, 0);
}

Code::Binding Code::bindingOf(Range range, int depth) const
{
    Binding loosest = Binding::Primary;
    for (std::size_t i = range.first; i < range.second && loosest != Binding::Loose; ++i) {
        const Token& current = token(i);
        Binding binding = Binding::Primary;
        if (isOneOf(current.text, "( ["))
            i = closerOf(i);
        else if (current.kind == Token::Kind::Mark && !isOneOf(current.text, ". -> ::"))
            binding = bindingOfOperator(current.text);
        else if (isMacroParameter(i) || (isMacro(current.text) && depth > deepestDefinition / 2))
            binding = Binding::Loose;
        else if (isMacro(current.text))
            binding = bindingOf(m_macroBodies.at(current.text), depth + 1);
        loosest = std::max(loosest, binding);
    }
    return loosest;
}

std::string Code::freshName(const std::string& wanted) const
{
    std::string name = wanted;
    for (int number = 2; !occurrences(name).empty(); ++number)
        name = wanted + std::to_string(number);
    return name;
}

std::string Code::indentAt(std::uint32_t offset) const
{
    const std::size_t start = offset ? m_text.rfind('\n', offset - 1) + 1 : 0;
    return m_text.substr(start, m_text.find_first_not_of(" \t", start) - start);
}

std::uint32_t Code::placeAbove(std::uint32_t offset) const
{
    if (const Node* item = itemAround(offset))
        offset = item->templateHead ? item->templateHead->span.begin : item->span.begin;
    const auto lineStart = [&](std::size_t at) { return at ? m_text.rfind('\n', at - 1) + 1 : 0; };
    std::size_t place = lineStart(offset);
    if (m_text.find_first_not_of(" \t", place) < offset)
        return offset;
    while (place > 0) {
        const std::size_t above = lineStart(place - 1);
        const std::string_view line = trimmed(std::string_view(m_text).substr(above, place - above));
        if (!line.starts_with("//") || line.find("launch:") != std::string_view::npos)
            break;
        place = above;
    }
    return static_cast<std::uint32_t>(place);
}

const Node* Code::itemAround(std::uint32_t offset) const
{
    for (const Node* item : m_translated->items()) {
        if (contains(item->span, {offset, offset + 1}))
            return item;
    }
    return nullptr;
}

const Node* Code::definitionOf(Syntax kind, std::string_view name) const
{
    for (const Node* item : m_translated->items()) {
        if (item->is(kind) && item->text == name && (kind != Syntax::Function || isFunctionDefinition(*item)))
            return item;
    }
    return nullptr;
}

const Node* Code::parentOf(const Node& node) const
{
    const auto found = m_parents.find(&node);
    return found == m_parents.end() ? nullptr : found->second;
}

const Node* Code::selectorOf(const Node& node) const
{
    const Node* parent = parentOf(node);
    return parent && containerOf(*parent) == &node ? parent : nullptr;
}

std::optional<CallNode> Code::callAround(const Node& node) const
{
    const Node* list = parentOf(node);
    return list && list->is(Syntax::List) ? as<CallNode>(parentOf(*list)) : std::nullopt;
}

const Node& Code::scopeOf(const Node& variable) const
{
    const Node* scope = parentOf(variable);
    while (scope && scope != m_root && (scope->is(Syntax::Group) || scope->is(Syntax::List)))
        scope = parentOf(*scope);
    return scope ? *scope : *m_root;
}

const Node* Code::declarationOf(const Node& name) const
{
    const Node* user = parentOf(name);
    const auto member = as<MemberNode>(user);
    if (!name.is(Syntax::Name) || (member && &member->member().node() == &name))
        return nullptr;

    const Node* found = nullptr;
    const auto consider = [&](const Node& item) {
        if (item.is(Syntax::Variable) && item.text == name.text && item.span.begin <= name.span.begin)
            found = &item;
    };
    for (const Node* scope = user; scope && !found; scope = parentOf(*scope)) {
        forEachPart(*scope, [&](const Node& item) {
            consider(item);
            // `int a, b;` and a list of parameters open no scope of their own.
            if (item.is(Syntax::Group) || item.is(Syntax::List))
                forEachPart(item, consider);
        });
    }
    return found;
}

std::vector<const Node*> Code::namesOf(const Node& variable) const
{
    std::vector<const Node*> names;
    walk(scopeOf(variable), [&](const Node& node) {
        if (node.text == variable.text && declarationOf(node) == &variable)
            names.push_back(&node);
    });
    return names;
}

std::optional<std::int64_t> Code::valueOf(const Node& node, int depth) const
{
    if (depth > deepestDefinition)
        return std::nullopt;
    if (node.is(Syntax::Number))
        return parseInteger(node.text.substr(0, node.text.find_first_of("uUlL")));
    if (const auto member = as<MemberNode>(node); member && member->object().text == "blockDim") {
        const std::string_view axis = member->member().name();
        return isOneOf(axis, "x y") ? m_block.along(axis.front() - 'x') : m_block.z;
    }
    if (const auto binary = as<BinaryNode>(node)) {
        const auto left = valueOf(binary->left(), depth + 1);
        const auto right = left ? valueOf(binary->right(), depth + 1) : std::nullopt;
        return right ? computed(binary->op(), *left, *right) : std::nullopt;
    }
    if (!node.is(Syntax::Name))
        return std::nullopt;
    for (const Parameter& parameter : m_parameters) {
        if (parameter.name == node.text && parameter.kind != Parameter::Kind::PointerOffset)
            return parameter.value;
    }
    const auto variable = as<VariableNode>(declarationOf(node));
    if (!variable || !variable->has(Const) || !variable->initializer())
        return std::nullopt;
    return valueOf(*variable->initializer(), depth + 1);
}

bool Code::hasEffects(const Node& node, int depth) const
{
    return hasPart(node, [&](const Node& part) {
        return modifiedBy(part) || part.is(Syntax::Asm)
            || (part.is(Syntax::Call) && !isHarmlessCall(CallNode(part), depth));
    });
}

bool Code::isHarmlessCall(CallNode call, int depth) const
{
    const std::string_view name = call.callee().text;
    if (!call.callee().is(Syntax::Name) || depth > deepestDefinition / 2)
        return false;
    const auto readsMemory = [](const Node& part) {
        return part.is(Syntax::Subscript) || part.text == "->" || isOperator(&part, Syntax::Unary, "*");
    };
    bool defined = false;
    for (const Node* item : m_translated->items()) {
        if (item->text != name || !isFunctionDefinition(*item))
            continue;
        const Node& body = *FunctionNode(*item).body();
        if (hasPart(body, readsMemory) || hasEffects(body, depth + 1))
            return false;
        defined = true;
    }
    return defined || isOneOf(name, pureFunctions) || findElementType(name.substr(name.starts_with("make_") ? 5 : 0));
}

std::vector<const Node*> termsOf(const Node& sum)
{
    std::vector<const Node*> terms;
    for (std::vector<const Node*> pending{&sum}; !pending.empty();) {
        const Node* node = pending.back();
        pending.pop_back();
        if (isOperator(node, Syntax::Binary, "+"))
            pending.insert(pending.end(), {&BinaryNode(*node).right(), &BinaryNode(*node).left()});
        else
            terms.push_back(node);
    }
    return terms;
}

bool soundsLike(std::string_view name, std::initializer_list<std::string_view> words)
{
    const std::string lower = lowered(name);
    return std::any_of(words.begin(), words.end(), [&](auto word) { return lower.find(word) != std::string::npos; });
}

std::string constantName(std::string_view stem, std::string_view suffix)
{
    std::string name;
    for (char letter : stem)
        name += static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    return name + '_' + std::string(suffix);
}

} // namespace coalescope::advice
