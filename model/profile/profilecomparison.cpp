#include "model/profile/profilecomparison.h"

#include "model/profile/causes.h"
#include "model/profile/kernelnames.h"
#include "model/profile/sourcerows.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace coalescope {

using namespace profiling;

namespace {

/// Empty for a pattern, and for a trace of several kernels.
std::string kernelNameIn(const Workload& workload, const Report& report)
{
    if (workload.isOneAccess())
        return {};
    if (workload.kernel())
        return workload.kernel()->name;
    const bool isOne = std::ranges::all_of(
        report.accesses, [&](const AccessReport& access) { return access.kernel == report.accesses.front().kernel; });
    return isOne && !report.accesses.empty() ? report.accesses.front().kernel : "";
}

std::optional<ProfileRow> counterRow(const Counter& counter, const ProfiledLaunch& launch,
                                     std::span<const PredictedAccess> accesses)
{
    std::vector<std::string> names;
    MetricValue sum;
    for (const std::string& name : counter.names) {
        if (const auto found = launch.metrics.find(name); found != launch.metrics.end()) {
            names.push_back(name);
            sum = {sum.value + found->second.value, sum.rounding + found->second.rounding, found->second.isFromAdvice};
        }
    }
    if (names.empty())
        return std::nullopt;
    // Advice does not say whether its requests include ldmatrix and stmatrix.
    const Quantity matrices{Measure::Requests, Space::Shared, counter.quantity.operation, Matrix};
    if (sum.isFromAdvice && counter.quantity.measure == Measure::Requests && sumOf(accesses, matrices).requests > 0)
        return std::nullopt;
    // With cp.async, the profiler's bytes per sector are not those of any one kind of load.
    const Quantity copies{Measure::Requests, counter.quantity.space, counter.quantity.operation, AsyncCopy};
    if (counter.quantity.isRatio() && counter.quantity.forms == Plain && sumOf(accesses, copies).requests > 0)
        return std::nullopt;
    ProfileRow row = rowOf(fmt::format("{}", fmt::join(names, " + ")), counter.quantity, sum, accesses);
    row.extra = counter.extra;
    row.isPartial = names.size() < counter.names.size();
    return row;
}

std::vector<ProfileRow> totalRows(const ProfiledLaunch& launch, std::span<const PredictedAccess> accesses)
{
    std::vector<ProfileRow> rows;
    if (launch.hasInstructionCounts)
        rows = instructionTotals(launch, accesses);
    for (const Counter& counter : counters()) {
        const std::string title = counter.quantity.title();
        std::optional<ProfileRow> row = counterRow(counter, launch, accesses);
        if (row && std::ranges::none_of(rows, [&](const ProfileRow& had) { return had.quantity.title() == title; }))
            rows.push_back(std::move(*row));
    }
    return rows;
}

/// Whether the cost of some access is in no row of its own kind.
bool lacksCosts(const std::vector<ProfileRow>& rows, std::span<const PredictedAccess> accesses)
{
    const auto isMeasured = [&](const PredictedAccess& access) {
        return access.report->instruction.space == Space::Constant
            || std::ranges::any_of(rows, [&](const ProfileRow& row) {
                   const Quantity& quantity = row.quantity;
                   return access.isIn(quantity) && quantity.operation && !row.isPartial
                       && (quantity.measure == Measure::Sectors || quantity.measure == Measure::AddressedSectors
                           || quantity.measure == Measure::Wavefronts);
               });
    };
    return rows.empty() || !std::ranges::all_of(accesses, isMeasured);
}

/// PTX without line information has places of its own, which are not the source's.
bool hasSourceLines(const Workload& workload, const Report& report)
{
    const Kernel* kernel = workload.kernel();
    return kernel && !workload.isOneAccess()
        && (!kernel->sourceFile.empty() || report.accesses.empty() || report.accesses.front().ptxLine == 0);
}

std::vector<std::string> notesOn(const ProfileComparison& comparison, const Profile& profile, const Circumstances& all)
{
    const ProfiledLaunch& launch = all.launch;
    std::vector<std::string> notes;
    const std::string name = bareKernelName(launch.kernel);
    const auto namesakes = std::ranges::count_if(
        profile.launches, [&](const ProfiledLaunch& other) { return bareKernelName(other.kernel) == name; });
    if (namesakes > 1)
        notes.push_back(fmt::format("The export has {} launches of this kernel. This is the one with number {}.",
                                    grouped(static_cast<std::uint64_t>(namesakes)), comparison.launch));
    if (all.kernel.empty() != launch.kernel.empty())
        notes.push_back(fmt::format("The {} names no kernel, so the two are taken to be the same.",
                                    all.kernel.empty() ? "input" : "export"));
    if (launch.invocations > 1)
        notes.push_back(fmt::format("The measured values are averages of {} launches.", grouped(launch.invocations)));
    if (launch.cudaArch > 0 && launch.cudaArch / 100 != all.workload.gpu().cudaArch / 100)
        notes.push_back(fmt::format("The profile was made on sm_{}, and the prediction is for {}.",
                                    launch.cudaArch / 10, all.report.arch));
    if (const auto spills = launch.metrics.find(spillMetric);
        spills != launch.metrics.end() && spills->second.value > 0 && !comparison.has(Reason::Kind::Spills))
        notes.push_back(
            fmt::format("The compiler spilled registers to local memory: Nsight Compute counts {}, which the "
                        "prediction does not have.",
                        counted(static_cast<std::uint64_t>(spills->second.value), "spill instruction")));
    if (isOtherLaunch(launch, all.workload) && !comparison.has(Reason::Kind::OtherLaunch))
        notes.push_back(fmt::format("The profile is of another launch, with {}.", launchSizeText(launch)));
    if (!launch.files.empty() && launch.hasInstructionCounts && !hasSourceLines(all.workload, all.report))
        notes.emplace_back("The input has no source lines, so only totals are compared.");
    return notes;
}

[[noreturn]] void refuseOtherKernels(const Profile& profile, const std::string& kernel)
{
    constexpr std::size_t mostNamed = 8;
    std::set<std::string> seen;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < profile.launches.size() && names.size() <= mostNamed; ++i) {
        if (const std::string name = bareKernelName(profile.launches[i].kernel); seen.insert(name).second)
            names.push_back(names.size() < mostNamed ? fmt::format("{} (number {})", inQuotes(name, 60), i) : "others");
    }
    if (kernel.empty())
        throw InputError("the input names no kernel, and the export has " + listed(names), {profile.name});
    throw InputError(
        fmt::format("the export has no launch of {}, only of {}", inQuotes(bareKernelName(kernel), 60), listed(names)),
        {profile.name});
}

} // namespace

