// The Builder's per-thread variables. Each scalar of a variable has a register. A variable also has an address, so
// that pointers to it work: a constant address picks the register now, and any other becomes a Gather or a Scatter.

#include "model/program/ir/builder.h"

namespace coalescope::ir {
namespace {

constexpr int variableSpacingBits = 22;

/// The leaves that overlap `bytes` at `offset`, as a range of indices.
std::pair<int, int> overlapping(const std::vector<Leaf>& leaves, std::int64_t offset, int bytes)
{
    const auto first = std::partition_point(
        leaves.begin(), leaves.end(), [&](const Leaf& leaf) { return leaf.offset + bytesOf(leaf.type) <= offset; });
    const auto last
        = std::find_if(first, leaves.end(), [&](const Leaf& leaf) { return leaf.offset - bytes >= offset; });
    return {static_cast<int>(first - leaves.begin()), static_cast<int>(last - leaves.begin())};
}

} // namespace

std::int64_t Builder::startOf(int variable) const
{
    return regionStart(variableRegion) + (std::int64_t{variable} << variableSpacingBits);
}

Operand Builder::lost()
{
    return unknown(0);
}

Operand Builder::declare(const std::vector<Leaf>& leaves, std::int64_t bytes, const void* key, int declaredDepth)
{
    const auto variable = static_cast<int>(m_variables.size());
    m_variables.push_back({&leaves, bytes, static_cast<Register>(m_cells.size()), declaredDepth, key});
    m_cells.resize(m_cells.size() + leaves.size(), {variable});
    m_latest[key] = variable;
    return {0, originsOf(~variable), startOf(variable)};
}

Operand Builder::declareAtStart(const std::vector<Leaf>& leaves, std::int64_t bytes, const std::vector<Operand>& values)
{
    const Operand address = declare(leaves, bytes, nullptr, 0);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Register reg = m_variables.back().first + static_cast<Register>(i);
        m_start.push_back({.op = Op::Move, .result = reg, .a = registerOf(values[i]), .taint = values[i].taint});
        m_cells[reg] = {m_cells[reg].variable, true, values[i], values[i].origins};
    }
    return address;
}

int Builder::latest(const void* key) const
{
    const auto found = m_latest.find(key);
    return found == m_latest.end() ? -1 : found->second;
}

void Builder::setKnown(Register reg, const Operand* value, bool isWrite)
{
    Cell& cell = m_cells[reg];
    m_changes.push_back({reg, isWrite, cell.isKnown, cell.known});
    cell.isKnown = value != nullptr;
    if (value)
        cell.known = *value;
}

void Builder::forget(int variable)
{
    const Variable& forgotten = m_variables[variable];
    for (Register i = 0; i < std::ssize(*forgotten.leaves); ++i)
        setKnown(forgotten.first + i, nullptr, true);
}

void Builder::fill(int variable, Operand value)
{
    for (Register i = 0; i < std::ssize(*m_variables[variable].leaves); ++i)
        writeCell(m_variables[variable].first + i, value);
}

Operand Builder::readCell(Register reg)
{
    if (!m_cells[reg].isKnown) {
        const Operand copy = emit({.op = Op::Copy}, {reg, m_cells[reg].origins}, {}, {}, true);
        setKnown(reg, &copy, false);
    }
    return m_cells[reg].known;
}

void Builder::notePointee(Register reg, Origins origins)
{
    const Origins all = joined(m_cells[reg].origins, origins);
    if (std::exchange(m_cells[reg].origins, all) != all)
        m_cells[reg].grownAt = ++m_growth;
}

void Builder::writeCell(Register reg, Operand value)
{
    const int declared = std::min(m_variables[m_cells[reg].variable].depth, depth());
    emit({.op = Op::Move, .depth = static_cast<std::int16_t>(declared), .result = reg}, value);
    notePointee(reg, value.origins);
    setKnown(reg, &value, true);
}

int Builder::indexed(int variable)
{
    Variable& found = m_variables[variable];
    if (found.indexed < 0) {
        found.indexed = static_cast<int>(m_program.variables.size());
        m_program.variables.push_back({startOf(variable), found.bytes, found.first, *found.leaves});
    }
    return found.indexed;
}

Operand Builder::read(int variable, Operand address, Scalar type, Operand fallback)
{
    const std::vector<Leaf>& leaves = *m_variables[variable].leaves;
    const Register registers = m_variables[variable].first;
    if (!address.isConstant()) {
        Operand result
            = emit({.op = Op::Gather, .type = type, .target = indexed(variable)}, address, fallback, lost(), true);
        result.origins = fallback.origins;
        for (Register i = 0; i < std::ssize(leaves); ++i)
            result.origins = joined(result.origins, m_cells[registers + i].origins);
        return result;
    }
    const std::int64_t offset = addScaled(address.value, startOf(variable), -1);
    const auto [first, last] = overlapping(leaves, offset, bytesOf(type));
    if (first == last)
        return lost();
    Operand bits = constant(0, address.taint);
    if (leaves[first].offset == offset && leaves[first].type == type) {
        bits = readCell(registers + first);
        bits.taint |= address.taint;
        return bits;
    }
    // Through a union or a cast pointer: put the bits together.
    for (int i = first; i < last; ++i) {
        const std::int64_t shift = (leaves[i].offset - offset) * 8;
        Operand part = compute(Op::Reinterpret, unsignedOfBytes(bytesOf(leaves[i].type)), readCell(registers + i));
        part = compute(shift < 0 ? Op::Shr : Op::Shl, Scalar::U64, part, constant(std::abs(shift)));
        bits = compute(Op::Or, Scalar::U64, bits, part);
    }
    return compute(Op::Reinterpret, type, bits);
}

void Builder::write(int variable, Operand address, Scalar type, Operand value)
{
    const std::vector<Leaf>& leaves = *m_variables[variable].leaves;
    const Register registers = m_variables[variable].first;
    if (!address.isConstant()) {
        const int declared = std::min(m_variables[variable].depth, depth());
        emit({.op = Op::Scatter,
              .type = type,
              .depth = static_cast<std::int16_t>(declared),
              .target = indexed(variable)},
             address, value, lost());
        for (Register i = 0; i < std::ssize(leaves); ++i)
            notePointee(registers + i, value.origins);
        return forget(variable);
    }
    value.taint |= address.taint;
    const std::int64_t offset = addScaled(address.value, startOf(variable), -1);
    const auto [first, last] = overlapping(leaves, offset, bytesOf(type));
    for (int i = first; i < last; ++i) {
        if (leaves[i].offset == offset && leaves[i].type == type)
            return writeCell(registers + i, value);
        const std::int64_t shift = (offset - leaves[i].offset) * 8;
        const auto placed = [&](Operand bits) {
            bits = compute(Op::Reinterpret, unsignedOfBytes(bytesOf(type)), bits);
            return compute(shift < 0 ? Op::Shr : Op::Shl, Scalar::U64, bits, constant(std::abs(shift)));
        };
        Operand bits = placed(value);
        if (const std::int64_t kept = wrap(unsignedOfBytes(bytesOf(leaves[i].type)), ~placed(constant(-1)).value))
            bits = compute(Op::Or, Scalar::U64, bits,
                           compute(Op::And, Scalar::U64, readCell(registers + i), constant(kept)));
        writeCell(registers + i, compute(Op::Reinterpret, leaves[i].type, bits));
    }
}

} // namespace coalescope::ir
