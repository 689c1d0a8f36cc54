#include "model/frontends/cuda/storage/dataflow.h"

#include "model/frontends/cuda/storage/storage.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace coalescope::cuda {

Dataflow::Dataflow(Storage& parts)
    : m_compilation(parts.compilation)
    , m_mode(parts.mode)
    , m_program(*parts.program)
    , m_builder(parts.builder)
    , m_places(parts.places)
{
}

bool Dataflow::isKept() const
{
    return m_compilation.options.keepsValuesWith && m_mode == Mode::Kernel;
}

std::optional<Operand> Dataflow::read(Operand address, Scalar type, Operand otherwise, Span span)
{
    if (!isKept())
        return std::nullopt;
    const std::vector<int>& origins = m_builder.members(address.origins);
    Operand value = m_builder.emit({.op = Op::Read,
                                    .type = type,
                                    .target = origins.size() == 1 ? std::max(origins.front(), -1) : -1,
                                    .span = span},
                                   address, otherwise, {}, true);
    value.origins = otherwise.origins;
    return value;
}

void Dataflow::write(Operand address, Scalar type, Operand value, Span span)
{
    if (isKept())
        m_builder.emit({.op = Op::Write, .type = type, .span = span}, address, value);
}

void Dataflow::update(Op op, Operand address, Scalar type, Operand value, Span span)
{
    if (isKept())
        m_builder.emit({.op = Op::Update, .type = type, .number = static_cast<std::int64_t>(op), .span = span}, address,
                       value);
}

Operand Dataflow::apply(std::string_view function, Scalar type, Operand a, Operand b)
{
    std::vector<std::string>& functions = m_program.functions;
    const auto index = std::find(functions.begin(), functions.end(), function) - functions.begin();
    if (index == std::ssize(functions))
        functions.emplace_back(function);
    Operand result = m_builder.emit({.op = Op::Apply, .type = type, .target = static_cast<int>(index)}, a, b, {}, true);
    result.origins = 0;
    return result;
}

std::optional<Value> Dataflow::resultOf(std::string_view function, const Values& arguments, const Type* type,
                                        const Node& node)
{
    if (!isKept())
        return std::nullopt;
    std::vector<Operand> scalars;
    for (const Value& argument : arguments) {
        if (!argument.isLvalue)
            scalars.push_back(argument.operand);
        else if (argument.type->leaves().empty())
            return std::nullopt;
        for (const Leaf& leaf : argument.isLvalue ? argument.type->leaves() : std::vector<Leaf>())
            scalars.push_back(m_places.fetch(argument, leaf));
    }
    // A step takes two operands, so the others are folded into the first.
    scalars.resize(std::max<std::size_t>(scalars.size(), 2));
    Operand first = scalars.front();
    for (const Operand& next : std::span(scalars).subspan(1, scalars.size() - 2))
        first = apply(function, Scalar::U64, first, next);
    if (!type->isStruct())
        return Value{type, apply(function, type->scalar, first, scalars.back())};

    const Operand all = apply(function, Scalar::U64, first, scalars.back());
    const Value result = m_places.temporary(type, node);
    for (const Leaf& leaf : type->leaves())
        m_places.put(result, leaf, apply(function, leaf.type, all, constant(leaf.offset)));
    return result;
}

std::optional<Operand> Dataflow::symbolFor(const std::string& name, Scalar type)
{
    if (!isKept() || m_compilation.options.keepsValuesWith->contains(name) || m_compilation.parameters.given(name))
        return std::nullopt;
    return apply("the argument " + name, type, {});
}

} // namespace coalescope::cuda
