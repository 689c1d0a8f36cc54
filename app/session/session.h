// The session holds the state and the decisions behind the window. Widgets send it Edits and calls, and redraw when it
// signals. It reaches the user only through Prompts, so tests/session runs it with no window.

#pragma once

#include "app/session/document/workspace.h"
#include "app/session/files/autosaver.h"
#include "app/session/files/filecontroller.h"
#include "app/session/files/reloader.h"
#include "app/session/teaching/lessondraft.h"
#include "app/session/teaching/lessonrun.h"
#include "app/session/whatif/comparer.h"
#include "app/session/whatif/fixsearch.h"
#include "app/session/whatif/profilecheck.h"
#include "app/session/whatif/sweeper.h"
#include "app/session/whatif/tilebench.h"

namespace coalescope {

/// All that one window knows and decides, without a widget. The window shows it and passes on what the user does.
struct Session {
    /// `prompts` must outlive it.
    explicit Session(Prompts& prompts);

    /// Starts a lesson from the course, after asking about unsaved edits.
    void startLesson(const Lesson& chosen);
    /// Lets the teacher try the draft from this page on, if it is complete.
    void tryDraft(int page);
    /// For the assignment that is under way.
    void handIn(Prompts& prompts);
    void continueFromHandIn(const QString& path, Prompts& prompts);
    /// Asks about all unsaved work, and then forgets its recovery copy. False if the user would rather stay.
    bool close();

    Workspace workspace;

    LessonRun lesson{workspace};
    LessonDraft draft;

    FileController files;
    Reloader reloader;
    Autosaver autosaver;

    Comparer comparer{workspace};
    FixSearch fixes{workspace};
    TileBench tiles{workspace};
    Sweeper sweeper{workspace};
    ProfileCheck profile{workspace};
};

} // namespace coalescope
