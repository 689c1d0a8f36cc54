#include "model/lessons/assignment.h"
#include "model/lessons/course.h"
#include "tests/support/program.h"
#include "tests/support/windowdriver.h"

#include <QDialog>
#include <QDir>
#include <QFile>
#include <QIODevice>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLineEdit>
#include <QMessageBox>
#include <QObject>
#include <QRegularExpression>
#include <QString>
#include <QTableView>
#include <QTemporaryDir>

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

namespace coalescope::test {

/// From the builder to the gradebook. tests/web hands in from a web page.
class HomeworkTest : public QObject {
    Q_OBJECT

    const QString m_lesson = asQString(sourcePath("tests/data/homework/lesson.coalescope"));
    const std::string m_handIn = fileText(sourcePath("tests/data/homework/hand-in.json"));

    std::string handInWith(const char* before, const char* after) const
    {
        return asQString(m_handIn).replace(before, after).toStdString();
    }

    static void build(WindowDriver& teacher)
    {
        teacher.press("Ctrl+Shift+B");
        teacher.type("Lesson title", "Week 3");
        teacher.paste("Index", "threadIdx.x * 2");
        teacher.click("Add the window's scenario");
        teacher.choose("Task", "Predict");
        teacher.type("Explanation", "Secret");
        teacher.click("Add the window's scenario");
        teacher.choose("Task", "Challenge");
        teacher.type("Goals", "cost <= 4");
        teacher.type("Points", "3");
        teacher.onFileDialog(teacher.folder.filePath("lesson.coalescope"));
        teacher.click("Save the lesson");
        teacher.onFileDialog(teacher.folder.filePath("assignment.coalescope"));
        teacher.click("Save as assignment…");
    }

private slots:
    void anAssignmentGoesFromTheBuilderToTheGradebook()
    {
        WindowDriver teacher;
        build(teacher);
        const QString assignment = teacher.folder.filePath("assignment.coalescope");
        QVERIFY(!asQString(fileText(assignment.toStdString())).contains(QRegularExpression("Secret|\"answer\"")));
        QDir(teacher.folder.path()).mkdir("class");
        {
            WindowDriver student;
            student.drop(assignment);
            student.type("Your name", "Student 2");
            student.type("Your answer", "8");
            QVERIFY(!student.shows("Reveal") && !student.picture().contains("8 sectors"));
            student.click("Next page");
            VERIFY_CONTAINS(student.label("Lesson heading"), "3 points");
            student.paste("Index", "threadIdx.x");
        }
        WindowDriver student;
        student.drop(assignment);
        QCOMPARE(student.scenario().input.pattern.index, "threadIdx.x");
        student.onFileDialog(teacher.folder.filePath("class/2.json"));
        student.click("Hand in…");
        teacher.write("class/3.json", "{");

        teacher.onDialog([&](QDialog*) {
            teacher.onFileDialog(teacher.folder.filePath("lesson.coalescope"));
            teacher.click("Lesson…");
            teacher.onFileDialog(teacher.folder.filePath("class"));
            teacher.click("Hand-ins…");
            teacher.message = teacher.find<QTableView>("Tasks")->model()->index(1, 2).data().toString();
            teacher.onFileDialog(teacher.folder.filePath("grades.csv"));
            teacher.click("Save as CSV…");
            teacher.find<QTableView>("Tasks")->window()->close();
        });
        teacher.trigger("Grade hand-ins");
        QCOMPARE(teacher.message, "100%");
        VERIFY_CONTAINS(fileText(teacher.folder.filePath("grades.csv").toStdString()),
                        "Name,Total,Out of,Page 1,Page 2,Status,File,Remark\nStudent "
                        "2,4,4,1,3,graded,2.json,\n,,4,,,damaged,3.json,");
    }

