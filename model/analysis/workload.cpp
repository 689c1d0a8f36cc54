#include "model/analysis/workload.h"

#include "model/analysis/kernelworkload.h"
#include "model/analysis/lanesworkload.h"
#include "model/analysis/traceworkload.h"
#include "model/scenario/laneedits.h"
#include "model/support/wording.h"

namespace coalescope {

Workload::Workload(Architecture gpu)
    : m_gpu(std::move(gpu))
{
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
    return {m_gpu.id, m_gpu.caption()};
}

void Workload::complete(Report& report)
{
    for (const AccessReport& access : report.accesses)
        report.totals.add(access.instruction, access.counts);
    if (report.totals.at(Space::Global, Operation::Atomic).requests > 0)
        addWarnings(report.warnings, {{"the transactions of global atomics are a lower bound"}});
}

std::shared_ptr<const Workload> prepareWorkload(const UserInput& input, const GpuChoice& gpu)
{
    switch (input.kind) {
    case InputKind::Lanes: return std::make_shared<LanesWorkload>(input.lanes, gpu.resolve());
    case InputKind::Trace: return std::make_shared<TraceWorkload>(input.trace, gpu.resolve());
    case InputKind::Pattern:
    case InputKind::Kernel: break;
    }
    return std::make_shared<KernelWorkload>(input, gpu.resolve());
}

const Parameter& parameterNamed(const Workload& workload, const std::string& name)
{
    if (!workload.kernel())
        throw InputError("only patterns and kernels have parameters");
    std::vector<std::string> names;
    for (const Parameter& parameter : workload.kernel()->parameters) {
        if (parameter.name == name)
            return parameter;
        names.push_back(parameter.name);
    }
    throw InputError("there is no parameter " + inQuotes(name)
                     + (names.empty() ? "; this input has none" : "; the names are " + listed(names)));
}

LanesInput lanesOf(const UserInput& input, const Workload& workload, const Shown& shown)
{
    if (input.kind == InputKind::Lanes)
        return input.lanes;
    if (input.kind != InputKind::Pattern)
        return lanesOf(shown.request(), shown.origin);
    const Pattern& pattern = input.pattern;
    const Kernel& kernel = *workload.kernel();
    LanesInput lanes{pattern.space, pattern.operation, pattern.matrices, pattern.type,
                     ThreadAddresses(kernel.block.volume())};
    runBlock(kernel, shown.selection.position.value_or(RequestPosition()).block, [&](const IssuedRequest& issued) {
        for (int lane : Lanes(issued.site == 0 ? issued.request.mask : 0)) {
            setLaneAddress(lanes, static_cast<std::size_t>(issued.position.warp * kernel.gpu->warpSize + lane),
                           issued.request.addresses[lane]
                               - kernel.arrays.at(static_cast<std::size_t>(issued.array)).origin);
        }
        return true;
    });
    return lanes;
}

} // namespace coalescope
