#include "model/frontends/cuda/lower/identifiers.h"

#include "model/frontends/cuda/lower/expressions.h"
#include "model/frontends/cuda/lower/lowering.h"
#include "model/frontends/cuda/syntax/lexer.h"
#include "model/frontends/cuda/syntax/parse.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

namespace {

bool soundsShared(std::string_view name)
{
    const std::string word = lowered(name);
    return holdsAny(word, {"tile", "shared", "smem", "shmem"}) || word.starts_with("s_") || word.ends_with("_s")
        || isOneOf(name, "sdata As Bs");
}

} // namespace

Identifiers::Identifiers(Lowering& parts)
    : m_unit(*parts.compilation.unit)
    , m_types(parts.compilation.types)
    , m_parameters(parts.compilation.parameters)
    , m_mode(parts.mode)
    , m_builder(parts.builder)
    , m_budget(parts.budget)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_parameterValues(parts.parameterValues)
    , m_globals(parts.globals)
    , m_names(parts.names)
    , m_templates(parts.templates)
    , m_unknowns(parts.unknowns)
    , m_arrays(parts.arrays)
    , m_library(*parts.library)
    , m_expressions(parts.expressions)
    , m_constants(parts.constants)
    , m_variables(parts.variables)
{
}

Value Identifiers::valueOf(const Node& name)
{
    if (const std::optional<Symbol> symbol = m_names.lookUp(name)) {
        if (const auto declaration = as<VariableNode>(symbol->typeTemplate))
            return variableTemplate(*declaration, name);
        if (!symbol->value.type)
            m_reporter.fail(name, fmt::format("{} is a type, where a value is expected", m_reporter.label(name)));
        return symbol->value;
    }
    if (const auto value = m_library.value(name))
        return *value;

    for (const Node* declaration : m_globals.meantBy(name)) {
        if (const auto unread = as<InvalidNode>(declaration))
            m_reporter.failAsUnread(*unread);
        if (isFunctionDefinition(*declaration))
            return {m_types.add({.kind = Type::Kind::Closure, .name = std::string(name.text), .declaration = &name})};
    }
    if (name.qualifier || !m_globals.meantBy(name).empty())
        return {m_types.opaque(name.text), m_unknowns.because(name, "{}, which is not defined here", name.text)};
    return freeParameter(name);
}

Value Identifiers::variableTemplate(VariableNode declaration, const Node& name)
{
    const Symbols given = m_templates.argumentsOf(name);
    const auto inside = m_scopes.enterFileScope();
    m_templates.bindGiven(templateParametersOf(declaration), given, *m_scopes.current());
    m_templates.bindDefaults(templateParametersOf(declaration), m_scopes.current());
    return m_variables.define(declaration);
}

bool Identifiers::isUndeclared(const Node& node)
{
    return node.is(Syntax::Name) && !node.qualifier && m_globals.named(node.text).empty()
        && !m_freeNames.contains(node.text) && !m_names.lookUp(node) && !m_library.value(node);
}

const Value* Identifiers::knownFreeName(const Node& name) const
{
    // Where a constant is wanted, a parameter gives its value and not its variable.
    if (m_constants.areWanted() && m_parameters.find(name.text))
        return nullptr;
    const auto found = m_freeNames.find(name.text);
    return found == m_freeNames.end() ? nullptr : &found->second;
}

Value Identifiers::remember(const Node& name, const Type* type, const std::vector<Operand>& initial)
{
    const Value variable = Places::lvalue(type, m_builder.declareAtStart(type->leaves(), type->bytes, initial), name);
    m_freeNames[name.text] = variable;
    return variable;
}

/// For a name that the user has set to something such as `threadIdx.x`. Nothing if it is set to anything else.
std::optional<Value> Identifiers::givenExpression(const Node& name)
{
    const std::string* text = m_parameters.given(name.text);
    if (!text || !holdsAny(*text, {"threadIdx", "blockIdx"}) || m_mode == Mode::Host)
        return std::nullopt;
    std::vector<Token> tokens = tokenizeAs(m_unit, *text, name.span);
    tokens.push_back({.span = name.span});
    m_parameters.allow(name.text);
    m_reporter.tellReading(name, *text, "0");
    return m_expressions.rvalue(*parseExpression(m_unit, tokens));
}

