#include "app/window/stage/stage.h"
#include "app/window/teaching/lessonbar.h"
#include "model/lessons/course.h"
#include "tests/support/program.h"
#include "tests/support/scenechecks.h"
#include "tests/support/windowdriver.h"
#include "views/figures/worksheet.h"
#include "views/formats/figureformats.h"
#include "views/widgets/picture/requestcanvas.h"
#include "views/widgets/picture/transport.h"

#include <QFile>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QtWidgets>

namespace coalescope::test {

class TeachingWindowTest : public QObject {
    Q_OBJECT

    static void openFromGallery(WindowDriver& user, const QString& title)
    {
        user.onDialog([&user, title](QDialog*) {
            auto* shelf = user.find<QListWidget>("Course");
            const int lesson = shelf->row(shelf->findItems(title, Qt::MatchContains).front());
            QTRY_VERIFY(!shelf->item(lesson)->icon().isNull());
            user.message = shelf->item(lesson)->text();
            QTest::mouseClick(shelf->viewport(), Qt::LeftButton, {},
                              shelf->visualItemRect(shelf->item(lesson)).center());
            user.click("Open from the gallery");
        });
        user.click("Examples and lessons");
    }

private slots:
    void aStudentPredictsSolvesAndIsRemembered()
    {
        WindowDriver user;
        openFromGallery(user, "An offset");
        QVERIFY(!user.picture().contains("sector") && !user.shows("Figure 1") && !user.shows("On other GPUs"));
        user.type("Your answer", "4");
        VERIFY_CONTAINS(user.label("Lesson result"), "Not 4, but 5.");
        VERIFY_CONTAINS(user.picture(), "5 sectors where 4 would do");
        user.click("Next page");
        VERIFY_CONTAINS(user.label("Lesson result"), "Not yet");
        user.type("offset value", "16");
        VERIFY_CONTAINS(user.label("Lesson result"), "Solved");
        user.click("Next page");
        VERIFY_CONTAINS(user.label("Lesson heading"), "A stride · 1 of");

        WindowDriver later;
        openFromGallery(later, "An offset");
        VERIFY_CONTAINS(later.message, "✓");
    }

    void aLessonLosesNoEdits()
    {
        WindowDriver user;
        user.window.session().lesson.start(*findLesson("warps-and-sectors"), 0);
        user.type("Index", "threadIdx.x * 11");
        user.click("Next page");
        QVERIFY(user.scenario() == findLesson("warps-and-sectors")->pages.at(1).scenario
                && !user.window.isWindowModified());
        user.press("Ctrl+Z");
        QCOMPARE(user.scenario().input.pattern.index, "threadIdx.x * 11");
        user.drop(user.write("mine.cu", "__global__ void k(float* a) { a[threadIdx.x] = 0; }"));
        QVERIFY(!user.window.session().lesson.lesson());
    }

    void tryingALessonAsksAboutWorkThatItLacks()
    {
        WindowDriver teacher;
        teacher.drop(teacher.write("mine.cu", "__global__ void k(float* a) { a[threadIdx.x] = 0; }"));
        teacher.press("Ctrl+1");
        teacher.trigger("Build a lesson");
        teacher.click("Add the window's scenario");
        teacher.onMessage(QMessageBox::Cancel);
        teacher.click("Try it");
        VERIFY_CONTAINS(teacher.message, "Save the changes");
        VERIFY_CONTAINS(teacher.scenario().input.source, "void k(");
    }

    void theBuilderKeepsAndNamesWhatItCannotRead()
    {
        WindowDriver teacher;
        teacher.press("Ctrl+Shift+B");
        teacher.click("Add the window's scenario");
        teacher.type("Page text", "It costs {cosst}.");
        teacher.choose("Task", "Challenge");
        teacher.type("Goals", "cost = 4, efficiency > 90");
        teacher.click("Add the window's scenario");
        teacher.onMessage(QMessageBox::Ok);
        teacher.click("Save the lesson");
        VERIFY_CONTAINS(teacher.message, "Page 1 is not complete.\n\nWrite its goals with <=");
        QCOMPARE(teacher.find<QLineEdit>("Goals")->text(), "cost <= 4, cost >= 4, efficiency > 90");
        teacher.type("Goals", "cost = 4");
        teacher.onFileDialog(teacher.folder.filePath("lesson.coalescope"));
        teacher.click("Save the lesson");
        VERIFY_CONTAINS(teacher.label("Message"), "{cosst} is no quantity");
    }

