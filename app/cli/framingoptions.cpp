#include "app/cli/commands.h"
#include "model/support/error.h"
#include "views/scene/qttext.h"

#include <QString>
#include <QStringList>

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace coalescope {

namespace {

/// Those before the last are pinned, as "before" is in the window.
Opened openPanes(const std::vector<Arguments>& panes)
{
    if (panes.size() > mostPanes)
        throw UsageError(QString("a figure has at most %1 panes").arg(mostPanes));
    std::vector<Pane> earlier;
    Opened opened;
    std::vector<Diagnostic> warnings;
    for (const Arguments& pane : panes) {
        opened = openArguments(pane);
        Scenario& scenario = opened.scenario;
        const auto workload = prepareChecked(scenario, pane.own());
        addWarnings(warnings, opened.warnings);
        scenario.label = pane.text("label").value_or(scenario.label);
        if (scenario.label.empty())
            scenario.label = {'(', static_cast<char>('a' + earlier.size()), ')'};
        const auto access = pane.own().integer("access", 0, std::numeric_limits<int>::max());
        earlier.push_back({scenario.label, scenario.gpu, scenario.input.inUse(), access});
    }
    earlier.pop_back();
    opened.scenario.comparison = earlier;
    opened.warnings = warnings;
    return opened;
}

void applyLabels(Scenario& scenario, const QStringList& labels)
{
    const std::vector<std::string*> places = paneLabelsOf(scenario);
    if (labels.size() > std::ssize(places))
        throw UsageError("there are more --label than panes");
    for (qsizetype pane = 0; pane < labels.size(); ++pane)
        *places[static_cast<std::size_t>(pane)] = labels[pane].toStdString();
}

/// They point into `pane` unless they name one.
void addNotes(Framing& framing, const Arguments& arguments, std::optional<int> pane)
{
    for (const QString& note : arguments.texts("note")) {
        if (!note.contains('='))
            throw UsageError(QString("--note takes TARGET=TEXT, such as 'lane:3=starts a sector', not '%1'").arg(note));
        Callout callout{optionValue("note", [&] { return parseCalloutTarget(note.section('=', 0, 0).toStdString()); }),
                        note.section('=', 1).toStdString()};
        if (!callout.target.pane)
            callout.target.pane = pane;
        // A figure that is drawn again from itself has it already.
        if (std::find(framing.callouts.begin(), framing.callouts.end(), callout) == framing.callouts.end())
            optionValue("note", [&] { framing.add(callout); });
    }
}

void applyRanges(Framing& framing, const Arguments& arguments)
{
    if (const auto lanes = arguments.text("lanes"))
        framing.lanes = optionValue("lanes", [&] { return parseNumberRange(*lanes); });
    if (const auto addresses = arguments.text("addresses"))
        framing.addresses = optionValue("addresses", [&] { return parseNumberRange(*addresses); });
    if (const auto axis = arguments.choice("axis", {"bytes", "elements"}))
        framing.countsElements = *axis == 1;
}

} // namespace

Opened openFigure(const Arguments& arguments)
{
    const std::vector<Arguments> panes = arguments.panes();
    Opened opened = panes.size() > 1 ? openPanes(panes) : openArguments(arguments, true);
    if (panes.size() == 1)
        applyLabels(opened.scenario, arguments.texts("label"));
    for (int pane = 0; pane < std::ssize(panes); ++pane)
        addNotes(opened.scenario.framing, panes[static_cast<std::size_t>(pane)].own(),
                 pane > 0 ? std::optional(pane) : std::nullopt);
    applyRanges(opened.scenario.framing, arguments);
    return opened;
}

} // namespace coalescope