std::vector<const ProfileRow*> ProfileComparison::shownRows() const
{
    std::vector<const ProfileRow*> rows;
    for (const std::vector<ProfileRow>* list : {&totals, &lines}) {
        for (const ProfileRow& row : *list) {
            if (!row.isVoid())
                rows.push_back(&row);
        }
    }
    return rows;
}

std::string ProfileComparison::verdict() const
{
    const std::vector<const ProfileRow*> rows = shownRows();
    const auto agreeing = std::ranges::count_if(rows, &ProfileRow::agrees);
    const auto unexplained = std::ranges::count_if(
        rows, [](const ProfileRow* row) { return row->cause && row->cause->kind == Reason::Kind::Unknown; });
    if (rows.empty())
        return "The export has no count to compare";
    if (agreeing == std::ssize(rows))
        return rows.size() == 1 ? "The one count agrees" : fmt::format("All {} counts agree", rows.size());
    std::string share
        = fmt::format("{} of {} agree{}", agreeing, counted(rows.size(), "count"), agreeing == 1 ? "s" : "");
    if (unexplained == 0)
        return share;
    return fmt::format("{}, and {} {} not explained", share, unexplained, unexplained == 1 ? "is" : "are");
}

bool ProfileComparison::has(Reason::Kind kind) const
{
    return std::ranges::any_of(shownRows(),
                               [&](const ProfileRow* row) { return row->cause && row->cause->kind == kind; });
}