    void theWholeCourseFitsAProjector()
    {
        WindowDriver user({1280, 720});
        user.window.session().lesson.start(builtInLessons().front(), 0);
        user.settle();
        int pages = 0;
        for (; user.window.session().lesson.lesson(); ++pages) {
            if (user.shows("Reveal"))
                user.click("Reveal");
            if (user.shows("Show a solution")) {
                user.click("Show a solution");
                VERIFY_CONTAINS(user.label("Lesson result"), "Solved");
            }
            const QString page = user.label("Lesson heading");
            QVERIFY2(textFault(user.window.stage().canvas().scene()).isEmpty(), qPrintable(page));
            QVERIFY2(user.window.size() == QSize(1280, 720)
                         && user.window.stage().canvas().verticalScrollBar()->maximum() == 0,
                     qPrintable(page));
            QVERIFY2(!user.shows("Picture notice"), qPrintable(page));
            user.click("Next page");
        }
        QVERIFY(pages > 50);
    }

    void aClickerRevealsStepsAndTurnsPages()
    {
        WindowDriver user({1280, 720});
        user.window.session().lesson.start(*findLesson("banks"), 2);
        user.press("F5");
        QVERIFY(user.window.isFullScreen() && !user.shows("Index") && user.shows("Presented index"));
        VERIFY_CONTAINS(user.picture(), "What does this access cost?");
        user.press("PgDown");
        VERIFY_CONTAINS(user.picture(), "4-way bank conflict");
        QCOMPARE(user.label("Step"), "Step 1 of 7 · issue");
        user.press("PgDown");
        QTRY_COMPARE(user.label("Step"), "Step 2 of 7 · queue");
        user.press("PgUp");
        QTRY_COMPARE(user.label("Step"), "Step 1 of 7 · issue");
        user.type("stride value", "8");
        VERIFY_CONTAINS(user.picture(), "8-way bank conflict");
        user.find("Picture")->setFocus();
        user.press("B");
        QVERIFY(!user.picture().contains("8-way"));
        user.press("Esc");
        QVERIFY(!user.window.isFullScreen() && user.shows("Index"));
    }

    void aTeacherBuildsALessonAndHandsItOut()
    {
        WindowDriver teacher;
        teacher.trigger("Build a lesson");
        teacher.type("Lesson title", "<b>Mine</b>");
        teacher.click("Add the window's scenario");
        teacher.type("Page text", "It uses {bytes_used} bytes.");
        teacher.choose("Task", "Predict");
        teacher.type("Prompt", "How many lines?");
        teacher.choose("Answer", "{lines}");
        const QString file = teacher.folder.filePath("mine.coalescope");
        teacher.onFileDialog(file);
        teacher.click("Save the lesson");

        WindowDriver student;
        student.drop(file);
        QCOMPARE(student.label("Lesson heading"), "<b>Mine</b> · 1 of 1");
        QCOMPARE(student.label("Lesson text"), "It uses 128 bytes.");
        student.type("Your answer", "2");
        VERIFY_CONTAINS(student.label("Lesson result"), "Right: 2");
        QCOMPARE(runProgram({"render", file, "--worksheet", "-o", teacher.folder.filePath("sheet.pdf")}).status, 0);
    }

    void aTeacherWritesChoicesAndNotes()
    {
        WindowDriver teacher;
        teacher.trigger("Build a lesson");
        teacher.click("Add the window's scenario");
        teacher.choose("Task", "Multiple");
        const auto writeChoices = [&](const QString& second) {
            teacher.type("Choices", "4 | That would be aligned.");
            QTest::keyClick(teacher.find("Choices"), Qt::Key_Return);
            QTest::keyClicks(teacher.find("Choices"), second);
        };
        writeChoices("5");
        teacher.onMessage(QMessageBox::Ok);
        teacher.click("Save the lesson");
        VERIFY_CONTAINS(teacher.message, "exactly one right answer");
        writeChoices("* {cost}");
        teacher.type("Speaker notes", "Wait.");
        teacher.choose("Spotlight", "On lane");
        const LessonPage page = teacher.window.session().draft.finished().value().pages.front();
        QVERIFY(page.choices == (std::vector<Choice>{{"4", false, "That would be aligned."}, {"{cost}", true}}));
        QVERIFY(page.notes == "Wait." && page.spotlight == Spotlight());
    }

