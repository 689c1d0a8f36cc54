#pragma once

#include "model/program/proof/version.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace coalescope::proof {

/// All memory of one version's run. It turns addresses into cells, and notices races.
class TermStore {
public:
    /// Who does what.
    struct Visit {
        Toucher toucher;
        int lane = 0;
        int step = 0;
        std::span<const std::uint32_t> lastMeetings; ///< by lane of its warp

        /// Whether another lane of this warp touched a cell, and the two have not met since.
        bool racesInWarp(const Toucher& earlier) const;
    };

    /// `version` and `terms` must outlive it.
    TermStore(const Version& version, Terms& terms, int grain);

    /// Shared memory starts empty.
    void startBlock() { m_shared.clear(); }

    // These throw CannotTell for an address in no array.
    Term read(std::int64_t address, ir::Scalar type, const Visit& visit);
    /// At an address that depends on the data. Nothing unless the array is known and keeps its contents.
    std::optional<Term> readAnywhere(int array, const Term& address, ir::Scalar type);
    /// Where the guard does not hold, memory stays as it is. `update` is the operation of an atomic, or Nothing.
    void write(std::int64_t address, ir::Scalar type, const Term& value, const Term& guard, ir::Op update,
               const Visit& visit);

    /// For a lane that goes on though it did not come to a barrier that others of its warp came to.
    void noteMissedBarrier(const Visit& visit)
    {
        noteRace(m_laneRace, "a lane goes on that has missed a barrier", 0, visit);
    }

    const TermMemory& global() const { return m_global; }
    std::size_t cells() const { return m_global.cells() + m_shared.cells(); }
    /// The first result that depends on the order in which threads run.
    const std::optional<Diagnostic>& race() const { return m_race; }

    /// The first that depends on the lanes of a warp running in step, which no GPU since Volta promises.
    const std::optional<Diagnostic>& laneRace() const { return m_laneRace; }

private:
    /// `cell` is null in an array that nothing writes.
    struct Found {
        Cell* cell = nullptr;
        Term term;
    };

    Found find(std::int64_t address, const Visit& visit);
    int arrayAt(std::int64_t address) const;
    void checkWrite(const Found& old, const Term& term, ir::Op update, std::int64_t address, const Visit& visit);
    void noteRace(std::optional<Diagnostic>& first, std::string_view what, std::int64_t address,
                  const Visit& visit) const;

    const Version& m_version;
    Terms& m_terms;
    int m_grain;
    TermMemory m_global;
    TermMemory m_shared;
    std::optional<Diagnostic> m_race;
    std::optional<Diagnostic> m_laneRace;
};

} // namespace coalescope::proof
