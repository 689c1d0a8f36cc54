#include "model/scenario/scenariofile.h"
#include "tests/session/scriptedsession.h"

#include <QDir>
#include <QObject>
#include <QStandardPaths>

namespace coalescope::test {

class FileSessionTest : public QObject {
    Q_OBJECT

private slots:
    void aNewDocumentAsksAboutUnsavedEdits()
    {
        ScriptedSession session;
        session.setIndex("7");
        session.answers = {Answer::Later};
        session.files.startNew();
        QCOMPARE(session.scenario().input.pattern.index, "7");

        session.answers = {Answer::Yes};
        session.pathToSaveTo = session.folder.filePath("kept.coalescope");
        session.files.startNew();
        QVERIFY(session.scenario() == starterScenario());
        QCOMPARE(readScenario(fileText(session.pathToSaveTo.toStdString())).input.pattern.index, "7");
    }

    void aSaveThatFailsKeepsTheSessionOpen()
    {
        ScriptedSession session;
        session.setIndex("7");
        session.answers = {Answer::Yes};
        session.pathToSaveTo = session.folder.filePath("missing/a.coalescope");
        QVERIFY(!session.close());
        VERIFY_CONTAINS(session.lastRefusal, "could not be saved");
        QVERIFY(session.workspace.document.modified());
    }

    void aRefusedFileChangesNothing()
    {
        ScriptedSession session;
        session.setIndex("7");
        const Scenario before = session.scenario();
        session.files.open(session.write("bad.coalescope", "{\n\"format\" 3"));
        VERIFY_CONTAINS(session.lastRefusal, "bad.coalescope");
        QVERIFY(session.scenario() == before);
    }

    void aSourceFileIsOneUndoStepAndLetsGoOfTheScenariosFile()
    {
        ScriptedSession session;
        session.files.open(session.write("a.coalescope", writeScenario(patternScenario("5"))));
        QVERIFY(!session.workspace.document.path().isEmpty());
        session.files.open(session.write("k.cu", h100Source("strided_copy")));
        QCOMPARE(session.scenario().input.kind, InputKind::Kernel);
        QCOMPARE(session.workspace.document.path(), "");
        session.undo();
        QVERIFY(session.scenario() == patternScenario("5"));
    }

    void aChangeOnDiskReplacesEditsOnlyWithConsent()
    {
        ScriptedSession session;
        const auto changeOnDisk = [&](const char* index, Answer answer) {
            session.answers = {answer};
            waitForSignal(session.reloader, &Reloader::examined,
                          [&] { session.write("a.coalescope", writeScenario(patternScenario(index))); });
        };
        session.files.open(session.write("a.coalescope", writeScenario(patternScenario("1"))));
        session.setIndex("7");
        changeOnDisk("2", Answer::No);
        QCOMPARE(session.scenario().input.pattern.index, "7");
        changeOnDisk("3", Answer::Yes);
        QCOMPARE(session.scenario().input.pattern.index, "3");
    }

    void whatWasNeverSavedIsOfferedToTheNextSession()
    {
        {
            ScriptedSession lost;
            waitForSignal(lost.autosaver, &Autosaver::settled, [&] { lost.setIndex("12345"); });
        }
        ScriptedSession session;
        session.answers = {Answer::Yes};
        session.autosaver.offerRecovery();
        QCOMPARE(session.scenario().input.pattern.index, "12345");
    }

    void init() { QDir(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)).removeRecursively(); }
};

COALESCOPE_SUITE(FileSessionTest)

} // namespace coalescope::test

#include "filesessiontest.moc"
