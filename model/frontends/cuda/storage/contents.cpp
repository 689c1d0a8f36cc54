#include "model/frontends/cuda/storage/contents.h"

#include "model/frontends/cuda/storage/storage.h"
#include "model/frontends/cuda/syntax/parse.h"

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <vector>

namespace coalescope::cuda {

Contents::Contents(Storage& parts)
    : m_compilation(parts.compilation)
    , m_unit(*parts.compilation.unit)
    , m_types(parts.compilation.types)
    , m_mode(parts.mode)
    , m_program(*parts.program)
    , m_builder(parts.builder)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_evaluator(parts.evaluator)
    , m_arrays(parts.arrays)
    , m_accesses(parts.accesses)
    , m_places(parts.places)
{
}

void Contents::prepare(int array, const std::vector<std::int64_t>& initial)
{
    const std::string& name = m_arrays[array].info.name;
    const auto& given = m_compilation.options.contents;
    Known known;
    if (const auto found = given.find(name); found != given.end() && m_mode == Mode::Kernel)
        known.contents = found->second;
    else if (!initial.empty())
        known.contents = {.kind = ArrayContents::Kind::List, .values = initial};
    else
        return;

    const ArrayContents& contents = known.contents;
    if (contents.kind == ArrayContents::Kind::Formula) {
        const Span text = m_unit.source->add(contents.formula, "contents of " + name);
        known.formula = parseExpression(m_unit, m_compilation.preprocessor.run(text));
    } else if (contents.kind == ArrayContents::Kind::List) {
        known.table = static_cast<int>(m_program.tables.size());
        m_program.tables.push_back(contents.values);
    }

    const Type* flag = m_types.of(Scalar::Bool);
    known.overwritten = {flag, m_builder.declareAtStart(flag->leaves(), 1, {constant(0)}), true};
    m_known[array] = std::move(known);
}

void Contents::markOverwritten()
{
    for (const auto& [array, known] : m_known) {
        if (m_arrays[array].firstStore)
            m_places.put(known.overwritten, {0, Scalar::Bool}, constant(1));
    }
}

/// The value at an index, as a 64-bit integer.
Operand Contents::element(int array, Operand position, Operand unknown)
{
    const Known& known = m_known.at(array);
    if (known.table >= 0)
        return m_builder.emit({.op = Op::Lookup, .target = known.table}, position, unknown, {}, true);
    if (known.formula)
        return formulaValue(array, position);

    return m_builder.random(position, known.contents, m_arrays[array].info.name);
}

Operand Contents::formulaValue(int array, Operand position)
{
    const Node& formula = *m_known.at(array).formula;
    const auto inside = m_scopes.enterInside(m_scopes.outermost());
    const Override asPattern(m_mode, Mode::Pattern);
    // A formula that reads its own array must come to the error below, and not recurse.
    const std::size_t accessesBefore = m_accesses.count();
    const Override notItself(m_arrays[array].firstStore, accessesBefore);

    m_scopes.bind("i", {m_types.number(Scalar::I32, m_builder.convert(position, Scalar::I64, Scalar::I32))});
    const Value value = m_evaluator.convert(m_evaluator.expression(formula), m_types.of(Scalar::I64), formula);
    if (m_accesses.count() != accessesBefore)
        m_reporter.fail(formula, "a formula cannot read memory");
    return value.operand;
}

/// For an array of scalars. A cast pointer may load several of its elements at once, or a part of one.
Operand Contents::bitsAt(int array, Operand offset, Operand position, Scalar type, Operand unknown)
{
    const int bytes = m_arrays[array].info.elementBytes;
    const Scalar stored = m_arrays[array].element->scalar;
    Operand all;
    for (int i = 0; i * bytes < bytesOf(type); ++i) {
        const Operand value = element(array, m_builder.compute(Op::Add, Scalar::I64, position, constant(i)), unknown);
        const Operand bits
            = m_builder.compute(Op::Reinterpret, unsignedOfBytes(bytes), m_builder.convert(value, Scalar::I64, stored));
        const Operand placed = m_builder.compute(Op::Shl, Scalar::U64, bits, constant(std::int64_t{8} * i * bytes));
        all = m_builder.compute(Op::Or, Scalar::U64, all, placed);
    }
    if (bytes > bytesOf(type)) {
        const Operand within = m_builder.compute(Op::And, Scalar::I64, offset, constant(bytes - 1));
        all = m_builder.compute(Op::Shr, Scalar::U64, all,
                                m_builder.compute(Op::Mul, Scalar::I64, within, constant(8)));
    }
    return m_builder.compute(Op::Reinterpret, type, all);
}

Operand Contents::valueAt(int array, Operand address, Scalar type, Operand unknown, Operand stale)
{
    const KernelArray& source = m_arrays[array];
    const Operand start = source.isDynamic ? source.address : constant(source.address.value);
    Operand offset = m_builder.compute(Op::Sub, Scalar::I64, address, start);
    offset.origins = 0;
    const Operand position = m_builder.compute(Op::Div, Scalar::I64, offset, constant(source.info.elementBytes));
    if (source.element->isSmallFloat || source.element->isPointer())
        return unknown;

    const Operand value = source.element->isScalar()
        ? bitsAt(array, offset, position, type, unknown)
        : m_builder.convert(element(array, position, unknown), Scalar::I64, type);
    // This keeps `unknown` in the program, which is how the array is found to steer accesses.
    const Operand never = m_builder.atStart(Op::Given, 0);
    const Operand fresh = m_builder.select(never, unknown, value);
    return m_builder.select(m_places.fetch(m_known.at(array).overwritten, {0, Scalar::Bool}), stale, fresh);
}

} // namespace coalescope::cuda
