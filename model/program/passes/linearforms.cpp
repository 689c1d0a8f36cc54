#include "model/program/passes/linearforms.h"

#include <cstdlib>

namespace coalescope::ir {
namespace {

constexpr int mostZeroBits = 16;

int zeroBitsIn(std::int64_t value)
{
    return std::min(std::countr_zero(static_cast<std::uint64_t>(value)), mostZeroBits);
}

LinearForms::Form plusScaled(LinearForms::Form sum, const LinearForms::Form& other, std::int64_t factor)
{
    sum.offset = addScaled(sum.offset, other.offset, factor);
    for (const auto& [reg, times] : other.terms) {
        auto at = std::lower_bound(sum.terms.begin(), sum.terms.end(), std::pair(reg, INT64_MIN));
        if (at == sum.terms.end() || at->first != reg)
            at = sum.terms.insert(at, {reg, 0});
        at->second = addScaled(at->second, times, factor);
        if (at->second == 0)
            sum.terms.erase(at);
    }
    return sum;
}

/// nvcc does not add up the terms of two subscripts, so it cannot see that `tile[9 - t][t]` moves by whole vectors.
LinearForms::Form apartFrom(LinearForms::Form index, const LinearForms::Form& base)
{
    for (auto& term : index.terms) {
        const auto isSame = [&](const auto& other) { return other.first == term.first; };
        if (std::any_of(base.terms.begin(), base.terms.end(), isSame))
            term.first = -term.first;
    }
    return index;
}

} // namespace

LinearForms::LinearForms(const Program& program)
    : m_forms(static_cast<std::size_t>(program.registers))
    , m_zeroBits(m_forms.size(), mostZeroBits)
    , m_isUnsigned(m_forms.size())
{
    for (const auto& [reg, value] : program.constants) {
        m_forms[reg].offset = value;
        m_zeroBits[reg] = zeroBitsIn(value);
    }
    for (const ProgramStep& step : program.steps) {
        if (!step.result)
            continue;
        m_forms[step.result].terms = {{step.result, 1}};
        m_isUnsigned[step.result] = step.type == Scalar::U32 || step.op == Op::Special;
    }
    findZeroBits(program);
    constexpr std::size_t mostTerms = 16;
    for (const ProgramStep& step : program.steps) {
        if (auto form = combined(step); form && form->terms.size() <= mostTerms) {
            if (bytesOf(step.type) == 4)
                form->offset = wrap(Scalar::I32, form->offset);
            m_forms[step.result] = std::move(*form);
        }
    }
}

/// Starts from all bits zero and lowers that until it holds around the loops.
void LinearForms::findZeroBits(const Program& program)
{
    constexpr int mostRounds = 32;
    for (int round = 0; round < mostRounds; ++round) {
        bool changed = false;
        for (const ProgramStep& step : program.steps) {
            if (step.op == Op::Scatter) {
                const IndexedVariable& variable = program.variables[step.target];
                changed |= !variable.leaves.empty() && m_zeroBits[variable.first] > 0;
                std::fill_n(m_zeroBits.begin() + variable.first, variable.leaves.size(), 0);
            } else if (step.result && zeroBitsOf(step) < m_zeroBits[step.result]) {
                m_zeroBits[step.result] = zeroBitsOf(step);
                changed |= step.op == Op::Move;
            }
        }
        if (!changed)
            return;
    }
    std::fill(m_zeroBits.begin(), m_zeroBits.end(), 0);
}

int LinearForms::zeroBitsOf(const ProgramStep& step) const
{
    const int a = m_zeroBits[step.a];
    const int b = m_zeroBits[step.b];
    const bool byConstant = m_forms[step.b].terms.empty();
    const std::int64_t by = m_forms[step.b].offset;
    const int shift = static_cast<int>(std::clamp<std::int64_t>(by, 0, 64));
    if (isFloat(step.type))
        return 0;
    switch (step.op) {
    case Op::Add:
    case Op::Sub:
    case Op::Or:
    case Op::Xor:
    case Op::Rem:
    case Op::Min:
    case Op::Max:
    case Op::Select: return std::min(a, b);
    case Op::Mul: return a + b;
    case Op::And: return std::max(a, b);
    case Op::Shl: return byConstant ? a + shift : a;
    case Op::Shr: return byConstant ? std::max(a - shift, 0) : 0;
    case Op::Div:
        return byConstant && std::has_single_bit(static_cast<std::uint64_t>(by)) ? std::max(a - zeroBitsIn(by), 0) : 0;
    case Op::Index: return std::min(a, b + zeroBitsIn(step.number));
    case Op::Reinterpret:
    case Op::Copy:
    case Op::Move:
        return a;
        // With a `number` it is what a register holds before it is assigned, of which a compiler may assume anything.
    case Op::Unknown:
        return step.number ? mostZeroBits : 0;
        // Dynamic shared memory is placed like any other.
    case Op::Given: return regionOf(step.number) == regionOf(biasOf(Space::Shared)) ? 4 : 0;
    default: return 0;
    }
}

/// In 64 bits, an unsigned sum that went below 0 is 2^32 more than the signed one. Where that may be so, register 0
/// becomes a term: it adds nothing, but keeps the two apart.
LinearForms::Form LinearForms::operandOf(const ProgramStep& step, Register reg) const
{
    const Form& form = m_forms[reg];
    const auto mayBeNegative = [&](const auto& term) { return term.second < 0 || !m_isUnsigned[std::abs(term.first)]; };
    const bool mayWrap = bytesOf(step.type) == 8 && m_isUnsigned[reg]
        && (form.offset < 0 || std::any_of(form.terms.begin(), form.terms.end(), mayBeNegative));
    return mayWrap ? plusScaled(form, {.terms = {{0, 1}}}, 1) : form;
}

std::optional<LinearForms::Form> LinearForms::combined(const ProgramStep& step) const
{
    if (isFloat(step.type) || bytesOf(step.type) < 4 || !step.result)
        return std::nullopt;
    const Form a = operandOf(step, step.a);
    const Form b = operandOf(step, step.b);
    const bool byConstant = b.terms.empty();
    if (step.op == Op::Index)
        return plusScaled(a, apartFrom(b, a), step.number);
    if (step.op == Op::Add || step.op == Op::Sub)
        return plusScaled(a, b, step.op == Op::Add ? 1 : -1);
    if (step.op == Op::Mul && byConstant)
        return plusScaled({}, a, b.offset);
    if (step.op == Op::Shl && byConstant && b.offset >= 0 && b.offset < 32)
        return plusScaled({}, a, std::int64_t{1} << b.offset);
    if ((step.op == Op::Or || step.op == Op::Xor) && byConstant && b.offset >> m_zeroBits[step.a] == 0)
        return plusScaled(a, b, 1);
    return step.op == Op::Reinterpret ? std::optional(a) : std::nullopt;
}

int LinearForms::alignmentOf(const Terms& terms) const
{
    int bits = 8;
    for (const auto& [reg, factor] : terms)
        bits = std::min(bits, m_zeroBits[std::abs(reg)] + zeroBitsIn(factor));
    return 1 << bits;
}

} // namespace coalescope::ir
