#include "model/frontends/cuda/storage/memoryaccesses.h"

#include "model/frontends/cuda/storage/storage.h"
#include "model/program/ir/limits.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <set>
#include <vector>

namespace coalescope::cuda {

MemoryAccesses::MemoryAccesses(Storage& parts)
    : m_unit(*parts.compilation.unit)
    , m_gpu(parts.compilation.gpu)
    , m_mode(parts.mode)
    , m_builder(parts.builder)
    , m_reporter(parts.reporter)
    , m_callStack(parts.callStack)
    , m_arrays(parts.arrays)
    , m_places(parts.places)
{
}

void MemoryAccesses::request(const Value& place, const Movement& movement)
{
    if (!m_places.isInMemory(place)) {
        if (!place.operand.isConstant() && m_mode == Mode::Kernel && place.source && !m_compilerUnrolls) {
            m_reporter.warn(
                Diagnostic::Kind::Remark, *place.source,
                fmt::format("{} has an index that is not constant, so the compiler may keep this per-thread array in "
                            "local memory; it is counted as registers",
                            m_reporter.label(*place.source)));
        }
        return;
    }
    if (m_mode == Mode::Host)
        return;

    const std::vector<int>& origins = m_builder.members(place.operand.origins);
    if (movement.space || origins.empty())
        return requestIn(movement.space.value_or(Space::Global), place, movement);
    std::set<Space> spaces;
    for (int origin : origins) {
        if (isArrayOrigin(origin))
            spaces.insert(m_arrays[origin].info.space);
    }
    if (spaces.size() == 1 && isArrayOrigin(origins.front()))
        requestIn(*spaces.begin(), place, movement);
    else
        requestInEach(spaces, place, movement);
}

bool MemoryAccesses::isIn(Space space, const Value& place) const
{
    const std::vector<int>& origins = m_builder.members(place.operand.origins);
    return !origins.empty() && std::all_of(origins.begin(), origins.end(), [&](int origin) {
        return isArrayOrigin(origin) && m_arrays[origin].info.space == space;
    });
}

int MemoryAccesses::sharedTargetOf(const Value& place) const
{
    // All dynamic arrays are the same memory.
    const std::vector<int>& origins = m_builder.members(place.operand.origins);
    return origins.size() == 1 && isArrayOrigin(origins.front()) && !m_arrays[origins.front()].isDynamic
        ? origins.front()
        : -1;
}

void MemoryAccesses::noteNullTest(const Value& pointer, const Node& test)
{
    if (m_mode != Mode::Kernel || !isIn(Space::Global, pointer))
        return;
    const std::string& name = m_arrays[m_builder.members(pointer.operand.origins).front()].info.name;
    m_reporter.warn(Diagnostic::Kind::Remark, test,
                    fmt::format("{} is taken to point to an array, and not to be null", name), name);
}

/// For a generic pointer: the lanes in each space make a request of their own.
void MemoryAccesses::requestInEach(const std::set<Space>& spaces, const Value& place, const Movement& movement)
{

    for (Space space : spaces) {
        m_builder.open(Op::If, m_builder.pointsInto(place.operand, space), place.source->span);
        requestIn(space, place, movement);
        m_builder.close();
    }
}

void MemoryAccesses::requestIn(Space space, const Value& place, const Movement& movement)
{
    const Node& shown = place.object ? *place.objectSource : *place.source;
    const Type& type = *place.type;
    if (!movement.bytes && !type.isScalar() && !type.isStruct() && !type.isArray())
        return m_reporter.warn(
            Diagnostic::Kind::NotCounted, shown,
            fmt::format("{} is not counted: the size of {} is not known", m_reporter.label(shown), type.name));
    if (!movement.bytes && type.hasVirtuals)
        m_reporter.warn(
            Diagnostic::Kind::CompilerMayDiffer, shown,
            fmt::format("{} is counted whole, though a copy leaves out its pointer to the virtual functions",
                        m_reporter.label(shown)));

    const Split split = splitOf(space, place, movement, shown);
    if (alignmentNeeded(m_gpu, {space, movement.operation}) == 1 && split.count > 1 && split.width >= 4
        && split.width < 16 && m_mode == Mode::Kernel) {
        m_reporter.warn(
            Diagnostic::Kind::Optimised, shown,
            fmt::format("{} is counted in parts of {} bytes, but {} needs no alignment and moves up to 16 at once",
                        m_reporter.label(shown), split.width, m_gpu.id));
    }
    const int array = touchArrays(space, place, movement.operation);
    const int written = writtenIndex(space, place, movement, shown, array);
    const Operand outer = valueOf(m_counters.front());
    const Operand inner = valueOf(m_counters.back());
    for (int part = 0; part < split.count; ++part) {
        const Value piece = m_places.part(place, place.type, std::int64_t{part} * split.width);
        m_builder.emit({.op = Op::Access, .target = static_cast<int>(count()), .span = shown.span}, piece.operand,
                       outer, inner);
        const auto variable = as<VariableNode>(array < 0 ? nullptr : m_arrays[array].declaration);
        m_log.notes.push_back(
            {.written = written,
             .part = movement.firstPart * split.count + part,
             .instruction = {space, movement.operation, split.width, movement.matrices, movement.isSwapLoop},
             .array = array,
             .alignment = piece.alignment,
             .skew = piece.skew,
             .object = place.object,
             .isFixed = place.isVolatile || movement.bytes || movement.operation == Operation::Atomic,
             .isRestricted = array >= 0 && m_arrays[array].isRestricted,
             .isInAlignedArray = variable && variable->alignment(),
             .acting = movement.acting});
    }
    if (space == Space::Shared && movement.operation != Operation::Load && !movement.isValueFollowed)
        m_builder.emit({.op = Op::SharedForget,
                        .target = sharedTargetOf(place),
                        .number = std::int64_t{split.count} * split.width,
                        .span = shown.span},
                       place.operand);
}

Operand MemoryAccesses::valueOf(const LoopCounter& counter)
{
    if (counter.name.empty())
        return {};
    // It is only shown, so no parameter steers an access through it.
    Operand value = m_places.fetch(counter.variable, {0, counter.variable.type->scalar});
    value.taint = 0;
    return value;
}

/// The instructions that this GPU needs for the movement.
Split MemoryAccesses::splitOf(Space space, const Value& place, const Movement& movement, const Node& shown) const
{
    const Type& type = *place.type;
    try {
        if (movement.matrices) {
            checkInstruction(m_gpu, {space, movement.operation, movement.bytes, movement.matrices});
            return {movement.bytes, 1};
        }
        if (movement.bytes)
            return splitAccess(m_gpu, space, movement.operation, movement.bytes, movement.bytes);
        if (type.bytes > std::int64_t{limits::copyParts} * std::min(type.alignment, 16))
            throw InputError(
                fmt::format("copying a {} takes more than the limit of {} instructions", type.name, limits::copyParts));
        const int provenAlignment = place.skew ? place.skew & -place.skew : place.alignment;
        return splitAccess(m_gpu, space, movement.operation, static_cast<int>(type.stride()),
                           std::min(type.alignment, provenAlignment));
    } catch (const InputError& error) {
        m_reporter.fail(shown, error.cause());
    }
}

/// Notes a store to each array that the place may be in. Returns the array, or -1 unless there is just one.
int MemoryAccesses::touchArrays(Space space, const Value& place, Operation operation)
{
    int last = -1;
    int candidates = 0;
    for (int origin : m_builder.members(place.operand.origins)) {
        if (!isArrayOrigin(origin) || m_arrays[origin].info.space != space)
            continue;
        last = origin;
        ++candidates;
        if (operation != Operation::Load && !m_arrays[origin].firstStore)
            m_arrays[origin].firstStore = count();
    }
    return candidates == 1 ? last : -1;
}

/// The trips of an unrolled loop share an entry, while each inlined call has its own.
int MemoryAccesses::writtenIndex(Space space, const Value& place, const Movement& movement, const Node& shown,
                                 int array)
{
    const auto [found, isNew] = m_writtenIndices.try_emplace(
        {&shown, place.source, m_callStack.current().path, space, movement.operation, movement.ordinal},
        static_cast<int>(m_log.written.size()));
    if (isNew) {
        m_log.written.push_back({movement.label.empty() ? m_reporter.label(shown) : movement.label,
                                 shown.span,
                                 array,
                                 m_callStack.calls(),
                                 {std::string(m_counters.front().name), std::string(m_counters.back().name)}});
        m_writtenNodes.push_back(&shown);
    } else if (m_log.written[found->second].array != array) {
        m_log.written[found->second].array = -1;
    }
    if (m_log.written.size() > limits::sites)
        m_unit.exceed(shown.span,
                      fmt::format("the kernel has more than the limit of {} accesses", grouped(limits::sites)));
    return found->second;
}

Value MemoryAccesses::asOneObject(Value value)
{
    constexpr int largest = 32;
    if (value.isStruct() && value.type->bytes <= largest && !value.object && m_places.isInMemory(value)) {
        value.object = ++m_objects;
        value.objectSource = value.source;
    }
    return value;
}

bool MemoryAccesses::endsWithPlainAccessOf(const Node& expression) const
{
    assert(count() > 0);
    const AccessNote& last = m_log.notes.back();
    return !last.isFixed && m_writtenNodes[last.written] == &expression;
}

void MemoryAccesses::rollBack(std::size_t kept)
{
    m_log.notes.resize(kept);
    for (int array = 0; array < m_arrays.size(); ++array) {
        if (m_arrays[array].firstStore >= kept)
            m_arrays[array].firstStore.reset();
    }
}

} // namespace coalescope::cuda
