#include "app/session/document/readings.h"

#include "app/session/document/workspace.h"
#include "model/memory/elementtype.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "views/scene/qttext.h"

#include <algorithm>
#include <optional>

namespace coalescope {

namespace {

ThreadAddresses timesBytes(ThreadAddresses numbers, int bytes)
{
    for (std::optional<Address>& number : numbers) {
        if (number)
            *number *= static_cast<Address>(bytes);
    }
    return numbers;
}

/// They hold until the user moves a lane.
std::vector<Reading> readingsOfList(const LanesInput& lanes, const ThreadAddresses& listed)
{
    const ThreadAddresses scaled = timesBytes(listed, elementTypeNamed(lanes.type).bytes);
    const bool areBytes = lanes.addresses == listed;
    if (listed.empty() || lanes.matrices || (!areBytes && lanes.addresses != scaled))
        return {};

    std::vector<Reading> readings;
    if (scaled != listed) {
        readings.push_back(
            {areBytes ? "The numbers are read as bytes." : "The numbers are read as elements.",
             {areBytes ? "Read as elements" : "Read as bytes",
              [other = areBytes ? scaled : listed](Scenario& scenario) { scenario.input.lanes.addresses = other; }}});
    }
    const Space other = lanes.space == Space::Global ? Space::Shared : Space::Global;
    readings.push_back(
        {"They are taken to be in " + qt(nameOf(lanes.space)) + " memory.",
         {"Read as " + qt(nameOf(other)), [other](Scenario& scenario) { scenario.input.lanes.space = other; }}});
    return readings;
}

std::vector<Reading> readingsOfRelayouts(const UserInput& input)
{
    std::map<std::string, std::string> relayouts;
    if (input.hasLaunch())
        relayouts = input.options().relayouts;
    else if (typeOf(input).isRecorded && !input.trace.relayout.empty())
        relayouts["shared"] = input.trace.relayout;
    std::vector<Reading> readings;
    for (const auto& [array, how] : relayouts) {
        const auto remove = [name = array](Scenario& scenario) {
            typeOf(scenario.input).setRelayout(scenario.input, name, {});
            scenario.selection.kept.reset();
        };
        readings.push_back({QString("%1 is counted as if it had another layout: %2.").arg(qt(array), qt(how)),
                            {"Count " + qt(array) + " as written", remove}});
    }
    return readings;
}

} // namespace

std::vector<Reading> readingsOf(const Workspace& workspace)
{
    const UserInput& input = workspace.document.scenario().input;
    if (input.kind == InputKind::Lanes)
        return readingsOfList(input.lanes, workspace.openedList);

    constexpr std::size_t mostReadings = 3;
    std::vector<Reading> readings = readingsOfRelayouts(input);
    for (const Diagnostic& warning : workspace.evaluator.live().shown.warnings) {
        const Diagnostic::Subject& subject = warning.subject;
        const auto isSame = [&](const Reading& reading) { return reading.taken == qt(warning.cause) + '.'; };
        if (subject.otherValue.empty() || readings.size() >= mostReadings
            || std::any_of(readings.begin(), readings.end(), isSame))
            continue;
        const QString other = parseInteger(subject.otherValue) ? "a number" : qt(subject.otherValue);
        readings.push_back(
            {qt(warning.cause) + '.', {"Read " + qt(subject.name) + " as " + other, [subject](Scenario& scenario) {
                                           scenario.input.options().values[subject.name] = subject.otherValue;
                                       }}});
    }
    return readings;
}

} // namespace coalescope
