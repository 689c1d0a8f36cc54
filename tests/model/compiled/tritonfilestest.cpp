#include "model/inputs/triton/ttgir.h"
#include "model/scenario/choice.h"
#include "model/scenario/opening.h"
#include "model/workloads/inputtypes.h"
#include "model/workloads/workload.h"
#include "tests/support/suites.h"

#include <QDir>
#include <QTemporaryDir>

#include <fstream>

namespace coalescope::test {

class TritonFilesTest : public QObject {
    Q_OBJECT

    static std::string samplePath(const std::string& name) { return sourcePath("tests/data/h100/ptx/" + name); }

    static void addToCache(const QTemporaryDir& cache, const QString& hash, const std::string& name,
                           const std::string& metadata)
    {
        QDir(cache.path()).mkdir(hash);
        const std::string stem = cache.filePath(hash).toStdString() + '/' + name;
        std::ofstream(stem + ".ptx") << fileText(samplePath(name + ".ptx"));
        std::ofstream(stem + ".json") << metadata;
    }

private slots:
    void aKernelOfTheCacheIsChosenAndGetsItsMetadata()
    {
        const QTemporaryDir cache;
        addToCache(cache, "AAAA", "triton_add", R"({"num_warps": 4, "shared": 0})");
        addToCache(cache, "BBBB", "triton_transpose", R"({"num_warps": 4, "num_stages": 3, "shared": 4096})");
        addToCache(cache, "CCCC", "triton_transpose", R"({"num_warps": 4, "num_stages": 2, "shared": 8192})");
        const auto open = [&](const std::string& choice) {
            return openInput(Input::fromPath(cache.path().toStdString()), {}, choice).scenario.input;
        };
        VERIFY_CONTAINS(refusal([&] { open(""); }),
                        "--kernel:\n  triton_add\n  triton_transpose in BBBB with 4 warps, 3 stages");
        VERIFY_CONTAINS(refusal([&] { open("triton_transpose"); }), "does not name one kernel");
        VERIFY_CONTAINS(open("triton_add").source, ".entry triton_add");
        QCOMPARE(open("CCCC").kernelOptions.dynamicSharedBytes.value_or(0), 8192U);

        addToCache(cache, "AAAA", "triton_add", R"({"num_warps": "four"})");
        VERIFY_CONTAINS(refusal([&] { open("triton_add"); }), "triton_add.json");
    }

    void everyLayoutOfATtgirFileOpens()
    {
        for (const char* name : {"matmul_32", "matmul_64_async", "matmul_wgmma", "transpose"}) {
            const auto layouts = layoutsOfTtgir(fileText(samplePath(fmt::format("triton_{}.ttgir", name))));
            QVERIFY(layouts.size() >= 2);
            for (const TtgirLayout& layout : layouts) {
                const QString refused
                    = refusal([&] { prepareWorkload({.kind = InputKind::Tile, .tile = layout.tile}, {})->analyze(); });
                QVERIFY2(refused.isEmpty(), qPrintable(asQString(name + (' ' + layout.label)) + ": " + refused));
            }
        }
    }

    void aBufferComesWithTheAccessesThatTheFileMakes()
    {
        const Input file = Input::fromPath(samplePath("triton_matmul_64_async.ttgir"));
        const TileInput tile = openInput(file, {}, "shared1").scenario.input.tile;
        VERIFY_CONTAINS(tile.layout, "<32x64xf16, #ttg.swizzled_shared<");
        QCOMPARE(tile.type, "half");
        QCOMPARE(tile.uses.size(), 2U);
        VERIFY_CONTAINS(tile.uses[0].text, "store tensor<32x64xf16, #ttg.blocked<");
        VERIFY_CONTAINS(tile.uses[1].text, "opIdx = 1, parent = #ttg.nvidia_mma<");
    }
};

COALESCOPE_SUITE(TritonFilesTest)

} // namespace coalescope::test

#include "tritonfilestest.moc"
