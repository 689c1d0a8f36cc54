// A workload hides where requests come from: a kernel is run, a table of lanes is cut into warps, and a trace is read.
// All that comes later asks it for one request to show, for totals, or for every request in turn.

#pragma once

#include "model/program/run/launch.h"
#include "model/workloads/arrayshape.h"
#include "model/workloads/report.h"
#include "model/workloads/shown.h"

namespace coalescope {

struct TraceSummary;

/// A request as it streams past.
struct StreamedRequest {
    const Request& request;
    int access = 0;
    std::uint64_t block = 0; ///< tells blocks apart; in a trace it is not their index
    int warp = 0;
    Address origin = 0;
};

enum class Playback { First, Previous, Next };

/// An input made ready for one GPU: the stream of requests behind every number and picture.
/// Safe to use from several threads. Everything here throws InputError and Cancelled.
class Workload {
public:
    /// Returns false to stop.
    using Visitor = std::function<bool(const StreamedRequest&)>;
    using PartialReport = std::function<void(const Report&)>;

    explicit Workload(Architecture gpu);
    virtual ~Workload() = default;

    const Architecture& gpu() const { return m_gpu; }
    /// Null unless the input is a pattern or a kernel.
    virtual const Kernel* kernel() const { return nullptr; }

    /// Null unless the input is a tile.
    virtual std::shared_ptr<const PlacedTile> tile() const { return nullptr; }
    /// Whether each warp makes the same one access, as in a pattern or a table of lanes.
    virtual bool isOneAccess() const { return false; }

    /// As `Kernel::arrays`; empty for an input that has no kernel.
    virtual const std::vector<ArrayShape>& arrayShapes(const Job& job = {}) const;

    /// Null unless the input is a trace that has been analysed, at least in part.
    virtual std::shared_ptr<const TraceSummary> traceSummary() const { return nullptr; }

    /// The exact totals. `partial` hears estimates first, if the work is long.
    virtual Report analyze(const Job& job = {}, const PartialReport& partial = {}) const = 0;
    /// Totals from about this many blocks, where the input has blocks to choose from.
    virtual Report estimate(std::uint64_t blocks, const Job& job = {}) const;
    virtual Shown show(const Selection& selection, const Job& job = {}) const = 0;
    /// What corresponds here to a request that `other` showed: the same access on another GPU, or before an edit.
    virtual Selection counterpart(const Workload& other, const Shown& shown) const;
    /// The request that the shown warp, or its block, makes next or made before. Nothing at either end.
    virtual std::optional<Selection> neighbour(const Selection& selection, Playback way, bool wholeBlock,
                                               const Job& job = {}) const;
    /// In input order; a launch goes block by block, its warps taking turns.
    virtual void forEachRequest(const Visitor& visit, const Job& job = {}) const = 0;

protected:
    Report blankReport() const;
    /// Adds up the accesses, and notes the counts that are only lower bounds.
    static void complete(Report& report);

private:
    Architecture m_gpu;
};

/// Throws InputError, listing the names there are.
const Parameter& parameterNamed(const Workload& workload, const std::string& name);

} // namespace coalescope
