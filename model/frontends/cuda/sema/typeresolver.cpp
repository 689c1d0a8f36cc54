#include "model/frontends/cuda/sema/typeresolver.h"

#include "model/frontends/cuda/sema/semantics.h"
#include "model/frontends/cuda/syntax/lexer.h"
#include "model/frontends/cuda/syntax/parse.h"
#include "model/program/ir/limits.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

TypeResolver::TypeResolver(Semantics& parts)
    : m_unit(*parts.compilation.unit)
    , m_types(parts.compilation.types)
    , m_parameters(parts.compilation.parameters)
    , m_mode(parts.mode)
    , m_budget(parts.budget)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_parameterValues(parts.parameterValues)
    , m_evaluator(parts.evaluator)
    , m_globals(parts.globals)
    , m_names(parts.names)
    , m_structs(parts.structs)
    , m_templates(parts.templates)
{
}

const Type* TypeResolver::tryType(const Node& node)
{
    const Nesting nesting = m_budget.enter(node);
    switch (node.kind) {
    case Syntax::PointerType: return m_types.pointerTo(typeOf(DerivedTypeNode(node).inner()), node.has(Volatile));
    // Whether something is a reference is read from its declaration, not from its Type.
    case Syntax::ReferenceType: return typeOf(DerivedTypeNode(node).inner());
    case Syntax::ArrayType: return arrayType(DerivedTypeNode(node));
    case Syntax::VectorType: return vectorType(VectorTypeNode(node));
    case Syntax::DeclType: return m_evaluator.typeOfExpression(DeclTypeNode(node).expression());
    case Syntax::Struct: return m_structs.structType(StructNode(node), m_globals.scopeAround(node), {});
    case Syntax::Enum: return enumType(EnumNode(node));
    case Syntax::Name: return namedType(node);
    default: return nullptr;
    }
}

const Type* TypeResolver::namedType(const Node& name)
{
    // The commonest two need no search.
    if (!name.qualifier && (name.text == "int" || name.text == "float"))
        return m_types.builtIn(name.text);

    const std::optional<Symbol> symbol = m_names.lookUp(name);
    if (!symbol)
        return libraryType(name);
    if (symbol->typeTemplate && !symbol->typeTemplate->is(Syntax::Variable))
        return m_templates.instantiate(*symbol->typeTemplate, name);
    // Inside a struct template, its own name with arguments is another instance.
    if (symbol->type && name.has(Templated) && symbol->type->declaration) {
        if (const auto outer = m_names.lookUpGlobal(name); outer && outer->typeTemplate)
            return m_templates.instantiate(*outer->typeTemplate, name);
    }
    return symbol->type;
}

const Type* TypeResolver::libraryType(const Node& name)
{
    // A trait is written `trait<…>::type` or `trait_t<…>`.
    const Node& trait = name.text == "type" && name.qualifier ? *name.qualifier : name;
    const Nodes given = templateArgumentsOf(trait);
    if (&trait != &name || trait.text.ends_with("_t")) {
        if (trait.text.starts_with("conditional") && given.size() == 3)
            return typeOf(*given[m_evaluator.integerConstant(*given[0]) ? 1 : 2]);
        if (startsWithAny(trait.text, {"remove_c", "remove_ref", "decay"}) && given.size() == 1)
            return typeOf(*given[0]);
        if (trait.text.starts_with("enable_if") && !given.empty())
            return given.size() > 1 ? typeOf(*given[1]) : m_types.none();
    }
    if (name.text == "thread_block_tile" && !given.empty())
        return m_types.group(m_evaluator.integerConstant(*given[0]));
    if (name.text == "aligned_size_t" && given.size() == 1)
        return m_types.alignedSize(alignmentOf(given[0], 1));
    if (name.text == "fragment" && given.size() >= 5)
        return fragmentType(given);
    if (name.text == "complex" && !given.empty())
        return m_types.builtIn(typeOf(*given[0])->bytes == 8 ? "double2" : "float2");
    return name.text == functionPointerName ? m_types.opaque(name.text) : m_types.builtIn(name.text);
}