    void aHiddenAnswerLooksTheSameWhateverItIs()
    {
        WindowDriver user;
        user.choose("Memory space", "Shared");
        user.press("Ctrl+Shift+H");
        const auto belowTheQuestion
            = [&] { return user.canvas()->grab(user.canvas()->rect().adjusted(0, 104, 0, 0)).toImage(); };
        const QImage conflictFree = belowTheQuestion();
        user.type("stride value", "32");
        QCOMPARE(belowTheQuestion(), conflictFree);
    }

    void termsExplainThemselves()
    {
        WindowDriver user;
        VERIFY_CONTAINS(user.find<QLabel>("Why")->text(), "href='sector'");
        auto* rule = user.find<QLabel>("Rule");
        // Its second word is "request".
        user.hover(rule, {rule->fontMetrics().horizontalAdvance("A req"), rule->fontMetrics().height() / 2});
        QTRY_VERIFY(QToolTip::text().contains("One memory instruction"));
    }

    void theExportDialogPreviewsWhatItWrites()
    {
        WindowDriver user;
        const QString file = user.folder.filePath("figure.svg");
        user.onDialog([&](QDialog*) {
            user.type("Figure title", "a<b> & 50%");
            user.type("Steps", "3,8");
            user.click("Legend");
            user.choose("Theme", "Greyscale");
            user.message = textOf(user.find<SceneView>("Preview")->scene());
            user.onFileDialog(file);
            user.click("Export…");
        });
        user.press("Ctrl+E");
        const QString svg = asQString(fileText(file.toStdString()));
        QVERIFY(user.message.contains("Step 3") && !user.message.contains("not moved"));
        for (const QString& line : user.message.split('\n', Qt::SkipEmptyParts))
            VERIFY_CONTAINS(svg, '>' + line.toHtmlEscaped() + "</text>");
    }

    void worksheetsAreCleanAndKeepTheirAnswers()
    {
        for (const Lesson& lesson : builtInLessons()) {

            for (const Scene& page : composeWorksheet(lesson, Theme::of(Theme::Kind::Light))) {
                QVERIFY2(textFault(page).isEmpty(), qPrintable(page.title + ": " + textFault(page)));
                QCOMPARE(textOf(page).contains(QRegularExpression("Answer: |One solution")),
                         page.title.startsWith("Answer key"));
            }
        }
    }

    void aWorksheetHasChallengesAndCanLeaveOutItsKey()
    {
        const Lesson& lesson = *findLesson("transposing");
        const auto textOfSheets = [&](WorksheetParts parts) {
            QString text;
            for (const Scene& page : composeWorksheet(lesson, Theme::of(Theme::Kind::Light), parts))
                text += textOf(page);
            return text;
        };
        VERIFY_CONTAINS(textOfSheets({.key = false}), asQString(lesson.pages.back().challenge).left(12));
        QVERIFY(!textOfSheets({.key = false}).contains("Answer key"));
        QVERIFY(textOfSheets({.tasks = false}).startsWith("Answer key"));
    }

    void aGifExportShowsItsProgressAndCanBeCancelled()
    {
        WindowDriver user;
        const QString file = user.folder.filePath("figure.gif");
        user.onDialog([&](QDialog* chooser) {
            user.onDialog(
                [](QDialog* progress) { QTest::mouseClick(progress->findChild<QPushButton*>(), Qt::LeftButton); });
            auto* name = chooser->findChild<QLineEdit*>("fileNameEdit");
            name->setText(file);
            QTest::keyClick(name, Qt::Key_Return);
        });
        user.trigger("Animated GIF");
        QCOMPARE(user.label("Message"), "Nothing was exported.");
        QVERIFY(!QFile::exists(file));
    }

    void everyExampleRendersInEveryStillFormat()
    {
        QCOMPARE(runProgram({"examples", "--json"}).json().array().size(), std::ssize(builtInExamples()));
        for (const LessonPage* example : builtInExamples()) {
            const FigureSource source = scenarioFigure(example->scenario);
            const QString fault = textFault(stillOf(source, {}));
            QVERIFY2(fault.isEmpty(), qPrintable(asQString(example->example) + ": " + fault));
            for (FigureFormat format :
                 {figureFormat("svg"), figureFormat("pdf"), figureFormat("png"), figureFormat("tex")})
                QVERIFY(exportFigure(source, format, {.scale = 1}).size() > 2000);
        }
    }
};

COALESCOPE_SUITE(TeachingWindowTest)

} // namespace coalescope::test

#include "teachingwindowtest.moc"
