#include "app/session/files/autosaver.h"

#include "app/session/document/prompts.h"
#include "app/session/document/workspace.h"
#include "app/session/teaching/lessondraft.h"
#include "views/scene/qttext.h"

#include <QFileInfo>
#include <QLocale>

namespace coalescope {
namespace {

QString describeWork(const UnsavedWork& work)
{
    QStringList parts;
    if (work.scenario) {
        const QString name = Document::nameOf(*work.scenario, work.path);
        parts << (name.isEmpty() ? "an untitled scenario" : "changes to " + name);
    }
    if (work.lesson)
        parts << (work.lesson->title.empty() ? "an untitled lesson" : "the lesson “" + qt(work.lesson->title) + "”");
    return parts.join(" and ");
}

} // namespace

Autosaver::Autosaver(Workspace& workspace, LessonDraft& draft, Prompts& prompts)
    : m_workspace(workspace)
    , m_draft(draft)
    , m_prompts(prompts)
{
    m_delay.setSingleShot(true);
    m_delay.setInterval(std::chrono::seconds(1));
    connect(&m_delay, &QTimer::timeout, this, [this] {
        keepCopy();
        emit settled();
    });
    connect(&workspace.document, &Document::changed, this, &Autosaver::schedule);
    connect(&workspace.document, &Document::fileChanged, this, &Autosaver::schedule);
    connect(&draft, &LessonDraft::changed, this, &Autosaver::schedule);
}

UnsavedWork Autosaver::unsavedWork() const
{
    UnsavedWork work{.lesson = m_draft.unsaved()};
    if (const Document& document = m_workspace.document; document.modified()) {
        work.scenario = document.scenario();
        work.path = document.path();
    }
    return work;
}

void Autosaver::restore(const UnsavedWork& work)
{
    if (work.scenario) {
        m_workspace.document.reset(*work.scenario, work.path);
        m_workspace.document.undoStack().resetClean();
    }
    if (work.lesson) {
        m_draft.restore(*work.lesson);
        emit draftRecovered();
    }
}

void Autosaver::schedule()
{
    // Never restarted, or someone who types without a pause would have no copy.
    if (!m_delay.isActive())
        m_delay.start();
}

void Autosaver::forget()
{
    m_delay.stop();
    m_kept = {};
    m_slot.keep(m_kept);
}

void Autosaver::keepCopy()
{
    UnsavedWork work = unsavedWork();
    if (work == m_kept)
        return;
    try {
        m_slot.keep(work);
        m_kept = std::move(work);
        m_failing = false;
    } catch (const InputError& error) {
        if (!std::exchange(m_failing, true))
            emit m_workspace.view.message("Autosave failed, so save your work. " + qt(error.what()) + '.');
    }
}

void Autosaver::offerRecovery()
{
    const auto abandoned = RecoverySlot::abandoned();
    const auto last
        = std::find_if(abandoned.begin(), abandoned.end(), [this](const auto& slot) { return !offer(*slot); });
    if (abandoned.end() - last > 1)
        emit m_workspace.view.message("More unsaved work is waiting. Start Coalescope once more to get it.");
}

bool Autosaver::offer(RecoverySlot& slot)
{
    UnsavedWork work;
    try {
        work = slot.read();
    } catch (const InputError& error) {
        m_prompts.showRefusal("Unsaved work was found but cannot be read. It is kept in this file.",
                              InputError(error.cause(), {slot.setAside().toStdString()}));
        return true;
    }
    QString question = QString("Coalescope ended on %1 with unsaved work: %2.")
                           .arg(QLocale::c().toString(slot.time(), "d MMMM yyyy 'at' HH:mm"), describeWork(work));
    if (QFileInfo(work.path).lastModified() > slot.time()) {
        question += " That file has changed since, so the work would come back untitled.";
        work.path.clear();
    }
    const Answer answer = m_prompts.ask(question, "&Recover", "&Discard", "&Later");
    if (answer == Answer::Yes) {
        restore(work);
        keepCopy();
    }
    // The old copy goes only once the work is safe in this window's own.
    if (answer == Answer::No || (answer == Answer::Yes && !m_failing))
        slot.keep({});
    return answer == Answer::No;
}

} // namespace coalescope
