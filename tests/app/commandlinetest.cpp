#include "tests/support/program.h"

#include <QTemporaryDir>

namespace coalescope::test {

class CommandLineTest : public QObject {
    Q_OBJECT

    static QString kernel(const char* name) { return asQString(sourcePath("tests/data/h100/kernels/")) + name; }

private slots:
    void adviseSaysWhatEachFixCostsInMemory()
    {
        const QString source = asQString(sourcePath("tests/data/h100/kernels/transpose_tiled.cu"));
        QJsonObject padding;
        for (const auto& fix : runProgram({"advise", source, "--json"}).json()["fixes"].toArray()) {
            if (fix.toObject()["title"] == "Set PAD to 1")
                padding = fix.toObject();
        }
        // One more float in each of 32 rows.
        QCOMPARE(padding["memory_bytes"].toInt(), 128);
        QCOMPARE(padding["memory"].toObject(), (QJsonObject{{"in_all", 128}}));
    }

    void analyzeGivesTheDocumentedJson()
    {
        const Outcome outcome = runProgram({"analyze", "--index", "threadIdx.x + 1", "--json", "--per-request"});
        QCOMPARE(outcome.errors, "");
        const QJsonDocument json = outcome.json();
        QCOMPARE(json["schema"], 1);
        QCOMPARE(json["arch"], "sm_90");
        QCOMPARE(json["exact"], true);
        QCOMPARE(json["totals"]["global"]["load"].toObject(),
                 QJsonObject({{"requests", 1},
                              {"transactions", 5},
                              {"ideal_transactions", 4},
                              {"sectors", 5},
                              {"lines", 2},
                              {"bytes_requested", 128},
                              {"bytes_moved", 160}}));
        QCOMPARE(json["accesses"][0]["width"], 4);
        QCOMPARE(json["requests"][0]["transfers"][4].toObject(), QJsonObject({{"address", 128}, {"bytes", 32}}));
    }

    void optionsShapeThePattern()
    {
        const auto with = [](const QStringList& options) {
            return runProgram(QStringList{"analyze", "--json", "--index"} + options);
        };
        QCOMPARE(with({"threadIdx.x", "--space", "shared", "--type", "float2"}).total("shared", "load", "wavefronts"),
                 2);
        QCOMPARE(with({"threadIdx.x", "--type", "float3", "--op", "store"}).total("global", "store", "sectors"), 36);
        QCOMPARE(with({"threadIdx.x", "--arch", "fermi", "--l1", "off", "--base", "4"})
                     .total("global", "load", "bytes_moved"),
                 160);
        QCOMPARE(with({"threadIdx.x * s", "--set", "s=3", "--arch", "3.5", "--bank-bytes", "8", "--space", "shared"})
                     .total("shared", "load", "conflicts"),
                 1);
        QCOMPARE(with({"threadIdx.x", "--arch", "gfx90a"}).total("global", "load", "transactions"), 4);
        QCOMPARE(with({"threadIdx.x", "--block", "16,4", "--grid", "3", "--when", "threadIdx.y < 2"})
                     .total("global", "load", "requests"),
                 3);
        QCOMPARE(with({"threadIdx.x * 64", "--op", "ldmatrix", "--type", "half"}).total("shared", "load", "wavefronts"),
                 32);
    }

    void readsStandardInput()
    {
        const Outcome list = runProgram({"analyze", "-", "--arch", "sm_12"},
                                        "[192,132,136,140,144,148,152,156,160,164,168,172,176,180,184,188]");
        VERIFY_CONTAINS(list.out, "1 transaction, 50% used. Misaligned by 4 bytes");
        const Outcome requests = runProgram({"analyze", "-", "--json", "--per-request"},
                                            fileText(sourcePath("tests/data/h100/requests.jsonl")));
        QCOMPARE(requests.json()["requests"].toArray().size(), 2411);
    }

