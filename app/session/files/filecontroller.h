#pragma once

#include "model/inputs/profile/profile.h"
#include "model/lessons/lesson.h"
#include "model/scenario/opening.h"

#include <QObject>

class QMimeData;

namespace coalescope {

class Prompts;
struct Workspace;

/// Opening, pasting and saving. Whatever fails says why and leaves the document as it was.
class FileController : public QObject {
    Q_OBJECT

public:
    FileController(Workspace& workspace, Prompts& prompts);

    void startNew();
    void open(const QString& path);
    /// A file, or text of any kind that `open` knows.
    void openMimeData(const QMimeData* data);
    /// Makes this the document, with nothing to undo. `path` is where it came from.
    void adopt(const Opened& opened, const QString& path);
    bool save();
    bool saveAs();
    /// Asks about unsaved edits. False if the user would rather stay.
    bool mayDiscard();

signals:
    /// The user has been asked about unsaved edits.
    void lessonOpened(const coalescope::Lesson& lesson);
    /// The user's own source, list or trace is about to become the input.
    void inputOpened();
    /// An export of Nsight Compute, which leaves the document as it is.
    void profileOpened(const coalescope::Profile& profile);

private:
    void take(const Input& input, const std::string& choice = {});
    /// A source, list, trace or GPU becomes part of the document, as one undo step.
    void takeInput(const Opened& opened, const QString& path);
    bool saveTo(const QString& path);
    void announce(const Opened& opened, QStringList notes = {});

    Workspace& m_workspace;
    Prompts& m_prompts;
};

} // namespace coalescope
