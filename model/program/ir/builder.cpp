#include "model/program/ir/builder.h"

#include <fmt/format.h>

#include <cassert>

namespace coalescope::ir {

std::size_t Builder::Key::operator()(const Key& key) const
{
    const std::uint64_t kind = static_cast<std::uint64_t>(key.op) << 8 | static_cast<std::uint64_t>(key.type);
    return hashOfAll(kind << 32 | key.c, key.a, key.b, key.number);
}

Builder::Builder(Program& program)
    : m_program(program)
    , m_cells(1)
{
}

void Builder::finish()
{
    assert(m_constructs.empty());
    m_program.steps = std::move(m_start);
    m_program.steps.insert(m_program.steps.end(), m_steps.begin(), m_steps.end());
    m_program.registers = static_cast<Register>(m_cells.size());
}

Register Builder::newRegister()
{
    m_cells.emplace_back();
    return static_cast<Register>(m_cells.size() - 1);
}

Register Builder::registerOf(const Operand& operand)
{
    if (operand.reg || operand.value == 0)
        return operand.reg;
    Register& reg = m_constants[operand.value];
    if (!reg) {
        reg = newRegister();
        m_program.constants.emplace_back(reg, operand.value);
    }
    return reg;
}

Operand Builder::emit(ProgramStep step, Operand a, Operand b, Operand c, bool hasResult)
{
    step.a = registerOf(a);
    step.b = registerOf(b);
    step.c = registerOf(c);
    step.taint = a.taint | b.taint | c.taint;
    if (hasResult)
        step.result = newRegister();
    m_steps.push_back(step);
    return {step.result, joined(a.origins, b.origins), 0, step.taint};
}

Operand Builder::shared(ProgramStep step, Operand a, Operand b, Operand c)
{
    const Key key{step.op, step.type, registerOf(a), registerOf(b), registerOf(c), step.number};
    const auto [found, isNew] = m_computed.try_emplace(key, 0);
    if (isNew) {
        found->second = emit(step, a, b, c, true).reg;
        m_computedOrder.push_back(key);
    }
    return {found->second, joined(a.origins, b.origins), 0, a.taint | b.taint | c.taint};
}

Operand Builder::compute(Op op, Scalar type, Operand a, Operand b, Span span)
{
    const bool isInteger = !isFloat(type);
    const Taint taint = a.taint | b.taint;
    const Origins origins = isComparison(op) ? 0 : joined(a.origins, b.origins);
    if (a.isConstant() && b.isConstant() && !(isInteger && divides(op) && b.is(0)))
        return {0, origins, evaluate(op, type, a.value, b.value), taint};
    if (isInteger && a.isConstant()
        && (op == Op::Add || op == Op::Mul || op == Op::And || op == Op::Or || op == Op::Xor))
        std::swap(a, b);
    const bool zeroIsNeutral = op == Op::Add || op == Op::Sub || (op >= Op::Or && op <= Op::Shr);
    if (isInteger && ((b.is(0) && zeroIsNeutral) || (b.is(1) && (op == Op::Mul || op == Op::Div))))
        return {a.reg, origins, 0, taint};
    // A parameter that is 0 now may not hide what the other operand depends on.
    if (isInteger && b.is(0) && !b.taint && (op == Op::Mul || op == Op::And))
        return constant(0);
    Operand result = shared({.op = op, .type = type, .span = span}, a, b);
    result.origins = origins;
    return result;
}

Operand Builder::convert(Operand value, Scalar from, Scalar to)
{
    if (from == to)
        return value;
    if (to == Scalar::Bool)
        return compute(Op::NotEqual, from, value, constant(0));
    if (isFloat(from) || isFloat(to))
        return compute(Op::Convert, to, value, constant(static_cast<std::int64_t>(from)));
    const bool fits = from == Scalar::Bool || bytesOf(to) == 8
        || (bytesOf(to) > bytesOf(from) && (isSigned(to) || !isSigned(from)));
    return fits ? value : compute(Op::Reinterpret, to, value);
}

Operand Builder::index(Operand base, Operand count, std::int64_t scale)
{
    count.origins = 0;
    if (count.isConstant())
        return compute(Op::Add, Scalar::I64, base, constant(addScaled(0, count.value, scale), count.taint));
    return shared({.op = Op::Index, .number = scale}, base, count);
}

Operand Builder::select(Operand condition, Operand a, Operand b)
{
    if (!condition.isConstant())
        return shared({.op = Op::Select}, a, b, condition);
    Operand chosen = condition.value ? a : b;
    chosen.taint |= condition.taint;
    return chosen;
}

Operand Builder::unknown(int cause, Operand a, Operand b)
{
    return emit({.op = Op::Unknown, .target = cause}, a.isConstant() ? Operand{} : a, b.isConstant() ? Operand{} : b,
                {}, true);
}

Operand Builder::random(Operand position, const ArrayContents& contents, const std::string& array)
{
    if (contents.low > contents.high)
        throw InputError(
            fmt::format("the random contents of {} run from {} down to {}", array, contents.low, contents.high));
    Operand bits = compute(Op::Scramble, Scalar::U64, position, constant(static_cast<std::int64_t>(contents.seed)));
    // The count wraps to 0 where every 64-bit value is allowed.
    if (const std::int64_t choices = addScaled(addScaled(contents.high, contents.low, -1), 1))
        bits = compute(Op::Rem, Scalar::U64, bits, constant(choices));
    return compute(Op::Add, Scalar::I64, bits, constant(contents.low));
}

Operand Builder::pointsInto(Operand pointer, Space space)
{
    const Operand middle = compute(Op::Add, Scalar::I64, pointer, constant(regionStart(1) / 2));
    const Operand region = compute(Op::Shr, Scalar::I64, middle, constant(regionBits));
    if (space == Space::Global)
        return compute(Op::LessEqual, Scalar::I64, constant(firstGlobalRegion), region);
    return compute(Op::Equal, Scalar::I64, constant(regionOf(biasOf(space))), region);
}

void Builder::doubt(Operand condition, Span span, const Diagnostic& warning)
{
    if (condition.is(0))
        return;
    std::vector<Diagnostic>& doubts = m_program.doubts;
    const auto index = std::ranges::find(doubts, warning) - doubts.begin();
    if (index == std::ssize(doubts))
        doubts.push_back(warning);
    // What it depends on moves no address, so the condition's parameters are not passed on.
    condition.taint = 0;
    emit({.op = Op::Doubt, .target = static_cast<int>(index), .span = span}, condition);
}

void Builder::bulkCopy(const std::string& label, std::optional<Operand> bytes, Span span)
{
    const BulkCopySite site{label, m_program.source->place(span), bytes.has_value()};
    std::vector<BulkCopySite>& sites = m_program.bulkCopies;
    const auto index = std::ranges::find(sites, site) - sites.begin();
    if (index == std::ssize(sites))
        sites.push_back(site);
    emit({.op = Op::BulkCopy, .target = static_cast<int>(index), .span = span}, bytes.value_or(Operand{}));
}

Operand Builder::atStart(Op op, std::int64_t number, Taint taint)
{
    m_start.push_back({.op = op, .result = newRegister(), .number = number, .taint = taint});
    return {m_start.back().result};
}

void Builder::changeAtStart(Operand given, std::int64_t number)
{
    for (ProgramStep& step : m_start) {
        if (step.result == given.reg)
            step.number = number;
    }
}

Origins Builder::originsOf(int id)
{
    m_origins.push_back({id});
    return static_cast<Origins>(m_origins.size() - 1);
}

Origins Builder::joined(Origins a, Origins b)
{
    if (a == b || !a || !b)
        return a ? a : b;
    std::vector<int> all;
    std::set_union(m_origins[a].begin(), m_origins[a].end(), m_origins[b].begin(), m_origins[b].end(),
                   std::back_inserter(all));
    if (all == m_origins[a] || all == m_origins[b])
        return all == m_origins[a] ? a : b;
    constexpr std::size_t mostPointees = 64;
    if (all.size() > mostPointees)
        throw LimitError("one pointer may point into more than " + std::to_string(mostPointees) + " arrays");
    const auto [found, isNew] = m_originIds.try_emplace(all, static_cast<Origins>(m_origins.size()));
    if (isNew)
        m_origins.push_back(std::move(all));
    return found->second;
}

} // namespace coalescope::ir
