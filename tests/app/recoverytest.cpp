#include "app/session/files/autosaver.h"
#include "app/session/files/filecontroller.h"
#include "model/scenario/scenariofile.h"
#include "tests/support/windowdriver.h"

#include <QtWidgets>

#ifdef Q_OS_UNIX
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#endif

namespace coalescope::test {

class RecoveryTest : public QObject {
    Q_OBJECT

    static QDir copyFolder()
    {
        return {QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery"};
    }

    static QStringList copies() { return copyFolder().entryList({"*.json"}); }

    static bool copyHolds(const QString& text)
    {
        return copies().size() == 1
            && asQString(fileText(copyFolder().filePath(copies().front()).toStdString())).contains(text);
    }

    static void answerRecovery(WindowDriver& user, QMessageBox::StandardButton button)
    {
        user.onMessage(button);
        user.window.session().autosaver.offerRecovery();
        user.settle();
    }

    /// A window that is destroyed without being closed leaves its copy behind.
    static void abandon(const QString& index)
    {
        WindowDriver user;
        user.type("Index", index);
        QTRY_VERIFY(copyHolds(index));
    }

    /// Saves, edits, and tries to save again under `hindrance`, which returns what ends it.
    static void failToSave(const std::function<std::function<void()>(const QString& folder)>& hindrance,
                           const QString& cause)
    {
        WindowDriver user;
        const QString path = user.folder.filePath("work.coalescope");
        user.onFileDialog(path);
        user.press("Ctrl+S");
        const std::string before = fileText(path.toStdString());
        user.type("Index", "threadIdx.x * 9");
        const auto lift = hindrance(user.folder.path());
        user.onMessage(QMessageBox::Ok);
        user.press("Ctrl+S");
        lift();
        VERIFY_CONTAINS(user.message, "work.coalescope: cannot be written");
        VERIFY_CONTAINS(user.message, cause);
        VERIFY_CONTAINS(user.message, "unchanged");
        QCOMPARE(fileText(path.toStdString()), before);
        QCOMPARE(QDir(user.folder.path()).entryList(QDir::Files), QStringList{"work.coalescope"});
        QVERIFY(user.window.isWindowModified());
    }

private slots:
    void init() { copyFolder().removeRecursively(); }

    /// The test starts itself again, as the process to be killed.
    void recoversAfterAKill()
    {
        if (const QByteArray home = qgetenv("COALESCOPE_VICTIM_DATA"); !home.isEmpty()) {
            qputenv("XDG_DATA_HOME", home);
            QCoreApplication::setApplicationName(qEnvironmentVariable("COALESCOPE_VICTIM_NAME"));
            WindowDriver victim;
            victim.type("Index", "threadIdx.x * 77");
            waitUntil("this process to be killed", [] { return false; });
        }
        QProcess victim;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("COALESCOPE_VICTIM_DATA", qEnvironmentVariable("XDG_DATA_HOME"));
        environment.insert("COALESCOPE_VICTIM_NAME", QCoreApplication::applicationName());
        victim.setProcessEnvironment(environment);
        victim.start(QCoreApplication::applicationFilePath(), {"recoverytest", "recoversAfterAKill"});
        QTRY_VERIFY_WITH_TIMEOUT(copyHolds("threadIdx.x * 77"), 50'000);
        QVERIFY2(RecoverySlot::abandoned().empty(), "A living window's copy is not offered");
        victim.kill();
        QVERIFY(victim.waitForFinished());

        WindowDriver user;
        answerRecovery(user, QMessageBox::Yes);
        VERIFY_CONTAINS(user.message, "an untitled scenario");
        QCOMPARE(user.scenario().input.pattern.index, "threadIdx.x * 77");
        QVERIFY(user.window.isWindowModified());
        QVERIFY2(copyHolds("threadIdx.x * 77"), "Recovered work is safe from a second kill at once");
    }

    void recoveredChangesKeepTheirFile()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("größe.coalescope");
        {
            WindowDriver user;
            user.onFileDialog(path);
            user.press("Ctrl+S");
            user.type("Index", "threadIdx.x +");
            QTRY_VERIFY(copyHolds("threadIdx.x +\\\""));
        }
        WindowDriver user;
        answerRecovery(user, QMessageBox::Yes);
        VERIFY_CONTAINS(user.message, "changes to größe.coalescope");
        user.press("Ctrl+S");
        QCOMPARE(readScenario(fileText(path.toStdString())).input.pattern.index, "threadIdx.x +");
        QTRY_VERIFY(copies().isEmpty());
    }

    void recoveredChangesDoNotReplaceANewerFile()
    {
        const QTemporaryDir folder;
        QFile file(folder.filePath("a.coalescope"));
        {
            WindowDriver user;
            user.onFileDialog(file.fileName());
            user.press("Ctrl+S");
            user.type("Index", "12345");
            QTRY_VERIFY(copyHolds("12345"));
        }
        QVERIFY(file.open(QIODevice::Append));
        QVERIFY(file.setFileTime(QDateTime::currentDateTime().addSecs(60), QFile::FileModificationTime));
        // A power cut can leave an empty lock.
        QVERIFY(QFile(copyFolder().filePath(copies().front() + ".lock")).open(QIODevice::WriteOnly));
        WindowDriver user;
        answerRecovery(user, QMessageBox::Yes);
        VERIFY_CONTAINS(user.message, "has changed since");
        QCOMPARE(user.scenario().input.pattern.index, "12345");
        QCOMPARE(user.window.workspace().document.path(), "");
    }

    void recoversAnIncompleteLesson()
    {
        {
            WindowDriver teacher;
            teacher.trigger("Build a lesson");
            teacher.click("Add the window's scenario");
            teacher.choose("Task", "Challenge");
            teacher.type("Page text", "No goals yet");
            QTRY_VERIFY(copyHolds("No goals yet"));
        }
        WindowDriver teacher;
        answerRecovery(teacher, QMessageBox::Yes);
        QCOMPARE(teacher.find<QPlainTextEdit>("Page text")->toPlainText(), "No goals yet");
        teacher.onMessage(QMessageBox::Ok);
        teacher.click("Save the lesson");
        VERIFY_CONTAINS(teacher.message, "Page 1 is not complete");
    }

    void laterKeepsTheCopyAndDiscardDropsIt()
    {
        abandon("12345");
        WindowDriver user;
        const Scenario before = user.scenario();
        answerRecovery(user, QMessageBox::Cancel);
        QVERIFY(copyHolds("12345"));
        answerRecovery(user, QMessageBox::No);
        QVERIFY(copies().isEmpty());
        QVERIFY(user.scenario() == before);
    }

    void closingLeavesNoCopy()
    {
        WindowDriver user;
        user.type("Index", "12345");
        QTRY_VERIFY(copyHolds("12345"));
        user.onMessage(QMessageBox::Discard);
        QVERIFY(user.window.close());
        QVERIFY(copyFolder().entryList(QDir::Files).isEmpty());
    }

    void aDamagedCopyIsKeptAndNamed()
    {
        abandon("12345");
        QVERIFY(QFile::resize(copyFolder().filePath(copies().front()), 90));
        WindowDriver user;
        answerRecovery(user, QMessageBox::Ok);
        QVERIFY(copies().isEmpty());
        VERIFY_CONTAINS(user.message, copyFolder().entryList({"*.unreadable"}).value(0, "none is left"));
    }

    void aFailingAutosaveSaysSo()
    {
        QVERIFY(copyFolder().mkpath("."));
        QVERIFY(QDir().rmdir(copyFolder().path()));
        QFile obstacle(copyFolder().path());
        QVERIFY(obstacle.open(QIODevice::WriteOnly));
        const auto tidy = qScopeGuard([&] { obstacle.remove(); });
        WindowDriver user;
        user.type("Index", "12345");
        QTRY_VERIFY(user.label("Message").contains("Autosave failed"));
    }

    void aFullDiskLeavesTheOldFileWhole()
    {
#ifdef Q_OS_UNIX
        // A cap on the size of files cuts a write short, as a full disk does.
        failToSave(
            [](const QString&) {
                rlimit usual{};
                getrlimit(RLIMIT_FSIZE, &usual);
                const rlimit tight{40, usual.rlim_max};
                std::signal(SIGXFSZ, SIG_IGN);
                setrlimit(RLIMIT_FSIZE, &tight);
                return [usual] { setrlimit(RLIMIT_FSIZE, &usual); };
            },
            "File too large");
#else
        QSKIP("This system cannot cap the size of a file");
#endif
    }

    void aReadOnlyFolderLeavesTheOldFileWhole()
    {
#ifdef Q_OS_UNIX
        failToSave(
            [](const QString& folder) {
                // Root may write anywhere, so it steps down meanwhile.
                constexpr uid_t nobody = 65534;
                const uid_t user = geteuid();
                QFile::setPermissions(folder + "/work.coalescope", QFile::Permissions::fromInt(0x6666));
                const QFile::Permissions usual = QFile::permissions(folder);
                QFile::setPermissions(folder, QFile::ReadOwner | QFile::ExeOwner | QFile::ExeGroup | QFile::ExeOther);
                if (user == 0 && seteuid(nobody) != 0)
                    failTest("Root could not step down");
                return [=] {
                    if (seteuid(user) != 0 || !QFile::setPermissions(folder, usual))
                        failTest("The folder could not be freed");
                };
            },
            "Permission denied");
#else
        QSKIP("Folders have no write permission to take away here");
#endif
    }
};

COALESCOPE_SUITE(RecoveryTest)

} // namespace coalescope::test

#include "recoverytest.moc"
