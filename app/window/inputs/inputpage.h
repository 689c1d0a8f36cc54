#pragma once

#include "model/scenario/scenario.h"

#include <QWidget>

namespace coalescope {

struct Workspace;

/// The controls of one kind of input. Every page exists all the time, and follows the document while its kind is in
/// use.
class InputPage : public QWidget {
    Q_OBJECT

public:
    InputPage(InputKind kind, Workspace& workspace);

    /// For the back of a room. Only a page with source stays on screen then.
    virtual void setLecture(bool) { }

signals:
    void pasteRequested();
    void openRequested();

protected:
    /// Whether the document's input is of this page's kind.
    bool isEdited() const;
    /// The same for the results, which may lag behind.
    bool isEvaluated() const;

    Workspace& m_workspace;

private:
    InputKind m_kind;
};

} // namespace coalescope
