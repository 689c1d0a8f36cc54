// Runs a kernel's warps on the Machine: in turns for those who want each request, and on all cores for the totals.

#include "model/program/run/launch.h"

#include "model/program/run/launchwork.h"
#include "model/program/run/machine.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <mutex>
#include <numeric>
#include <thread>

namespace coalescope {
namespace {

using ir::Machine;

void checkPosition(const Kernel& kernel, std::uint64_t block, int warp)
{
    if (block >= kernel.grid.volume())
        throw InputError(
            fmt::format("there is no block {}: the grid has {}", block, counted(kernel.grid.volume(), "block")));
    if (warp < 0 || warp >= kernel.warpsPerBlock())
        throw InputError(
            fmt::format("there is no warp {}: a block has {}", warp, counted(kernel.warpsPerBlock(), "warp")));
}

/// Runs the first `warps` slots of the machine to their end. Returns early if `visit` says so.
void takeTurns(Machine& machine, int warps, const RequestVisitor& visit, const Job& job)
{
    std::vector<int> ready(static_cast<std::size_t>(warps));
    std::iota(ready.begin(), ready.end(), 0);
    for (std::vector<int> atBarrier; !ready.empty();) {
        job.stopIfCancelled();
        std::size_t going = 0;
        for (int slot : ready) {
            const Machine::Stop stop = machine.run(slot);
            if (stop == Machine::Stop::Barrier)
                atBarrier.push_back(slot);
            if (stop != Machine::Stop::Request)
                continue;
            if (!visit(machine.issued()))
                return;
            ready[going++] = slot;
        }
        ready.resize(going);
        if (ready.empty()) {
            ready.swap(atBarrier);
            std::sort(ready.begin(), ready.end());
        }
    }
}

std::vector<Diagnostic> runInTurns(const Kernel& kernel, std::uint64_t block, int firstWarp, int warps,
                                   const RequestVisitor& visit, const Job& job)
{
    checkPosition(kernel, block, firstWarp);
    Machine machine(kernel, job, warps, false);
    for (int slot = 0; slot < warps; ++slot)
        machine.start(slot, block, firstWarp + slot);
    takeTurns(machine, warps, visit, job);
    return machine.findings().warnings(kernel);
}

/// `value * numerator / denominator`, rounded.
std::uint64_t scaledCount(std::uint64_t value, std::uint64_t numerator, std::uint64_t denominator)
{
    const double rest
        = static_cast<double>(value) * static_cast<double>(numerator % denominator) / static_cast<double>(denominator);
    if (value > UINT64_MAX / 2 / (numerator / denominator))
        throw InputError("the launch makes more requests than can be counted");
    return value * (numerator / denominator) + static_cast<std::uint64_t>(std::llround(rest));
}

/// Hands the blocks of a launch to threads and gathers what they count.
class LaunchCounter {
public:
    LaunchCounter(const Kernel& kernel, const Job& job, std::optional<std::uint64_t> sampleBlocks)
        : m_kernel(kernel)
        , m_job(job)
        , m_totals{std::vector<SiteTotals>(kernel.sites.size())}
    {
        // Blocks that differ only in an index that the kernel never reads do the same.
        const auto& uses = kernel.program->usesBlockIndex;
        m_distinct = {uses[0] ? kernel.grid.x : 1, uses[1] ? kernel.grid.y : 1, uses[2] ? kernel.grid.z : 1};
        m_blocks = std::clamp<std::uint64_t>(sampleBlocks.value_or(UINT64_MAX), 1, m_distinct.volume());
        m_threads = static_cast<unsigned>(std::clamp<std::uint64_t>(std::thread::hardware_concurrency(), 1,
                                                                    std::min<std::uint64_t>(m_blocks, mostThreads)));
        m_batch = std::clamp<std::uint64_t>(m_blocks / m_threads / 256, 1, 64);
    }

    LaunchTotals run()
    {
        checkLaunchWork(m_kernel, m_blocks, m_job);
        std::vector<std::thread> helpers;
        for (unsigned i = 1; i < m_threads; ++i)
            helpers.emplace_back([this] { work(); });
        work();
        for (std::thread& helper : helpers)
            helper.join();
        if (m_error)
            std::rethrow_exception(m_error);

        const std::uint64_t all = m_kernel.grid.volume();
        for (SiteTotals& site : m_totals.sites) {
            for (auto count : allCounts)
                site.counts.*count = scaledCount(site.counts.*count, all, m_blocks);
        }
        for (BulkTotals& bulk : m_totals.bulkCopies)
            bulk = {scaledCount(bulk.copies, all, m_blocks), scaledCount(bulk.bytes, all, m_blocks)};
        m_totals.warnings = m_findings.warnings(m_kernel);
        m_totals.blocksRun = m_blocks == m_distinct.volume() ? all : m_blocks;
        if (m_totals.blocksRun < all)
            m_totals.warnings.push_back(
                {Diagnostic::Kind::Estimated,
                 fmt::format("the totals are estimated from {} of {}", grouped(m_blocks), counted(all, "block"))});
        return std::move(m_totals);
    }

private:
    static constexpr std::uint64_t mostThreads = 32;