Value Identifiers::freeParameter(const Node& name)
{
    if (const Value* known = knownFreeName(name))
        return *known;
    if (const auto value = givenExpression(name))
        return *value;
    const Type* type = m_types.of(Scalar::I32);
    const ThreadName* thread = threadNameOf(name.text);
    if (thread && m_mode != Mode::Host && !m_constants.areWanted() && !m_parameters.given(name.text)) {
        m_reporter.tellReading(name, std::string(thread->reading), "0");
        const Operand meant = m_library.valueOf(*thread);
        // Only a coordinate is known from the start, as a variable's first value must be.
        if (m_mode == Mode::Kernel && thread->meaning != ThreadName::Meaning::Warp)
            return remember(name, type, {meant});
        return {type, meant};
    }
    const Operand value
        = m_parameterValues.valueOf(std::string(name.text), Parameter::Kind::FreeName, type, nullptr, name);
    if (m_mode == Mode::Pattern)
        m_parameters.use(value.taint);
    // An upper-case name is taken for a macro, which a compiler would know. Any other is like an argument.
    if (m_constants.areWanted() || isUpperCase(name.text) || m_mode != Mode::Kernel)
        return {type, value};
    return remember(name, type, {m_builder.atStart(Op::Given, value.value, value.taint)});
}

Value Identifiers::freeVariable(const Node& name, const Type* type)
{
    if (const Value* known = knownFreeName(name))
        return *known;
    return remember(name, type, std::vector<Operand>(type->leaves().size(), m_builder.atStart(Op::Unknown, 0)));
}

/// A number or, if the source names members of the array's elements, a struct of just those.
const Type* Identifiers::guessedElement(const Node& name)
{
    constexpr std::size_t mostFields = 64;
    constexpr int mostSubscripts = 4;
    const Type* scalar = m_types.of(holdsAny(lowered(name.text), {"ind", "idx"}) ? Scalar::I32 : Scalar::F32);
    Type type{.kind = Type::Kind::Struct, .bytes = 0, .alignment = scalar->alignment, .isVector = true};
    walk(*m_unit.root, [&](const Node& node) {
        m_budget.charge(1);
        const auto member = as<MemberNode>(node);
        if (!member)
            return;
        const Node* array = &member->object();
        for (int rank = 0; rank < mostSubscripts && array->is(Syntax::Subscript); ++rank)
            array = containerOf(*array);
        const std::string_view field = member->member().name();
        if (!array->is(Syntax::Name) || array->text != name.text || type.field(field)
            || type.fields.size() >= mostFields)
            return;
        type.name += fmt::format("{} {}", type.fields.empty() ? "struct { " + scalar->name : ",", field);
        type.fields.push_back({field, scalar, type.bytes});
        type.bytes += scalar->bytes;
    });
    if (type.fields.empty())
        return scalar;
    type.name += "; }";
    return m_types.add(std::move(type));
}

void Identifiers::assumeArray(const Node& name, int rank)
{
    if (m_mode != Mode::Kernel)
        m_reporter.fail(name, "a pattern cannot read memory: write a kernel for that");
    constexpr int assumedExtent = 32;
    const Type* element = guessedElement(name);
    const Type* row = element;
    for (int i = 1; i < rank; ++i)
        row = m_types.arrayOf(row, assumedExtent);

    const std::string text(name.text);
    const std::string* given = m_parameters.given(text);
    const bool isChosen = given && isOneOf(*given, "global shared");
    if (given && !isChosen && !parseInteger(trimmed(*given)))
        m_reporter.fail(
            name,
            fmt::format("{} is an array, so it can be set to global, shared or an offset in bytes, and not to {}", text,
                        inQuotes(*given)));
    const bool isShared = isChosen ? *given == "shared" : soundsShared(text);
    std::string reading = fmt::format("a {} array of {}", isShared ? "shared" : "global", element->name);
    if (rank > 1)
        reading += fmt::format(" with rows of {}", assumedExtent);
    m_reporter.tellReading(name, reading, isShared ? "global" : "shared");
    // Whatever the user has set, the element is still a guess.
    if (given)
        m_reporter.warnOfGuess(
            name, fmt::format("{} is not declared, so its elements are taken to be of {}", text, element->name), text);
    m_parameters.allow(text);

    const Operand address = isShared || isChosen
        ? m_arrays[m_arrays.add(text, isShared ? Space::Shared : Space::Global, m_types.arrayOf(row, -1), nullptr, 0)]
              .address
        : m_arrays.addPointee(text, row, nullptr, 0);
    remember(name, m_types.pointerTo(row), {address});
}

} // namespace coalescope::cuda
