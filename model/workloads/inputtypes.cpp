#include "model/workloads/inputtypes.h"

#include "model/frontends/cuda/compile.h"
#include "model/frontends/cuda/translation.h"
#include "model/frontends/ptx/syntax/parser.h"
#include "model/memory/elementtype.h"
#include "model/scenario/laneedits.h"
#include "model/text/wording.h"
#include "model/workloads/kernelinput.h"
#include "model/workloads/kernelworkload.h"
#include "model/workloads/lanesworkload.h"
#include "model/workloads/relaidkernel.h"
#include "model/workloads/starters.h"
#include "model/workloads/tileworkload.h"
#include "model/workloads/traceworkload.h"

#include <array>
#include <cassert>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace coalescope {

namespace {

template <typename Access>
int alignmentOfAccess(const Access& access)
{
    return access.matrices ? 16 : elementTypeNamed(access.type).alignment;
}

Address lowestAddress(const LanesInput& lanes)
{
    std::optional<Address> lowest;
    for (const auto& address : lanes.addresses) {
        if (address && (!lowest || address < lowest))
            lowest = address;
    }
    return lowest.value_or(0);
}

void moveLanesTo(UserInput& input, std::int64_t base)
{
    const Address shift = static_cast<Address>(base) - lowestAddress(input.lanes);
    for (auto& address : input.lanes.addresses) {
        if (address)
            *address += shift;
    }
}

LanesInput shownRequestAsLanes(const UserInput&, const Workload&, const Shown& shown)
{
    return lanesOf(shown.request(), shown.origin);
}

LanesInput shownBlockAsLanes(const UserInput& input, const Workload& workload, const Shown& shown)
{
    const Pattern& pattern = input.pattern;
    const Kernel& kernel = *workload.kernel();
    LanesInput lanes{pattern.space, pattern.operation, pattern.matrices, pattern.type,
                     ThreadAddresses(kernel.block.volume())};
    runBlock(kernel, shown.selection.position.value_or(RequestPosition()).block, [&](const IssuedRequest& issued) {
        // The other sites are the further parts of a wide element.
        if (issued.site != 0)
            return true;
        const Address origin = kernel.arrays.at(static_cast<std::size_t>(issued.array)).origin;
        for (int lane : Lanes(issued.request.mask))
            setLaneAddress(lanes, static_cast<std::size_t>(issued.position.warp * kernel.gpu->warpSize + lane),
                           issued.request.addresses[lane] - origin);
        return true;
    });
    return lanes;
}

std::shared_ptr<const Workload> preparePattern(const UserInput& input, const Architecture& gpu)
{
    return std::make_shared<KernelWorkload>(
        relaid(compilePattern(input.pattern, input.patternOptions, gpu), input.patternOptions.relayouts),
        KernelWorkload::Origin{.isOneAccess = true,
                               .condition = std::string(trimmed(input.pattern.when)),
                               .shapes = input.patternOptions.shapes});
}

std::shared_ptr<const Workload> prepareKernel(const UserInput& input, const Architecture& gpu)
{
    Kernel kernel = placedIn(input.sourcePath, [&] { return compileText(input.source, input.kernelOptions, gpu); });
    KernelWorkload::Origin origin{.file = input.sourcePath, .shapes = input.kernelOptions.shapes};
    if (!input.kernelOptions.merge) {
        KernelOptions merging = input.kernelOptions;
        merging.merge = true;
        origin.merged = [source = input.source, merging, gpu] { return compileText(source, merging, gpu); };
    }
    return std::make_shared<KernelWorkload>(std::move(kernel), std::move(origin));
}

std::shared_ptr<const Workload> prepareLanes(const UserInput& input, const Architecture& gpu)
{
    return std::make_shared<LanesWorkload>(input.lanes, gpu);
}

std::shared_ptr<const Workload> prepareTrace(const UserInput& input, const Architecture& gpu)
{
    return std::make_shared<TraceWorkload>(input.trace, gpu);
}

std::shared_ptr<const Workload> prepareTile(const UserInput& input, const Architecture& gpu)
{
    return std::make_shared<TileWorkload>(input.tile, gpu);
}

void setRelayoutOfCode(UserInput& input, const std::string& array, const std::string& how)
{
    if (how.empty())
        input.options().relayouts.erase(array);
    else
        input.options().relayouts[array] = how;
}

void setRelayoutOfTrace(UserInput& input, const std::string& array, const std::string& how)
{
    if (array != "shared")
        throw InputError("a trace names no arrays: write shared for all of shared memory");
    input.trace.relayout = how;
}

constexpr InputCode patternCode{
    .text = [](const UserInput& input) -> const std::string& { return input.pattern.index; },
    .setText = [](UserInput& input, const std::string& text) { input.pattern.index = text; },
    .translate
    = [](const UserInput& input,
         const Architecture& gpu) { return cuda::translatePattern(input.pattern, input.patternOptions, gpu); },
};

constexpr InputCode kernelCode{
    .text = [](const UserInput& input) -> const std::string& { return input.source; },
    .setText = [](UserInput& input, const std::string& text) { input.source = text; },
    .translate = [](const UserInput& input,
                    const Architecture& gpu) { return cuda::translateKernel(input.source, input.kernelOptions, gpu); },
};

constexpr InputBase patternBase{
    .value = [](const UserInput& input) { return input.pattern.base; },
    .setValue = [](UserInput& input, std::int64_t bytes) { input.pattern.base = bytes; },
    .alignment = [](const UserInput& input) { return alignmentOfAccess(input.pattern); },
};

constexpr InputBase lanesBase{
    .value = [](const UserInput& input) { return static_cast<std::int64_t>(lowestAddress(input.lanes)); },
    .setValue = moveLanesTo,
    .alignment = [](const UserInput& input) { return alignmentOfAccess(input.lanes); },
};

const std::array inputTypeTable{
    InputType{.kind = InputKind::Pattern,
              .title = "Pattern",
              .isOneAccess = true,
              .hasIndex = true,
              .code = &patternCode,
              .base = &patternBase,
              .prepare = preparePattern,
              .asLanes = shownBlockAsLanes,
              .setRelayout = setRelayoutOfCode},
    InputType{.kind = InputKind::Lanes,
              .title = "Lanes",
              .isOneAccess = true,
              .base = &lanesBase,
              .prepare = prepareLanes,
              .start = startLanes,
              .asLanes = [](const UserInput& input, const Workload&, const Shown&) { return input.lanes; }},
    InputType{.kind = InputKind::Tile,
              .title = "Tile",
              .hasTile = true,
              .prepare = prepareTile,
              .start = startTile,
              .asLanes = shownRequestAsLanes},
    InputType{.kind = InputKind::Kernel,
              .title = "Kernel",
              .hasSource = true,
              .code = &kernelCode,
              .prepare = prepareKernel,
              .file = [](const UserInput& input) { return input.sourcePath; },
              .start = startKernel,
              .asLanes = shownRequestAsLanes,
              .setRelayout = setRelayoutOfCode},
    InputType{.kind = InputKind::Trace,
              .title = "Trace",
              .isRecorded = true,
              .prepare = prepareTrace,
              .file = [](const UserInput& input) { return input.trace.path == "-" ? std::string() : input.trace.path; },
              .asLanes = shownRequestAsLanes,
              .setRelayout = setRelayoutOfTrace},
};

} // namespace

std::span<const InputType> inputTypes()
{
    return inputTypeTable;
}

const InputType& typeOf(InputKind kind)
{
    const InputType& type = inputTypeTable.at(static_cast<std::size_t>(kind));
    assert(type.kind == kind);
    return type;
}

const InputType& typeOf(const UserInput& input)
{
    static const InputType compiled = [] {
        InputType type = typeOf(InputKind::Kernel);
        type.code = nullptr;
        return type;
    }();
    return input.kind == InputKind::Kernel && ptx::isPtx(input.source) ? compiled : typeOf(input.kind);
}

std::shared_ptr<const Workload> prepareWorkload(const UserInput& input, const GpuChoice& gpu)
{
    return typeOf(input).prepare(input, gpu.resolve());
}

} // namespace coalescope
