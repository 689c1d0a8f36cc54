#include "model/program/fold/fold.h"

#include "model/memory/countcache.h"
#include "model/program/fold/loopfolder.h"
#include "model/program/ir/limits.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

using ir::gridAxes;

/// Blocks of the grid: on each axis, `count` of them at equal distances.
struct BlockBox {
    struct Run {
        std::uint64_t first = 0;
        std::uint64_t stride = 1;
        std::uint64_t count = 1;
    };

    std::array<Run, gridAxes> runs;

    std::uint64_t volume() const { return runs[0].count * runs[1].count * runs[2].count; }
};

class Folder {
public:
    Folder(const Kernel& kernel, const Job& job, const FoldOptions& options)
        : m_kernel(kernel)
        , m_job(job)
        , m_options(options)
        , m_sums(kernel.sites.size() + kernel.program->bulkCopies.size())
        , m_totals{std::vector<SiteTotals>(kernel.sites.size()), kernel.grid.volume()}
    {
    }

    std::optional<LaunchTotals> run() &&
    {
        add({{{{.count = m_kernel.grid.x}, {.count = m_kernel.grid.y}, {.count = m_kernel.grid.z}}}});
        // In the order of their first blocks, so that the first of anything is found first, as it is without folding.
        while (!m_boxes.empty()) {
            const auto entry = m_boxes.extract(m_boxes.begin());
            if (!foldBox(entry.key(), entry.mapped()) || !restPays())
                return std::nullopt;
        }
        auto sum = m_sums.begin();
        for (SiteTotals& site : m_totals.sites)
            site.counts = *sum++;
        for (; sum != m_sums.end(); ++sum)
            m_totals.bulkCopies.push_back({sum->requests, sum->bytesMoved});
        m_totals.warnings = m_machine.findings().warnings(m_kernel);
        return std::move(m_totals);
    }

private:
    void add(const BlockBox& box)
    {
        const auto firstOn = [&](std::size_t axis) { return static_cast<std::uint32_t>(box.runs.at(axis).first); };
        if (box.volume() > 0)
            m_boxes[m_kernel.grid.indexOf({firstOn(0), firstOn(1), firstOn(2)})] = box;
    }

    /// False if it is given up.
    bool foldBox(std::uint64_t firstBlock, BlockBox box)
    {
        std::array<std::int64_t, gridAxes> strides{};
        for (int axis = 0; axis < gridAxes; ++axis) {
            const BlockBox::Run& run = box.runs.at(static_cast<std::size_t>(axis));
            m_reach.open(axis, run.count, run.count);
            strides.at(static_cast<std::size_t>(axis)) = run.count > 1 ? static_cast<std::int64_t>(run.stride) : 0;
        }
        m_workBeforeBox = m_loops.work();
        for (int warp = 0; warp < m_kernel.warpsPerBlock(); ++warp) {
            m_machine.start(0, firstBlock, warp);
            m_tracker.start(strides);
            if (!runWarp(box))
                return false;
        }
        const ir::SiteSums sums = m_loops.takeSums();
        if (splitByPeriod(box))
            return true;

        for (int axis = gridAxes - 1; axis >= 0; --axis) {
            BlockBox::Run& run = box.runs.at(static_cast<std::size_t>(axis));
            BlockBox rest = box;
            const std::uint64_t reached = m_reach.along(axis);
            rest.runs.at(static_cast<std::size_t>(axis))
                = {run.first + reached * run.stride, run.stride, run.count - reached};
            add(rest);
            run.count = reached;
        }
        ir::addTimes(m_sums, sums, box.volume());
        m_blocksDone += box.volume();
        m_covered += (m_loops.work() - m_workBeforeBox) * static_cast<double>(box.volume());
        return true;
    }

    /// 1 unless the axis was held back for want of a period that it has room for.
    std::uint64_t periodOf(const BlockBox& box, int axis) const
    {
        const std::uint64_t period = m_reach.wantedPeriod(axis);
        const bool fits = period <= std::min(box.runs.at(static_cast<std::size_t>(axis)).count / 2, ir::longestPeriod);
        return m_reach.along(axis) == 1 && fits ? period : 1;
    }

    /// Makes a box of each class of blocks that are a whole period apart. False if no axis wants that.
    bool splitByPeriod(const BlockBox& box)
    {
        for (int axis = 0; axis < gridAxes; ++axis) {
            const std::uint64_t period = periodOf(box, axis);
            for (std::uint64_t phase = 0; period > 1 && phase < period; ++phase) {
                BlockBox part = box;
                BlockBox::Run& run = part.runs.at(static_cast<std::size_t>(axis));
                run = {run.first + phase * run.stride, period * run.stride, (run.count - phase + period - 1) / period};
                add(part);
            }
            if (period > 1)
                return true;
        }
        return false;
    }

