#pragma once

#include "app/session/document/prompts.h"
#include "app/session/document/safefile.h"
#include "app/session/session.h"
#include "model/workloads/starters.h"
#include "tests/support/scenarios.h"

#include <QByteArray>
#include <QList>
#include <QString>
#include <QTemporaryDir>

#include <string>

namespace coalescope::test {

/// A session without a window. Its questions are answered from `answers`, and an unexpected one fails the test.
class ScriptedSession : private Prompts, public Session {
public:
    explicit ScriptedSession(const Scenario& first = starterScenario())
        : Session(static_cast<Prompts&>(*this))
    {
        workspace.document.reset(first);
        settle();
    }

    QList<Answer> answers;
    QString pathToSaveTo;
    QString wordToChoose;
    QString lastRefusal;
    QTemporaryDir folder;

    const Scenario& scenario() const { return workspace.document.scenario(); }

    void settle() const
    {
        waitUntil("background work to end", [this] { return !workspace.evaluator.busy() && !LatestJob::anyRunning(); });
    }

    void setIndex(const std::string& index)
    {
        workspace.document.apply({"Type", [&](Scenario& edited) { edited.input.pattern.index = index; }});
        settle();
    }

    void undo()
    {
        workspace.document.undoStack().undo();
        settle();
    }

    QString write(const QString& name, const std::string& content) const
    {
        writeFileSafely(folder.filePath(name), QByteArray::fromStdString(content));
        return folder.filePath(name);
    }

private:
    Answer askToSave(const QString& question) override
    {
        if (answers.isEmpty())
            failTest("Nobody expected to be asked: " + question);
        return answers.takeFirst();
    }

    Answer ask(const QString& question, const QString&, const QString&, const QString&) override
    {
        return askToSave(question);
    }
    QString askWhich(const QString&, const QStringList& choices) override
    {
        return choices.filter(wordToChoose).value(0);
    }
    QString askWhereToSave(const QString&, const QString&) override { return pathToSaveTo; }
    void showRefusal(const QString& what, const InputError& error) override { lastRefusal = what + ' ' + error.what(); }
};

} // namespace coalescope::test
