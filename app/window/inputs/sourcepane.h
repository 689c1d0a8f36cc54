#pragma once

#include "model/support/error.h"

#include <QWidget>

#include <optional>
#include <string>

class QLabel;
class QPushButton;

namespace coalescope {

class CodeEditor;
class Segments;
class SourceCompiler;
class Stage;
class Workload;
struct Kernel;
struct UserInput;
struct Workspace;

/// A kernel's text, with a verdict beside each line and errors below it. For PTX it can show the source instead.
class SourcePane : public QWidget {
    Q_OBJECT

public:
    SourcePane(Workspace& workspace, Stage& stage, SourceCompiler& compiler);

    void setLecture(bool lecture);
    /// Whether it shows a Compile button of its own, below a source that was not understood.
    bool offersCompiling() const;

signals:
    void offerChanged();

private:
    const UserInput& input() const;
    const Kernel* kernel() const;
    std::optional<Place> inEditor(const Place& place) const;
    std::optional<Place> placeOfAccess(int access) const;
    void showInput();
    void showResult();
    void showBadges();
    void showErrors();
    void showOffer();

    Workspace& m_workspace;
    Stage& m_stage;
    SourceCompiler& m_compiler;
    Segments* m_language;
    CodeEditor* m_editor;
    QLabel* m_error;
    QLabel* m_offer;
    QPushButton* m_compile;
    std::string m_original; ///< the file that is on show in place of the PTX; empty if none is
    const Workload* m_revealedFor = nullptr; ///< while the user types, the editor must not scroll by itself
};

} // namespace coalescope
