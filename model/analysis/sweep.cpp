#include "model/analysis/sweep.h"

#include "model/program/ir/source.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace coalescope {
namespace {

constexpr std::string_view baseName = "base";
constexpr std::size_t mostSweepWarnings = 20;
/// To reach a limit can take a second, and an endless loop does so at every point.
constexpr int mostLimitsMet = 3;

bool sweepsBase(const UserInput& input, const Workload& workload, const std::string& parameter)
{
    if (parameter != baseName || !typeOf(input).base)
        return false;
    const Kernel* kernel = workload.kernel();
    return !kernel || std::none_of(kernel->parameters.begin(), kernel->parameters.end(), [](auto& p) {
        return p.name == baseName;
    });
}

/// Chooses the accesses whose counts a run keeps, so that its memory does not grow with their number.
class AccessKeeper {
public:
    /// For the newest point of the run.
    void keep(const Report& report, SweepRun& run)
    {
        std::vector<std::string> names;
        std::map<std::string, Counts> counts;
        for (const AccessReport& access : report.accesses) {
            const bool isOneOfMany
                = access.place.line > 0 && report.accesses.size() > static_cast<std::size_t>(access.parts);
            const std::string name = isOneOfMany
                ? fmt::format("{}: {} {}", access.place.line, access.instruction.verb(), access.label)
                : access.label;
            if (!counts.contains(name))
                names.push_back(name);
            counts[name] += access.counts;
        }
        if (m_first.empty())
            m_first = counts;

        for (const std::string& name : names) {
            const auto first = m_first.find(name);
            const bool varies = first == m_first.end() || first->second != counts[name];
            if (m_kept.size() < (varies ? mostKept : mostKept / 2) && m_kept.insert(name).second
                && first != m_first.end()) {
                // It has had its first counts at every point so far.
                for (SweepPoint& earlier : std::span(run.points).first(run.points.size() - 1)) {
                    if (earlier.totals)
                        earlier.accesses.emplace_back(*first);
                }
            }
            if (m_kept.contains(name))
                run.points.back().accesses.emplace_back(name, counts[name]);
        }
        run.accessesLeftOut = std::max(run.accessesLeftOut, names.size() - run.points.back().accesses.size());
    }

private:
    static constexpr std::size_t mostKept = 16;

    std::map<std::string, Counts> m_first;
    std::set<std::string> m_kept;
};

} // namespace

std::vector<std::int64_t> SweepAxis::values() const
{
    if (step <= 0 || to < from)
        throw InputError("a range must run upwards, in steps of 1 or more");
    const std::uint64_t steps
        = (static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from)) / static_cast<std::uint64_t>(step);
    if (steps >= mostSweepPoints)
        throw InputError(fmt::format("a sweep takes at most {} points; use a larger step", grouped(mostSweepPoints)));
    std::vector<std::int64_t> all{from};
    while (all.size() <= steps)
        all.push_back(all.back() + step);
    return all;
}

SweepAxis parseSweepAxis(std::string_view text)
{
    const std::size_t equals = text.find('=');
    const std::size_t dots = text.find("..", equals);
    const std::size_t colon = std::min(text.find(':', dots), text.size());
    if (equals > 0 && dots != std::string_view::npos) {
        const auto from = parseInteger(text.substr(equals + 1, dots - equals - 1));
        const auto to = parseInteger(text.substr(dots + 2, colon - dots - 2));
        const auto step = colon == text.size() ? 1 : parseInteger(text.substr(colon + 1));
        if (from && to && step) {
            SweepAxis axis{std::string(trimmed(text.substr(0, equals))), *from, *to, *step};
            axis.values();
            return axis;
        }
    }
    throw InputError(inQuotes(text) + " must be NAME=FROM..TO or NAME=FROM..TO:STEP");
}

std::vector<SweepAxis> sweepableAxes(const UserInput& input, const Workload& workload)
{
    constexpr std::int64_t span = 32;
    const auto around = [](const std::string& name, std::int64_t value, std::int64_t step) {
        const std::int64_t from
            = value >= 0 && value <= span * step ? 0 : value / (span / 2 * step) * (span / 2 * step) - span / 4 * step;
        return SweepAxis{name, from, from + span * step, step};
    };
    std::vector<SweepAxis> axes;
    for (const Parameter& parameter : workload.kernel() ? workload.kernel()->parameters : std::vector<Parameter>()) {
        if (parameter.affectsAddresses && parameter.kind != Parameter::Kind::TemplateType
            && std::abs(parameter.value / 2) < std::int64_t{1} << 50)
            axes.push_back(around(parameter.name, parameter.value, parameter.step));
    }
    if (const std::string name(baseName); sweepsBase(input, workload, name)) {
        const int step = typeOf(input).base->alignment(input);
        if (const std::int64_t value = sweptValue(input, workload, name); std::abs(value / 2) < std::int64_t{1} << 50)
            axes.push_back(around(name, value, step));
    }
    return axes;
}

