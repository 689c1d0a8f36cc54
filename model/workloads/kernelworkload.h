#pragma once

#include "model/workloads/findshapes.h"
#include "model/workloads/workload.h"

#include <mutex>

namespace coalescope {

/// Does `work`, and gives the file to any error of it that names none.
template <typename Work>
auto placedIn(const std::string& file, Work work)
{
    try {
        return work();
    } catch (const LimitError& error) {
        throw LimitError(error.cause(), error.inFile(file).place());
    } catch (const InputError& error) {
        throw error.inFile(file);
    }
}

/// A compiled kernel, from whichever front end.
class KernelWorkload : public Workload {
public:
    struct Origin {
        std::string file; ///< for messages
        bool isOneAccess = false; ///< a pattern, whose sites are only the parts of its element
        /// Compiles it again with merging. Null if it is merged already.
        std::function<Kernel()> merged;
        std::string condition; ///< of a pattern's active lanes
        GivenShapes shapes;
    };

    KernelWorkload(Kernel kernel, Origin origin);

    const Kernel* kernel() const override { return &m_kernel; }
    bool isOneAccess() const override { return m_isOneAccess; }

    const std::vector<ArrayShape>& arrayShapes(const Job& job) const override;
    Report analyze(const Job& job, const PartialReport& partial) const override;
    Report estimate(std::uint64_t blocks, const Job& job) const override;
    Shown show(const Selection& selection, const Job& job) const override;
    Selection counterpart(const Workload& other, const Shown& shown) const override;
    std::optional<Selection> neighbour(const Selection& selection, Playback way, bool wholeBlock,
                                       const Job& job) const override;
    void forEachRequest(const Visitor& visit, const Job& job) const override;

private:
    Report reportOf(const LaunchTotals& totals, const Job& job) const;
    void addCompiledTotals(Report& report, const Job& job) const;
    Selection settled(const Selection& selection, const Job& job) const;
    std::string whereOf(const RequestPosition& position, bool repeats) const;
    std::vector<Diagnostic> inFile(std::vector<Diagnostic> warnings) const;

    bool m_isOneAccess;
    std::string m_condition;
    GivenShapes m_givenShapes;
    std::function<Kernel()> m_merged;
    std::string m_file;
    Kernel m_kernel;
    mutable std::mutex m_shapesMutex;
    mutable std::optional<std::vector<ArrayShape>> m_shapes;
};

} // namespace coalescope
