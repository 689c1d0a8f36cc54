#include "model/frontends/ptx/lower/registers.h"

#include "model/text/words.h"

#include <fmt/format.h>

#include <array>

namespace coalescope::ptx {

namespace {

/// The Builder keeps a pointer to them.
const std::vector<ir::Leaf>& onlyLeaf(Scalar type)
{
    static const auto all = [] {
        std::array<std::vector<ir::Leaf>, static_cast<std::size_t>(Scalar::F64) + 1> leaves;
        for (std::size_t index = 0; index < leaves.size(); ++index)
            leaves.at(index) = {{0, static_cast<Scalar>(index)}};
        return leaves;
    }();
    return all.at(static_cast<std::size_t>(type));
}

} // namespace

ScalarVariable::ScalarVariable(Builder& builder, Scalar scalar, Operand initial)
    : type(scalar)
    , address(builder.declare(onlyLeaf(scalar), bytesOf(scalar), nullptr, 0))
    , index(ir::variableOfOrigin(builder.members(address.origins).front()))
{
    write(builder, initial);
}

Registers::Registers(const Body& body, const RegisterUses& uses, const Arrays& arrays, const SourceLines& lines,
                     const Kernel& kernel, Program& program, Builder& builder)
    : m_body(body)
    , m_arrays(arrays)
    , m_lines(lines)
    , m_kernel(kernel)
    , m_program(program)
    , m_builder(builder)
    , m_slots(body.registers.size())
{
    m_program.causes.push_back({"a register that has no value"});
    m_unset = builder.emit({.op = Op::Unknown, .target = static_cast<int>(m_program.causes.size()) - 1, .number = 1},
                           {}, {}, {}, true);
    for (int reg = 0; reg < std::ssize(m_slots); ++reg) {
        if (!uses.isSingleValue(reg))
            m_slots[reg].variable.emplace(builder, body.registers[reg], m_unset);
    }
}

Operand Registers::lane()
{
    return lookUp({.text = "%laneid"}).value;
}

Operand Registers::unknown(const std::string& what, const std::vector<int>& arrays)
{
    const auto [found, isNew] = m_causes.try_emplace(what, static_cast<int>(m_program.causes.size()));
    if (isNew)
        m_program.causes.push_back({what, arrays});
    return m_builder.unknown(found->second);
}

std::string Registers::atLine(std::string_view what, const Statement& statement) const
{
    return fmt::format("{} (line {})", what, m_lines.placeOf(statement).line);
}

Operand Registers::unknownResult(const Statement& statement)
{
    return unknown(atLine(fmt::format("the result of {}", statement.opcode), statement));
}

void Registers::assign(const Statement& statement, const Results& results, Operand guard)
{
    for (auto result = results.begin(); const Term& target : statement.results()) {
        const Result& given = *result++;
        if (!target.is(Term::Kind::Register))
            continue;
        Slot& slot = m_slots[target.index()];
        const Operand value = retyped(m_builder, given.value, given.type, m_body.registers[target.index()]);
        if (!slot.variable)
            slot.value = value;
        else
            slot.variable->write(m_builder,
                                 guard.is(1) ? value : m_builder.select(guard, value, slot.variable->read(m_builder)));
    }
}

void Registers::forget(int reg)
{
    if (const auto& variable = m_slots[reg].variable)
        m_builder.forget(variable->index);
}

Thread::Held Registers::lookUp(const Term& term)
{
    if (term.is(Term::Kind::Register)) {
        const Slot& slot = m_slots[term.index()];
        return {slot.variable ? slot.variable->read(m_builder) : slot.value.value_or(m_unset),
                m_body.registers[term.index()]};
    }
    if (const Arrays::Entry* array = term.is(Term::Kind::Variable) ? m_arrays.find({term.index()}) : nullptr;
        array && array->variable)
        return {array->address};
    if (const auto found = m_special.find(term.text); found != m_special.end())
        return {found->second, Scalar::I32};
    if (const std::optional<Operand> value = special(term.text))
        return {m_special[term.text] = *value, Scalar::I32};
    if (!term.text.starts_with("%lanemask_"))
        return {unknown(std::string(term.text))};

    const auto op = [&](Op which, Operand a, Operand b) { return m_builder.compute(which, Scalar::I32, a, b); };
    const bool includesOwn = term.text.ends_with("le") || term.text.ends_with("gt");
    const Operand bit = op(Op::Shl, constant(includesOwn ? 2 : 1), lane());
    if (term.text.ends_with("eq"))
        return {bit, Scalar::I32};
    return {term.text.ends_with("lt") || term.text.ends_with("le") ? op(Op::Sub, bit, constant(1))
                                                                   : op(Op::Sub, constant(0), bit),
            Scalar::I32};
}

std::optional<Operand> Registers::special(std::string_view name)
{
    const std::string_view vector = name.substr(0, name.find('.'));
    const int axis = name.empty() ? -1 : name.back() - 'x';
    if (name == "%laneid")
        return m_builder.atStart(Op::Special, static_cast<int>(ir::Coordinate::Lane));
    if (name == "WARP_SZ")
        return constant(m_kernel.gpu->warpSize);
    if (vector.size() + 2 != name.size() || axis < 0 || axis > 2)
        return std::nullopt;
    if (isOneOf(vector, "%tid %ctaid"))
        return m_builder.atStart(
            Op::Special, static_cast<int>(vector == "%tid" ? ir::Coordinate::ThreadX : ir::Coordinate::BlockX) + axis);
    if (isOneOf(vector, "%ntid %nctaid"))
        return m_builder.atStart(Op::Given,
                                 wrap(Scalar::I32, (vector == "%ntid" ? m_kernel.block : m_kernel.grid).along(axis)));
    return std::nullopt;
}

} // namespace coalescope::ptx
