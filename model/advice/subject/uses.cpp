// Finds every mention of an array by its tokens, so that macro bodies and code that is switched off are edited too. The
// tree then says what each live mention does.

#include "model/advice/subject/uses.h"

#include <fmt/format.h>

namespace coalescope::advice {
namespace {

Mention mentionAt(const Code& code, std::size_t name)
{
    Mention mention{code.token(name).span};
    for (std::size_t opener = name + 1; code.token(opener).is("[");) {
        const std::size_t closer = code.closerOf(opener);
        const std::uint32_t end = code.token(closer - 1).span.end;
        mention.subscripts.push_back({std::min(code.token(opener + 1).span.begin, end), end});
        mention.span.end = code.token(closer).span.end;
        opener = closer + 1;
    }
    return mention;
}

/// Whether `sum` is `first + …` or `first - …`.
bool startsSum(const Node* sum, const Node* first)
{
    return isOperator(sum, Syntax::Binary, "+ -") && &BinaryNode(*sum).left() == first;
}

/// Ties a mention to its place in the tree.
void attach(const Code& code, const Node& name, Mention& mention)
{
    const Node* parent = code.parentOf(name);
    if (const auto subscript = code.subscriptOf(name); subscript && !subscript->has(FromMacro))
        mention.index = &subscript->index();
    const std::size_t sign = code.tokenAt(name.span.end);
    if (!mention.subscripts.empty() || !code.token(sign).is("+"))
        return;
    for (const Node* sum = &name; startsSum(parent, sum) && parent->span.begin == name.span.begin
         && code.bindingOf(parent->span) <= Code::Binding::Sum;
         parent = code.parentOf(*sum)) {
        sum = mention.index = parent;
        mention.subscripts = {{code.token(sign + 1).span.begin, sum->span.end}};
        mention.isSum = true;
    }
}

bool isFollowed(const Code& code, const Node& callee)
{
    const std::string_view name = callee.text;
    return code.definitionOf(Syntax::Function, name) || name.starts_with("atomic") || name.starts_with("__cvta")
        || name.starts_with("__ld") || name.starts_with("__st")
        || isOneOf(name, "__pipeline_memcpy_async __nvvm_get_smem_pointer memcpy");
}

/// Whether a name is used as a pointer. Throws InputError if that pointer is handed to unknown code.
bool makesPointer(const Code& code, const Node& name, std::size_t rank)
{
    const Node* use = &name;
    std::size_t subscripts = 0;
    while (const Node* selector = code.selectorOf(*use)) {
        subscripts += selector->is(Syntax::Subscript);
        use = selector;
    }
    const Node* parent = code.parentOf(*use);
    if (parent && parent->is(Syntax::SizeOf) && subscripts < rank)
        code.refuse(parent->span, fmt::format("the code depends on the size of {}", name.text));
    const bool takesAddress = isOperator(parent, Syntax::Unary, "&");
    if (subscripts >= rank && !takesAddress)
        return false;
    const Node* outer = takesAddress ? code.parentOf(*parent) : parent;
    const bool isElement = takesAddress && subscripts >= rank && outer && outer->is(Syntax::List);
    while (outer && (outer->is(Syntax::Cast) || isOperator(outer, Syntax::Binary, "+ -")))
        outer = code.parentOf(*outer);
    const auto call = outer && outer->is(Syntax::List) ? as<CallNode>(code.parentOf(*outer)) : std::nullopt;
    if (!call)
        return true;
    if (!isFollowed(code, call->callee()))
        code.refuse(call->span(),
                    fmt::format("the address of {} is passed to {}, whose accesses are not known", name.text,
                                code.text(call->callee().span)));
    return !isElement || !call->callee().text.starts_with("atomic");
}

/// A macro that names a variable can be edited only if it names no other.
void requireOwnMacros(const Code& code, const Node& variable)
{
    walk(code.root(), [&](const Node& node) {
        if (node.is(Syntax::Name) && node.text == variable.text && node.has(FromMacro)
            && code.declarationOf(node) != &variable)
            code.refuse(node.span, fmt::format("this macro is also used for another {}", variable.text));
    });
}

} // namespace

Uses usesOf(const Code& code, const Node& variable)
{
    const Node& scope = code.scopeOf(variable);
    const Span reach{variable.span.begin, &scope == &code.root() ? UINT32_MAX : scope.span.end};
    walk(scope, [&](const Node& node) {
        if (node.is(Syntax::Variable) && node.text == variable.text && &node != &variable && contains(reach, node.span))
            code.refuse(node.span, fmt::format("the name {} is declared again here", variable.text));
    });
    Uses uses{.names = code.namesOf(variable)};
    std::map<std::uint32_t, const Node*> written;
    bool inMacros = false;
    for (const Node* name : uses.names) {
        if (name->has(FromMacro))
            inMacros = true;
        else
            written[name->span.begin] = name;
    }
    if (inMacros)
        requireOwnMacros(code, variable);

    bool declared = false;
    for (std::size_t at : code.occurrences(variable.text)) {
        Mention mention = mentionAt(code, at);
        if (code.inDirective(at) ? !inMacros : !contains(reach, code.token(at).span))
            continue;
        if (!declared && !code.inDirective(at) && contains(variable.span, mention.span)) {
            declared = true;
            if (const auto type = as<DerivedTypeNode>(VariableNode(variable).type()))
                mention.index = type->extent();
            uses.declaration = std::move(mention);
            continue;
        }
        if (const auto name = written.find(mention.span.begin); name != written.end())
            attach(code, *name->second, mention);
        uses.mentions.push_back(std::move(mention));
    }
    if (!declared)
        code.refuse(variable.span, fmt::format("{} is declared by a macro", variable.text));
    std::reverse(uses.mentions.begin(), uses.mentions.end());
    return uses;
}

Uses usesOf(const Subject& subject, int array)
{
    const Code& code = subject.code();
    const ArrayInfo& info = subject.array(array);
    if (subject.isPattern())
        return {.mentions = {{code.whole(), {code.whole()}, &code.root()}}};
    const Node* variable = subject.declarationOf(array);
    if (!variable || !variable->is(Syntax::Variable) || variable->text != info.name)
        throw InputError(fmt::format("{} has no declaration of its own that could be changed", info.name));
    Uses uses = usesOf(code, *variable);
    for (const Node* name : uses.names)
        uses.throughPointers |= makesPointer(code, *name, rankOf(info));
    if (uses.throughPointers && &code.scopeOf(*variable) == &code.root() && subject.kernel().kernelNames.size() > 1)
        code.refuse(variable->span, fmt::format("other kernels may reach {} through pointers", info.name));
    for (int other = 0; other < std::ssize(subject.kernel().arrays); ++other) {
        const auto isDynamic = [](const ArrayInfo& a) { return a.space == Space::Shared && a.extents.empty(); };
        if (other != array && isDynamic(info) && isDynamic(subject.array(other)))
            code.refuse(variable->span,
                        fmt::format("{} and {} are the same memory", info.name, subject.array(other).name));
    }
    return uses;
}

void requireSubscripts(const Subject& subject, int array, const Uses& uses)
{
    const ArrayInfo& info = subject.array(array);
    for (const Mention& mention : uses.mentions) {
        if (mention.subscripts.size() < rankOf(info))
            subject.code().refuse(mention.span,
                                  fmt::format("{} is used here without all its subscripts, as a pointer or a macro's "
                                              "argument, so its accesses cannot be rewritten",
                                              info.name));
    }
}

void requirePureSubscripts(const Code& code, const Uses& uses, std::size_t first, std::size_t last)
{
    for (const Node* use : uses.names) {
        for (std::size_t i = 0; i < last && code.subscriptOf(*use); ++i) {
            const SubscriptNode subscript = *code.subscriptOf(*use);
            use = &subscript.node();
            if (i >= first && code.hasEffects(subscript.index()))
                code.refuse(subscript.index().span,
                            "this subscript may have side effects, and would be repeated or moved");
        }
    }
}

std::size_t rankOf(const ArrayInfo& array)
{
    return std::max<std::size_t>(array.extents.size(), 1);
}

} // namespace coalescope::advice
