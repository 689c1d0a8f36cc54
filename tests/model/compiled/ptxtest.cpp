#include "model/frontends/ptx/compile.h"
#include "model/text/dim3text.h"
#include "tests/model/kernel/kernels.h"
#include "tests/support/suites.h"

#include <nlohmann/json.hpp>

namespace coalescope::test {

class PtxTest : public QObject {
    Q_OBJECT

    static std::string sample(const std::string& name) { return fileText(sourcePath("tests/data/h100/ptx/" + name)); }

    static Counted countedPtx(const std::string& text,
                              const KernelOptions& options = {.grid = Dim3{1}, .block = Dim3{32}})
    {
        return Counted(compilePtx(text, options, architectureNamed("sm_90")));
    }

    /// `body` starts on line 6. It has the lane in %r0, a pointer in %rd0, and in %rd1 the lane's word there.
    static std::string entryWith(const std::string& body)
    {
        return ".version 8.0\n.target sm_90\n.visible .entry k(.param .u64 p, .param .u32 n) {\n"
               ".reg .b32 %r<9>; .reg .b64 %rd<9>; .reg .pred %p<3>;\n"
               "ld.param.u64 %rd0, [p]; mov.u32 %r0, %tid.x; mad.wide.u32 %rd1, %r0, 4, %rd0;\n"
            + body + "\nret;\n}\n";
    }

    static bool equalsCounters(const Counted& counted, const nlohmann::json& measured)
    {
        for (const Space space : {Space::Global, Space::Shared, Space::Local}) {
            for (const Operation operation : allOperations) {
                const Counts counts = counted.total(space, operation);
                const nlohmann::json::json_pointer at(fmt::format("/{}/{}", nameOf(space), nameOf(operation)));
                const nlohmann::json counters = measured.value(at, nlohmann::json{{"requests", 0}});
                if (counters["requests"] != counts.requests
                    || counters.value("sectors", counts.sectors) != counts.sectors
                    || counters.value("wavefronts", counts.wavefronts) != counts.wavefronts)
                    return false;
            }
        }
        return true;
    }

private slots:
    void launchesEqualTheirCountersOrAreNotCalledExact()
    {
        const nlohmann::json records = nlohmann::json::parse(sample("measured.json"));
        QCOMPARE(records.size(), 71U);
        for (const nlohmann::json& record : records) {
            KernelOptions options{.kernelName = record["kernel"],
                                  .grid = parseDim3(record["grid"].get<std::string>()),
                                  .block = parseDim3(record["block"].get<std::string>()),
                                  .merge = record["compiled"] == "merged",
                                  .dynamicSharedBytes = record["dynamic_shared"].get<std::uint64_t>()};
            for (const auto& [position, value] : record["set"].items())
                options.values[position] = value.dump();
            const Counted counted = countedPtx(sample(record["file"]), options);
            const bool mayDiffer = record["compiled"].get<std::string>().starts_with("differs");
            QVERIFY2(equalsCounters(counted, record["measured"])
                         || (mayDiffer && counted.warnings().contains("inexact")),
                     record.dump().c_str());
        }
    }

    void theSourceGivesNamesAndLines()
    {
        const std::string source = sample("triton_add.py");
        const Counted counted
            = countedPtx(sample("triton_add.ptx"), {.context = {.headers = {{"triton_add.py", source}}}});
        QCOMPARE(counted.kernel.sourceFile, "triton_add.py");
        QCOMPARE(counted.kernel.block.x, 128U);
        VERIFY_CONTAINS(counted.warnings(), "grid");
        const QStringList lines = asQString(source).split('\n');
        QVERIFY(!counted.kernel.sites.empty());
        for (const AccessSite& site : counted.kernel.sites)
            VERIFY_CONTAINS(lines.at(site.place.line - 1), "tl." + asQString(std::string(site.instruction.verb())));
    }

    void kernelsGoByTheirDemangledNames()
    {
        const std::string text = sample("two_instances.ptx");
        const std::vector<std::string> names = countedPtx(text).kernel.kernelNames;
        QCOMPARE(names.size(), 2U);
        VERIFY_CONTAINS(names.back(), "<");
        QCOMPARE(countedPtx(text, {.kernelName = names.back()}).kernel.name, names.back());
        VERIFY_CONTAINS(refusal([&] { countedPtx(text, {.kernelName = "other"}); }), "there is no kernel 'other'");
    }

