#pragma once

#include "app/session/files/recoveryslot.h"

#include <QTimer>

namespace coalescope {

class LessonDraft;
class Prompts;
struct Workspace;

/// Keeps a copy of a window's unsaved work, and offers what an earlier window left behind.
class Autosaver : public QObject {
    Q_OBJECT

public:
    Autosaver(Workspace& workspace, LessonDraft& draft, Prompts& prompts);

    UnsavedWork unsavedWork() const;
    /// The user has saved or discarded everything, and is leaving.
    void forget();
    /// Asks about each abandoned copy until one is taken. The others wait for another start.
    void offerRecovery();

signals:
    /// The copy on disk is up to date, or keeping it has failed.
    void settled();
    void draftRecovered();

private:
    void schedule();
    void restore(const UnsavedWork& work);
    void keepCopy();
    /// Returns whether to go on to the next one.
    bool offer(RecoverySlot& slot);

    Workspace& m_workspace;
    LessonDraft& m_draft;
    Prompts& m_prompts;
    RecoverySlot m_slot;
    UnsavedWork m_kept;
    QTimer m_delay;
    bool m_failing = false;
};

} // namespace coalescope
