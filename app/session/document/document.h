#pragma once

#include "views/controls/edit.h"

#include <QUndoStack>

namespace coalescope {

/// The scenario being worked on, with its undo stack and its file.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(QObject* parent = nullptr);
    ~Document() override;

    const Scenario& scenario() const { return m_scenario; }
    QUndoStack& undoStack() { return m_undoStack; }
    /// Empty until it is saved or opened as a scenario.
    const QString& path() const { return m_path; }
    /// Its file's name, or else that of the source or trace it shows; empty if there is none.
    QString name() const { return nameOf(m_scenario, m_path); }
    static QString nameOf(const Scenario& scenario, const QString& path);
    /// Whether it has changed since it was opened or saved.
    bool edited() const { return !m_undoStack.isClean(); }
    /// Whether closing would lose something.
    bool modified() const { return edited() || m_fileLost; }

    /// One undo step, unless it changes nothing or continues a gesture.
    void apply(const Edit& edit);
    /// Looking at another request is no edit.
    void select(const Selection& selection);
    void setView(View view);
    void setFollow(Follow follow);
    /// Starts afresh, with nothing to undo.
    void reset(Scenario scenario, const QString& path = {});
    /// Goes on to another scenario with nothing to save, as one undo step, so that earlier edits can be had back.
    void moveOn(const QString& name, const Scenario& scenario);
    /// Throws InputError, and then nothing has changed.
    void save(const QString& path);
    /// The next save asks for a name.
    void letGoOfFile();
    /// A file holds it as it is now.
    void markSaved();
    /// Another program has put something else in its file.
    void markFileLost();

signals:
    void changed();
    /// Another scenario takes its place.
    void replaced();
    /// It was saved, or has let go of its file.
    void pathSet();
    /// The path changed, or whether there are unsaved edits.
    void fileChanged();

private:
    class SwapCommand;

    Scenario m_scenario;
    QString m_path;
    bool m_fileLost = false;
    QUndoStack m_undoStack;
};

} // namespace coalescope
