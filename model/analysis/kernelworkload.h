#pragma once

#include "model/analysis/workload.h"

namespace coalescope {

/// A pattern or a kernel.
class KernelWorkload : public Workload {
public:
    KernelWorkload(const UserInput& input, Architecture gpu);

    const Kernel* kernel() const override { return &m_kernel; }
    Report analyze(const Job& job, const PartialReport& partial) const override;
    Report estimate(std::uint64_t blocks, const Job& job) const override;
    Shown show(const Selection& selection, const Job& job) const override;
    Selection counterpart(const Workload& other, const Shown& shown) const override;
    std::optional<Selection> neighbour(const Selection& selection, Playback way, bool wholeBlock,
                                       const Job& job) const override;
    void forEachRequest(const Visitor& visit, const Job& job) const override;

private:
    Report reportOf(const LaunchTotals& totals, const Job& job) const;
    Selection settled(const Selection& selection, const Job& job) const;
    std::string whereOf(const RequestPosition& position, bool repeats) const;
    std::vector<Warning> inFile(std::vector<Warning> warnings) const;

    bool m_pattern;
    std::string m_file;
    Kernel m_kernel;
};

} // namespace coalescope
