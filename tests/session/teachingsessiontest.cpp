#include "model/lessons/course.h"
#include "tests/session/scriptedsession.h"

#include <QObject>
#include <QSettings>

namespace coalescope::test {

class TeachingSessionTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void aQuestionHidesTheCostAndKnowsItsAnswer()
    {
        ScriptedSession session;
        session.startLesson(*findLesson("strides"));
        session.settle();
        QVERIFY(session.lesson.awaitsAnswer());
        QVERIFY(session.workspace.view.costHidden());
        // Every second float is wanted.
        QCOMPARE(session.lesson.words()->answer, 50.0);
        session.workspace.view.setCostHidden(false);
        QVERIFY(!session.lesson.awaitsAnswer());
        QVERIFY(session.lesson.feedback("50") != session.lesson.feedback("25"));
    }

    void aLessonResumesWhereItWasLeft()
    {
        {
            ScriptedSession first;
            first.startLesson(*findLesson("strides"));
            QVERIFY(first.lesson.turnPage(1));
        }
        ScriptedSession session;
        session.startLesson(*findLesson("strides"));
        QCOMPARE(session.lesson.pageIndex(), 1);
        QCOMPARE(session.scenario().input.patternOptions, session.lesson.page().scenario.input.patternOptions);
    }

    void afterTheLastPageComesTheNextLesson()
    {
        ScriptedSession session;
        const Lesson& first = builtInLessons().front();
        session.lesson.start(first, static_cast<int>(first.pages.size()) - 1);
        QVERIFY(session.lesson.turnPage(1));
        QCOMPARE(session.lesson.lesson()->id, builtInLessons()[1].id);
        QCOMPARE(session.lesson.pageIndex(), 0);
    }

    void aLessonDoesNotStartOverUnsavedEdits()
    {
        ScriptedSession session;
        session.setIndex("7");
        session.answers = {Answer::Later};
        session.startLesson(builtInLessons().front());
        QVERIFY(!session.lesson.lesson());
        QCOMPARE(session.scenario().input.pattern.index, "7");
    }

    void openingAFileEndsTheLesson()
    {
        ScriptedSession session;
        session.startLesson(*findLesson("strides"));
        session.files.open(session.write("list.txt", "0 4 8 12"));
        QVERIFY(!session.lesson.lesson());
        QVERIFY(!session.workspace.view.costHidden());
    }

    void aDraftIsSavedOnlyWhenComplete()
    {
        ScriptedSession session(patternScenario("3"));
        session.pathToSaveTo = session.folder.filePath("lesson.coalescope");
        session.draft.setTitle("Mine");
        session.draft.addPage(0);
        LessonPage page = session.draft.lesson().pages.front();
        page.text = "Look.";
        page.challenge = "Make it cheap.";
        session.draft.setPage(0, page);
        QVERIFY(!session.draft.save());
        VERIFY_CONTAINS(session.lastRefusal, "Page 1 is not complete");

        page.challenge.clear();
        session.draft.setPage(0, page);
        QVERIFY(session.draft.save());
        QVERIFY(!session.draft.unsaved());
        const Lesson saved = readLesson(fileText(session.pathToSaveTo.toStdString()));
        QCOMPARE(saved.pages.at(0).scenario.input.pattern.index, "3");
    }
};

COALESCOPE_SUITE(TeachingSessionTest)

} // namespace coalescope::test

#include "teachingsessiontest.moc"