std::int64_t sweptValue(const UserInput& input, const Workload& workload, const std::string& parameter)
{
    if (!sweepsBase(input, workload, parameter))
        return parameterNamed(workload, parameter).value;
    return typeOf(input).base->value(input);
}

void setSweptValue(UserInput& input, const Workload& workload, const std::string& parameter, std::int64_t value)
{
    if (sweepsBase(input, workload, parameter))
        typeOf(input).base->setValue(input, value);
    else
        input.options().values[parameter] = std::to_string(value);
}

double measure(Metric metric, const Counts& counts)
{
    if (metric == Metric::Efficiency && counts.bytesMoved > 0 && counts.wavefronts > 0)
        return 100.0 * static_cast<double>(counts.idealCost()) / static_cast<double>(counts.cost());
    if (metric == Metric::Efficiency)
        return 100 * counts.efficiency();
    const std::array values{counts.cost(),     counts.transactions, counts.sectors,     counts.lines,
                            counts.bytesMoved, counts.wavefronts,   counts.conflicts(), counts.excess(),
                            std::uint64_t{0},  counts.requests};
    return static_cast<double>(values.at(static_cast<std::size_t>(metric)));
}

Sweep runSweep(const UserInput& input, const std::vector<GpuChoice>& gpus, const SweepAxis& x,
               const std::optional<SweepAxis>& y, std::optional<std::uint64_t> sampleBlocks, const Job& job)
{
    const std::vector<std::int64_t> xs = x.values();
    const std::vector<std::int64_t> ys = y ? y->values() : std::vector<std::int64_t>{0};
    if (xs.size() * ys.size() > mostSweepPoints)
        throw InputError(fmt::format("a sweep takes at most {} points, and this has {}", grouped(mostSweepPoints),
                                     grouped(xs.size() * ys.size())));
    if (y && y->parameter == x.parameter)
        throw InputError("the two parameters of a sweep must differ");
    const auto reference = prepareWorkload(input, gpus.front());
    for (const SweepAxis& axis : {x, y.value_or(x)})
        sweptValue(input, *reference, axis.parameter);

    Sweep sweep{x, y};
    std::size_t done = 0;
    std::optional<InputError> firstRefusal;
    bool anyCounted = false;
    int limitsMet = 0;
    for (const GpuChoice& gpu : gpus) {
        SweepRun& run = sweep.runs.emplace_back(SweepRun{.gpu = gpu.resolve().id, .gpuName = gpu.resolve().caption()});
        AccessKeeper keeper;
        for (std::size_t i = 0; i < xs.size() * ys.size(); ++i) {
            job.stopIfCancelled();
            UserInput varied = input;
            setSweptValue(varied, *reference, x.parameter, xs[i % xs.size()]);
            if (y)
                setSweptValue(varied, *reference, y->parameter, ys[i / xs.size()]);
            SweepPoint& point = run.points.emplace_back();
            try {
                const auto workload = prepareWorkload(varied, gpu);
                const Report report
                    = sampleBlocks ? workload->estimate(*sampleBlocks, {job.cancel}) : workload->analyze({job.cancel});
                point = {.totals = report.totals, .exact = report.exact()};
                keeper.keep(report, run);
                anyCounted = true;
                if (sweep.warnings.size() < mostSweepWarnings)
                    addWarnings(sweep.warnings, report.warnings);
            } catch (const InputError& error) {
                if (!anyCounted && dynamic_cast<const LimitError*>(&error) && ++limitsMet == mostLimitsMet)
                    throw;
                point = {.exact = false, .refusal = error.cause()};
                firstRefusal = firstRefusal.value_or(error);
                const std::string second = y ? fmt::format(", {} = {}", y->parameter, ys[i / xs.size()]) : "";
                const std::string where = gpus.size() > 1 ? " on " + gpu.resolve().id : "";
                if (sweep.warnings.size() < mostSweepWarnings)
                    sweep.warnings.push_back({Diagnostic::Kind::Remark,
                                              fmt::format("{} = {}{} is left out{}: {}", x.parameter, xs[i % xs.size()],
                                                          second, where, error.cause()),
                                              error.place()});
            }
            point.x = xs[i % xs.size()];
            point.y = ys[i / xs.size()];

            if (++done % std::max<std::size_t>(1, xs.size() * ys.size() / 100) == 0)
                job.report(static_cast<double>(done) / static_cast<double>(gpus.size() * xs.size() * ys.size()));
        }
    }
    if (!anyCounted)
        throw InputError(firstRefusal->cause(), firstRefusal->place());
    return sweep;
}

} // namespace coalescope
