#include "model/memory/catalog.h"
#include "model/memory/rules.h"
#include "tests/support/requests.h"
#include "tests/support/suites.h"

namespace coalescope::test {

class CatalogTest : public QObject {
    Q_OBJECT

    static QString lacks(const char* id, const Instruction& instruction)
    {
        return refusal([&] { checkInstruction(architectureNamed(id), instruction); });
    }

private slots:
    void productsAreKnownAsToolsPrintThem()
    {
        // From developer.nvidia.com/cuda-gpus and ROCm's table of GPU specifications.
        const std::map<std::string, std::string> ids{{"Tesla V100-SXM2-16GB", "sm_70"},
                                                     {"Tesla T4", "sm_75"},
                                                     {"Tesla", "sm_10"},
                                                     {"Quadro RTX 6000", "sm_75"},
                                                     {"NVIDIA RTX 6000 Ada Generation", "sm_89"},
                                                     {"NVIDIA RTX PRO 6000 Blackwell Server Edition", "sm_120"},
                                                     {"NVIDIA GeForce RTX 3080 Ti Laptop GPU", "sm_86"},
                                                     {"Jetson Nano", "sm_53"},
                                                     {"Jetson Orin Nano 8GB", "sm_87"},
                                                     {"compute_90a", "sm_90"},
                                                     {"AMD Instinct MI300X OAM", "gfx942"},
                                                     {"AMD Radeon PRO W7900", "gfx1100"}};
        for (const auto& [name, id] : ids)
            QCOMPARE(architectureNamed(name).id, id);
        for (const char* unknown : {"Tesla P9000", "NVIDIA", "GeForce 90", "RTX 6000", "A1000", "H100 Nano"})
            QVERIFY2(!findArchitecture(unknown), unknown);
    }

    void aRuleIsMeasuredOnlyWhereItWas()
    {
        for (const Architecture& gpu : builtInArchitectures()) {
            const bool isMeasured = gpu.transferRule({Space::Global})->evidence.confidence == Confidence::Measured;
            QVERIFY2(isMeasured == (gpu.id == "sm_90"), gpu.id.c_str());
        }
    }
    void knowsEveryCompilerId()
    {
        for (int n : {10, 11, 12, 13, 20, 21, 30, 35, 37, 50, 52,  53,  60,
                      61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 103, 120}) {
            const std::string id = "sm_" + std::to_string(n);
            QCOMPARE(architectureNamed(id).id, id);
            QCOMPARE(architectureNamed(std::to_string(n / 10) + "." + std::to_string(n % 10)).id, id);
        }
        for (const char* id : {"gfx906", "gfx90a", "gfx942", "gfx950"})
            QCOMPARE(architectureNamed(id).warpSize, 64);
        for (const char* id : {"gfx1100", "gfx1201"})
            QCOMPARE(architectureNamed(id).warpSize, 32);
        for (const char* name : {"9.0", "sm_90a", "hopper", "H100", "SM90", "compute_90"})
            QCOMPARE(architectureNamed(name).id, "sm_90");
        VERIFY_CONTAINS(refusal([] { architectureNamed("sm_91"); }), "no architecture 'sm_91'");
    }

    void namesWhatAGpuLacks()
    {
        VERIFY_CONTAINS(lacks("sm_10", {Space::Global, Operation::Atomic, 4}), "sm_10 has no global atomics");
        VERIFY_CONTAINS(lacks("sm_11", {Space::Shared, Operation::Atomic, 4}), "no shared atomics");
        VERIFY_CONTAINS(lacks("sm_70", {Space::Shared, Operation::Load, 16, 4}), "no ldmatrix");
        VERIFY_CONTAINS(lacks("sm_89", {Space::Shared, Operation::Store, 16, 4}), "no stmatrix");
        VERIFY_CONTAINS(lacks("sm_90", {Space::Constant, Operation::Store, 4}), "read-only");
        VERIFY_CONTAINS(lacks("sm_100", {Space::Shared, Operation::Load, 32}), "no 32-byte shared load");
        VERIFY_CONTAINS(refusal([] { architectureNamed("sm_30").withModes({true}); }), "cannot switch L1 on");
        VERIFY_CONTAINS(refusal([] { architectureNamed("sm_90").withModes({.bankBytes = 8}); }), "no 8-byte bank");
        const Request odd = stridedRequest({Space::Global, Operation::Load, 8}, 8, 4);
        VERIFY_CONTAINS(refusal([&] { checkRequest(architectureNamed("sm_90"), odd); }), "lane 0, 4, is not aligned");
    }

