#include "app/session/compiler/installedcompiler.h"
#include "model/workloads/inputtypes.h"
#include "model/workloads/workload.h"
#include "tests/support/scenarios.h"
#include "tests/support/windowdriver.h"
#include "views/widgets/editors/codeeditor.h"

#include <QtWidgets>

#include <fmt/format.h>

namespace coalescope::test {

/// PTX in the window, and an installed compiler. What needs a real compiler is skipped where there is none.
class CompiledTest : public QObject {
    Q_OBJECT

    /// Our own front end cannot read a range-based loop over a class.
    static constexpr const char* declined = R"(// launch: grid=1 block=32
struct Once { __device__ Once begin() { return {0}; } __device__ Once end() { return {1}; } int at;
  __device__ bool operator!=(Once o) { return at != o.at; } __device__ void operator++() { ++at; }
  __device__ int operator*() { return at; } };
__global__ void k(float* x) {
  for (int i : Once{}) x[threadIdx.x * 8 + i] = 1;
})";

    static bool hasCompiler()
    {
        return !refusal([] { compiledInput(kernelScenario("#error").input, {}, {}); }).contains("no compiler");
    }

    static void useScriptAsCompiler(WindowDriver& user, const std::string& script)
    {
        const QString path = user.write("nvcc", "#!/bin/sh\n" + script);
        QFile::setPermissions(path, QFile::ReadOwner | QFile::ExeOwner);
        qputenv("COALESCOPE_COMPILER", path.toUtf8());
    }

    static void pasteKernel(WindowDriver& user, const std::string& source)
    {
        user.click("Kernel");
        user.paste("Kernel source", asQString(source));
    }

private slots:
    void cleanup() { qunsetenv("COALESCOPE_COMPILER"); }

    void ptxShowsItsSourceOrItself()
    {
        WindowDriver user;
        user.drop(asQString(sourcePath("tests/data/h100/ptx/triton_add.ptx")));
        auto* editor = user.find<CodeEditor>("Kernel source");
        const auto firstJudgedLine
            = [&] { return editor->document()->findBlockByNumber(editor->badges().begin()->first - 1).text(); };
        QVERIFY(editor->isReadOnly() && !editor->badges().empty());
        VERIFY_CONTAINS(firstJudgedLine(), "tl.load");
        user.click("PTX");
        QVERIFY(!editor->isReadOnly() && !editor->badges().empty());
        VERIFY_CONTAINS(firstJudgedLine(), "ld.global");
    }

    void aLayoutIsPickedFromAList()
    {
        WindowDriver user;
        user.onDialog([](QDialog* dialog) {
            auto* list = dialog->findChild<QListView*>({}, Qt::FindDirectChildrenOnly);
            QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                              list->visualRect(list->model()->index(1, 0)).center());
            QTest::keyClick(dialog, Qt::Key_Return);
        });
        user.drop(asQString(sourcePath("tests/data/h100/ptx/triton_matmul_64_async.ttgir")));
        VERIFY_CONTAINS(user.scenario().input.tile.layout, "32x64xf16");
        VERIFY_CONTAINS(user.picture(), "bank");
    }

    void withoutACompilerItSaysWhatToDo()
    {
        WindowDriver user;
        pasteKernel(user, declined);
        QVERIFY(!user.shows("Compile"));
        const QProcessEnvironment before = QProcessEnvironment::systemEnvironment();
        const QStringList names{"PATH", "CUDA_HOME", "CUDA_PATH"};
        for (const QString& name : names)
            qputenv(qPrintable(name), user.folder.path().toUtf8());
        user.click("Compile now");
        for (const QString& name : names)
            qputenv(qPrintable(name), before.value(name).toUtf8());
        VERIFY_CONTAINS(user.label("Kernel error"), "nvcc -ptx");
    }

    void whatWeDeclineIsCompiledOnRequest()
    {
        if (!hasCompiler())
            QSKIP("neither nvcc nor clang is installed");
        WindowDriver user;
        pasteKernel(user, declined);
        user.click("Compile now");
        VERIFY_CONTAINS(user.picture(), "32 sectors");
        QCOMPARE(user.find<CodeEditor>("Kernel source")->badges().begin()->first, 6);
        user.click("Compile");
        QCOMPARE(user.scenario().input.source, declined);

        user.paste("Kernel source", "__global__ void k(float* x) {\n  x[0] = 0;\n  x[nowhere] = 1;\n}");
        QVERIFY(user.shows("Compile") != user.shows("Compile now"));
        user.click(user.shows("Compile") ? "Compile" : "Compile now");
        VERIFY_CONTAINS(user.label("Kernel error"), "Line 3: ");
        VERIFY_CONTAINS(user.label("Kernel error"), "nowhere");
    }

    void choicesReachTheCompilerAndNamesReachNoShell()
    {
        if (!hasCompiler())
            QSKIP("neither nvcc nor clang is installed");
        const QTemporaryDir folder(QDir::tempPath() + "/a $(b), 'c'-XXXXXX");
        QFile header(folder.filePath("shape.h"));
        QVERIFY(header.open(QFile::WriteOnly)
                && header.write("struct Shape { char tag; long long rows; int step; };") > 0);
        header.close();
        Scenario scenario = kernelScenario(R"(#include "shape.h"
#include <absent/library.h>
#define PAD 0
namespace n { template <class T, int N> __global__ void k(T* x, Shape s) { x[threadIdx.x * (N + PAD + s.step)] = 1; } }
void host() { absent::call(); })");
        scenario.input.sourcePath = folder.filePath("größe;1.cu").toStdString();
        scenario.input.kernelOptions = {
            .grid = Dim3{1}, .block = Dim3{32}, .values = {{"T", "short"}, {"N", "1"}, {"PAD", "2"}, {"s.step", "5"}}};
        const Report report = prepareWorkload(compiledInput(scenario.input, {}, {}), {})->analyze();
        // 32 shorts that lie 16 bytes apart.
        QCOMPARE(report.totals.sum().sectors, 16U);
        QVERIFY(report.exact());
        VERIFY_CONTAINS(report.warnings.at(0).cause, "without absent/library.h");
    }

    void compilingIsNeverImpliedAndCanBeCancelled()
    {
#ifdef Q_OS_WIN
        QSKIP("the stand-in for a compiler is a shell script");
#endif
        WindowDriver user;
        const QString mark = user.folder.filePath("started");
        useScriptAsCompiler(user, fmt::format(": >'{}'; sleep 600", mark.toStdString()));
        pasteKernel(user, declined);
        QVERIFY(!QFile::exists(mark));
        QTest::mouseClick(user.find("Compile now"), Qt::LeftButton);
        QCOMPARE(user.find<QPushButton>("Compile now")->text(), "Cancel");
        QTRY_VERIFY(QFile::exists(mark));
        user.click("Compile now");
        QCOMPARE(user.find<QPushButton>("Compile now")->text(), "Compile");
        QCOMPARE(user.scenario().input.source, declined);
    }
};

COALESCOPE_SUITE(CompiledTest)

} // namespace coalescope::test

#include "compiledtest.moc"