    /// A sample takes one block from each equal share of the grid, at a varying place so as not to follow its rows.
    std::uint64_t blockAt(std::uint64_t index) const
    {
        const std::uint64_t share = m_distinct.volume() / m_blocks;
        const std::uint64_t longer = m_distinct.volume() % m_blocks;
        const std::uint64_t within = index ? mixed(mixed(1, index), 2) % (share + (index < longer)) : 0;
        return m_kernel.grid.indexOf(m_distinct.position(index * share + std::min(index, longer) + within));
    }

    void work()
    {
        std::uint64_t index = 0;
        try {
            // A warp that keeps its registers from block to block is set up once.
            constexpr int mostRegisters = 1 << 16;
            const int warps = m_kernel.warpsPerBlock();
            const bool runsTogether = m_kernel.program->followsSharedValues;
            const bool keepsWarps
                = runsTogether || (m_blocks > m_threads && m_kernel.program->registers <= mostRegisters / warps);
            Machine machine(m_kernel, m_job, keepsWarps ? warps : 1, true);
            while ((index = m_next.fetch_add(m_batch)) < m_blocks) {
                for (const std::uint64_t end = std::min(index + m_batch, m_blocks); index < end && index < m_failedAt;
                     ++index) {
                    m_job.stopIfCancelled();
                    const std::uint64_t block = blockAt(index);
                    for (int warp = 0; warp < warps; ++warp) {
                        machine.start(keepsWarps ? warp : 0, block, warp);
                        if (!runsTogether)
                            machine.run(keepsWarps ? warp : 0);
                    }
                    if (runsTogether)
                        takeTurns(machine, warps, {}, m_job);
                }
                if (index >= m_failedAt)
                    return;
                reportProgress(index);
            }
            gather(machine);
        } catch (...) {
            // The error of the earliest block wins, whichever thread came to its own first.
            const std::lock_guard lock(m_mutex);
            if (index < m_failedAt) {
                m_failedAt = index;
                m_error = std::current_exception();
            }
        }
    }

    void reportProgress(std::uint64_t index)
    {
        if (!m_job.progress)
            return;
        const std::unique_lock lock(m_mutex, std::try_to_lock);
        const auto now = std::chrono::steady_clock::now();
        if (lock && index > m_reported && now - m_lastReport > std::chrono::milliseconds(100)) {
            m_lastReport = now;
            m_reported = index;
            m_job.report(static_cast<double>(index) / static_cast<double>(m_blocks));
        }
    }

    void gather(Machine& machine)
    {
        const std::lock_guard lock(m_mutex);
        m_findings.merge(machine.findings());
        m_totals.bulkCopies.resize(m_kernel.program->bulkCopies.size());
        for (auto sum = m_totals.bulkCopies.begin(); const BulkTotals& part : machine.bulkCopies()) {
            sum->copies += part.copies;
            (sum++)->bytes += part.bytes;
        }
        auto sum = m_totals.sites.begin();
        for (const SiteTotals& part : machine.totals()) {
            const std::uint64_t excess = part.worstCounts.excess();
            const bool worse = excess > sum->worstCounts.excess()
                || (excess == sum->worstCounts.excess() && part.worst < sum->worst);
            if (part.counts.requests && (!sum->counts.requests || worse)) {
                sum->worstCounts = part.worstCounts;
                sum->worst = part.worst;
            }
            (sum++)->counts += part.counts;
        }
    }

    const Kernel& m_kernel;
    const Job& m_job;
    Dim3 m_distinct;
    std::uint64_t m_blocks = 1;
    std::uint64_t m_batch = 1;
    unsigned m_threads = 1;
    std::atomic<std::uint64_t> m_next = 0;
    std::atomic<std::uint64_t> m_failedAt = UINT64_MAX;
    std::mutex m_mutex;
    std::exception_ptr m_error;
    std::chrono::steady_clock::time_point m_lastReport;
    std::uint64_t m_reported = 0;
    ir::Findings m_findings;
    LaunchTotals m_totals;
};

} // namespace

std::vector<Diagnostic> runWarp(const Kernel& kernel, std::uint64_t block, int warp, const RequestVisitor& visit,
                                const Job& job)
{
    if (!kernel.program->followsSharedValues)
        return runInTurns(kernel, block, warp, 1, visit, job);
    checkPosition(kernel, block, warp);
    const auto visitOwn = [&](const IssuedRequest& issued) { return issued.position.warp != warp || visit(issued); };
    return runBlock(kernel, block, visitOwn, job);
}

std::vector<Diagnostic> runBlock(const Kernel& kernel, std::uint64_t block, const RequestVisitor& visit, const Job& job)
{
    return runInTurns(kernel, block, 0, kernel.warpsPerBlock(), visit, job);
}

LaunchTotals countLaunch(const Kernel& kernel, const Job& job, std::optional<std::uint64_t> sampleBlocks)
{
    return LaunchCounter(kernel, job, sampleBlocks).run();
}

} // namespace coalescope
