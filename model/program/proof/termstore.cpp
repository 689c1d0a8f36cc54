#include "model/program/proof/termstore.h"

#include "model/program/ir/program.h"

#include <fmt/format.h>

#include <array>
#include <span>
#include <vector>

namespace coalescope::proof {

namespace {

bool isShared(std::int64_t address)
{
    return ir::regionOf(address) == ir::regionOf(ir::biasOf(Space::Shared));
}

void noteReader(Cell& cell, const Toucher& reader)
{
    cell.hasOtherBlocks |= cell.reader.block != Toucher::nobody && cell.reader.block != reader.block;
    cell.hasOtherReaders = cell.reader.block == reader.block && cell.reader.phase == reader.phase
        && (cell.hasOtherReaders || cell.reader.warp != reader.warp);
    cell.hasOtherLanes = cell.reader.block == reader.block && cell.reader.warp == reader.warp
        && cell.reader.meetings == reader.meetings && (cell.hasOtherLanes || cell.reader.lane != reader.lane);
    cell.reader = reader;
}

} // namespace

bool TermStore::Visit::racesInWarp(const Toucher& earlier) const
{
    return earlier.block == toucher.block && earlier.warp == toucher.warp && earlier.lane != toucher.lane
        && std::min(lastMeetings[earlier.lane], lastMeetings[toucher.lane]) <= earlier.meetings;
}

TermStore::TermStore(const Version& version, Terms& terms, int grain)
    : m_version(version)
    , m_terms(terms)
    , m_grain(grain)
    , m_global(grain)
    , m_shared(grain)
{
}

/// -1 if there is none.
int TermStore::arrayAt(std::int64_t address) const
{
    const std::vector<ArrayInfo>& arrays = m_version.kernel.arrays;
    if (const std::int64_t index = ir::regionOf(address) - ir::firstGlobalRegion; index >= 0)
        return index < std::ssize(arrays) && arrays[index].space == Space::Global ? static_cast<int>(index) : -1;
    int found = -1;
    for (int i = 0; i < std::ssize(arrays); ++i) {
        const std::int64_t start = static_cast<std::int64_t>(arrays[i].start) + ir::biasOf(arrays[i].space);
        if (ir::regionOf(start) == ir::regionOf(address) && start <= address
            && (found < 0 || arrays[i].start > arrays[found].start))
            found = i;
    }
    return found;
}

TermStore::Found TermStore::find(std::int64_t address, const Visit& visit)
{
    Term initial{.kind = Term::Kind::Unset};
    initial.bytes = static_cast<std::uint8_t>(m_grain) & 15;
    Cell* cell = nullptr;
    if (isShared(address)) {
        cell = &m_shared[static_cast<std::uint64_t>(address)];
    } else {
        const Program& program = *m_version.kernel.program;
        const int index = arrayAt(address);
        if (index < 0)
            throw CannotTell("an address lies in no array", program.source->place(program.steps[visit.step].span));
        const ArrayInfo& info = m_version.kernel.arrays[index];
        const Version::Array& array = m_version.arrays[index];
        std::int64_t offset = address - ir::biasOf(info.space) - static_cast<std::int64_t>(info.start);
        if (array.move) {
            offset = array.move(offset);
            if (offset < 0 || offset == INT64_MAX)
                return {nullptr, Term::unknown(0)};
        }
        initial.kind = Term::Kind::Input;
        initial.bits
            = Location{array.shared,
                       info.space == Space::Global ? offset + static_cast<std::int64_t>(info.start - info.origin)
                                                   : offset}
                  .key();
        cell = array.mayBeWritten ? &m_global[initial.bits] : nullptr;
    }
    return {cell, cell && cell->isWritten() ? cell->term : initial};
}

void TermStore::noteRace(std::optional<Diagnostic>& first, std::string_view what, std::int64_t address,
                         const Visit& visit) const
{
    if (first)
        return;
    const Program& program = *m_version.kernel.program;
    const int array = arrayAt(address);
    first = {Diagnostic::Kind::Remark,
             fmt::format(fmt::runtime(what), array < 0 ? "shared memory" : m_version.kernel.arrays[array].name),
             program.source->place(program.steps[visit.step].span)};
}

Term TermStore::read(std::int64_t address, ir::Scalar type, const Visit& visit)
{
    std::array<Term, 8> pieces;
    const int count = bytesOf(type) / m_grain;
    for (int i = 0; i < count; ++i) {
        const Found found = find(address + std::int64_t{i} * m_grain, visit);
        pieces.at(static_cast<std::size_t>(i)) = found.term;
        if (!found.cell)
            continue;
        if (found.cell->writer.races(visit.toucher))
            noteRace(m_race, "a thread reads what another warp writes to {}, with no barrier between them", address,
                     visit);
        if (visit.racesInWarp(found.cell->writer))
            noteRace(m_laneRace, "a lane reads what another lane writes to {}, with no __syncwarp between them",
                     address, visit);
        noteReader(*found.cell, visit.toucher);
    }
    return m_terms.as(type, m_terms.joined(std::span(pieces).first(static_cast<std::size_t>(count)), m_grain));
}

std::optional<Term> TermStore::readAnywhere(int array, const Term& address, ir::Scalar type)
{
    if (array < 0 || m_version.arrays[array].mayBeWritten || m_version.arrays[array].move)
        return std::nullopt;
    const ArrayInfo& info = m_version.kernel.arrays[array];
    if (info.space == Space::Shared)
        return std::nullopt;
    const std::int64_t start
        = static_cast<std::int64_t>(info.space == Space::Global ? info.origin : info.start) + ir::biasOf(info.space);
    const Term offset = m_terms.compute(ir::Op::Add, ir::Scalar::I64, address, Term::number(-start));
    return m_terms.apply("a load", type, {Location{m_version.arrays[array].shared}.key(), 0, Term::Kind::Input},
                         offset);
}

void TermStore::checkWrite(const Found& old, const Term& term, ir::Op update, std::int64_t address, const Visit& visit)
{
    const Cell& cell = *old.cell;
    if (old.term == term)
        return;
    const bool isOtherLane = cell.isWritten() && cell.step == visit.step
        && static_cast<int>(cell.writer.lane) < visit.lane && cell.writer.warp == visit.toucher.warp
        && cell.writer.phase == visit.toucher.phase;
    const bool takeTurns = update != ir::Op::Nothing && update == cell.update;
    if (!takeTurns && (isOtherLane || cell.writer.races(visit.toucher)))
        noteRace(m_race, "two threads write different values to one element of {}, with no barrier between them",
                 address, visit);
    const bool wasReadInWarp = visit.racesInWarp(cell.reader)
        || (cell.hasOtherLanes && cell.reader.block == visit.toucher.block && cell.reader.warp == visit.toucher.warp
            && cell.reader.meetings == visit.toucher.meetings);
    if (wasReadInWarp || (!takeTurns && visit.racesInWarp(cell.writer)))
        noteRace(m_laneRace, "a lane overwrites what another lane uses of {}, with no __syncwarp between them", address,
                 visit);
    if (cell.reader.races(visit.toucher) || cell.hasOtherBlocks
        || (cell.hasOtherReaders && cell.reader.phase == visit.toucher.phase))
        noteRace(m_race, "a thread overwrites what another warp reads from {}, with no barrier between them", address,
                 visit);
}

void TermStore::write(std::int64_t address, ir::Scalar type, const Term& value, const Term& guard, ir::Op update,
                      const Visit& visit)
{
    std::array<Found, 8> cells;
    std::array<Term, 8> before;
    const auto count = static_cast<std::size_t>(bytesOf(type) / m_grain);
    for (std::size_t i = 0; i < count; ++i) {
        cells.at(i) = find(address + static_cast<std::int64_t>(i) * m_grain, visit);
        before.at(i) = cells.at(i).term;
    }
    Term stored = m_terms.as(type, value);
    if (update != ir::Op::Nothing || !guard.is(1)) {
        const Term old = m_terms.as(type, m_terms.joined(std::span(before).first(count), m_grain));
        // An update that does not happen adds nothing, which keeps the order of the others free.
        stored = update == ir::Op::Nothing
            ? m_terms.select(guard, stored, old)
            : m_terms.update(update, type, old,
                             update == ir::Op::Add ? m_terms.select(guard, stored, {})
                                                   : m_terms.select(guard, stored, Term{.kind = Term::Kind::Unset}));
    }
    for (std::size_t i = 0; i < count; ++i) {
        Cell* cell = cells.at(i).cell;
        if (!cell)
            continue;
        const Term term = m_terms.piece(stored, static_cast<int>(i) * m_grain, m_grain);
        checkWrite(cells.at(i), term, update, address, visit);
        cell->term = term;
        cell->writer = visit.toucher;
        cell->step = visit.step;

        cell->update = update;
    }
}

} // namespace coalescope::proof
