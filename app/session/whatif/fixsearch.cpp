#include "app/session/whatif/fixsearch.h"

#include "app/session/document/workspace.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "views/scene/qttext.h"

#include <QString>
#include <QStringList>

#include <string>
#include <utility>
#include <vector>

namespace coalescope {

FixSearch::FixSearch(Workspace& workspace)
    : m_workspace(workspace)
{
    connect(&workspace.document, &Document::changed, this, &FixSearch::forgetIfEdited);
    connect(&workspace.evaluator, &Evaluator::backgroundStarted, this, &FixSearch::search);
    connect(&m_job, &LatestJob::failed, this,
            [this](const InputError& error) { report(m_fixes, qt(capitalized(error.cause())) + '.'); });
}

void FixSearch::setWanted(bool wanted)
{
    m_wanted = wanted;
    m_searchedFor.reset();
    m_job.cancel();
    search();
}

/// A fix belongs to one text, so it goes the moment that text changes.
void FixSearch::forgetIfEdited()
{
    const Scenario& scenario = m_workspace.document.scenario();
    if (m_searchedFor == std::pair(scenario.input, gpusOf(scenario)))
        return;
    m_searchedFor.reset();
    m_job.cancel();
    report({}, "Waiting for the input…");
}

void FixSearch::search()
{
    if (!m_wanted || m_searchedFor || !m_workspace.evaluator.current())
        return;
    const Scenario& scenario = m_workspace.evaluator.scenario();
    m_searchedFor = {scenario.input, gpusOf(scenario)};
    if (!typeOf(scenario.input).code && !typeOf(scenario.input).hasTile)
        return report(
            {}, "A fix needs a pattern, a tile or a kernel's source. For a shared access here, use Open in Tile.");

    report({}, "Searching…");
    m_job.start([this, scenario](const Job& job, const LatestJob::Post& post) {
        const auto sampled = [&](const std::vector<Fix>& fixes) {
            post([this, fixes] { report(fixes, "Found on a few blocks. Verifying on the whole launch…"); });
        };
        std::vector<std::string> declined;
        const std::vector<Fix> fixes = suggestFixes(scenario.input, gpusOf(scenario), job, sampled, &declined);
        QStringList status;
        for (const std::string& sentence : declined)
            status << qt(sentence);
        if (fixes.empty() && declined.empty())
            status << "No rewrite that was tried does better.";
        post([this, fixes, status] { report(fixes, status.join(' ')); });
    });
}

void FixSearch::report(std::vector<Fix> fixes, const QString& status)
{
    m_fixes = std::move(fixes);
    m_status = status;
    emit changed();
}

void FixSearch::apply(const Fix& fix)
{
    // The edit empties `m_fixes`, which `fix` may be in.
    const QString title = qt(fix.title);
    m_applied = fix.rewrite;
    m_workspace.holdSelection();
    m_workspace.document.apply({title, [this](Scenario& scenario) {
                                    if (scenario.input.kind != m_applied->input.kind)
                                        scenario.selection = {};
                                    scenario.input = m_applied->input;
                                }});
}

QString FixSearch::notes() const
{
    if (!m_applied || m_applied->input != m_workspace.document.scenario().input)
        return {};
    QStringList lines;
    for (const std::string& note : m_applied->notes)
        lines << qt(note);
    return lines.join('\n');
}

} // namespace coalescope
