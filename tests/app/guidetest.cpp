#include "app/window/shell/themechoice.h"
#include "app/window/stage/stage.h"
#include "tests/support/manualcommands.h"
#include "tests/support/scenechecks.h"
#include "tests/support/windowdriver.h"
#include "views/widgets/picture/sceneview.h"

#include <QDialog>
#include <QListWidget>
#include <QSettings>
#include <QTableView>

#include <algorithm>

namespace coalescope::test {

/// Follows each guide of the manual: its steps in the window, and then its commands in the same folder.
/// docs/figures/make names a folder in COALESCOPE_PICTURES, and gets the guides' pictures there.
class GuideTest : public QObject {
    Q_OBJECT

    static constexpr QSize screenSize{1280, 720};

    static void photograph(QWidget* window, const QString& name)
    {
        const QString folder = qEnvironmentVariable("COALESCOPE_PICTURES");
        if (folder.isEmpty())
            return;
        // A message would have gone by the time that a reader looks.
        if (auto* message = window->findChild<QWidget*>("Message"))
            message->hide();
        QCoreApplication::processEvents();
        if (!window->grab().save(QDir(folder).filePath(name + ".png")))
            failTest("Cannot write a picture to " + folder);
    }

    static void openLesson(WindowDriver& user, const QString& title, const QString& picture = {})
    {
        user.onDialog([&](QDialog* dialog) {
            auto* shelf = user.find<QListWidget>("Course");
            const QListWidgetItem* lesson = shelf->findItems(title, Qt::MatchContains).front();
            if (!picture.isEmpty()) {
                waitUntil("the thumbnails", [&] { return !shelf->item(shelf->count() - 1)->icon().isNull(); });
                photograph(dialog, picture);
            }
            shelf->scrollToItem(lesson);
            QTest::mouseClick(shelf->viewport(), Qt::LeftButton, {}, shelf->visualItemRect(lesson).center());
            user.click("Open from the gallery");
        });
        user.click("Examples and lessons");
    }

    static void giveLecture(WindowDriver& user)
    {
        openLesson(user, "A warp reads a matrix", "lecture-course");
        user.press("F5");
        // The projector, whatever screen the test has.
        user.window.showNormal();
        user.window.resize(screenSize);
        for (int presses = 0; presses < 5 && !user.shows("Choice A"); ++presses)
            user.press("PgDown");
        VERIFY_CONTAINS(user.label("Lesson prompt"), "How many sectors");
        QVERIFY(!user.picture().contains("8 sectors"));
        photograph(&user.window, "lecture-question");
        user.press("PgDown");
        VERIFY_CONTAINS(user.picture(), "8 sectors");
        user.press("Esc");
        user.window.resize(screenSize);
    }

private slots:
    void initTestCase() { applyChosenTheme(); }
    void init() { QSettings().clear(); }

    void theFirstStart()
    {
        WindowDriver user(screenSize);
        user.window.welcomeNewUser();
        user.settle();
        VERIFY_CONTAINS(user.picture(), "5 sectors where 4 would do");
        photograph(&user.window, "window");
    }

