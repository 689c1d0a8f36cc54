#include "app/session/files/filecontroller.h"
#include "model/scenario/scenariofile.h"
#include "tests/support/scenarios.h"
#include "tests/support/windowdriver.h"

#include <QtWidgets>

namespace coalescope::test {

class ReloadTest : public QObject {
    Q_OBJECT

    static std::string scenarioText(const std::string& index) { return writeScenario(patternScenario(index, "sm_90")); }

    static std::string kernelText(const std::string& index)
    {
        return "// launch: grid=1 block=32\n__global__ void k(float* a)\n{\n    a[" + index + "] = 0;\n}\n";
    }

    static void overwrite(const QString& path, const std::string& text)
    {
        QFile file(path);
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(QByteArray::fromStdString(text));
    }

private slots:
    void followsEveryWayThatEditorsSave()
    {
        WindowDriver user;
        const QString path = user.write("a.coalescope", scenarioText("1"));
        user.drop(path);
        overwrite(path, scenarioText("2"));
        QTRY_COMPARE(user.scenario().input.pattern.index, "2");
        user.write("a.coalescope", scenarioText("3"));
        QTRY_COMPARE(user.scenario().input.pattern.index, "3");
        QVERIFY(QFile::rename(path, path + '~'));
        waitUntil("the file to be missed", [&] { return user.window.isWindowModified(); });
        overwrite(path, scenarioText("4"));
        QTRY_COMPARE(user.scenario().input.pattern.index, "4");
        overwrite(path, scenarioText("5"));
        QTRY_COMPARE(user.scenario().input.pattern.index, "5");
        QVERIFY(!user.window.isWindowModified());
        VERIFY_CONTAINS(user.label("Message"), "a.coalescope changed on disk and was reloaded");
        user.press("Ctrl+Z");
        QCOMPARE(user.scenario().input.pattern.index, "4");
    }

    void itsOwnSaveIsNoChange()
    {
        WindowDriver user;
        user.drop(user.write("a.coalescope", scenarioText("1")));
        user.type("Index", "2");
        user.press("Ctrl+S");
        user.type("Index", "3");
        user.onMessage(QMessageBox::Yes);
        // Writing the same bytes again makes sure that the file is looked at.
        const QString path = user.folder.filePath("a.coalescope");
        waitForSignal(user.window.session().reloader, &Reloader::examined,
                      [&] { overwrite(path, fileText(path.toStdString())); });
        QCOMPARE(user.message, "");
        QCOMPARE(user.scenario().input.pattern.index, "3");
    }

    void asksBeforeReplacingEdits()
    {
        WindowDriver user;
        user.drop(user.write("a.coalescope", scenarioText("1")));
        user.type("Index", "7");
        user.onMessage(QMessageBox::No);
        user.write("a.coalescope", scenarioText("2"));
        QTRY_VERIFY(user.message.contains("changed on disk"));
        QCOMPARE(user.scenario().input.pattern.index, "7");
        user.onMessage(QMessageBox::Yes);
        user.write("a.coalescope", scenarioText("3"));
        QTRY_COMPARE(user.scenario().input.pattern.index, "3");
        user.press("Ctrl+Z");
        QCOMPARE(user.scenario().input.pattern.index, "7");
    }

    void aBrokenFileLosesNothing()
    {
        WindowDriver user;
        user.drop(user.write("a.coalescope", scenarioText("1")));
        user.write("a.coalescope", "{\n\"format\" 3");
        QTRY_VERIFY(user.label("Message").contains("was not reloaded"));
        VERIFY_CONTAINS(user.label("Message"), "line 2");
        QCOMPARE(user.scenario().input.pattern.index, "1");
        QVERIFY(user.window.isWindowModified());
        user.write("a.coalescope", scenarioText("2"));
        QTRY_COMPARE(user.scenario().input.pattern.index, "2");
    }

    void aSourceFileReloadsAndKeepsTheLaunch()
    {
        WindowDriver user;
        user.drop(user.write("k.cu", kernelText("threadIdx.x")));
        user.type("Kernel block", "16");
        user.write("k.cu", "// first\n" + kernelText("threadIdx.x * 8") + "// last\n");
        // Each of 16 lanes has a sector of its own.
        QTRY_VERIFY(user.picture().contains("16 sectors"));

        user.find("Kernel source")->setFocus();
        user.press("Ctrl+End");
        QTest::keyClicks(user.find("Kernel source"), "// mine");
        user.onMessage(QMessageBox::No);
        user.write("k.cu", kernelText("0"));
        QTRY_VERIFY(user.message.contains("k.cu changed on disk"));
        VERIFY_CONTAINS(user.scenario().input.source, "// mine");
    }

    void aDeletedFileLeavesSomethingToSave()
    {
        WindowDriver user;
        const QString path = user.write("a.coalescope", scenarioText("1"));
        user.drop(path);
        QVERIFY(QFile::remove(path));
        QTRY_VERIFY(user.window.isWindowModified());
        user.write("a.coalescope", scenarioText("1"));
        QTRY_VERIFY(!user.window.isWindowModified());
    }

    void aScenarioCannotPullInAnotherFile()
    {
        WindowDriver user;
        Scenario scenario = kernelScenario(kernelText("0"));
        scenario.input.sourcePath = user.write("diary.txt", "private").toStdString();
        user.drop(user.write("a.coalescope", writeScenario(scenario, user.folder.path().toStdString())));
        user.onMessage(QMessageBox::Yes);
        waitForSignal(user.window.session().reloader, &Reloader::examined,
                      [&] { user.write("diary.txt", "more private"); });
        QCOMPARE(user.message, "");
        QCOMPARE(user.scenario().input.source, kernelText("0"));
    }

    void aRequestFileIsReadAgain()
    {
        const auto requests = [](const std::string& addresses) {
            return "{\"space\": \"shared\", \"op\": \"load\", \"width\": 4, \"addresses\": [" + addresses + "]}\n";
        };
        WindowDriver user;
        user.drop(user.write("r.jsonl", requests("0, 128")));
        VERIFY_CONTAINS(user.picture(), "2-way");
        user.write("r.jsonl", requests("0, 128, 256"));
        QTRY_VERIFY(user.picture().contains("3-way"));
    }
};

COALESCOPE_SUITE(ReloadTest)

} // namespace coalescope::test

#include "reloadtest.moc"
