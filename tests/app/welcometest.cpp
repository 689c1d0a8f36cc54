#include "tests/support/scenechecks.h"
#include "tests/support/windowdriver.h"
#include "views/widgets/picture/sceneview.h"

#include <QClipboard>
#include <QDialog>
#include <QMessageBox>
#include <QSettings>

namespace coalescope::test {

/// The first minute of a new user.
class WelcomeTest : public QObject {
    Q_OBJECT

    struct NewUser : WindowDriver {
        NewUser()
            : WindowDriver({1280, 720})
        {
            window.welcomeNewUser();
            settle();
        }
    };

private slots:
    void init() { QSettings().clear(); }

    void theExampleUnderTheWelcomeWorks()
    {
        NewUser user;
        QCOMPARE(user.window.size(), QSize(1280, 720));
        QVERIFY(!user.shows("Drawer") && !user.shows("Base") && !user.shows("Warps of the block"));
        user.type("offset value", "8");
        VERIFY_CONTAINS(user.picture(), "Coalesced: 4 sectors");
        user.click("Open the manual");
        QVERIFY(user.shows("Welcome") && user.shows("Page of the manual"));
    }

    void learningStartsTheCourse()
    {
        NewUser user;
        user.click("Learn coalescing");
        VERIFY_CONTAINS(user.label("Lesson heading"), "A warp reads a matrix · 1 of");
        QVERIFY(!user.shows("Welcome") && !user.shows("Drawer"));
    }

    void learningAfterMovingASliderAsksNothing()
    {
        NewUser user;
        user.type("stride value", "3");
        user.onMessage(QMessageBox::Discard);
        user.click("Learn coalescing");
        QCOMPARE(user.message, "");
        QVERIFY(user.shows("Lesson heading"));
    }

    void aPastedKernelReplacesTheExample()
    {
        NewUser user;
        user.click("Analyse my kernel");
        VERIFY_CONTAINS(user.label("Message"), "Paste your own kernel");
        const std::string source
            = "// launch: grid=1 block=32\n__global__ void f(float* a) { a[threadIdx.x * 2] = 0; }\n";
        QApplication::clipboard()->setText(asQString(source));
        user.press("Ctrl+V");
        QCOMPARE(user.scenario().input.source, source);
        VERIFY_CONTAINS(user.picture(), "8 sectors where 4 would do");
        QVERIFY(!user.shows("Welcome") && user.shows("Accesses"));
    }

    void aFigureStartsFromThePicture()
    {
        NewUser user;
        user.onDialog([&](QDialog*) {
            user.onFileDialog(user.folder.filePath("first.svg"));
            user.click("Export…");
        });
        user.click("Make a figure");
        VERIFY_CONTAINS(fileText(user.folder.filePath("first.svg").toStdString()), "5 sectors where 4 would do");
    }

    void itComesUntilItIsAnsweredAndThenFromTheHelpMenu()
    {
        NewUser first;
        first.press("Ctrl+3");
        QVERIFY(!first.shows("Welcome") && first.shows("Layouts"));
        NewUser second;
        second.click("Close the welcome");
        QVERIFY(!second.shows("Welcome") && second.shows("Drawer"));
        NewUser third;
        QVERIFY(!third.shows("Welcome"));
        third.drop(asQString(sourcePath("resources/lessons/banks.coalescope")));
        third.trigger("Welcome");
        QVERIFY(third.shows("Welcome") && !third.shows("Lesson heading"));
        VERIFY_CONTAINS(third.picture(), "5 sectors where 4 would do");
    }

    void aFoldOpensByClickOrWhenItsSettingIsInUse()
    {
        WindowDriver user;
        user.click("More settings");
        user.type("Base", "28");
        VERIFY_CONTAINS(user.picture(), "Coalesced: 4 sectors");
        user.click("More settings");
        QVERIFY(!user.shows("Base"));

        WindowDriver other;
        other.drop(other.write("few.coalescope", R"({"format": "coalescope-scenario", "version": 1, "input": "pattern",
            "pattern": {"index": "threadIdx.x", "when": "threadIdx.x < 3"}})"));
        QVERIFY(other.shows("Active when"));
    }

    void pointerOffsetsAreFoldedUnlessOneIsSet()
    {
        WindowDriver user;
        user.press("Ctrl+4");
        QVERIFY(user.shows("PAD slider") && user.shows("Pointer offsets") && !user.shows("in slider"));
        user.paste("Kernel source",
                   "// launch: grid=1 block=32 in=4\n__global__ void f(float* in) { in[threadIdx.x] = 0; }");
        VERIFY_CONTAINS(user.picture(), "5 sectors");
        user.type("in value", "32");
        VERIFY_CONTAINS(user.picture(), "Coalesced: 4 sectors");
    }

    void aMessageGoesWithItsInput()
    {
        WindowDriver user;
        user.press("Ctrl+2");
        VERIFY_CONTAINS(user.label("Message"), "table of lanes");
        user.press("Ctrl+3");
        QVERIFY(!user.shows("Message"));
    }
};

COALESCOPE_SUITE(WelcomeTest)

} // namespace coalescope::test

#include "welcometest.moc"