    void splitsByAlignmentAndByTheWidestInstruction()
    {
        const auto split = [](const char* id, Space space, int bytes, int alignment) {
            return splitAccess(architectureNamed(id), space, Operation::Load, bytes, alignment);
        };
        QVERIFY(split("sm_90", Space::Global, 12, 4) == (Split{4, 3}));
        QVERIFY(split("sm_90", Space::Global, 32, 32) == (Split{16, 2}));
        QVERIFY(split("sm_100", Space::Global, 32, 32) == (Split{32, 1}));
        QVERIFY(split("sm_13", Space::Shared, 8, 8) == (Split{4, 2}));
    }

    void aChangedCopyFollowsItsOwnSizes()
    {
        ArchitectureSizes sizes = sizesOf(architectureNamed("sm_90"));
        sizes.sectorBytes = 64;
        sizes.banks = 16;
        const Architecture gpu = architectureFromJson(changedCopyJson("sm_90", "mine", sizes));
        const Service service = serveRequest(gpu, stridedRequest({}, 4, 4));
        QCOMPARE(service.counts.transactions, 3U);
        QCOMPARE(service.counts.sectors, 5U);
        QCOMPARE(service.evidence().confidence, Confidence::Assumed);
        VERIFY_CONTAINS(service.evidence().rule, "64-byte sector");
        QCOMPARE(countRequest(gpu, stridedRequest({Space::Shared}, 4)).wavefronts, 2U);
    }

    void aBadFileNamesTheKey()
    {
        const auto read = [](const char* text) { return refusal([&] { architectureFromJson(text); }); };
        VERIFY_CONTAINS(read(R"({"extends": "sm_90", "sector_bytes": 48})"), "\"sector_bytes\" must be a power of two");
        VERIFY_CONTAINS(read(R"({"extends": "sm_90", "sectorbytes": 64})"), "\"sectorbytes\" is not a known key");
        VERIFY_CONTAINS(read("{\n\"id\": }"), "line 2");
        VERIFY_CONTAINS(read(R"({"extends": "sm_90", "sector_bytes": null})"), "\"sector_bytes\" is null");
        VERIFY_CONTAINS(read(R"({"extends": "sm_90", "l2_cache": {"line_bytes": null}})"),
                        "\"l2_cache.line_bytes\" is null");
        VERIFY_CONTAINS(read(R"({"id": "x", "rules": [{"groups": null}]})"), "\"rules[0].groups\" is null");
        VERIFY_CONTAINS(read(R"({"extends": "sm_90", "id": ""})"), "\"id\" must not be empty");
        QCOMPARE(read(R"({"extends": "sm_90", "notes": {"global": {"on": null}}})"), "");
    }

    /// docs/architectures.md names the documents.
    void cachesAreAsTheVendorsState()
    {
        for (const auto& [id, l1KiB, l2MiB] : {std::tuple("sm_60", 24, 4),
                                               {"sm_70", 128, 6},
                                               {"sm_80", 192, 40},
                                               {"sm_90", 256, 50},
                                               {"sm_100", 256, 126},
                                               {"gfx906", 16, 4},
                                               {"gfx90a", 16, 8},
                                               {"gfx942", 32, 4},
                                               {"gfx950", 32, 4},
                                               {"gfx1100", 32, 6},
                                               {"gfx1201", 32, 8}}) {
            const ArchitectureSizes sizes = sizesOf(architectureNamed(id));
            QVERIFY2(sizes.l1KiB == l1KiB && sizes.l2KiB == 1024 * l2MiB, id);
        }
    }
};

COALESCOPE_SUITE(CatalogTest)

} // namespace coalescope::test

#include "catalogtest.moc"