    bool runWarp(const BlockBox& box)
    {
        constexpr std::uint64_t stepsBetweenChecks = 1024;
        constexpr std::uint64_t mostStepsOfWarp = 4'000'000;
        const double workBefore = m_loops.work();
        const std::uint64_t spentBefore = m_spent;
        while (const ir::ProgramStep* step = m_machine.nextStep(0)) {
            const LaneMask active = m_machine.activeLanes(0);
            if (step->op == ir::Op::BulkCopy)
                countBulkCopy(*step, active);
            if (m_machine.runOneStep(0) == ir::Machine::Stop::Request)
                countRequest(m_machine.issued());
            m_tracker.follow(*step, active);
            m_loops.follow(*step);
            if (m_loops.work() - workBefore > static_cast<double>(ir::limits::countedLoopWork))
                return false;
            ++m_spent;
            if (m_spent % stepsBetweenChecks == 0 && (m_spent - spentBefore > mostStepsOfWarp || !pays(box)))
                return false;
        }
        // A warp costs something even if it has no steps.
        ++m_spent;
        return true;
    }

    /// It takes it that the box will go as far as it still may.
    bool pays(const BlockBox& box) const
    {
        constexpr double trialSteps = 20'000;
        m_job.stopIfCancelled();
        double blocks = 1;
        for (int axis = 0; axis < gridAxes; ++axis) {
            const std::uint64_t period = periodOf(box, axis);
            const std::uint64_t hoped
                = period > 1 ? box.runs.at(static_cast<std::size_t>(axis)).count / period : m_reach.along(axis);
            blocks *= static_cast<double>(hoped);
        }
        return (static_cast<double>(m_spent) - trialSteps) * m_options.costOfStep
            <= m_covered + (m_loops.work() - m_workBeforeBox) * blocks;
    }

    /// One large box must not pay for a rest that folds badly. That rest is judged by the last boxes.
    bool restPays()
    {
        constexpr std::uint64_t stepsOfSample = 400'000;
        if (m_spent - m_sample.spent < stepsOfSample || m_blocksDone == m_sample.blocksDone)
            return true;
        const auto all = static_cast<double>(m_kernel.grid.volume());
        const auto done = static_cast<double>(m_blocksDone);
        const double stepsOfBlock
            = static_cast<double>(m_spent - m_sample.spent) / static_cast<double>(m_blocksDone - m_sample.blocksDone);
        m_sample = {m_spent, m_blocksDone};
        return (all - done) * stepsOfBlock * m_options.costOfStep
            <= std::min(m_covered / done * all, static_cast<double>(ir::limits::launchWork));
    }

    void countRequest(const IssuedRequest& issued)
    {
        const Counts& counts = m_cache.count(issued.request);
        m_loops.sums()[static_cast<std::size_t>(issued.site)] += counts;
        SiteTotals& site = m_totals.sites[static_cast<std::size_t>(issued.site)];
        if (!site.worstCounts.requests || counts.excess() > site.worstCounts.excess()) {
            site.worstCounts = counts;
            site.worst = issued.position;
        }
    }

    void countBulkCopy(const ir::ProgramStep& step, LaneMask active)
    {
        Counts& sum = m_loops.sums()[m_kernel.sites.size() + static_cast<std::size_t>(step.target)];
        const ir::WarpValue& size = m_machine.registers(0)[step.a];
        sum.requests += static_cast<std::uint64_t>(laneCount(active));
        for (int lane : Lanes(active & ~size.unknown))
            sum.bytesMoved += static_cast<std::uint64_t>(m_machine.shapes().at(size, lane));
    }

    const Kernel& m_kernel;
    const Job& m_job;
    FoldOptions m_options;
    ir::Machine m_machine{m_kernel, m_job, 1, false};
    ir::Reach m_reach;
    ir::Tracker m_tracker{m_kernel, m_machine, m_reach};
    ir::LoopFolder m_loops{m_kernel, m_machine, m_tracker, m_reach};
    CountCache m_cache{*m_kernel.gpu};
    std::map<std::uint64_t, BlockBox> m_boxes; ///< by first block
    ir::SiteSums m_sums;
    LaunchTotals m_totals;
    std::uint64_t m_spent = 0; ///< steps that were run
    double m_covered = 0; ///< steps that they stand for, in the boxes that are done
    double m_workBeforeBox = 0;
    std::uint64_t m_blocksDone = 0;
    struct {
        std::uint64_t spent = 0;
        std::uint64_t blocksDone = 0;
    } m_sample; ///< where the last one ended
};

} // namespace

std::optional<LaunchTotals> foldLaunch(const Kernel& kernel, const Job& job, const FoldOptions& options)
{
    const Program& program = *kernel.program;
    const bool hasLoop = std::ranges::count(program.steps, ir::Op::Loop, &ir::ProgramStep::op) > 0;
    // Values in shared memory are not tracked.
    if (program.followsSharedValues || (!hasLoop && static_cast<double>(kernel.grid.volume()) < options.costOfStep))
        return std::nullopt;
    return Folder(kernel, job, options).run();
}

LaunchTotals countExactly(const Kernel& kernel, const Job& job)
{
    std::optional<LaunchTotals> folded = foldLaunch(kernel, job);
    return folded ? std::move(*folded) : countLaunch(kernel, job);
}

} // namespace coalescope
