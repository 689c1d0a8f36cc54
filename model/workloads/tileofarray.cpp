#include "model/workloads/tileofarray.h"

#include "model/inputs/tile/placedtile.h"
#include "model/program/run/launch.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

constexpr std::uint64_t mostRecordedRequests = 200'000;
constexpr std::size_t mostDistinctRequests = 256;

/// The distinct requests of each access, and how often each was made.
class Recording {
public:
    struct Access {
        std::string label;
        std::vector<std::pair<Request, std::uint64_t>> requests;
        std::uint64_t leftOut = 0;
    };

    void add(int id, const std::string& label, const Request& request)
    {
        if (m_accesses.size() == mostTileUses && !m_accesses.contains(id))
            throw InputError(
                fmt::format("this array has more than the {} accesses that a tile can have", mostTileUses));
        Access& access = m_accesses.try_emplace(id, Access{label}).first->second;
        auto& kept = access.requests;
        const auto same
            = std::find_if(kept.begin(), kept.end(), [&](const auto& each) { return each.first == request; });
        if (same != kept.end())
            ++same->second;
        else if (kept.size() < mostDistinctRequests)
            kept.emplace_back(request, 1);
        else
            ++kept[access.leftOut++ % kept.size()].second;
    }

    /// Calls `visit` with the address and the width of every lane.
    template <typename Visit>
    void forEachLane(Visit visit) const
    {
        for (const auto& [id, access] : m_accesses) {
            for (const auto& [request, times] : access.requests) {
                for (int lane : Lanes(request.addressingLanes()))
                    visit(request.addresses[lane], request.instruction.width);
            }
        }
    }

    const std::map<int, Access>& accesses() const { return m_accesses; }

    bool isCut = false;

private:
    std::map<int, Access> m_accesses;
};

Recording recordBlock(const Kernel& kernel, const Shown& shown, const Job& job)
{
    // All dynamic arrays are the same memory.
    const Address start = kernel.arrays.at(static_cast<std::size_t>(shown.array)).start;
    Recording recording;
    std::uint64_t seen = 0;
    runBlock(
        kernel, shown.selection.position.value_or(RequestPosition()).block,
        [&](const IssuedRequest& issued) {
            if (issued.array >= 0 && issued.request.instruction.space == Space::Shared
                && kernel.arrays[static_cast<std::size_t>(issued.array)].start == start)
                recording.add(issued.site, kernel.sites[static_cast<std::size_t>(issued.site)].label, issued.request);
            recording.isCut = ++seen == mostRecordedRequests;
            return !recording.isCut;
        },
        job);
    return recording;
}

/// The first block that makes the shown access.
Recording recordStream(const Workload& workload, const Shown& shown, const Job& job)
{
    const Report report = workload.analyze(job);
    std::optional<std::uint64_t> block;
    workload.forEachRequest(
        [&](const StreamedRequest& streamed) {
            if (streamed.request.instruction.space == Space::Shared
                && streamed.access == shown.selection.access.value_or(streamed.access))
                block = streamed.block;
            return !block;
        },
        job);
    Recording recording;
    std::uint64_t seen = 0;
    workload.forEachRequest(
        [&](const StreamedRequest& streamed) {
            if (streamed.block == block && streamed.request.instruction.space == Space::Shared)
                recording.add(streamed.access, report.accesses.at(static_cast<std::size_t>(streamed.access)).label,
                              streamed.request);
            recording.isCut = streamed.block == block && ++seen == mostRecordedRequests;
            return !recording.isCut;
        },
        job);
    return recording;
}

/// Bytes from row to row: those of the array, or the shown request's stride, or else once across the banks.
std::int64_t pitchOf(const ArrayShape* array, const Request& shown, const Architecture& gpu)
{
    constexpr std::int64_t shortestRow = 32;
    if (array && array->form == ArrayShape::Form::Matrix)
        return array->columns * array->elementBytes;
    const std::int64_t stride = evenStride(shown).value_or(0);
    return stride >= shortestRow ? stride : gpu.bankRule({Space::Shared})->rowBytes;
}

/// The array's own, where every access is of whole ones. Dynamic memory is often declared as bytes and never used so.
int elementBytesOf(const Recording& recording, Address start, std::int64_t pitch, int declared)
{
    Address bits = 16 | static_cast<Address>(pitch);
    recording.forEachLane([&](Address address, int width) { bits |= (address - start) | static_cast<Address>(width); });
    return std::min(1 << std::countr_zero(bits), declared > 1 ? declared & -declared : 4);
}

TileUse useOf(const Recording::Access& access, Address start, int bytes, std::int64_t pitch)
{
    TileUse use{access.label, {}, access.leftOut > 0};
    for (const auto& [request, times] : access.requests) {
        TileRequest& recorded
            = use.recorded.emplace_back(TileRequest{request.instruction, request.addressingLanes(), {}, times});
        for (int lane : Lanes(recorded.mask)) {
            const auto element = static_cast<std::int64_t>(request.addresses[lane] - start) / bytes;
            recorded.cells[lane] = cellAt(element / pitch, element % pitch);
        }
    }
    return use;
}

} // namespace

