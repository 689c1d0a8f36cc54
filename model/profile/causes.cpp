#include "model/profile/causes.h"

#include "model/profile/kernelnames.h"
#include "model/text/dim3text.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

// Each function tests one cause against the numbers. The first that holds is given.
namespace coalescope::profiling {

namespace {

using Kind = Reason::Kind;
using Finding = std::optional<Reason>;

struct CauseWords {
    std::string_view id;
    std::string_view brief;
};

/// In the order of Reason::Kind.
constexpr std::array<CauseWords, 14> causeWords{{
    {"launch", "another launch size"},
    {"kernel", "another kernel"},
    {"gpu", "another GPU"},
    {"estimate", "an estimate"},
    {"joined", "joined accesses"},
    {"spills", "spills"},
    {"registers", "kept in registers"},
    {"idle", "idle instructions"},
    {"traffic", "other traffic in L1"},
    {"async", "asynchronous copies"},
    {"partial", "a missing counter"},
    {"line", "booked on another line"},
    {"inexact", "an inexact prediction"},
    {"unknown", "not explained"},
}};

bool isAbove(const ProfileRow& row)
{
    return row.measured.value > row.predicted;
}

std::uint64_t warpsOf(const Kernel& kernel)
{
    return kernel.grid.volume() * static_cast<std::uint64_t>(kernel.warpsPerBlock());
}

/// For a line: the row of the same column for the whole launch.
const ProfileRow* totalOf(const ProfileRow& row, const Circumstances& all)
{
    const auto total = std::ranges::find(all.totals, row.quantity, &ProfileRow::quantity);
    return row.place.line == 0 || total == all.totals.end() ? nullptr : &*total;
}

Finding otherKernel(const ProfileRow&, const Circumstances& all)
{
    const std::string& theirs = all.launch.kernel;
    if (all.kernel.empty() || theirs.empty()
        || (bareKernelName(theirs) == bareKernelName(all.kernel) && !areOtherInstances(theirs, all.kernel)))
        return std::nullopt;
    return Reason{Kind::OtherKernel, true,
                  fmt::format("The profile is of {}, and the prediction of {}.", inQuotes(shortKernelName(theirs), 100),
                              inQuotes(shortKernelName(all.kernel), 100))};
}

Finding otherLaunch(const ProfileRow&, const Circumstances& all)
{
    if (!isOtherLaunch(all.launch, all.workload))
        return std::nullopt;
    return Reason{Kind::OtherLaunch, true,
                  fmt::format("The profiled launch has {}, but the predicted one has {}.", launchSizeText(all.launch),
                              all.launch.grid ? all.report.scope : counted(warpsOf(*all.workload.kernel()), "warp"))};
}

Finding otherGpu(const ProfileRow&, const Circumstances& all)
{
    if (all.report.hasProfilerMetrics)
        return std::nullopt;
    return Reason{Kind::OtherGpu, true,
                  fmt::format("The prediction is for {}, which has other rules. Nsight Compute measures NVIDIA's GPUs "
                              "from Volta on.",
                              all.report.arch)};
}

Finding estimated(const ProfileRow&, const Circumstances& all)
{
    if (!all.report.estimate)
        return std::nullopt;
    return Reason{Kind::Estimate, false, "The prediction is an estimate from some of the blocks."};
}

Finding missingCounter(const ProfileRow& row, const Circumstances&)
{
    if (!row.isPartial || isAbove(row))
        return std::nullopt;
    return Reason{
        Kind::MissingCounter, false,
        "An atomic counts under op_red if its result is not used, and otherwise under op_atom. The export has "
        "only one of the two."};
}

Finding localMemory(const ProfileRow& row, const Circumstances& all)
{
    if (row.quantity.space != Space::Local)
        return std::nullopt;
    if (row.measured.value == 0 && !totalOf(row, all))
        return Reason{Kind::InRegisters, true,
                      "The compiler kept a local array in registers, so no request was made for it."};
    const auto spills = all.launch.metrics.find(spillMetric);
    const bool isCounted = spills != all.launch.metrics.end();
    if (!isAbove(row) || (isCounted && spills->second.value == 0))
        return std::nullopt;
    const std::string text = "The compiler ran out of registers and spilled some to local memory, which neither the "
                             "source nor the PTX shows.";
    if (!isCounted)
        return Reason{Kind::Spills, false, text + " Compile with -Xptxas -v to see whether it did."};
    return Reason{Kind::Spills, true,
                  fmt::format("{} Nsight Compute counts {}.", text,
                              counted(static_cast<std::uint64_t>(spills->second.value), "spill instruction"))};
}

Finding joined(const ProfileRow& row, const Circumstances& all)
{
    if (std::ranges::none_of(row.accesses, [](const PredictedAccess& access) { return access.report->mergeable; }))
        return std::nullopt;
    if (const ProfileRow* total = totalOf(row, all))
        return total->cause && total->cause->kind == Kind::Joined ? total->cause : std::nullopt;
    const std::optional<Counts> sum = joinedSumOf(all.accesses, row.quantity, all.report);
    if (!sum)
        return std::nullopt;
    const double compiled = row.quantity.valueIn(*sum);
    const std::string text = "The compiler joined adjacent accesses into wider ones.";
    if (row.matches(compiled))
        return Reason{Kind::Joined, true, text + " With those joined, the prediction is what was measured."};
    // A counter that sees more than the addresses may lie a little above the joined count.
    const bool isBetween = std::abs(row.measured.value - compiled) < std::abs(row.predicted - compiled);
    if (!isBetween)
        return std::nullopt;
    return Reason{Kind::Joined, false, text + " With those joined, the prediction is nearer, but not equal."};
}

Finding idleInstructions(const ProfileRow& row, const Circumstances& all)
{
    // Had they been requests, they would have cost something.
    const bool costsMore = std::ranges::any_of(all.totals, [&](const ProfileRow& other) {
        const Quantity& cost = other.quantity;
        return cost.space == row.quantity.space && cost.operation == row.quantity.operation
            && (cost.forms & row.quantity.forms) && cost.forms != AsyncCopy && other.extra == Extra::None
            && cost.measure != Measure::Requests && isAbove(other);
    });
    if (row.extra != Extra::IdleInstructions || !isAbove(row) || costsMore)
        return std::nullopt;
    return Reason{Kind::IdleInstructions, false,
                  "This counter also counts an instruction in which no lane is active, though that makes no request."};
}

Finding otherTraffic(const ProfileRow& row, const Circumstances& all)
{
    if (row.extra != Extra::OtherTraffic || !isAbove(row) || row.accesses.empty())
        return std::nullopt;
    const std::string text = "The counters show conflicts that the addresses do not have. Shared memory and L1 use the "
                             "same banks, and an access that loses its turn to other traffic is counted again.";
    const auto addressed = std::ranges::find(all.totals, addressedWavefrontsMetric, &ProfileRow::metric);
    if (addressed != all.totals.end() && addressed->agrees())
        return Reason{Kind::OtherTraffic, true,
                      text + " Nsight Compute's own count from the addresses is as predicted."};
    // One more for every request is what a real conflict would cost.
    const auto requests = static_cast<double>(sumOf(row.accesses, row.quantity).requests);
    const bool hasCopies = sumOf(all.accesses, {.space = Space::Shared, .forms = AsyncCopy}).requests > 0;
    if ((addressed != all.totals.end() && !hasCopies) || row.measured.value - row.predicted >= requests)
        return std::nullopt;
    return Reason{Kind::OtherTraffic, false, text + " The source page would show whether the addresses are to blame."};
}

Finding asyncCopies(const ProfileRow& row, const Circumstances& all)
{
    if (row.quantity.space != Space::Shared || row.quantity.measure == Measure::Requests || !isAbove(row)
        || std::ranges::none_of(row.accesses, [](const PredictedAccess& access) { return access.form == AsyncCopy; }))
        return std::nullopt;
    const bool isAllCopies = std::ranges::any_of(all.totals, [&](const ProfileRow& copies) {
        return copies.quantity.forms == AsyncCopy && copies.quantity.measure == Measure::Wavefronts
            && row.matches(row.predicted + copies.measured.value - copies.predicted);
    });
    return Reason{Kind::AsyncCopies, isAllCopies,
                  "cp.async writes shared memory as its sectors arrive from global memory, which can take more "
                  "wavefronts than the banks alone would. The prediction is a lower bound for it."};
}

Finding otherLine(const ProfileRow& row, const Circumstances& all)
{
    const ProfileRow* total = totalOf(row, all);
    if (!total || !total->agrees())
        return std::nullopt;
    return Reason{Kind::OtherLine, false,
                  "The total is as predicted, but some of it stands on another line. The compiler books an instruction "
                  "that it moved or shared on one line only. The source may also have changed since the profile."};
}

Finding inexact(const ProfileRow& row, const Circumstances& all)
{
    const std::vector<Diagnostic>& warnings = all.report.warnings;
    const auto concernsRow = [&](const Diagnostic& warning) {
        return (warning.clearsExact() || warning.kind == Diagnostic::Kind::LowerBound)
            && std::ranges::any_of(row.accesses, [&](const PredictedAccess& access) {
                   return warning.concernsAccess(access.report->id)
                       || (warning.place.line > 0 && warning.place.line == access.report->place.line);
               });
    };
    const auto near = std::ranges::find_if(warnings, concernsRow);
    const Diagnostic* warning = near == warnings.end() ? firstThatClearsExact(warnings) : &*near;
    if (!warning)
        return std::nullopt;
    return Reason{
        Kind::Inexact, false,
        fmt::format("The prediction is not exact: {}.", Place{.line = warning->place.line}.before(warning->cause))};
}

} // namespace

std::string Reason::brief() const
{
    const std::string_view words = causeWords.at(static_cast<std::size_t>(kind)).brief;
    return fmt::format("{}{}", isCertain || kind == Kind::Unknown ? "" : "probably ", words);
}

std::string_view Reason::id() const
{
    return causeWords.at(static_cast<std::size_t>(kind)).id;
}

bool isOtherLaunch(const ProfiledLaunch& launch, const Workload& workload)
{
    const Kernel* kernel = workload.kernel();
    if (kernel && launch.grid && launch.block)
        return launch.grid != kernel->grid || launch.block != kernel->block;
    return kernel && launch.warps && launch.warps != warpsOf(*kernel);
}

std::string launchSizeText(const ProfiledLaunch& launch)
{
    if (launch.grid && launch.block)
        return fmt::format("{} block{} of {} threads", sizeText(*launch.grid), launch.grid->volume() == 1 ? "" : "s",
                           sizeText(*launch.block));
    return launch.warps ? counted(*launch.warps, "warp") : "";
}

Reason causeOf(const ProfileRow& row, const Circumstances& circumstances)
{
    for (const auto test : {otherKernel, otherLaunch, otherGpu, estimated, missingCounter, localMemory, joined,
                            idleInstructions, otherTraffic, asyncCopies, otherLine, inexact}) {
        if (Finding cause = test(row, circumstances))
            return std::move(*cause);
    }
    return {Kind::Unknown, false,
            "Coalescope cannot explain this difference. Check that the profile comes from this version of the code, "
            "with the same arguments, and with arrays that start at a multiple of 256 bytes."};
}

} // namespace coalescope::profiling
