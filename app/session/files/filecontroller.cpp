#include "app/session/files/filecontroller.h"

#include "app/session/document/prompts.h"
#include "app/session/document/recentfiles.h"
#include "app/session/document/workspace.h"
#include "model/profile/profilecomparison.h"
#include "model/scenario/choice.h"
#include "model/text/wording.h"
#include "model/workloads/starters.h"
#include "views/scene/qttext.h"

#include <QFileInfo>
#include <QMimeData>
#include <QUrl>

namespace coalescope {
FileController::FileController(Workspace& workspace, Prompts& prompts)
    : m_workspace(workspace)
    , m_prompts(prompts)
{
}

void FileController::startNew()
{
    if (mayDiscard())
        m_workspace.document.reset(starterScenario());
}

void FileController::open(const QString& path)
{
    take(Input::fromPath(QFileInfo(path).absoluteFilePath().toStdString()));
}

void FileController::openMimeData(const QMimeData* data)
{
    if (data && data->urls().value(0).isLocalFile())
        open(data->urls().front().toLocalFile());
    else
        take(Input::fromBytes(data ? data->text().toStdString() : "", "the pasted text"));
}

void FileController::take(const Input& input, const std::string& choice)
{
    try {
        if (looksLikeProfile(input.head())) {
            emit profileOpened(openProfile(input));
            return;
        }
        if (const auto lesson = openLesson(input)) {
            if (mayDiscard())
                emit lessonOpened(*lesson);
            if (!input.path().empty())
                rememberFile(qt(input.path()));
            return;
        }
        const Opened opened = openInput(input, m_workspace.document.scenario(), choice);
        const QString path = qt(input.path());
        if (opened.kind == Opened::Kind::Scenario || opened.kind == Opened::Kind::Figure) {
            // The answer may save to this very file, so it is read again.
            const bool asked = m_workspace.document.modified();
            if (mayDiscard())
                adopt(asked && !path.isEmpty() ? openInput(Input::fromPath(input.path())) : opened, path);
            return;
        }
        takeInput(opened, path);
    } catch (const ChoiceNeeded& needed) {
        QStringList choices;
        for (const std::string& each : needed.choices())
            choices << qt(each);
        if (const QString chosen = m_prompts.askWhich("Choose a " + qt(needed.noun()) + '.', choices);
            !chosen.isEmpty())
            take(input, chosen.toStdString());
    } catch (const InputError& error) {
        m_prompts.showRefusal(input.path().empty() ? "This could not be pasted." : "This could not be opened.", error);
    }
}

void FileController::takeInput(const Opened& opened, const QString& path)
{
    Document& document = m_workspace.document;
    const bool gpu = opened.kind == Opened::Kind::Architecture;
    const bool modified = document.modified();
    const bool unchanged = opened.scenario.input == document.scenario().input;
    if (!gpu)
        emit inputOpened();
    if (opened.kind == Opened::Kind::AddressList)
        m_workspace.openedList = opened.scenario.input.lanes.addresses;
    document.apply({path.isEmpty() ? "Paste" : "Open " + QFileInfo(path).fileName(),
                    [&](Scenario& scenario) { scenario = opened.scenario; }});
    if (unchanged)
        m_workspace.evaluator.restart();
    if (!path.isEmpty())
        rememberFile(path);
    QStringList notes;
    if (!path.isEmpty() && !gpu && !unchanged) {
        // Another file is other work, which Save must not write over the scenario that was open.
        document.letGoOfFile();
        if (modified)
            notes << "Undo brings back your unsaved edits.";
        else
            document.markSaved();
        const std::vector<Pane>& panes = opened.scenario.comparison;
        if (std::any_of(panes.begin(), panes.end(), [](const Pane& pane) { return pane.pinned.has_value(); }))
            notes << "It is compared with what was pinned before.";
    }
    announce(opened, notes);
}

void FileController::adopt(const Opened& opened, const QString& path)
{
    m_workspace.document.reset(opened.scenario, opened.kind == Opened::Kind::Scenario ? path : QString());
    if (!path.isEmpty())
        rememberFile(path);
    announce(opened);
}

void FileController::announce(const Opened& opened, QStringList notes)
{
    if (opened.kind == Opened::Kind::AddressList) {
        const ThreadAddresses& addresses = opened.scenario.input.lanes.addresses;
        const auto active = std::count_if(addresses.begin(), addresses.end(),
                                          [](const auto& address) { return address.has_value(); });
        notes << "Read " + qt(counted(static_cast<std::uint64_t>(active), "address", "addresses")) + '.';
    }
    for (const Diagnostic& warning : opened.warnings)
        notes << qt(capitalized(warning.cause)) + '.';
    if (!notes.isEmpty())
        emit m_workspace.view.message(notes.join(' '));
}

bool FileController::save()
{
    return m_workspace.document.path().isEmpty() ? saveAs() : saveTo(m_workspace.document.path());
}

bool FileController::saveAs()
{
    const QString& current = m_workspace.document.path();
    const QString stem = QFileInfo(m_workspace.document.name()).baseName();
    const QString fresh = (stem.isEmpty() ? "scenario" : stem) + ".coalescope";
    const QString path = m_prompts.askWhereToSave("Save the scenario", current.isEmpty() ? fresh : current);
    return !path.isEmpty() && saveTo(path);
}

bool FileController::saveTo(const QString& path)
{
    try {
        m_workspace.document.save(path);
        rememberFile(path);
        return true;
    } catch (const InputError& error) {
        m_prompts.showRefusal("The scenario could not be saved.", error);
        return false;
    }
}

bool FileController::mayDiscard()
{
    return !m_workspace.document.modified()
        || m_prompts.mayGoOn("Save the changes to this scenario?", [this] { return save(); });
}

} // namespace coalescope
