#include "model/workloads/lanesworkload.h"

#include "model/memory/elementtype.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace coalescope {

LanesWorkload::LanesWorkload(LanesInput input, Architecture architecture)
    : Workload(std::move(architecture))
    , m_input(std::move(input))
{
    const ElementType type = elementTypeNamed(m_input.type);
    m_split = m_input.matrices ? Split{16, 1}
                               : splitAccess(gpu(), m_input.space, m_input.operation, type.bytes, type.alignment);
    for (int warp = 0; warp < warps(); ++warp) {
        try {
            checkRequest(gpu(), requestOf(warp, 0));
        } catch (const InputError& error) {
            throw InputError(warps() > 1 ? fmt::format("warp {}: {}", warp, error.cause()) : error.cause());
        }
    }
}

int LanesWorkload::warps() const
{
    return std::max(1, (static_cast<int>(m_input.addresses.size()) + gpu().warpSize - 1) / gpu().warpSize);
}

std::string LanesWorkload::label() const
{
    const Instruction instruction = requestOf(0, 0).instruction;
    if (m_input.matrices)
        return instruction.text();
    return fmt::format("{} {} of {}", nameOf(m_input.space), instruction.verb(), m_input.type);
}

Request LanesWorkload::requestOf(int warp, int part) const
{
    Request request{{m_input.space, m_input.operation, m_split.width, m_input.matrices}};
    for (int lane = 0; lane < gpu().warpSize; ++lane) {
        const auto thread = static_cast<std::size_t>(warp * gpu().warpSize + lane);
        if (thread < m_input.addresses.size() && m_input.addresses[thread]) {
            request.mask |= laneBit(lane);
            request.addresses[lane] = *m_input.addresses[thread] + static_cast<Address>(part * m_split.width);
        }
    }
    return request;
}

Report LanesWorkload::analyze(const Job&, const PartialReport&) const
{
    Report report = blankReport();
    report.scope = counted(static_cast<std::uint64_t>(warps()), "warp");
    for (int part = 0; part < m_split.count; ++part) {
        AccessReport access{.id = part,
                            .label = label(),
                            .instruction = requestOf(0, part).instruction,
                            .part = part,
                            .parts = m_split.count};
        access.unit = costUnit(gpu(), access.instruction);
        std::optional<std::uint64_t> mostExcess;
        for (int warp = 0; warp < warps(); ++warp) {
            const Counts counts = countRequest(gpu(), requestOf(warp, part));
            access.counts += counts;
            if (counts.requests > 0 && counts.excess() > mostExcess) {
                mostExcess = counts.excess();
                access.worst = {part, RequestPosition{0, warp}};
                access.judge(gpu(), requestOf(warp, part));
            }
        }
        report.accesses.push_back(std::move(access));
    }
    complete(report);
    return report;
}

Shown LanesWorkload::show(const Selection& selection, const Job&) const
{
    int warp = selection.position ? std::min(selection.position->warp, warps() - 1) : 0;
    while (!selection.position && warp + 1 < warps() && !requestOf(warp, 0).mask)
        ++warp;
    Shown shown{.part = std::min(selection.access.value_or(0), m_split.count - 1),
                .label = label(),
                .where = warps() > 1 ? fmt::format("warp {}", warp) : "",
                .warps = warps()};
    for (int part = 0; part < m_split.count; ++part)
        shown.parts.push_back(requestOf(warp, part));
    shown.selection = {shown.part, RequestPosition{0, warp}};
    return shown;
}

void LanesWorkload::forEachRequest(const Visitor& visit, const Job&) const
{
    for (int part = 0; part < m_split.count; ++part) {
        for (int warp = 0; warp < warps(); ++warp) {
            const Request request = requestOf(warp, part);
            if (request.addressingLanes() && !visit({request, part, 0, warp}))
                return;
        }
    }
}

} // namespace coalescope