/// `wmma::fragment<use, m, n, k, element, layout>`. Null for one that the GPU does not have.
const Type* TypeResolver::fragmentType(Nodes arguments)
{
    // The tags have no declaration here, unless they come through an alias.
    const auto tag
        = [&](const Node& name) { return m_names.lookUp(name) ? std::string_view(typeOf(name)->name) : name.text; };
    const auto size = [&](const Node& number) {
        return static_cast<int>(std::clamp<std::int64_t>(m_evaluator.integerConstant(number), 0, 256));
    };
    const Type* element = tag(*arguments[4]) == "tf32" ? m_types.of(Scalar::F32) : typeOf(*arguments[4]);
    ptx::Fragment fragment{ptx::Fragment::Use::Accumulator,
                           size(*arguments[1]),
                           size(*arguments[2]),
                           size(*arguments[3]),
                           static_cast<int>(element->bytes),
                           tag(*arguments.back()) != "col_major"};
    if (tag(*arguments[0]) != "accumulator")
        fragment.use = tag(*arguments[0]) == "matrix_a" ? ptx::Fragment::Use::Left : ptx::Fragment::Use::Right;
    return element->isNumber() && fragment.isKnown() ? m_types.fragment(fragment, element->name == "nv_bfloat16")
                                                     : nullptr;
}

const Type* TypeResolver::typeOf(const Node& node)
{
    if (const Type* type = tryType(node))
        return type;
    if (!node.is(Syntax::Name) || m_names.lookUp(node))
        m_reporter.fail(node, fmt::format("{} is not a type", m_reporter.label(node)));
    if (node.text == "auto")
        m_reporter.fail(node, "auto needs a value to take its type from");
    for (const Node* declaration : m_globals.meantBy(node)) {
        if (const auto unread = as<InvalidNode>(declaration))
            m_reporter.failAsUnread(*unread);
    }

    const bool fromLibrary
        = node.qualifier || node.has(Templated) || startsWithAny(node.text, {"cu", "CU", "hip", "coalesced_"});
    if (fromLibrary || m_mode == Mode::Host)
        return m_types.opaque(node.text);
    if (m_mode == Mode::Pattern)
        m_reporter.fail(node, fmt::format("{} is not a type", m_reporter.label(node)));
    return parameterType(node.text, nullptr, node);
}

const Type* TypeResolver::deducedType(const Node& written, const Value& initial)
{
    const Node* stem = &withoutReference(written);
    while (stem->is(Syntax::PointerType))
        stem = &DerivedTypeNode(*stem).inner();
    if (stem->is(Syntax::Name) && stem->text == "auto" && initial.type) {
        const bool decays = initial.isArray() && !written.is(Syntax::ReferenceType);
        return decays ? m_types.pointerTo(initial.type->element, initial.isVolatile) : initial.type;
    }

    // Which group or function a variable holds is a part of its Type, so it takes on that of its value.
    const Type* type = typeOf(written);
    if (!initial.type)
        return type;
    const bool holdsGroup = type->isGroup() && initial.type->isGroup();
    const bool holdsFunction = type->name == functionPointerName && initial.type->isClosure();
    return holdsGroup || holdsFunction ? initial.type : type;
}

const Type* TypeResolver::parameterType(std::string_view name, const Type* known, const Node& where)
{
    Parameter parameter{std::string(name), Parameter::Kind::TemplateType};
    if (const std::string* text = m_parameters.given(name)) {
        std::vector<Token> tokens = tokenizeAs(m_unit, *text, where.span);
        tokens.push_back({.span = where.span});
        const auto outside = m_scopes.enterFileScope();
        known = tryType(*parseType(m_unit, tokens));
        if (!known)
            throw InputError(fmt::format("the value of {}, {}, is not a type", name, inQuotes(*text)));
    } else if (!known || known->isOpaque()) {
        known = m_parameterValues.inventType(name, where);
        parameter.invented = true;
    }
    parameter.typeName = known->name;
    m_parameterValues.affect(m_parameters.add(parameter));
    return known;
}

