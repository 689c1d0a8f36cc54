#include "model/workloads/relaidkernel.h"

#include "model/program/ir/program.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace coalescope {

namespace {

std::int64_t declaredElements(const ArrayInfo& array)
{
    return std::accumulate(array.extents.begin(), array.extents.end(), std::int64_t{!array.extents.empty()},
                           std::multiplies<>());
}

AddressMove moveOfArray(const ArrayInfo& array, const Relayout& relayout)
{
    const bool hasPitch = array.pitchBytes > array.elementBytes && array.pitchBytes % array.elementBytes == 0;
    std::int64_t row = hasPitch ? array.pitchBytes / array.elementBytes : 0;
    if (array.extents.size() > 1)
        row = array.extents.back();
    const auto start = static_cast<std::int64_t>(array.start);
    const std::int64_t reach = ir::regionStart(1) / 2;
    const std::int64_t bytes = array.extents.empty() ? reach : declaredElements(array) * array.elementBytes;
    return {array.name,
            array.space,
            start,
            array.space == Space::Global ? start - reach : start,
            start + bytes - 1,
            array.elementBytes,
            relayout.withRowsOf(row)};
}

void addMoves(Kernel& kernel, const std::string& name, const Relayout& relayout)
{
    const std::size_t before = kernel.moves.size();
    std::vector<std::string> names;
    for (const ArrayInfo& array : kernel.arrays) {
        names.push_back(array.name);
        if (array.name != name)
            continue;
        const AddressMove& move = kernel.moves.emplace_back(moveOfArray(array, relayout));
        const std::int64_t elements = declaredElements(array);
        if (array.space == Space::Shared)
            kernel.sharedBytes
                += static_cast<std::uint64_t>((move.relayout.lengthFor(elements) - elements) * array.elementBytes);
    }
    if (kernel.moves.size() > before)
        return;
    if (name != "shared")
        throw InputError(names.empty() ? "this code has no array"
                                       : "there is no such array; the arrays are " + listed(names));
    kernel.moves.push_back({.name = name, .relayout = relayout.withRowsOf(0)});
}

} // namespace

Kernel relaid(Kernel kernel, const std::map<std::string, std::string>& relayouts)
{
    const std::uint64_t declared = kernel.sharedBytes;
    for (const auto& [name, text] : relayouts) {
        try {
            addMoves(kernel, name, parseRelayout(text));
        } catch (const InputError& error) {
            throw InputError(fmt::format("the relayout of {}: {}", inQuotes(name), error.cause()));
        }
    }
    const auto isJoinedAndMoved = [&](const AccessSite& site) {
        return site.mergeable && site.array >= 0
            && relayouts.contains(kernel.arrays[static_cast<std::size_t>(site.array)].name);
    };
    if (const auto site = std::ranges::find_if(kernel.sites, isJoinedAndMoved); site != kernel.sites.end())
        addWarning(kernel.warnings,
                   {Diagnostic::Kind::Remark,
                    "a relayout keeps the instructions of the old layout, and a compiler may join other accesses in "
                    "the new one",
                    site->place});
    if (kernel.sharedBytes > std::max(declared, kernel.gpu->sharedBytes))
        addWarning(kernel.warnings,
                   {Diagnostic::Kind::Remark,
                    fmt::format("in this layout the arrays take {} of shared memory, and a block of {} has {}",
                                byteSize(kernel.sharedBytes), kernel.gpu->id, byteSize(kernel.gpu->sharedBytes))});
    return kernel;
}

} // namespace coalescope