    void kernelsGiveTheProfilersNumbers()
    {
        QCOMPARE(runProgram({"analyze", kernel("transpose_tiled.cu"), "--json"}).total("shared", "load", "wavefronts"),
                 65536);
        QCOMPARE(runProgram({"analyze", kernel("transpose_tiled.cu"), "--json", "--set", "PAD=1"})
                     .total("shared", "load", "wavefronts"),
                 2048);
        QCOMPARE(
            runProgram({"analyze", kernel("gemm_tiled.cu"), "--json", "--merge"}).total("shared", "load", "requests"),
            10240);
        const Outcome sampled = runProgram({"analyze", kernel("transpose_tiled.cu"), "--json", "--sample", "4"});
        QCOMPARE(sampled.json()["exact"], false);
        QVERIFY(!sampled.json()["warnings"].toArray().isEmpty());
        const std::string gather = "__global__ void k(float* a, const int* at) { a[at[threadIdx.x]] = 0; }";
        QCOMPARE(runProgram({"analyze", "-", "--json", "--block", "32", "--contents", "at=i * 8"}, gather)
                     .total("global", "store", "sectors"),
                 32);
    }

    void exitStatusTellsWhatWentWrong()
    {
        const std::vector<std::tuple<QStringList, int, const char*>> rows{
            {{"analyze", "--index", "threadIdx.x * 2", "--fail-below", "50"}, 0, ""},
            {{"analyze", "--index", "threadIdx.x * 2", "--fail-below", "51"}, 3, "50% efficient"},
            {{"analyze", "--index", "threadIdx.x +"}, 1, "index:1:"},
            {{"analyze", "--index", "threadIdx.x", "--base", "2"}, 1, "not aligned"},
            {{"analyze", "--index", "threadIdx.x", "--op", "atomic", "--arch", "sm_10"}, 1, "no global atomics"},
            {{"analyze", "--index", "threadIdx.x", "--set", "strid=2"}, 1, "strid"},
            {{"analyze", "missing.cu"}, 1, "missing.cu"},
            {{"analyze"}, 2, "name an input"},
            {{"analyse", "x"}, 2, "neither a command nor a file"},
            {{"analyze", "--index", "0", "--arch", "sm_91"}, 2, "sm_91"},
            {{"analyze", "--index", "0", "--block", "0"}, 2, "--block"},
            {{"analyze", "--index", "0", "--bogus"}, 2, "bogus"},
            {{"analyze", kernel("stencil5.cu"), "--type", "int"}, 2, "--type applies to"},
            {{"render", "--index", "0", "-o", "a.bmp"}, 2, "must end in"},
            {{"render", "--index", "0", "-o", "/no/such/folder/a.svg"}, 1, "cannot be written"},
#ifdef Q_OS_LINUX // the other systems always have a desktop
            {{}, 1, "no display"},
#endif
        };
        for (const auto& [arguments, status, message] : rows) {
            const Outcome outcome = runProgram(arguments);
            QVERIFY2(outcome.status == status && outcome.errors.contains(message),
                     qPrintable(arguments.join(' ') + ": " + outcome.errors));
        }
    }

    void rendersAComparisonThatOpensAgain()
    {
        const QTemporaryDir folder;
        const QString figure = folder.filePath("größe.svg");
        const Outcome outcome = runProgram(
            {"render", "--index", "threadIdx.x + 1", "--base", "128", "--arch", "sm_13,sm_20,sm_90", "-o", figure});
        QCOMPARE(outcome.errors, "");
        for (const char* line :
             {"3 transactions · 224 B moved · 57%", "256 B moved · 50%", "5 sectors · 160 B moved · 80%"})
            VERIFY_CONTAINS(fileText(figure.toStdString()), line);
        QCOMPARE(runProgram({"analyze", figure, "--json"}).total("global", "load", "bytes_moved"), 224);
    }

    void anEmptyArchitectureFileIsRefused()
    {
        const QTemporaryDir folder;
        QFile file(folder.filePath("gpu.json"));
        QVERIFY(file.open(QIODevice::WriteOnly));
        const Outcome outcome = runProgram({"analyze", "--index", "0", "--arch", file.fileName()});
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "gpu.json");
    }

    void listsTheArchitectures()
    {
        const QJsonArray list = runProgram({"archs", "--json"}).json().array();
        QCOMPARE(list.size(), 46);
        QCOMPARE(list.first()["id"], "sm_10");
        VERIFY_CONTAINS(runProgram({"--help"}).out, "--fail-below PERCENT");
    }
};

COALESCOPE_SUITE(CommandLineTest)

} // namespace coalescope::test

#include "commandlinetest.moc"
