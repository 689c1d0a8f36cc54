#include "model/lessons/course.h"
#include "model/memory/catalog.h"
#include "model/memory/rules.h"
#include "model/scenario/scenariofile.h"
#include "model/workloads/findshapes.h"
#include "tests/support/requests.h"
#include "tests/support/scenarios.h"
#include "tests/support/suites.h"

#include <QObject>
#include <QString>
#include <QStringList>
#include <QTest>

#include <fmt/format.h>

#include <cstdint>
#include <string>

namespace coalescope::test {

class ShapesTest : public QObject {
    Q_OBJECT

    static QString shapesOf(const Scenario& scenario)
    {
        QStringList shapes;
        const auto workload = prepareWorkload(scenario.input, scenario.gpu);
        for (const ArrayShape& array : workload->arrayShapes())
            shapes << asQString(array.name + ' ' + array.sizeText());
        return shapes.join(", ");
    }

    static Scenario kernelOf(const std::string& launch, const std::string& body)
    {
        return kernelScenario("// launch: " + launch
                              + "\n__global__ void k(float* a, int n, int w) {\nint x = blockIdx.x * blockDim.x + "
                                "threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
                              + body + "}");
    }

private slots:
    void shapesComeFromTheIndices_data()
    {
        QTest::addColumn<QString>("launch");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("expected");
        QTest::newRow("flat") << "grid=4 block=256" << "a[x] = 0;" << "a 1,024";
        QTest::newRow("small stride") << "grid=1 block=32" << "a[3 * x] = 0;" << "a 94";
        QTest::newRow("argument") << "grid=4,2 block=16,16 n=64" << "a[y * n + x] = 0;" << "a 32 × 64";
        QTest::newRow("padded stencil") << "grid=2,2 block=8,8 n=16 w=14"
                                        << "if (x > 0 && x < w - 1) a[y * n + x] = 0;" << "a 16 × (14 + 2)";
        QTest::newRow("turned") << "grid=4,2 block=16,16 n=32" << "a[y + n * x] = 0;" << "a 64 × 32";
        QTest::newRow("constant") << "grid=4,2 block=16,16" << "a[(y << 6) + x] = 0;" << "a 32 × 64";
        QTest::newRow("guarded") << "grid=64,64 block=32,32 n=100" << "if (x < n && y < n) a[y * n + x] = 0;"
                                 << "a 100 × 100";
        QTest::newRow("pitched") << "grid=4,1 block=32,8 n=128 w=100" << "if (x < w) a[y * n + x] = 0;"
                                 << "a 8 × (100 + 28)";
        QTest::newRow("bytes") << "grid=1 block=32,8 n=256 w=1" << "((float*)((char*)a + y * n))[x] = 0;" << "a 8 × 64";
        QTest::newRow("a block a row") << "grid=10 block=32 n=32" << "a[blockIdx.x * n + threadIdx.x] = 0;"
                                       << "a 10 × 32";
        QTest::newRow("unrolled") << "grid=1 block=32" << "for (int r = 0; r < 6; ++r) a[r * 32 + x] = 0;"
                                  << "a 6 × 32";
        QTest::newRow("growing stride") << "grid=1 block=32" << "for (int s = 1; s < 32; s *= 2) a[s * x] = 0;"
                                        << "a 497";
        QTest::newRow("huge") << "grid=128,128 block=32,32 n=4096" << "for (int k = 0; k < n; ++k) a[y * n + k] += 1;"
                              << "a 4096 × 4096";
        QTest::newRow("declared") << "grid=1 block=32,32" << "__shared__ float t[32][33]; t[y][x] = 0;"
                                  << "a 0, t 32 × (32 + 1)";
        QTest::newRow("flat tile") << "grid=1 block=16,16" << "__shared__ float t[256]; t[y * 16 + x] = 0;"
                                   << "a 0, t 16 × 16";
    }

    void shapesComeFromTheIndices()
    {
        QFETCH(const QString, launch);
        QFETCH(const QString, body);
        QFETCH(const QString, expected);
        QCOMPARE(shapesOf(kernelOf(launch.toStdString(), body.toStdString())), expected);
    }

    void aGivenShapeFollowsItsParametersAndIsSaved()
    {
        Scenario scenario = kernelOf("grid=4 block=64 n=8 w=32", "if (x < n * w) a[x] = 0;");
        scenario.input.kernelOptions.shapes = {{"a", "n x w"}};
        QCOMPARE(shapesOf(scenario), "a 8 × 32");
        scenario.input.kernelOptions.values = {{"w", "16"}};
        QCOMPARE(shapesOf(scenario), "a 8 × 16");
        QVERIFY(readScenario(writeScenario(scenario)) == scenario);
        scenario.input.kernelOptions.shapes = {{"a", "rows x 4"}};
        VERIFY_CONTAINS(refusal([&] { shapesOf(scenario); }), "'rows', which is no parameter");
        for (const char* wrong : {"16", "0x4", "4x", "4x-2", "2x3x4", ""})
            VERIFY_CONTAINS(refusal([&] { checkShapeText(wrong); }), "is no shape");
    }

    /// 32 warps make 16 trips. A load of A takes 8 sectors and one of B takes 1; the store takes 8.
    void theNaiveProductOnTheClassroomGpu()
    {
        const Totals totals = exhibitOf(exampleNamed("product-naive")).workload->analyze().totals;
        QCOMPARE(totals.at(Space::Global, Operation::Load).transactions, 4608U);
        QCOMPARE(totals.at(Space::Global, Operation::Store).transactions, 256U);
    }

    void aWarpMayHaveAnyNumberOfLanes()
    {
        for (int lanes = 2; lanes <= 64; ++lanes) {
            Scenario scenario = patternScenario("threadIdx.x * 8");
            scenario.gpu.custom = fmt::format(R"({{"extends": "sm_90", "warp_size": {}}})", lanes);
            scenario.input.patternOptions.block = Dim3{100};
            const Counts counts = exhibitOf(scenario).workload->analyze().totals.sum();
            QCOMPARE(counts.requests, static_cast<std::uint64_t>((100 + lanes - 1) / lanes));
            QCOMPARE(counts.transactions, 100U);
            // Groups of 8 lanes, with a shorter one at the end.
            QCOMPARE(countRequest(scenario.gpu.resolve(),
                                  stridedRequest({Space::Shared, Operation::Store, 16}, 16, 0, lanes))
                         .wavefronts,
                     static_cast<std::uint64_t>((lanes + 7) / 8));
        }
        VERIFY_CONTAINS(refusal([] { architectureFromJson(R"({"extends": "sm_90", "warp_size": 1})"); }), "warp_size");
    }

    void everyLessonRunsOnTheClassroomGpus()
    {
        for (const LessonPage* page : builtInExamples()) {
            for (const char* gpu : {"classroom", "classroom4"}) {
                Scenario scenario = page->scenario;
                scenario.gpu = {gpu};
                const QString cause = refusal([&] { exhibitOf(scenario).workload->analyze(); });
                QVERIFY2(cause.isEmpty() || cause.contains("ldmatrix"), qPrintable(cause));
            }
        }
    }
};

COALESCOPE_SUITE(ShapesTest)

} // namespace coalescope::test

#include "shapestest.moc"