    void anUnknownInstructionMattersOnlyIfItMayReachMemory()
    {
        const std::string store = "st.global.u32 [%rd1], %r1;";
        QCOMPARE(countedPtx(entryWith("frobnicate.b32 %r1, %r0;\n" + store)).warnings(), "");
        VERIFY_CONTAINS(countedPtx(entryWith("frobnicate.b32 %r1, [%rd1];\n" + store)).warnings(),
                        "inexact line 6, column 1: frobnicate");
        VERIFY_CONTAINS(
            countedPtx(entryWith("frobnicate.b32 %r1, %r0; mad.wide.u32 %rd1, %r1, 4, %rd0;\n" + store)).warnings(),
            "inexact");
    }

    /// ptxas 13.0 makes two 16-byte loads of the first loop. Whether it unrolls a long one depends on its size.
    void aShortWalkThroughSharedMemoryIsJoinedAcrossTrips()
    {
        const auto walkOf = [](int trips) {
            return countedPtx(
                entryWith(fmt::format(
                    ".shared .align 16 .b8 s[16384]; mov.u32 %r1, s; mad.lo.s32 %r2, %r0, 256, %r1;"
                    "mov.u32 %r3, 0; mov.u32 %r5, 0;\nL: ld.shared.u32 %r4, [%r2]; add.s32 %r5, %r5, %r4; add.s32 %r2, "
                    "%r2, 4;"
                    "add.s32 %r3, %r3, 1; setp.ne.s32 %p0, %r3, {}; @%p0 bra L;\nst.global.u32 [%rd1], %r5;",
                    trips)),
                {.grid = Dim3{1}, .block = Dim3{32}, .merge = true});
        };
        QCOMPARE(walkOf(8).total(Space::Shared, Operation::Load).requests, 2U);
        QCOMPARE(walkOf(8).warnings(), "");
        QCOMPARE(walkOf(64).total(Space::Shared, Operation::Load).requests, 64U);
        VERIFY_CONTAINS(walkOf(64).warnings(), "inexact line 7, column 4: this loop walks");
    }

    void aPointerKeepsItsAlignmentAroundALoop()
    {
        const Counted counted = countedPtx(
            entryWith(".shared .align 4 .b8 s[16384]; mov.u32 %r1, s; mad.lo.s32 %r2, %r0, 256, %r1; mov.u32 %r3, 0;"
                      "L: ld.shared.u32 %r4, [%r2]; ld.shared.u32 %r5, [%r2+4]; add.s32 %r6, %r5, %r4; st.global.u32 "
                      "[%rd1], %r6;"
                      "add.s32 %r2, %r2, 16; add.s32 %r3, %r3, 1; setp.ne.s32 %p0, %r3, 4; @%p0 bra L;"),
            {.grid = Dim3{1}, .block = Dim3{32}, .merge = true});
        QCOMPARE(counted.instructions(Space::Shared), "load 8");
    }

    /// The widths are those of ptxas 13.0.
    void aVectorThatIsHalfUsedIsLoadedInPieces()
    {
        for (const auto& [used, loads] : {std::pair("%r1, %r4, 0", "load 4, load 4"),
                                          {"%r2, %r3, 0", "load 4, load 4"},
                                          {"%r3, %r4, 0", "load 8"},
                                          {"%r1, %r2, %r4", "load 16"}}) {
            const std::string text = entryWith(
                fmt::format("mad.wide.u32 %rd2, %r0, 16, %rd0; ld.global.v4.u32 {{%r1, %r2, %r3, %r4}}, [%rd2];"
                            "mad.lo.u32 %r5, {}; st.global.u32 [%rd1], %r5;",
                            used));
            QCOMPARE(countedPtx(text, {.merge = true}).instructions(Space::Global), QString(loads) + ", store 4");
            QCOMPARE(countedPtx(text).warnings().contains("inexact"), QString(loads) != "load 16");
        }
    }

    void errorsNamePlaceAndCause()
    {
        const auto refusalOf = [](const std::string& text) { return refusal([&] { countedPtx(text); }); };
        VERIFY_CONTAINS(refusalOf(entryWith("bra nowhere;")), "line 6");
        VERIFY_CONTAINS(refusalOf(entryWith("st.global.u32 [%rd1, %r0;")), "line 6");
        VERIFY_CONTAINS(refusalOf(entryWith(std::string(100, '{'))), "64");
        VERIFY_CONTAINS(refusalOf(entryWith(".param .b64 own; frobnicate.b64 [own], %rd1;")), "belongs to a call");
        VERIFY_CONTAINS(refusalOf(".version 8.0\n.target sm_90\n"), "no kernel");
    }
};

COALESCOPE_SUITE(PtxTest)

} // namespace coalescope::test

#include "ptxtest.moc"