    void aLectureAndItsHomework()
    {
        WindowDriver user(screenSize);
        const QDir folder(user.folder.path());
        giveLecture(user);

        openLesson(user, "An offset");
        user.onFileDialog(folder.filePath("homework.html"));
        user.trigger("Assignment as a web page");
        const std::string page = fileText(folder.filePath("homework.html").toStdString());
        user.onFileDialog(folder.filePath("homework.coalescope"));
        user.trigger("Assignment");

        user.onFileDialog(folder.filePath("homework.coalescope"));
        user.click("Open");
        user.type("Your name", "Test student");
        user.type("Your answer", "5");
        user.click("Next page");
        user.type("offset value", "8");
        photograph(&user.window, "lecture-student");
        QVERIFY(folder.mkdir("hand-ins"));
        user.onFileDialog(folder.filePath("hand-ins/hand-in Test student.json"));
        user.click("Hand in…");

        openLesson(user, "An offset");
        user.onDialog([&](QDialog* dialog) {
            dialog->resize(dialog->width(), 400);
            user.onFileDialog(folder.filePath("hand-ins"));
            user.click("Hand-ins…");
            photograph(dialog, "lecture-grades");
            user.onFileDialog(folder.filePath("hand-ins/grades.csv"));
            user.click("Save as CSV…");
            user.click("Close");
        });
        user.trigger("Grade hand-ins");
        VERIFY_CONTAINS(fileText(folder.filePath("hand-ins/grades.csv").toStdString()), "Test student,2,2,");

        const QByteArray regraded
            = runProgram({"grade", "--example", "offsets", folder.filePath("hand-ins"), "--csv"}).out.toUtf8();
        QCOMPARE(regraded.count('\n'), 2);

        QCOMPARE(runCommandsOfPage("guide-lecture.md", folder), 2);
        QVERIFY(page.find("Find an offset") != std::string::npos);
    }

    void aBankConflict()
    {
        WindowDriver user(screenSize);
        const QDir folder(user.folder.path());
        saveFilesOfPage("guide-kernel.md", folder);
        user.onFileDialog(folder.filePath("transpose.cu"));
        user.click("Open");
        VERIFY_CONTAINS(user.picture(), "32-way bank conflict");
        photograph(&user.window, "kernel-conflict");

        user.click("Suggest a fix");
        waitUntil("the fix", [&] { return user.shows("Apply Pad the rows of tile by 1 element"); });
        user.click("Apply Pad the rows of tile by 1 element");
        VERIFY_CONTAINS(user.picture(), "Conflict-free: 1 wavefront");
        photograph(&user.window, "kernel-fixed");
        user.onFileDialog(folder.filePath("fixed.cu"));
        user.trigger("Kernel source");
        VERIFY_CONTAINS(fileText(folder.filePath("fixed.cu").toStdString()), "tile[32][32 + 1]");
        VERIFY_CONTAINS(fileText(folder.filePath("transpose.cu").toStdString()), "tile[32][32];");

        QCOMPARE(runCommandsOfPage("guide-kernel.md", folder), 4);
    }

    void aFigure()
    {
        WindowDriver user(screenSize);
        const QDir folder(user.folder.path());
        user.type("Index", "threadIdx.x + 1");
        user.onDialog([&](QDialog* dialog) {
            user.choose("Format", "PDF");
            user.type("Size", "240pt");
            auto* preview = user.find<SceneView>("Preview");
            const std::vector<Hotspot>& spots = preview->scene().hotspots;
            const auto sector = std::find_if(spots.rbegin(), spots.rend(), [](const Hotspot& spot) {
                return spot.kind == Hotspot::Kind::Transfer && spot.index == 4;
            });
            if (sector == spots.rend())
                failTest("The preview has no fifth sector");
            QTest::mouseClick(preview->viewport(), Qt::LeftButton, {},
                              preview->fromScene(sector->rect.center()).toPoint());
            user.type("Note text", "4 bytes used");
            user.message = textOf(preview->scene()) + user.label("Export note");
            photograph(dialog, "figure-dialog");
            user.onFileDialog(folder.filePath("misaligned.pdf"));
            user.click("Export…");
        });
        user.trigger("Make a figure");
        VERIFY_CONTAINS(user.message, "4 bytes used");
        VERIFY_CONTAINS(user.message, "240 × ");
        VERIFY_CONTAINS(fileText(folder.filePath("misaligned.pdf").toStdString()), "/MediaBox [0 0 240");

        user.onDialog([&](QDialog*) {
            user.message = user.label("Export note");
            user.click("Close");
        });
        user.trigger("Make a figure");
        VERIFY_CONTAINS(user.message, "240 × ");

        QCOMPARE(runCommandsOfPage("guide-figure.md", folder), 3);
    }
};

COALESCOPE_SUITE(GuideTest)

} // namespace coalescope::test

#include "guidetest.moc"
