#include "model/workloads/workload.h"

#include "model/memory/metrics.h"
#include "model/text/wording.h"

namespace coalescope {

Workload::Workload(Architecture gpu)
    : m_gpu(std::move(gpu))
{
}

const std::vector<ArrayShape>& Workload::arrayShapes(const Job&) const
{
    static const std::vector<ArrayShape> none;
    return none;
}

Report Workload::estimate(std::uint64_t, const Job& job) const
{
    return analyze(job);
}

Selection Workload::counterpart(const Workload&, const Shown& shown) const
{
    return shown.selection;
}

std::optional<Selection> Workload::neighbour(const Selection&, Playback, bool, const Job&) const
{
    return std::nullopt;
}

Report Workload::blankReport() const
{
    return {.arch = m_gpu.id, .gpu = m_gpu.caption(), .hasProfilerMetrics = hasProfilerMetrics(m_gpu)};
}

void Workload::complete(Report& report)
{
    for (const AccessReport& access : report.accesses)
        report.totals.add(access.instruction, access.counts);
    // Where each request has one transaction, there were no rounds to miss.
    if (const Counts& atomics = report.totals.at(Space::Global, Operation::Atomic);
        atomics.transactions > atomics.requests)
        addWarnings(report.warnings,
                    {{Diagnostic::Kind::LowerBound, "the transactions of global atomics are a lower bound"}});
}

const Parameter& parameterNamed(const Workload& workload, const std::string& name)
{
    if (!workload.kernel())
        throw InputError("only patterns and kernels have parameters");
    std::vector<std::string> names;
    for (const Parameter& parameter : workload.kernel()->parameters) {
        if (parameter.name == name || parameter.position == name)
            return parameter;
        names.push_back(parameter.name);
    }
    throw InputError("there is no parameter " + inQuotes(name)
                     + (names.empty() ? "; this input has none" : "; the names are " + listed(names)));
}

} // namespace coalescope
