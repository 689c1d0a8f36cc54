#include "model/frontends/cuda/lower/conversions.h"

#include "model/frontends/cuda/lower/lowering.h"

#include <fmt/format.h>

#include <optional>

namespace coalescope::cuda {

Conversions::Conversions(Lowering& parts)
    : m_builder(parts.builder)
    , m_budget(parts.budget)
    , m_reporter(parts.reporter)
    , m_overloads(parts.overloads)
    , m_unknowns(parts.unknowns)
    , m_places(parts.places)
    , m_dataflow(parts.dataflow)
    , m_host(parts.host)
    , m_initializers(parts.initializers)
    , m_inliner(parts.inliner)
{
}

Value Conversions::convert(Value value, const Type* to, const Node& node, bool isExplicit)
{
    if (!value.type)
        return m_initializers.construct(to, m_initializers.itemsOf(value), node);
    if (to->isVoid())
        return {to};
    if (value.isStruct() && value.type != to) {
        if (value.type->base() == to)
            return m_places.load(m_places.part(value, to, 0));
        // Two structs may convert to each other for ever.
        const Nesting nesting = m_budget.descend();
        if (const auto converted = byFunction(value, to, node, isExplicit))
            return convert(*converted, to, node);
    }

    value = m_places.load(value);
    const Type& from = *value.type;
    if (&from == to || (from.isGroup() && to->isGroup()))
        return value;
    if (m_host && to->isPointer() && (from.isOpaque() || from.isInteger()))
        return m_host->toPointer(value, to, node.is(Syntax::Cast) && &node != value.source);

    const bool fromUnknown = from.isOpaque() || from.isSmallFloat;
    if (fromUnknown || to->isOpaque() || (to->isSmallFloat && from.isScalar())) {
        if (const auto kept = m_dataflow.resultOf("a conversion to " + to->name, {value}, to, node))
            return *kept;
        const int cause = m_unknowns.cause(node, "a value of {}", fromUnknown ? from.name : to->name);
        return m_places.unknownValue(to, node, m_builder.unknown(cause, value.operand));
    }
    if (to->isCompilerVector() && from.isScalar())
        return m_initializers.construct(to, Values(static_cast<std::size_t>(to->count), value), node);
    if (to->isStruct())
        return m_initializers.construct(to, {value}, node);
    if (!from.isScalar() || !to->isScalar())
        m_reporter.fail(node, fmt::format("a value of type {} cannot be converted to {}", from.name, to->name));
    return {.type = to, .operand = m_builder.convert(value.operand, from.scalar, to->scalar), .source = value.source};
}

std::optional<Value> Conversions::byFunction(const Value& object, const Type* to, const Node& node, bool isExplicit)
{
    if (const std::optional<Callee> conversion = m_overloads.chooseConversion(object, to, isExplicit))
        return m_inliner.inlineCall(*conversion, &object, {}, node);
    return std::nullopt;
}

} // namespace coalescope::cuda
