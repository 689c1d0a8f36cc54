#pragma once

#include "model/program/ir/program.h"
#include "model/program/proof/termstore.h"
#include "model/support/job.h"

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace coalescope::proof {

/// Runs blocks of one version on terms. A warp runs to its next barrier, and then the next warp does. A branch on data
/// takes both arms, each under a guard: the condition under which a lane is really there.
class TermMachine {
public:
    /// All arguments must outlive it.
    TermMachine(const Version& version, Terms& terms, TermStore& store, const Job& job);

    /// False, with the block unfinished, once `work` would pass `budget`. Throws CannotTell and Cancelled.
    bool runBlock(std::uint64_t block, std::uint64_t budget);
    /// One for each step of each lane.
    std::uint64_t work() const { return m_work; }

private:
    using Guards = std::vector<Term>; ///< by lane; 0 for an idle one

    struct OpenConstruct {
        Guards entered;
        Guards waiting;
        Guards others; ///< waiting at its Else
        bool someLeft = false; ///< for a construct around it
        int doubtfulTrips = 0;
    };
    struct Warp {
        int index = 0;
        int next = 0;
        int phase = 0;
        std::uint32_t meetings = 0;
        std::uint32_t lastBarrier = 0; ///< as a meeting
        std::array<std::uint32_t, maxLanes> lastMeetings{}; ///< by lane: the last that it took part in
        Guards guards;
        std::vector<Term> registers; ///< register by register, each with its lanes
        std::vector<OpenConstruct> constructs;
    };

    void start(Warp& warp);
    static void meet(Warp& warp);
    bool runToBarrier(Warp& warp, std::uint64_t budget);
    std::span<Term> lanesOf(Warp& warp, ir::Register reg) const;
    void computeStep(Warp& warp, const ir::ProgramStep& step);
    Term valueOf(Warp& warp, const ir::ProgramStep& step, int lane);
    Term ballot(Warp& warp, const ir::ProgramStep& step);
    void changeStep(Warp& warp, const ir::ProgramStep& step, int lane);
    void assign(Warp& warp, const ir::ProgramStep& step, ir::Register target, int lane, const Term& value);
    Term gather(Warp& warp, const ir::ProgramStep& step, int lane);
    void scatter(Warp& warp, const ir::ProgramStep& step, int lane);
    void controlStep(Warp& warp, const ir::ProgramStep& step);
    void leave(Warp& warp, const ir::ProgramStep& step);
    std::int64_t numberIn(const Term& term, const ir::ProgramStep& step, std::string_view what) const;
    TermStore::Visit visitOf(const Warp& warp, int lane) const;

    const Kernel& m_kernel;
    const Program& m_program;
    Terms& m_terms;
    TermStore& m_store;
    const Job& m_job;
    int m_lanes;
    std::vector<Warp> m_warps;
    std::uint64_t m_block = 0;
    std::uint64_t m_work = 0;
};

} // namespace coalescope::proof
