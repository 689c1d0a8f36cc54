#include "model/inputs/trace/trace.h"
#include "model/lessons/lesson.h"
#include "model/scenario/figurescenario.h"
#include "model/scenario/opening.h"
#include "model/scenario/scenariofile.h"
#include "model/workloads/workload.h"
#include "tests/support/requests.h"
#include "tests/support/suites.h"

#include <QTemporaryDir>

#include <filesystem>
#include <fstream>

#ifdef Q_OS_UNIX
#include <sys/stat.h>
#endif

namespace coalescope::test {

/// What the paths in a stranger's file can reach.
class StoredPathsTest : public QObject {
    Q_OBJECT

    /// With the path in all four places that hold one.
    static Scenario naming(const std::string& path)
    {
        const UserInput input{.kind = InputKind::Trace, .source = "a[0];", .sourcePath = path, .trace = {path}};
        return {.input = input,
                .selection = {.request = 7, .kept = KeptRequest{stridedRequest({}, 8), "LDG.E"}},
                .comparison = {{.pinned = input}}};
    }

    static Opened openedFigure(const QTemporaryDir& folder, const std::string& path)
    {
        const std::string file = folder.filePath("figure.svg").toStdString();
        std::ofstream(file) << "<svg><metadata id=\"" << figureScenarioKey << "\">" << writeScenario(naming(path))
                            << "</metadata></svg>";
        return openInput(Input::fromPath(file));
    }

private slots:
    void aPathIsDroppedByItsText_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("cause");
        const auto rows = [](const char* cause, const QStringList& paths) {
            for (const QString& path : paths)
                QTest::newRow(qPrintable(path.left(40))) << path << cause;
        };
        rows("standard input", {"-"});
        rows("a network",
             {"//host.invalid/share/a.trace", R"(\\host.invalid\share\a.trace)", R"(/\host.invalid\a)",
              R"(\/host.invalid/a)", R"(\\?\UNC\host.invalid\a)", R"(\??\UNC\host.invalid\a)", R"(\\.\pipe\a)"});
        rows("a device", {"CON", "traces/nul", R"(C:\COM1:)", "CONIN$"});
#ifdef Q_OS_UNIX
        rows("a device",
             {"/dev/absent", "/dev", "/proc/absent", "/sys/absent", "/dev/shm/../absent",
              QString("../").repeated(30) + "dev/absent"});
#endif
        rows("no possible file", {QString("a/").repeated(3000), QString("a") + QChar(0) + "b"});
    }

    void aPathIsDroppedByItsText()
    {
        QFETCH(QString, path);
        QFETCH(QString, cause);
        const std::string text = writeScenario(naming(path.toStdString()));
        for (const Opened& opened : {openedFigure({}, path.toStdString()), openInput(Input::fromBytes(text))}) {
            QVERIFY(opened.scenario == naming(""));
            QCOMPARE(opened.warnings.size(), 4U);
            VERIFY_CONTAINS(opened.warnings[1].cause, "the trace's path");
            VERIFY_CONTAINS(opened.warnings[1].cause, cause);
        }
        QVERIFY(readScenario(text, "/somewhere") == naming(""));
    }

    void anOrdinaryPathIsKept()
    {
        QVERIFY(readScenario(writeScenario(naming("../console.trace")), "/a/b") == naming("/a/console.trace"));
        QVERIFY(readScenario(writeScenario(naming("run.trace")), "/dev/shm") == naming("/dev/shm/run.trace"));
        const Opened opened = openedFigure({}, sourcePath("tests/data/traces/accelsim-5.traceg"));
        QVERIFY(opened.warnings.empty());
        QVERIFY(prepareWorkload(opened.scenario.input, {})->analyze().totals.sum().requests > 0);
    }

    void aFigureOfAStreamStillShowsItsRequest()
    {
        const Scenario scenario = openedFigure({}, "-").scenario;
        const auto workload = prepareWorkload(scenario.input, scenario.gpu);
        QVERIFY(workload->show(scenario.selection).request() == stridedRequest({}, 8));
        QCOMPARE(refusal([&] { workload->analyze(); }), "no trace is open");
    }

    void aLessonHasNoPaths()
    {
        std::string scenario = writeScenario(naming("run.trace"));
        const Lesson lesson = readLesson(R"({"format": "coalescope-lesson", "version": 1, "pages": [{"scenario": )"
                                         + scenario + R"(, "solution": {"trace": {"path": "-"}}}]})");
        QVERIFY(lesson.pages[0].scenario == withoutIdleInputs(naming("")));
        QVERIFY(lesson.pages[0].solution == lesson.pages[0].scenario);
    }

    void aPastedKernelListReadsNoFile()
    {
        const UserInput input{.kind = InputKind::Trace, .trace = {.text = "kernel-1.traceg\n"}};
        VERIFY_CONTAINS(refusal([&] { prepareWorkload(input, {})->analyze(); }), "open its file or folder");
    }

    /// Nothing writes to the pipe, so to open it would be to hang.
    void aPipeIsNeverOpened()
    {
#ifdef Q_OS_UNIX
        const QTemporaryDir folder;
        const std::string pipe = folder.filePath("kernel-1.traceg").toStdString();
        QCOMPARE(mkfifo(pipe.c_str(), 0600), 0);
        std::filesystem::create_symlink(pipe, folder.filePath("link").toStdString());
        for (const std::string& path : {pipe, std::string("kernel-1.traceg"), std::string("link")}) {
            const Opened opened = openedFigure(folder, path);
            QVERIFY(opened.scenario == naming(""));
            VERIFY_CONTAINS(opened.warnings.at(0).text(), "a device or a pipe");
        }
        const Input all = Input::fromPath(folder.path().toStdString());
        VERIFY_CONTAINS(identifyTrace(all).refusal, "holds no trace");
        std::ofstream(folder.filePath("kernelslist.g").toStdString()) << "kernel-1.traceg\n";
        VERIFY_CONTAINS(refusal([&] { identifyTrace(all); }), "only ordinary files");
#else
        QSKIP("named pipes are not files here");
#endif
    }

    void aKernelListStaysInItsFolder()
    {
        const QTemporaryDir folder;
        QDir(folder.path()).mkpath("inner/kernel");
        std::ofstream(folder.filePath("kernel-1.traceg").toStdString())
            << fileText(sourcePath("tests/data/traces/accelsim-5.traceg"));
        const std::string list = folder.filePath("inner/kernelslist.g").toStdString();
        std::ofstream(list) << "MemcpyHtoD,0x10,64\n../kernel-1.traceg\nkernel/../../kernel-1.traceg\n"
                            << folder.filePath("kernel-1.traceg").toStdString();
        QCOMPARE(identifyTrace(Input::fromPath(list)).refusal, "the kernel list names no trace file");
    }
};

COALESCOPE_SUITE(StoredPathsTest)

} // namespace coalescope::test

#include "storedpathstest.moc"
