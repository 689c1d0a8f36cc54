#include "model/advice/advice.h"
#include "model/scenario/headers.h"
#include "model/scenario/opening.h"
#include "model/scenario/scenariofile.h"
#include "tests/support/scenarios.h"

#include <QByteArray>
#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QIODevice>
#include <QObject>
#include <QString>
#include <QTemporaryDir>

#include <string>
#include <vector>

namespace coalescope::test {

class HeadersTest : public QObject {
    Q_OBJECT

    std::string write(const QString& name, const QByteArray& text) const
    {
        QFile file(m_folder.filePath(name));
        if (!QDir().mkpath(QFileInfo(file).path()) || !file.open(QIODevice::WriteOnly) || file.write(text) < 0)
            failTest(file.errorString());
        return file.fileName().toStdString();
    }

    static Report reportOf(const Scenario& scenario)
    {
        return prepareWorkload(scenario.input, scenario.gpu)->analyze();
    }

    static QByteArray kernelAfter(const QByteArray& includes)
    {
        return "// launch: grid=1 block=32\n" + includes
            + "\n__global__ void k(float* a) { a[threadIdx.x * STEP] = 0; }\n";
    }

    QTemporaryDir m_folder;

private slots:
    void aHeaderBesideItsIncluderComesBeforeAFolder()
    {
        write("lib/step.h", "#define STEP 2\n");
        write("lib/deep/outer.h", "#include \"step.h\"\n#include \"../deep/outer.h\"\n");
        write("lib/deep/step.h", "#define STEP 4\n");
        Scenario scenario = kernelScenario(kernelAfter("#include <deep/outer.h>").toStdString());
        scenario.input.kernelOptions.context.headers
            = readHeaders(scenario.input.source, {}, {m_folder.filePath("lib").toStdString()});
        QCOMPARE(reportOf(scenario).totals.sum().sectors, 16U);
    }

    void aSavedScenarioCarriesItsHeadersAndOpensNone()
    {
        write("step.h", "#define STEP 2\n");
        Scenario scenario = openInput(Input::fromPath(write("k.cu", kernelAfter("#include \"step.h\"")))).scenario;
        const std::string folder = m_folder.path().toStdString();
        const std::string saved = write("a.coalescope", QByteArray::fromStdString(writeScenario(scenario, folder)));
        write("step.h", "#define STEP 8\n");
        QCOMPARE(reportOf(openInput(Input::fromPath(saved)).scenario).totals.sum().sectors, 8U);

        scenario.input.kernelOptions.context = {};
        const std::string bare = writeScenario(scenario, folder);
        VERIFY_CONTAINS(bare, "\"version\": 1");
        const Report report
            = reportOf(openInput(Input::fromPath(write("b.coalescope", QByteArray::fromStdString(bare)))).scenario);
        QVERIFY(!report.exact());
        QCOMPARE(report.warnings.front().subject.name, "step.h");
    }

    void aHeaderWithoutAGuardIsReadEachTime()
    {
        Scenario scenario = kernelScenario(
            "// launch: grid=1 block=32\n__global__ void k(float* a) {\n#define S 1\n#include \"s.inc\"\n"
            "#undef S\n#define S 32\n#include \"s.inc\"\n}\n");
        scenario.input.kernelOptions.context.headers = {{"s.inc", "a[threadIdx.x * S] = 1;\n"}};
        QCOMPARE(reportOf(scenario).totals.sum().sectors, 4U + 32);
        scenario.input.kernelOptions.context.headers["s.inc"].insert(0, "#pragma once\n");
        QCOMPARE(reportOf(scenario).totals.sum().sectors, 4U);
    }

    void theSourcesOwnKernelComesFirst()
    {
        Scenario scenario = kernelScenario(kernelAfter("#include \"h.h\"").toStdString());
        scenario.input.kernelOptions.context.headers = {{"h.h",
                                                         "#define STEP 1\n__global__ void init(float* p) { p[0] = 0; "
                                                         "}\nvoid setUp(float* p) { init<<<1, 32>>>(p); }\n"}};
        QCOMPARE(reportOf(scenario).accesses.at(0).kernel, "k");
    }

    void version2StillOpens()
    {
        const Scenario scenario = readScenario(fileText(sourcePath("tests/data/scenarios/version-2.coalescope")));
        // The header doubles the macro's 2.
        QCOMPARE(reportOf(scenario).totals.sum().sectors, 16U);
        VERIFY_CONTAINS(writeScenario(scenario), "\"version\": 2");
        QVERIFY(readScenario(writeScenario(scenario)) == scenario);
    }

    void aFixRewritesTheSourceAndNeverAHeader()
    {
        const std::string kernel = "// launch: grid=1 block=32\n#include \"h.h\"\n__global__ void k() { __shared__ "
                                   "float tile[SIDE][32]; tile[threadIdx.x][0] = 0; }\n";
        Scenario scenario = kernelScenario(kernel);
        scenario.input.kernelOptions.context.headers = {{"h.h", "#define SIDE 32\n"}};
        const std::vector<Fix> fixes = suggestFixes(scenario.input, {scenario.gpu});
        QVERIFY(!fixes.empty());
        for (const Fix& fix : fixes)
            QVERIFY(fix.costs[0].after.sum().conflicts() == 0 && fix.source.find("#define SIDE") == std::string::npos);

        scenario.input.kernelOptions.context.headers = {{"h.h", kernel}};
        scenario.input.source = "// launch: grid=1 block=32\n#define SIDE 32\n#include \"h.h\"\n";
        std::vector<std::string> declined;
        QVERIFY(suggestFixes(scenario.input, {scenario.gpu}, {}, {}, &declined).empty());
        VERIFY_CONTAINS(declined.at(0), "header");
    }
};

COALESCOPE_SUITE(HeadersTest)

} // namespace coalescope::test

#include "headerstest.moc"
