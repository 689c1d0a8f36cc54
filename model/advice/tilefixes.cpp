#include "model/advice/tilefixes.h"

#include "model/advice/layout.h"
#include "model/advice/tiles/layoutgrid.h"
#include "model/analysis/verify.h"
#include "model/inputs/tile/tileedits.h"
#include "model/scenario/inputforms.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "model/workloads/tileofarray.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

namespace coalescope {

namespace {

std::string titleOf(const PlainLayout& layout)
{
    std::vector<std::string> parts;
    if (layout.padding)
        parts.push_back(fmt::format("pad each {} by {}", layout.isColumnMajor ? "column" : "row", layout.padding));
    for (const Swizzle& swizzle : layout.swizzles)
        parts.push_back(&swizzle == layout.swizzles.data() ? "swizzle with " + swizzle.text() : swizzle.text());
    return parts.empty() ? "Use no padding and no swizzle" : capitalized(listed(parts));
}

/// The input with the tile's origin in use, and that array as it is written.
UserInput originOf(const UserInput& input)
{
    const auto isOrigin
        = [&](const InputForm& form) { return input.tile.origin && form.id == input.tile.origin->input; };
    const auto form = std::find_if(inputForms().begin(), inputForms().end(), isOrigin);
    if (form == inputForms().end() || !typeOf(form->kind).setRelayout)
        throw InputError("this tile was not opened from a pattern, a kernel or a trace");
    UserInput origin = input;
    origin.kind = form->kind;
    typeOf(origin).setRelayout(origin, input.tile.origin->array, {});
    return origin;
}

std::string relayoutOfTile(const TileInput& input, const Architecture& gpu)
{
    const PlacedTile tile(input, gpu);
    return relayoutTo(tile.layout, tile.element.bytes, *input.origin);
}

LayoutChange changeOf(const Relayout::Step& step, const std::string& array)
{
    LayoutChange change{.array = array, .swizzle = step.swizzle};
    if (step.kind == Relayout::Step::Kind::Swizzle)
        return change;
    change.pitch = step.width;
    change.transposed = step.kind == Relayout::Step::Kind::Transpose;
    change.padding = change.transposed ? 0 : static_cast<int>(step.count);
    return change;
}

} // namespace

std::vector<Fix> tileFixes(const UserInput& input, const std::vector<GpuChoice>& gpus, const Job& job,
                           std::vector<std::string>* remarks)
{
    const LayoutCosts costs(input.tile, gpus);
    const LayoutCost given = costs.asGiven();
    std::vector<Fix> fixes;
    for (const LayoutCost& cost : betterLayouts(costs, job)) {
        Fix& fix = fixes.emplace_back(Fix{
            .title = titleOf(cost.layout), .rewrite = {input}, .exact = !firstThatClearsExact(costs.first().warnings)});
        fix.rewrite.input.tile = withLayout(input.tile, cost.layout.layout());
        fix.source = fix.rewrite.input.tile.layout;
        fix.rewrite.memoryBytes = static_cast<std::int64_t>(cost.bytes)
            - static_cast<std::int64_t>(costs.first().bytesOf(nearestPlain(costs.first().layout).layout()));
        if (fix.rewrite.memoryBytes)
            fix.memory[""] = fix.rewrite.memoryBytes;
        for (std::size_t i = 0; i < gpus.size(); ++i)
            fix.costs.push_back({costs.tiles()[i].gpu.id, given.totals[i], cost.totals[i]});
        fix.gain = gainOf(fix);
        if (!given.isUsable())
            fix.rewrite.notes.emplace_back("The given layout breaks an access, which its cost leaves out.");
    }
    if (const Derivation derivation = deriveSwizzle(costs); remarks && !derivation.found && !derivation.why.empty()
        && given.sum().excess() > 0 && (fixes.empty() || fixes.front().costs.front().after.sum().excess() > 0))
        remarks->push_back(derivation.why);
    return fixes;
}

UserInput relaidOrigin(const UserInput& input, const Architecture& gpu)
{
    UserInput origin = originOf(input);
    typeOf(origin).setRelayout(origin, input.tile.origin->array, relayoutOfTile(input.tile, gpu));
    return origin;
}

Fix rewriteForTile(const UserInput& input, const std::vector<GpuChoice>& gpus, const Job& job)
{
    const Architecture gpu = gpus.front().resolve();
    const UserInput before = originOf(input);
    const std::string& array = input.tile.origin->array;
    const std::string how = relayoutOfTile(input.tile, gpu);
    if (how.empty())
        throw InputError(array + " has this layout already");

    Fix fix{.title = fmt::format("{} as {}", array, input.tile.layout), .rewrite = {before}, .exact = true};
    for (const Relayout::Step& step : parseRelayout(how).steps) {
        job.stopIfCancelled();
        const Rewrite next = changeLayout(fix.rewrite.input, gpu, changeOf(step, array));
        fix.rewrite.input = next.input;
        fix.rewrite.memoryBytes += next.memoryBytes;
        std::copy_if(next.notes.begin(), next.notes.end(), std::back_inserter(fix.rewrite.notes),
                     [&](const std::string& note) { return !std::ranges::count(fix.rewrite.notes, note); });
    }
    fix.source = typeOf(before).code->text(fix.rewrite.input);
    if (fix.rewrite.memoryBytes)
        fix.memory[""] = fix.rewrite.memoryBytes;
    for (const GpuChoice& choice : gpus) {
        constexpr std::uint64_t sampledBlocks = 256;
        const Report was = prepareWorkload(before, choice)->estimate(sampledBlocks, job);
        const Report now = prepareWorkload(fix.rewrite.input, choice)->estimate(sampledBlocks, job);
        fix.costs.push_back({was.arch, was.totals, now.totals});
        fix.exact &= was.exact() && now.exact();
    }
    fix.gain = gainOf(fix);
    if (typeOf(before).hasSource)
        fix.proof = verifyEdit(before, fix.rewrite.input, gpu, {10 * ProofOptions::quickBudget}, job);
    return fix;
}

} // namespace coalescope
