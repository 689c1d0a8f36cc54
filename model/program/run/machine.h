#pragma once

#include "model/program/run/findings.h"
#include "model/program/run/loopwatch.h"
#include "model/program/run/shapes.h"
#include "model/program/run/sharedvalues.h"

namespace coalescope::ir {

/// Runs warps of one kernel on one thread. A warp stops at each request and barrier. While requests are being counted
/// it stops only at barriers, and only if values pass through shared memory.
class Machine {
public:
    enum class Stop : std::uint8_t { Request, Barrier, Done, OneStep };

    struct SiteFacts {
        std::int64_t bias = 0;
        std::int64_t periodMask = 0; ///< only these bits of an address decide its cost
        std::uint64_t start = 0; ///< of a shared array whose size is known
        std::uint64_t room = ~std::uint64_t{0}; ///< from its start to the last address that fits
        ActingLanes acting = ActingLanes::All;
    };

    /// Holds `warps` warps at a time, numbered from 0. `kernel` and `job` must outlive it.
    Machine(const Kernel& kernel, const Job& job, int warps, bool counting);

    /// Warp 0 begins a new block.
    void start(int slot, std::uint64_t block, int warp);
    /// Throws InputError at a limit or a division by zero, and Cancelled.
    Stop run(int slot);
    /// The request that `run` stopped at.
    const IssuedRequest& issued() const { return m_issued; }
    /// All that was counted so far.
    const std::vector<SiteTotals>& totals();
    const std::vector<BulkTotals>& bulkCopies() const { return m_bulkCopies; }
    const Findings& findings() const { return m_findings; }
    /// About one for each step since `start`.
    std::uint64_t work() const { return m_work + m_program.steps.size() + 1; }

    // For folding, which watches a warp step by step and moves it past the trips that it has proved to repeat.
    /// Null at the end.
    const ProgramStep* nextStep(int slot) const;
    Stop runOneStep(int slot);
    const Shapes& shapes() const { return m_shapes; }
    const SiteFacts& factsOf(int site) const { return m_sites[site]; }
    const std::vector<WarpValue>& registers(int slot) const { return m_warps[slot].registers; }
    LaneMask activeLanes(int slot) const { return m_warps[slot].active; }
    /// Whether a Move also overwrites the idle lanes, which have no use for the variable.
    bool movesAllLanes(int slot, const ProgramStep& move, LaneMask active) const
    {
        return move.depth < 0 || m_warps[slot].constructs[move.depth].entered == active;
    }
    /// Adds to a variable in the active lanes.
    void advance(int slot, Register variable, std::int64_t distance);
    void skipTrips(int slot, const ProgramStep& loop, std::uint64_t trips)
    {
        m_warps[slot].constructs[loop.depth].trips += static_cast<std::int64_t>(trips);
    }
    void skipRequests(int slot, std::size_t site, std::uint64_t requests)
    {
        m_warps[slot].occurrences[site] += requests;
    }

private:
    /// An open construct.
    struct OpenConstruct {
        LaneMask entered = 0;
        LaneMask waiting = 0; ///< at its End
        LaneMask others = 0; ///< waiting at its Else
        const ProgramStep* opener = nullptr;
        std::int64_t trips = 0; ///< of a loop, so far
        bool someLeftEarly = false; ///< after at least one trip
    };

    struct Warp {
        const ProgramStep* next = nullptr;
        LaneMask active = 0;
        LaneMask doubtful = 0; ///< lanes that wait because it is not known which way they went
        int phase = 0;
        Span barrier; ///< the last that it has passed
        RequestPosition position;
        Dim3 blockIndex;
        std::vector<WarpValue> registers;
        std::vector<OpenConstruct> constructs;
        std::vector<std::uint64_t> occurrences; ///< by site
    };

    /// The shape that a step gave when it last ran.
    struct LastSum {
        std::uint32_t a = 0;
        std::uint32_t b = 0;
        std::int64_t factor = 0;
        std::uint32_t shape = 0;
    };

    /// Requests that have the same counts, and how many of them were seen.
    struct Tally {
        std::uint64_t key = ~std::uint64_t{0}; ///< site and shape
        std::int64_t phase = 0;
        LaneMask lanes = 0;
        std::uint64_t times = 0;
    };

    // machine.cpp
    void linear(const ProgramStep& step, WarpValue& result, const WarpValue& a, const WarpValue& b,
                std::int64_t factor);
    void multiply(const ProgramStep& step, WarpValue& result, const WarpValue& a, const WarpValue& b);
    void arithmetic(const ProgramStep& step, WarpValue& result, const WarpValue& a, const WarpValue& b);
    WarpValue blend(LaneMask lanes, const WarpValue& a, const WarpValue& b);
    bool access(Warp& warp, const ProgramStep& step, LaneMask active);
    template <bool IsOneStep>
    Stop runSteps(int slot);
    void checkLimits(const Warp& warp);

    // machinelanes.cpp
    WarpValue coordinate(const Warp& warp, Coordinate which);
    void laneStep(Warp& warp, const ProgramStep& step, LaneMask active);
    WarpValue gather(const Warp& warp, const ProgramStep& step, LaneMask active);
    void scatter(Warp& warp, const ProgramStep& step, LaneMask active);
    WarpValue readShared(const Warp& warp, const ProgramStep& step, LaneMask active);
    void writeShared(const Warp& warp, const ProgramStep& step, LaneMask active);
    void checkDivisor(const Warp& warp, const ProgramStep& step, LaneMask active) const;
    const ProgramStep* firstDecidedBy(const Warp& warp, const ProgramStep& branch) const;
    void abandon(Warp& warp, const ProgramStep& branch, LaneMask lanes);
    void collectShapes();

    // machinerequests.cpp
    void prepareSites();
    bool issue(Warp& warp, const ProgramStep& step, LaneMask active);
    void tally(Warp& warp, const ProgramStep& step, LaneMask active, std::size_t slot, const Tally& kind);
    void settle(std::size_t slot);
    LaneMask actingLanes(const WarpValue& address, ActingLanes acting, LaneMask active) const;
    void reportDoubt(const Warp& warp, const ProgramStep& step);
    void tallyBulkCopy(const Warp& warp, const ProgramStep& step, LaneMask active);
    void reportUnevenTrips(const Warp& warp, const ProgramStep& test);
    void checkRange(const Warp& warp, const ProgramStep& step, LaneMask active);
    bool reportUnknownAddress(const Warp& warp, const ProgramStep& step, LaneMask active);
    std::string because(std::uint32_t cause, const std::string& consequence) const;
    int arrayAt(Space space, Address address) const;

    const Kernel& m_kernel;
    const Program& m_program;
    const Job& m_job;
    bool m_counting;
    int m_memoBits;
    Shapes m_shapes;
    std::size_t m_shapeLimit;
    std::vector<Warp> m_warps;
    std::vector<std::optional<WarpValue>> m_threadIndices; ///< for each warp of a block: x, y, z and lane
    std::vector<LastSum> m_lastSums; ///< by result register
    std::vector<SiteFacts> m_sites;
    std::vector<Tally> m_tallies;
    std::vector<Counts> m_tallyCounts;
    std::vector<SiteTotals> m_totals;
    std::vector<BulkTotals> m_bulkCopies;
    IssuedRequest m_issued;
    Findings m_findings;
    SharedValues m_sharedValues;
    std::uint64_t m_sharedWrites = 0;
    LoopWatch m_loopWatch;
    std::uint64_t m_work = 0;
    std::uint64_t m_nextCheck = 0;
};

} // namespace coalescope::ir