    void aStudentGoesOnFromAHandInAndLosesNothingByLookingAround()
    {
        WindowDriver student;
        const QString assignment = student.folder.filePath("assignment.coalescope");
        QCOMPARE(runProgram({"assign", m_lesson, "-o", assignment}).status, 0);
        student.drop(assignment);
        student.onFileDialog(asQString(sourcePath("tests/data/homework/hand-in.json")));
        student.trigger("Continue from a hand-in");
        QCOMPARE(student.find<QLineEdit>("Your answer")->text(), "8");
        student.onFileDialog(student.folder.filePath("kept.coalescope"));
        student.press("Ctrl+S");
        QVERIFY(student.shows("Your name") && !student.picture().contains("8 sectors"));
        for (int page = 1; page < 4; ++page)
            student.click("Next page");
        student.choose("GPU", "classroom");
        student.onFileDialog(student.folder.filePath("again.json"));
        student.click("Hand in…");
        const QJsonDocument book
            = runProgram({"grade", m_lesson, student.folder.filePath("again.json"), "--json"}).json();
        QCOMPARE(book["students"][0]["total"].toInt(), 15);
    }

    void everyFileGetsARowAndNoScoreIsTrusted()
    {
        const QTemporaryDir folder;
        const std::vector<std::tuple<std::string, const char*, int>> files{
            {m_handIn, "graded", 15},
            {handInWith("Student 1", " student  1"), "duplicate", -1},
            {handInWith("\"assignment\": \"", "\"assignment\": \"0"), "foreign", -1},
            {m_handIn.substr(0, 150), "damaged", -1},
            {fileText(m_lesson.toStdString()), "damaged", -1},
            {asQString(handInWith("Student 1\"", "A\", \"score\": 15")).replace("\"8\"", "\"9\"").toStdString(),
             "graded", 13},
            {asQString(handInWith("Student 1", "B")).replace("31 - threadIdx.x", "0").toStdString(), "graded", 7},
            {asQString(handInWith("Student 1", "C")).replace("31 - threadIdx.x", "threadIdx.x +").toStdString(),
             "graded", 7},
            {"\xEF\xBB\xBF" + handInWith("Student 1", "=1+1"), "graded", 15}};
        for (int number = 0; const auto& [text, status, total] : files) {
            QFile file(folder.filePath(QString("%1.json").arg(number++)));
            QVERIFY(file.open(QIODevice::WriteOnly) && file.write(text.c_str()) > 0);
        }
        const QJsonDocument book = runProgram({"grade", m_lesson, folder.path(), "--json"}).json();
        for (int row = 0; const auto& [text, status, total] : files) {
            QCOMPARE(book["students"][row]["status"].toString(), status);
            QCOMPARE(book["students"][row++]["total"].toInt(-1), total);
        }
        VERIFY_CONTAINS(book["students"][1]["remark"].toString(), "would get 15");
        QCOMPARE(book["tasks"][0]["share"].toDouble(), 0.8);
        QCOMPARE(book["tasks"][3]["share"].toDouble(), 0.6);
        VERIFY_CONTAINS(runProgram({"grade", m_lesson, folder.path(), "--csv"}).out,
                        "\n\"'=1+1\",15,15,2,1,4,8,graded,");

        const QString assignment = folder.filePath("assignment.coalescope");
        QCOMPARE(runProgram({"assign", m_lesson, "-o", assignment}).status, 0);
        VERIFY_CONTAINS(runProgram({"grade", assignment, folder.path()}).errors, "has no answers");
    }

    void theCoursesSolutionsPassItsAssignments()
    {
        for (const Lesson& lesson : builtInLessons()) {
            if (std::ranges::none_of(lesson.pages, &LessonPage::hasTask))
                continue;
            const std::string text = writeLesson(assignmentOf(lesson));
            QVERIFY(!asQString(text).contains(
                QRegularExpression(R"re("(answer|right|why|solution|explanation|notes)":)re")));
            const Lesson assignment = readLesson(text);
            QCOMPARE(fingerprintOf(assignment), fingerprintOf(lesson));
            for (std::size_t page = 0; page < lesson.pages.size(); ++page) {
                if (const auto& solution = lesson.pages[page].solution)
                    QVERIFY2(judgeChallenge(assignment.pages[page], *solution).met, lesson.id.c_str());
            }
        }
    }
};

COALESCOPE_SUITE(HomeworkTest)

} // namespace coalescope::test

#include "homeworktest.moc"
