#pragma once

#include "model/program/fold/tracker.h"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace coalescope::ir {

/// Counts by site, and then by bulk copy.
using SiteSums = std::vector<Counts>;

/// Throws InputError if a count grows too large.
void addTimes(SiteSums& sums, const SiteSums& more, std::uint64_t times);

/// Skips the trips of a loop that repeat earlier ones. It watches a few trips to guess by how much each variable grows.
/// Then it runs as many again with that growth as a drift along an axis of the loop's own. If the variables end up
/// where the guess says, with the same drifts, then by induction all trips within the reach do the same.
class LoopFolder {
public:
    LoopFolder(const Kernel& kernel, Machine& machine, Tracker& tracker, Reach& reach);

    /// The last repetition of each loop is then run, and not skipped.
    void runLastRounds() { m_runsLastRounds = true; }

    /// For a step that the machine has just run.
    void follow(const ProgramStep& step);
    /// Where requests are to be added.
    SiteSums& sums() { return m_sums.back(); }
    /// Of all steps so far, those that were skipped too.
    double work() const { return m_work; }
    /// Between warps: all that was counted since the last call.
    SiteSums takeSums();

private:
    struct Variable {
        Register reg = 0;
        LaneValues values{};
        LaneMask unknown = 0;
        std::int64_t growth = 0;
        Drift drift = {};
    };

    struct OpenLoop {
        enum class Phase : std::uint8_t { Waiting, Watching, Proving };

        const ProgramStep* opener = nullptr;
        Phase phase = Phase::Waiting;
        std::uint64_t period = 1; ///< in trips
        std::uint64_t tripsLeft = 1; ///< of this phase
        int failures = 0;
        int axis = 0;
        LaneMask lanes = 0;
        double workAtStart = 0;
        std::vector<Variable> variables = {};
    };

    std::span<const ProgramStep> bodyOf(const OpenLoop& loop) const;
    void repeat(OpenLoop& loop);
    void beginWatching(OpenLoop& loop);
    void remember(OpenLoop& loop);
    /// By how much it has grown since it was remembered. Nothing unless that is the same in all lanes.
    std::optional<std::int64_t> growthOf(const OpenLoop& loop, const Variable& variable) const;
    bool beginProving(OpenLoop& loop);
    bool holds(const OpenLoop& loop) const;
    /// `rounds` is how often the proving trips stand for themselves and for skipped ones.
    void endProving(OpenLoop& loop, std::uint64_t rounds);
    static void fail(OpenLoop& loop);

    const Program& m_program;
    Machine& m_machine;
    Tracker& m_tracker;
    Reach& m_reach;
    std::size_t m_sites;
    std::vector<OpenLoop> m_loops;
    std::vector<SiteSums> m_sums; ///< of the block, and then of each loop that is proving
    double m_work = 0;
    bool m_runsLastRounds = false;
};

} // namespace coalescope::ir
