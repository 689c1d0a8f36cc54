#include "model/frontends/ptx/lower/memoryvalues.h"

#include "model/memory/elementtype.h"

#include <fmt/format.h>

#include <string>

namespace coalescope::ptx {

MemoryValues::MemoryValues(const Arrays& arrays, const KernelOptions& options, Registers& registers, Program& program)
    : m_arrays(arrays)
    , m_options(options)
    , m_registers(registers)
    , m_program(program)
    , m_builder(registers.builder())
{
    const auto bytes = static_cast<std::int64_t>(arrays.bytesUsed(Space::Local));
    if (bytes == 0 || bytes > limits::followedLocalBytes)
        return;
    for (std::int64_t offset = 0; offset < bytes; offset += 4)
        m_localWords.push_back({offset, Scalar::I32});
    const Operand address = m_builder.declare(m_localWords, roundedUp(bytes, 4), nullptr, 0);
    m_frame = {constant(address.value), ir::variableOfOrigin(m_builder.members(address.origins).front())};
    m_builder.fill(m_frame->variable, m_builder.unknown(0));
}

void MemoryValues::forgetLocals()
{
    if (m_frame)
        m_builder.forget(m_frame->variable);
}

Operand MemoryValues::addressInFrame(const Cell& cell)
{
    return m_builder.compute(Op::Add, Scalar::I64, cell.pointer,
                             constant(m_frame->address.value - ir::biasOf(Space::Local)));
}

/// All dynamic arrays are the same memory.
int MemoryValues::sharedTargetOf(const Cell& cell) const
{
    return cell.array >= 0 && m_arrays[cell.array].isDynamic ? -1 : cell.array;
}

Operand MemoryValues::load(const Cell& cell, const Statement& statement)
{
    const Arrays::Entry* array = cell.array < 0 ? nullptr : &m_arrays[cell.array];
    const bool isReadOnly = array && !array->isWritten;
    const std::string what = fmt::format("a value loaded from {}{}", array ? array->info.name : "memory",
                                         array && !isReadOnly ? ", which the kernel writes" : "");
    const Operand unknown = m_registers.unknown(m_registers.atLine(what, statement),
                                                isReadOnly ? std::vector{cell.array} : std::vector<int>());
    if (isReadOnly) {
        const auto given = m_options.contents.find(array->info.name);
        return given == m_options.contents.end() ? initialValue(cell, unknown)
                                                 : givenValue(cell, given->second, unknown);
    }
    // A volatile value is there to be changed by another warp at any time.
    if (cell.space == Space::Shared && !mustBeKept(statement) && !isFloat(cell.type))
        return m_builder.emit({.op = Op::SharedRead, .type = cell.type, .target = sharedTargetOf(cell)}, cell.pointer,
                              unknown, {}, true);
    if (cell.space != Space::Local || !m_frame)
        return unknown;
    const Operand address = addressInFrame(cell);
    if (bytesOf(cell.type) < 8)
        return m_builder.read(m_frame->variable, address, cell.type, unknown);
    const Operand low = m_builder.read(m_frame->variable, address, Scalar::U32, unknown);
    const Operand high
        = m_builder.read(m_frame->variable, m_builder.index(address, constant(4), 1), Scalar::U32, unknown);
    return m_builder.index(low, high, std::int64_t{1} << 32);
}

void MemoryValues::store(const Cell& cell, Operand value, ir::Span span)
{
    if (cell.space == Space::Shared) {
        const Scalar bits = ir::unsignedOfBytes(bytesOf(cell.type));
        m_builder.emit({.op = Op::SharedWrite, .type = bits, .target = sharedTargetOf(cell), .span = span},
                       cell.pointer, value);
    }
    if (cell.space != Space::Local || !m_frame)
        return;
    const Operand address = addressInFrame(cell);
    if (bytesOf(cell.type) < 8)
        return m_builder.write(m_frame->variable, address, cell.type, value);
    m_builder.write(m_frame->variable, address, Scalar::I32, m_builder.compute(Op::Reinterpret, Scalar::I32, value));
    m_builder.write(m_frame->variable, m_builder.index(address, constant(4), 1), Scalar::I32,
                    m_builder.compute(Op::Shr, Scalar::I64, value, constant(32)));
}

void MemoryValues::overwrite(const Cell& first, int bytes, Operand why, ir::Span span)
{
    if (first.space == Space::Shared)
        m_builder.emit({.op = Op::SharedForget, .target = sharedTargetOf(first), .number = bytes, .span = span},
                       first.pointer);
    else if (first.space == Space::Local && m_frame)
        m_builder.fill(m_frame->variable, why);
}

Operand MemoryValues::offsetIn(const Cell& cell)
{
    const ArrayInfo& info = m_arrays[cell.array].info;
    return m_builder.compute(Op::Sub, Scalar::I64, cell.pointer,
                             constant(static_cast<std::int64_t>(info.start) + ir::biasOf(info.space)));
}

Operand MemoryValues::lookUp(int array, const std::function<std::vector<std::int64_t>()>& values, Operand position,
                             Operand beyond)
{
    const auto [found, isNew] = m_tables.try_emplace(array, static_cast<int>(m_program.tables.size()));
    if (isNew)
        m_program.tables.push_back(values());
    return m_builder.emit({.op = Op::Lookup, .target = found->second}, position, beyond, {}, true);
}

Operand MemoryValues::initialValue(const Cell& cell, Operand unknown)
{
    const Variable* variable = m_arrays[cell.array].variable;
    if (!variable || !variable->initial)
        return unknown;
    const auto bytes = [&] { return std::vector<std::int64_t>(variable->initial->begin(), variable->initial->end()); };
    Operand all;
    for (int byte = 0; byte < bytesOf(cell.type); ++byte) {
        const Operand value
            = lookUp(cell.array, bytes, m_builder.index(offsetIn(cell), constant(byte), 1), constant(0));
        all = m_builder.index(all, value, std::int64_t{1} << (8 * byte));
    }
    return m_builder.compute(Op::Reinterpret, cell.type, all);
}

Operand MemoryValues::givenValue(const Cell& cell, const ArrayContents& contents, Operand unknown)
{
    const ArrayInfo& info = m_arrays[cell.array].info;
    const std::optional<ElementType> element = findElementType(info.elementType);
    if (bytesOf(cell.type) * (element ? element->components : 1) != info.elementBytes)
        return unknown;
    const Operand position = m_builder.compute(Op::Div, Scalar::I64, offsetIn(cell), constant(info.elementBytes));
    const Operand value = contents.kind == ArrayContents::Kind::Random
        ? m_builder.random(position, contents, info.name)
        : lookUp(cell.array, [&] { return contents.values; }, position, unknown);
    // This keeps `unknown` in the program, which is how the array is found to steer accesses.
    return m_builder.select(m_builder.atStart(Op::Given, 0), unknown, m_builder.convert(value, Scalar::I64, cell.type));
}

} // namespace coalescope::ptx
