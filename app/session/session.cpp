#include "app/session/session.h"

#include "app/session/document/prompts.h"
#include "app/session/teaching/classfiles.h"
#include "model/scenario/opening.h"
#include "model/text/textfile.h"

#include <QFileInfo>
#include <QObject>

#include <optional>

namespace coalescope {

Session::Session(Prompts& prompts)
    : draft(workspace, prompts)
    , files(workspace, prompts)
    , reloader(workspace, prompts)
    , autosaver(workspace, draft, prompts)
{
    QObject::connect(&files, &FileController::lessonOpened, &lesson,
                     [this](const Lesson& opened) { lesson.start(opened); });
    QObject::connect(&files, &FileController::inputOpened, &lesson, &LessonRun::stop);
    QObject::connect(&files, &FileController::profileOpened, &profile, &ProfileCheck::open);
}

void Session::startLesson(const Lesson& chosen)
{
    // Edits of a lesson's page are for trying things, and Undo brings them back.
    if (lesson.lesson() || files.mayDiscard())
        lesson.start(chosen);
}

void Session::tryDraft(int page)
{
    const std::optional<Lesson> finished = draft.finished();
    if (finished && (lesson.lesson() || draft.holdsAllInputs() || files.mayDiscard()))
        lesson.start(*finished, page);
}

void Session::handIn(Prompts& prompts)
{
    if (const QString path = saveHandIn(lesson.homework()->handIn(), *lesson.lesson(), prompts); !path.isEmpty())
        emit workspace.view.message(
            QString("Saved as %1. Send that file to your teacher.").arg(QFileInfo(path).fileName()));
}

void Session::continueFromHandIn(const QString& path, Prompts& prompts)
{
    try {
        lesson.continueFrom(readHandIn(readTextFile(path.toStdString(), largestDocument)));
        emit workspace.view.message("The work in that hand-in is now part of yours.");
    } catch (const InputError& error) {
        prompts.showRefusal("This hand-in could not be taken up.", error);
    }
}

bool Session::close()
{
    if (!files.mayDiscard() || !draft.mayDiscard())
        return false;
    autosaver.forget();
    return true;
}

} // namespace coalescope