TileInput tileOfArray(const UserInput& input, const GpuChoice& gpu, const Shown& shown, const Job& job)
{
    UserInput asWritten = input;
    asWritten.options().relayouts.clear();
    asWritten.trace.relayout.clear();
    auto workload = prepareWorkload(asWritten, gpu);
    // A layout must suit the instructions that the compiler makes, or it would tear their vectors apart.
    const bool merges = workload->kernel() && !asWritten.options().merge
        && std::ranges::any_of(workload->kernel()->sites,
                               [&](const AccessSite& site) { return site.mergeable && site.array == shown.array; });
    if (merges) {
        asWritten.options().merge = true;
        workload = prepareWorkload(asWritten, gpu);
    }
    const Kernel* kernel = workload->kernel();
    if (shown.parts.empty() || shown.request().instruction.space != Space::Shared || (kernel && shown.array < 0))
        throw InputError("only an access to an array in shared memory opens as a tile");
    const ArrayShape* array = kernel ? &workload->arrayShapes(job).at(static_cast<std::size_t>(shown.array)) : nullptr;
    const ArrayInfo* info = kernel ? &kernel->arrays[static_cast<std::size_t>(shown.array)] : nullptr;
    const Recording recording = kernel ? recordBlock(*kernel, shown, job) : recordStream(*workload, shown, job);

    const Address start = info ? info->start : 0;
    const std::int64_t pitchBytes = pitchOf(array, shown.request(), workload->gpu());
    const int bytes = elementBytesOf(recording, start, pitchBytes, info ? info->elementBytes : 1);
    const std::int64_t pitch = pitchBytes / bytes;
    PlainLayout plain{1, pitch};
    if (array && array->form == ArrayShape::Form::Matrix)
        plain = {array->rows, pitch - array->padding * array->elementBytes / bytes};
    else if (array)
        plain.rows = roundedUp(array->columns * array->elementBytes, pitchBytes) / pitchBytes;
    recording.forEachLane([&](Address address, int width) {
        if (address - start >= static_cast<Address>(mostTileElements) * static_cast<Address>(bytes))
            throw InputError("an access lies far outside this array, so it cannot be opened as a tile");
        const auto element = static_cast<std::int64_t>(address - start) / bytes;
        plain.rows = std::max(plain.rows, element / pitch + 1);
        plain.columns = std::max(plain.columns, element % pitch + width / bytes);
    });

    const bool isRelaid = info ? input.options().relayouts.contains(info->name) : !input.trace.relayout.empty();
    const bool keepsType = info && info->elementBytes == bytes && findElementType(info->elementType);
    TileInput tile{.layout = fmt::format("({},{}):({},1)", plain.rows, plain.columns, pitch),
                   .type = keepsType ? info->elementType : typeOfBytes(bytes),
                   .origin = TileOrigin{std::string(nameOf(input.kind)), info ? info->name : "shared",
                                        info ? info->elementBytes : 1, pitch}};
    // A tile that comes back to the workbench keeps the layout that is being tried.
    if (const TileInput& earlier = input.tile; isRelaid && earlier.origin == tile.origin && earlier.type == tile.type)
        tile.layout = earlier.layout;
    for (const auto& [id, access] : recording.accesses()) {
        tile.uses.push_back(useOf(access, start, bytes, pitch));
        tile.uses.back().isSampled |= recording.isCut;
        if (merges && kernel->sites.at(static_cast<std::size_t>(id)).mergeable)
            tile.uses.back().text += ", as compiled";
    }
    return tile;
}

std::string relayoutTo(const TileLayout& layout, int elementBytes, const TileOrigin& origin)
{
    const PlainLayout plain = nearestPlain(layout);
    if (!isSameMap(plain.layout(), layout))
        throw InputError("only padding, transposing and swizzles can be put back on the array, and this layout is "
                         "nested or shifted");
    const auto inOrigin = [&](std::int64_t elements) {
        if (elements * elementBytes % origin.elementBytes)
            throw InputError(
                fmt::format("this layout would tear apart the {} B elements of {}", origin.elementBytes, origin.array));
        return elements * elementBytes / origin.elementBytes;
    };
    std::vector<std::string> steps;
    std::int64_t pitch = origin.pitch;
    const auto padTo = [&](std::int64_t wanted) {
        if (wanted != pitch)
            steps.push_back(fmt::format("pad:{}@{}", inOrigin(wanted - pitch), inOrigin(pitch)));
        pitch = wanted;
    };
    if (plain.isColumnMajor) {
        if (elementBytes != origin.elementBytes)
            throw InputError(
                fmt::format("the elements of {} are not the tile's, so it cannot be transposed", origin.array));
        padTo(plain.columns);
        steps.push_back(fmt::format("transpose:{}x{}", plain.rows, plain.columns));
        pitch = plain.rows;
    }
    padTo(plain.width() + plain.padding);
    for (const Swizzle& swizzle : plain.swizzles) {
        const auto together = static_cast<std::uint64_t>(inOrigin(std::int64_t{1} << swizzle.base));
        steps.push_back(fmt::format("swizzle:{},{},{}", swizzle.bits, std::countr_zero(together), swizzle.shift));
    }
    return fmt::format("{}", fmt::join(steps, "+"));
}

} // namespace coalescope
