#include "model/lessons/quantity.h"

#include "model/analysis/comparison.h"
#include "model/analysis/reuse.h"
#include "model/analysis/sweep.h"
#include "model/inputs/tile/placedtile.h"
#include "model/memory/rules.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace coalescope {
namespace {

constexpr std::string_view parameterPrefix = "set.";

std::string_view quantityName(std::string_view quantity)
{
    return quantity.substr(0, quantity.find('@'));
}

/// "shared.load.conflicts", "shared.conflicts" or "total.conflicts".
struct LaunchQuantity {
    std::optional<Space> space;
    std::optional<Operation> operation;
    Metric metric = Metric::Cost;
};

std::optional<LaunchQuantity> launchQuantity(std::string_view name)
{
    const std::size_t first = name.find('.');
    const std::size_t last = name.rfind('.');
    const auto metric = std::find(metricNames.begin(), metricNames.end(), name.substr(last + 1));
    if (first == std::string_view::npos || metric == metricNames.end())
        return std::nullopt;
    const LaunchQuantity result{spaceNamed(name.substr(0, first)),
                                first < last ? operationNamed(name.substr(first + 1, last - first - 1)) : std::nullopt,
                                static_cast<Metric>(metric - metricNames.begin())};
    if ((result.space || name.substr(0, first) == "total") && (first == last || result.operation))
        return std::optional(result);
    return std::nullopt;
}

double evaluateLaunch(const Totals& totals, const LaunchQuantity& quantity)
{
    return measure(quantity.metric, totals.sum(quantity.space, quantity.operation));
}

} // namespace

const std::vector<QuantityKind>& quantityKinds()
{
    static const std::vector<QuantityKind> kinds{
        {"cost", "the request's cost"},
        {"ideal", "the ideal cost"},
        {"sectors", "sectors touched"},
        {"lines", "lines touched"},
        {"bytes_moved", "bytes moved"},
        {"bytes_used", "bytes used"},
        {"efficiency", "efficiency"},
        {"conflicts", "bank conflicts"},
        {"ways", "ways of the conflict"},
        {"parts", "requests for the access"},
        {"total.requests", "requests in the launch"},
        {"total.transactions", "transactions in the launch"},
        {"total.conflicts", "bank conflicts in the launch"},
        {"total.excess", "cost above the ideal in the launch"},
        {"shared_bytes", "bytes of shared memory"},
        {"after_l1", "bytes that loads fetch after L1"},
        {"dram_written", "bytes written to DRAM"},
    };
    return kinds;
}

std::string quantityMeaning(std::string_view quantity)
{
    const std::string_view name = quantityName(quantity);
    const std::string gpu
        = name == quantity ? "" : fmt::format(" on {}", architectureNamed(quantity.substr(name.size() + 1)).id);
    for (const QuantityKind& kind : quantityKinds()) {
        if (kind.name == name)
            return std::string(kind.meaning) + gpu;
    }
    if (name.starts_with(parameterPrefix))
        return std::string(name.substr(parameterPrefix.size()));
    if (!launchQuantity(name))
        throw InputError(inQuotes(name) + " is not a quantity that the model computes");
    std::string words(name);
    std::replace_if(words.begin(), words.end(), [](char c) { return c == '.' || c == '_'; }, ' ');
    return words + gpu;
}

void checkQuantity(std::string_view quantity)
{
    quantityMeaning(quantity);
}

double evaluateQuantity(const Scenario& scenario, std::string_view quantity, const Job& job)
{
    checkQuantity(quantity);
    const std::string_view name = quantityName(quantity);
    auto workload = prepareWorkload(scenario.input, scenario.gpu);
    Shown shown = workload->show(scenario.selection, job);
    if (name != quantity) {
        const auto other = prepareWorkload(scenario.input, scenario.gpu.switchedTo(quantity.substr(name.size() + 1)));
        shown = other->show(other->counterpart(*workload, shown), job);
        workload = other;
    }
    if (const auto launch = launchQuantity(name))
        return evaluateLaunch(workload->analyze(job).totals, *launch);
    if (name.starts_with(parameterPrefix))
        return static_cast<double>(parameterNamed(*workload, std::string(name.substr(parameterPrefix.size()))).value);
    if (name == "shared_bytes" && workload->tile())
        return static_cast<double>(workload->tile()->bytesOf(workload->tile()->layout));
    if (name == "shared_bytes")
        return workload->kernel() ? static_cast<double>(workload->kernel()->sharedBytes) : 0;
    if (name == "after_l1" || name == "dram_written") {
        const ReuseCounts reuse = countReuse(*workload, job);
        return static_cast<double>(name == "after_l1" ? reuse.l1MissBytes : reuse.dramWriteBytes);
    }
    if (shown.parts.empty())
        throw InputError("there is no request to ask about: " + shown.absence);
    const Service service = serveRequest(workload->gpu(), shown.request());
    if (const auto metric = std::find(metricNames.begin(), metricNames.end(), name); metric != metricNames.end())
        return measure(static_cast<Metric>(metric - metricNames.begin()), service.counts);
    if (name == "ideal")
        return static_cast<double>(service.counts.idealCost());
    if (name == "bytes_used")
        return static_cast<double>(service.counts.bytesRequested);
    if (name == "parts")
        return static_cast<double>(shown.parts.size());
    return conflictWays(service);
}

std::string quantityText(std::string_view quantity, double value)
{
    if (quantityName(quantity).ends_with("efficiency"))
        return percent(value / 100);
    const double size = std::min(std::round(std::abs(value)), std::nextafter(0x1p64, 0));
    return (value < 0 ? "-" : "") + grouped(static_cast<std::uint64_t>(size));
}

std::vector<Placeholder> placeholdersIn(std::string_view text)
{
    constexpr std::size_t longest = 80;
    std::vector<Placeholder> found;
    for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{', open + 1)) {
        const std::size_t length = text.substr(open, longest).find('}');
        if (length == std::string_view::npos)
            continue;
        const std::string_view inside = text.substr(open + 1, length - 1);
        const std::size_t start = inside.find('=') + 1;
        try {
            checkQuantity(inside.substr(start));
            if (inside.find('{') == std::string_view::npos)
                found.push_back({open, length + 1, std::string(inside.substr(0, start ? start - 1 : 0)),
                                 std::string(inside.substr(start))});
        } catch (const InputError&) {
            continue;
        }
    }
    return found;
}

std::string statedText(std::string text)
{
    const std::vector<Placeholder> places = placeholdersIn(text);
    for (auto place = places.rbegin(); place != places.rend(); ++place)
        text.replace(place->offset, place->length, place->stated.empty() ? "…" : place->stated);
    return text;
}

std::string filledText(std::string text, const Scenario& scenario, const Job& job)
{
    const std::vector<Placeholder> places = placeholdersIn(text);
    for (auto place = places.rbegin(); place != places.rend(); ++place)
        text.replace(place->offset, place->length,
                     quantityText(place->quantity, evaluateQuantity(scenario, place->quantity, job)));
    return text;
}

} // namespace coalescope