const Type* TypeResolver::declaredType(const Node& declaration)
{
    const auto alias = as<AliasNode>(declaration);
    if (!alias)
        return typeOf(declaration);
    const Type* type = typeOf(alias->type());
    if (alias->alignment() && alignmentOf(alias->alignment(), 1) != type->alignment)
        m_reporter.warnOfGuess(
            *alias->alignment(),
            fmt::format("the alignment of the typedef {} is not applied: put it on a struct", alias->name()));
    return type;
}

void TypeResolver::declare(const Node& node)
{
    if (node.isTemplate() && !node.is(Syntax::Function)) {
        m_scopes.bind(node.text, {.typeTemplate = &node});
    } else if (node.isTypeDeclaration()) {
        const Type* type = declaredType(node);
        m_scopes.bind(node.text, {.type = type});
        if (node.is(Syntax::Enum) && !node.has(Scoped))
            m_scopes.bindAllOf(*type->scope);
    }
}

const Type* TypeResolver::arrayType(DerivedTypeNode array)
{
    const Type* element = typeOf(array.inner());
    std::int64_t count = -1;
    if (const Node* extent = array.extent()) {
        count = m_evaluator.integerConstant(*extent);
        if (count <= 0)
            m_reporter.fail(*extent, fmt::format("the size of an array must be positive, and this is {}", count));
    }
    if (element->isArray() && element->count < 0)
        m_reporter.fail(array, "only the first size of an array may be left out");
    if (count > limits::typeBytes / element->stride())
        m_reporter.fail(array, fmt::format("this array is larger than the limit of {}", byteSize(limits::typeBytes)));
    checkDepth(*element, array);
    return m_types.arrayOf(element, count);
}

const Type* TypeResolver::vectorType(VectorTypeNode vector)
{
    const Type* element = typeOf(vector.element());
    const std::int64_t size = m_evaluator.integerConstant(vector.size());
    try {
        return m_types.vectorOf(element, vector.countsBytes() ? size / element->stride() : size);
    } catch (const InputError& error) {
        m_reporter.fail(vector, error.cause());
    }
}

const Type* TypeResolver::enumType(EnumNode declaration)
{
    const ScopePointer around = m_globals.scopeAround(declaration);
    const Type*& known = m_types.declared()[{&declaration.node(), around.get(), {}}];
    if (known)
        return known;

    const Node* underlying = declaration.underlyingType();
    Type* type = m_types.add(underlying ? *typeOf(*underlying) : *m_types.of(Scalar::I32));
    const auto inside = m_scopes.enterInside(around);
    type->scope = m_scopes.current();

    std::int64_t next = 0;
    for (const VariableNode enumerator : declaration.enumerators()) {
        if (enumerator.initializer())
            next = m_evaluator.integerConstant(*enumerator.initializer());
        const Type* holder = type;
        if (wrap(type->scalar, next) != next)
            holder = m_types.of(next > 0 && next <= UINT32_MAX ? Scalar::U32 : Scalar::I64);
        m_scopes.bind(enumerator.name(), {{holder, constant(next)}});
        next = addScaled(next, 1);
    }
    known = type;
    return type;
}

int TypeResolver::alignmentOf(const Node* written, int natural)
{
    if (!written)
        return natural;
    const Type* like = tryType(*written);
    const std::int64_t alignment = like ? like->alignment : m_evaluator.integerConstant(*written);
    constexpr std::int64_t most = 1 << 16;
    if (alignment < 0 || alignment > most || !std::has_single_bit(static_cast<std::uint64_t>(alignment)))
        m_reporter.fail(*written, fmt::format("an alignment must be a power of two up to {}", grouped(most)));
    return std::max(natural, static_cast<int>(alignment));
}

void TypeResolver::checkDepth(const Type& part, const Node& node) const
{
    if (part.depth >= limits::typeDepth)
        m_unit.exceed(node.span, fmt::format("types are nested deeper than the limit of {}", limits::typeDepth));
}

} // namespace coalescope::cuda