Profile openProfile(const Input& input)
{
    try {
        Profile profile = readProfile(input.content(largestProfile), metricNames());
        profile.name = input.name();
        return profile;
    } catch (const InputError& error) {
        throw error.inFile(input.name());
    }
}

std::string launchTitle(const ProfiledLaunch& launch)
{
    const std::string quoted = inQuotes(shortKernelName(launch.kernel), 100);
    const std::string name = launch.kernel.empty() ? "a kernel without a name" : quoted.substr(1, quoted.size() - 2);
    const std::string size = launchSizeText(launch);
    return size.empty() ? name : fmt::format("{}, {}", name, size);
}

std::size_t chooseLaunch(const Profile& profile, const Workload& workload, const Report& report)
{
    // Comparing thousands of launches would take long, and the first few show which is nearest.
    constexpr std::size_t mostTried = 64;
    const std::string kernel = kernelNameIn(workload, report);
    const std::string wanted = bareKernelName(kernel.empty() ? profile.launches.front().kernel : kernel);
    std::vector<std::tuple<bool, bool, std::size_t>> candidates;
    for (std::size_t i = 0; i < profile.launches.size(); ++i) {
        const ProfiledLaunch& launch = profile.launches[i];
        if (launch.kernel.empty() || bareKernelName(launch.kernel) == wanted)
            candidates.emplace_back(launch.kernel.empty() || areOtherInstances(launch.kernel, kernel),
                                    isOtherLaunch(launch, workload), i);
    }
    if (candidates.empty() || (kernel.empty() && candidates.size() < profile.launches.size()))
        refuseOtherKernels(profile, kernel);
    std::ranges::sort(candidates);
    candidates.resize(std::min(candidates.size(), mostTried));

    const std::vector<PredictedAccess> accesses = predictedAccesses(workload, report);
    return std::get<2>(*std::ranges::min_element(candidates, {}, [&](const auto& candidate) {
        const auto& [isOtherInstance, isOtherSize, index] = candidate;
        const std::vector<ProfileRow> rows = totalRows(profile.launches[index], accesses);
        const auto agreeing = std::ranges::count_if(rows, &ProfileRow::agrees);
        return std::tuple(isOtherInstance, isOtherSize, -agreeing);
    }));
}

ProfileComparison compareProfile(const Profile& profile, std::size_t launch, const Workload& workload,
                                 const Report& report, const std::string& sourcePath)
{
    const ProfiledLaunch& measured = profile.launches.at(launch);
    const std::vector<PredictedAccess> accesses = predictedAccesses(workload, report);
    ProfileComparison comparison{launch, totalRows(measured, accesses)};
    if (measured.hasInstructionCounts && hasSourceLines(workload, report)) {
        const std::string& compiledFrom = workload.kernel()->sourceFile;
        comparison.lines = lineRows(measured, accesses, compiledFrom.empty() ? sourcePath : compiledFrom);
    }

    const Circumstances all{measured, workload, report, accesses, kernelNameIn(workload, report), comparison.totals};
    for (std::vector<ProfileRow>* rows : {&comparison.totals, &comparison.lines}) {
        for (ProfileRow& row : *rows) {
            if (!row.agrees())
                row.cause = causeOf(row, all);
        }
    }
    comparison.notes = notesOn(comparison, profile, all);
    if (lacksCosts(comparison.totals, accesses))
        comparison.command = commandToCollect(accesses, all.kernel.empty() ? measured.kernel : all.kernel);
    return comparison;
}

} // namespace coalescope
