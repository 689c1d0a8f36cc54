#include "app/session/whatif/layouttrial.h"

#include "app/session/document/workspace.h"
#include "views/scene/qttext.h"

#include <QString>
#include <QStringList>

#include <optional>
#include <string>

namespace coalescope {

namespace {

QString noteOf(const Rewrite& rewrite)
{
    QStringList notes;
    for (const std::string& note : rewrite.notes)
        notes << qt(note);
    return notes.isEmpty() ? "Every access is rewritten; nothing else must change." : notes.join(' ');
}

} // namespace

bool LayoutTrial::follow()
{
    const Evaluator& evaluator = m_workspace.evaluator;
    if (!evaluator.current() || evaluator.scenario().input == m_rewritten)
        return false;
    m_original = evaluator.scenario().input;
    m_rewritten = m_original;
    m_gesture = newGesture();
    try {
        m_targets = layoutTargets(m_original, evaluator.live().workload->gpu());
    } catch (const InputError&) {
        m_targets.clear();
    }
    return true;
}

std::string LayoutTrial::shownArray() const
{
    const Exhibit& live = m_workspace.evaluator.live();
    const Kernel* kernel = live.workload ? live.workload->kernel() : nullptr;
    if (!kernel || live.shown.array < 0)
        return {};
    return kernel->arrays.at(static_cast<std::size_t>(live.shown.array)).name;
}

std::optional<LayoutTrial::Outcome> LayoutTrial::attempt(const LayoutChange& change)
{
    Document& document = m_workspace.document;
    if (document.scenario().input != m_rewritten)
        return std::nullopt;
    try {
        const bool isAsWritten = change == LayoutChange{change.array};
        const Rewrite rewrite
            = isAsWritten ? Rewrite{m_original} : changeLayout(m_original, document.scenario().gpu.resolve(), change);
        m_workspace.holdSelection();
        m_rewritten = rewrite.input;
        document.apply({"Change layout", [&](Scenario& scenario) { scenario.input = rewrite.input; }, m_gesture});
        return Outcome{true, isAsWritten ? "As written." : noteOf(rewrite)};
    } catch (const InputError& error) {
        return Outcome{false, "Not applied: " + qt(error.cause()) + '.'};
    }
}

} // namespace coalescope
