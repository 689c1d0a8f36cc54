#include "model/frontends/ptx/lower/accesses.h"

#include "model/frontends/ptx/semantics/atomicrules.h"
#include "model/frontends/ptx/semantics/copies.h"
#include "model/frontends/ptx/semantics/fragments.h"
#include "model/memory/rules.h"
#include "model/program/ir/limits.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <set>
#include <span>

namespace coalescope::ptx {

Accesses::Accesses(const Arrays& arrays, const RegisterUses& uses, Registers& registers, MemoryValues& values,
                   SourceLines& lines, const Kernel& kernel, bool merges)
    : m_arrays(arrays)
    , m_uses(uses)
    , m_registers(registers)
    , m_values(values)
    , m_lines(lines)
    , m_kernel(kernel)
    , m_builder(registers.builder())
    , m_merges(merges)
{
}

void Accesses::doubt(const Statement& statement, Diagnostic::Kind kind, const std::string& cause)
{
    m_builder.doubt(constant(1), m_lines.spanOf(statement), {kind, cause});
}

void Accesses::inEachSpace(const Statement& statement, const Term& address,
                           const std::function<void(Space, Operand)>& act)
{
    const std::optional<Space> named = spaceOf(statement);
    const Operand pointer = pointerTo(m_registers, address, named);
    const std::set<Space> spaces = named ? std::set{*named} : m_arrays.spacesOf(address);
    if (spaces.size() == 1)
        return act(*spaces.begin(), pointer);
    for (const Space space : spaces) {
        m_builder.open(Op::If, m_builder.pointsInto(pointer, space), m_lines.spanOf(statement));
        act(space, pointer);
        m_builder.close();
    }
}

void Accesses::request(const Statement& statement, const Movement& movement)
{
    Instruction instruction = movement.instruction;
    const Space space = instruction.space;
    Split split{instruction.width};
    try {
        if (instruction.matrices)
            checkInstruction(*m_kernel.gpu, instruction);
        else
            split = splitAccess(*m_kernel.gpu, space, instruction.operation, instruction.width, instruction.width);
    } catch (const InputError& error) {
        statement.fail(error.cause());
    }
    instruction.width = split.width;

    // The copies that unrolling made are one access of the source.
    const int array = m_arrays.arrayOf(movement.address, space);
    ir::WrittenAccess written = m_lines.describe(statement, array < 0 ? "" : m_arrays[array].info.name,
                                                 instruction.operation, movement.address);
    written.array = array;
    const auto [found, isNew] = m_written.try_emplace(
        {written.span, written.calls, array, space, instruction.operation}, static_cast<int>(m_log.written.size()));
    if (isNew)
        m_log.written.push_back(written);
    if (m_log.written.size() > ir::limits::sites)
        throw LimitError(fmt::format("the kernel has more than the limit of {} accesses", grouped(ir::limits::sites)),
                         statement.place());

    // The compiler has done its part. What is left to the assembler is to join accesses of shared memory.
    const bool mayJoin = space == Space::Shared && isOneOf(statement.name(), "ld st") && statement.has("shared")
        && !mustBeKept(statement);
    for (int part = 0; part < split.count; ++part) {
        m_builder.emit({.op = Op::Access, .target = static_cast<int>(m_log.notes.size()), .span = written.span},
                       m_builder.index(movement.pointer, constant(part), split.width));
        m_log.notes.push_back({.written = found->second,
                               .part = movement.part * split.count + part,
                               .instruction = instruction,
                               .array = array,
                               .alignment = split.width,
                               .isFixed = !mayJoin,
                               .isRestricted = array >= 0 && space != Space::Global && !m_arrays[array].isDynamic,
                               .acting = movement.acting});
    }
}

std::vector<Accesses::Piece> Accesses::piecesOf(const Statement& load, int bytes)
{
    const std::span<const Term> results = load.results();
    std::vector<Piece> whole{{0, bytes}};
    if (mustBeKept(load) || results.empty())
        return whole;
    // As ptxas 13.0 does it, in words of 4 bytes: three of four are still one load, and so is an aligned pair.
    unsigned used = 0;
    const int resultBytes = bytes / static_cast<int>(results.size());
    for (int at = 0; at < std::min(bytes, 64); ++at)
        used |= m_uses.isNeeded(results[std::min<std::size_t>(at / std::max(resultBytes, 1), results.size() - 1)])
            ? 1U << (at / 4)
            : 0;
    if (2 * std::popcount(used) > (bytes + 3) / 4) {
        if (!load.guard
            && std::ranges::all_of(results, [&](const Term& result) { return m_uses.commonGuardOf(result); }))
            m_guardedUses[results.front().index()] = m_lines.spanOf(load);
        return whole;
    }
    if (!m_merges || bytes > 16) {
        doubt(load, Diagnostic::Kind::Optimised,
              used ? "half of what this loads is never used, so the assembler loads the rest in smaller pieces"
                   : "nothing uses what this loads, so the assembler drops the load, as merging does");
        return whole;
    }
    std::vector<Piece> pieces;
    for (int word = 0; word < 4; word += 2) {
        const unsigned pair = used >> word & 3U;
        if (pair != 0)
            pieces.push_back({4 * word + (pair == 2 ? 4 : 0), pair == 3 ? 8 : 4});
    }
    return pieces;
}

void Accesses::noteUse(const Statement& statement, Operand guard)
{
    for (const Term& input : statement.inputs()) {
        input.forEachRegister([&](int reg) {
            if (const auto load = m_guardedUses.find(reg); load != m_guardedUses.end())
                m_builder.doubt(m_builder.compute(Op::Xor, Scalar::Bool, guard, constant(1)), load->second,
                                {Diagnostic::Kind::Optimised,
                                 "only some lanes use what this loads, so the assembler may let only those load it"});
        });
    }
}

Accesses::Movement Accesses::atomicOf(const Statement& statement, const PlainAccess& access, Movement movement)
{
    AtomicUse use{.bytes = access.bytes(),
                  .isInteger = access.type.isInteger(),
                  .value = m_registers.read(statement.operands.back(), access.scalar()),
                  .isResultUsed = std::ranges::any_of(statement.results(),
                                                      [&](const Term& result) { return m_uses.isNeeded(result); }),
                  .isShared = movement.instruction.space == Space::Shared};
    if (statement.has("add"))
        use.family = AtomicUse::Family::Add;
    else if (statement.has("min max and or xor"))
        use.family = AtomicUse::Family::Combine;
    const Architecture& gpu = *m_kernel.gpu;
    if (isLoopOfSwaps(use, gpu))
        doubt(statement, Diagnostic::Kind::Optimised,
              swapLoopWarning(fmt::format("value of type {}", access.type.name)));
    movement.instruction.isSwapLoop = isLoopOfSwaps(use, gpu) && gpu.cudaArch >= 700;
    movement.acting = actingLanesOf(use, gpu);
    return movement;
}

Results Accesses::plain(const Statement& statement)
{
    const PlainAccess access = plainAccessOf(statement);
    const bool isPlainLoad = access.operation == Operation::Load && !access.matrices;
    const std::vector<Piece> pieces
        = isPlainLoad ? piecesOf(statement, access.bytes()) : std::vector{Piece{0, access.bytes()}};
    if (pieces.empty())
        return {};
    const bool isFollowed = !access.matrices && access.type.bytes <= 8 && access.operation != Operation::Atomic;
    const bool isInOneSpace = access.space || m_arrays.spacesOf(*access.address).size() == 1;
    const ir::Span span = m_lines.spanOf(statement);
    Results results;
    inEachSpace(statement, *access.address, [&](Space space, Operand pointer) {
        for (int part = 0; const Piece& piece : pieces) {
            const Movement movement{.address = *access.address,
                                    .pointer = m_builder.index(pointer, constant(piece.offset), 1),
                                    .instruction = {space, access.operation, piece.bytes, access.matrices},
                                    .part = part++};
            request(statement,
                    access.operation == Operation::Atomic ? atomicOf(statement, access, movement) : movement);
        }
        const auto cell = [&](std::size_t index) {
            const Operand place
                = m_builder.index(pointer, constant(static_cast<std::int64_t>(index)), access.type.bytes);
            return MemoryValues::Cell{place, access.scalar(), space, m_arrays.arrayOf(*access.address, space)};
        };
        if (!isFollowed && access.operation != Operation::Load)
            m_values.overwrite(cell(0), access.bytes(), m_registers.unknownResult(statement), span);
        for (std::size_t index = 0; isFollowed && index < access.stored.size(); ++index)
            m_values.store(cell(index), m_registers.read(access.stored[index], access.scalar()), span);
        for (std::size_t index = 0; isFollowed && isInOneSpace && index < statement.results().size(); ++index)
            results.push_back({m_values.load(cell(index), statement), access.scalar()});
    });
    return results;
}

void Accesses::fragment(const Statement& statement)
{
    const Fragment fragment = *fragmentOf(statement);
    const bool stores = statement.has("store");
    const Term& address = statement.operand(stores ? 0 : 1);
    const Operand pitch = statement.operands.size() > 2 ? m_registers.read(statement.operand(2), Scalar::I32)
                                                        : constant(fragment.across());
    if (const std::string cause = doubtAboutFragments(*m_kernel.gpu); !cause.empty())
        doubt(statement, Diagnostic::Kind::CompilerMayDiffer, cause);
    inEachSpace(statement, address, [&](Space space, Operand pointer) {
        int number = 0;
        const bool hasMatrixLoads
            = statement.has("shared") && m_kernel.gpu->supports({Space::Shared, Operation::Load, 16, 4});
        for (const FragmentPart& part : partsOf(fragment, m_builder, m_registers.lane(), pitch, hasMatrixLoads)) {
            const Operand place = m_builder.compute(Op::Add, Scalar::I64, pointer, part.offset);
            request(statement,
                    {.address = address,
                     .pointer = place,
                     .instruction = {space, stores ? Operation::Store : Operation::Load, part.width, part.matrices},
                     .part = number++});
            if (stores)
                m_values.overwrite({place, Scalar::U8, space, m_arrays.arrayOf(address, space)}, part.width,
                                   m_registers.unknownResult(statement), m_lines.spanOf(statement));
        }
    });
}

void Accesses::asynchronousCopy(const Statement& statement)
{
    const CopyOperands copy = copyOperandsOf(m_registers, statement, *m_kernel.gpu);
    const ir::Span span = m_lines.spanOf(statement);
    m_builder.open(Op::If, copy.reads, span);
    request(statement, {statement.operand(1), copy.from, {Space::Global, Operation::Load, copy.bytes}});
    watchAsynchronousCopy(m_builder, copy, m_registers.lane(), span);
    m_builder.close();
    request(statement, {statement.operand(0), copy.to, {Space::Shared, Operation::Store, copy.bytes}});
    m_values.overwrite({copy.to, Scalar::U8, Space::Shared, m_arrays.arrayOf(statement.operand(0), Space::Shared)},
                       copy.bytes, {}, span);
}

} // namespace coalescope::ptx
