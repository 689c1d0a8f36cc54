#include "app/session/files/filecontroller.h"
#include "app/window/files/opendialogs.h"
#include "tests/support/windowdriver.h"

#include <QtWidgets>

namespace coalescope::test {

class FileWindowTest : public QObject {
    Q_OBJECT

private slots:
    void savesAndOpensFromTheRecentFiles()
    {
        WindowDriver user;
        user.type("Index", "threadIdx.x * 3");
        QVERIFY(user.window.isWindowModified());
        user.onFileDialog(user.folder.filePath("größe"));
        user.press("Ctrl+S");
        QVERIFY(!user.window.isWindowModified());
        const Scenario saved = user.scenario();

        user.press("Ctrl+N");
        auto* recent = user.window.findChild<QMenu*>("Recent files");
        recent->popup({});
        VERIFY_CONTAINS(recent->actions().front()->text(), "größe.coalescope");
        QTest::keyClick(recent, Qt::Key_Down);
        QTest::keyClick(recent, Qt::Key_Return);
        QVERIFY(user.scenario() == saved);
    }

    void opensAFileThatTheDesktopSends()
    {
        WindowDriver user;
        openFilesFromTheDesktop(user.window.session().files);
        const QString path = user.folder.filePath("größe 1.coalescope");
        user.type("Index", "threadIdx.x * 3");
        user.onFileDialog(path);
        user.press("Ctrl+S");
        user.press("Ctrl+N");
        QFileOpenEvent event(path);
        QCoreApplication::sendEvent(qApp, &event);
        QCOMPARE(user.scenario().input.pattern.index, "threadIdx.x * 3");
    }

    void asksBeforeLosingChanges()
    {
        WindowDriver user;
        user.type("Index", "7");
        user.onMessage(QMessageBox::Cancel);
        QVERIFY(!user.window.close());
        user.onMessage(QMessageBox::Cancel);
        user.press("Ctrl+N");
        QCOMPARE(user.scenario().input.pattern.index, "7");
        user.onMessage(QMessageBox::Discard);
        QVERIFY(user.window.close());
    }

    void reopeningAFileThatIsSavedOnTheWayShowsWhatWasSaved()
    {
        WindowDriver user;
        const QString path = user.folder.filePath("a.coalescope");
        user.onFileDialog(path);
        user.press("Ctrl+S");
        user.type("Index", "7");
        user.onMessage(QMessageBox::Save);
        user.drop(path);
        QCOMPARE(user.scenario().input.pattern.index, "7");
    }

    void anOpenedSourceIsNotSavedOverTheScenario()
    {
        WindowDriver user;
        const QString path = user.folder.filePath("mine.coalescope");
        user.onFileDialog(path);
        user.press("Ctrl+S");
        const std::string saved = fileText(path.toStdString());
        user.drop(user.write("other.cu", "__global__ void k(float* a) { a[threadIdx.x] = 0; }"));
        QVERIFY(user.window.windowTitle().startsWith("other.cu") && !user.window.isWindowModified());
        user.onFileDialog(user.folder.filePath("other.coalescope"));
        user.press("Ctrl+S");
        QCOMPARE(fileText(path.toStdString()), saved);
        QVERIFY(QFile::exists(user.folder.filePath("other.coalescope")));
    }

    void aRefusedFileLosesNothing()
    {
        WindowDriver user;
        const Scenario before = user.scenario();
        user.onMessage(QMessageBox::Ok);
        user.drop(user.write("new.coalescope", R"({"format": "coalescope-scenario", "version": 99})"));
        VERIFY_CONTAINS(user.message, "version 99");
        user.onMessage(QMessageBox::Ok);
        user.drop(user.write("list.txt", "0\n4\neight\n12\n"));
        VERIFY_CONTAINS(user.message, "list.txt:3");
        QVERIFY(user.scenario() == before);
    }

    void aRequestFileOffersItsRequests()
    {
        WindowDriver user;
        user.drop(user.write("two.jsonl",
                             R"({"space": "global", "op": "load", "width": 4, "addresses": [0, 4], "label": "first"}
{"space": "shared", "op": "load", "width": 4, "addresses": [0, 128, 256], "label": "second"}
)"));
        VERIFY_CONTAINS(user.picture(), "3-way bank conflict");
        user.click("Requests");
        auto* list = user.find<QTreeWidget>("Trace requests");
        QCOMPARE(list->topLevelItemCount(), 2);
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->topLevelItem(0)).center());
        user.settle();
        VERIFY_CONTAINS(user.picture(), "first · request 0");
    }

    void anExportedFigureOpensAgain()
    {
        WindowDriver user;
        user.type("Index", "threadIdx.x * 5");
        for (const auto& [action, name] : {std::pair{"SVG", "a.svg"}, {"PDF", "a.pdf"}, {"PNG", "a.png"}}) {
            user.onFileDialog(user.folder.filePath(name));
            user.trigger(action);
            QVERIFY(QFileInfo(user.folder.filePath(name)).size() > 5000);
        }
        user.find("Picture")->setFocus();
        user.press("Ctrl+C");
        QCOMPARE(QApplication::clipboard()->image().width(), 1800);
        WindowDriver reader;
        reader.drop(user.folder.filePath("a.png"));
        QCOMPARE(reader.scenario().input.pattern.index, "threadIdx.x * 5");
    }

    void aSourceFileNamesTheWindowAndGoesBackOut()
    {
        WindowDriver user;
        user.drop(user.write("copy.cu", "__global__ void k(float* a) { a[threadIdx.x] = 0; }\n"));
        VERIFY_CONTAINS(user.window.windowTitle(), "copy.cu");
        const std::string wide = "a[threadIdx.x * 2] = 0; // a remark that is much too long for one line of the panel";
        user.paste("Kernel source", asQString("    " + wide));
        const QTextLayout* line = user.find<QPlainTextEdit>("Kernel source")->document()->firstBlock().layout();
        QVERIFY2(line->lineCount() > 1 && line->lineAt(1).x() > line->lineAt(0).cursorToX(4), "Wrapped code hangs");
        user.onFileDialog(user.folder.filePath("out.cu"));
        user.trigger("Kernel source");
        QCOMPARE(fileText(user.folder.filePath("out.cu").toStdString()), "    " + wide);
    }

    void remembersItsLayout()
    {
        int width = 0;
        {
            WindowDriver user;
            QSplitterHandle* handle = user.window.findChild<QSplitter*>("Columns")->handle(1);
            const int before = handle->x();
            user.drag(handle, {2, 100}, {42, 100});
            width = handle->x();
            QVERIFY(width > before);
        }
        WindowDriver user;
        QVERIFY(std::abs(user.window.findChild<QSplitter*>("Columns")->handle(1)->x() - width) < 3);
        QSettings().clear();
    }
};

COALESCOPE_SUITE(FileWindowTest)

} // namespace coalescope::test

#include "filewindowtest.moc"
