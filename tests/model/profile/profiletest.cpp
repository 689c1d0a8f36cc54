#include "model/profile/kernelnames.h"
#include "model/profile/profilereport.h"
#include "model/scenario/opening.h"
#include "tests/support/scenarios.h"

#include <nlohmann/json.hpp>

namespace coalescope::test {

/// The measured values are an H100's: see tests/data/profiles.
class ProfileTest : public QObject {
    Q_OBJECT

    static Input sample(const std::string& name) { return Input::fromPath(sourcePath("tests/data/profiles/" + name)); }

    static Scenario kernelIn(const std::string& file, const std::string& name = {}, std::optional<Dim3> grid = {},
                             std::optional<Dim3> block = {}, const std::map<std::string, std::string>& values = {})
    {
        Scenario scenario = openInput(sample(file)).scenario;
        scenario.gpu = {"sm_90"};
        KernelOptions& options = scenario.input.kernelOptions;
        options = {name, grid, block, values, {}, false, options.context};
        return scenario;
    }

    static Scenario gemm() { return kernelIn("../h100/kernels/gemm_tiled.cu"); }
    static Scenario transpose() { return kernelIn("../h100/kernels/transpose_tiled.cu"); }
    static Scenario triton()
    {
        return kernelIn("triton_matmul_64_async.ptx", {}, Dim3{2}, Dim3{128},
                        {{"3", "128"}, {"4", "64"}, {"5", "128"}});
    }
    static Scenario mixed(const std::string& file, std::uint32_t blocks)
    {
        return kernelIn(file, "mixed", Dim3{blocks}, Dim3{256}, {{file.ends_with(".cu") ? "stride" : "3", "3"}});
    }

    static Json compared(const Scenario& scenario, const Input& input)
    {
        const auto workload = prepareWorkload(scenario.input, scenario.gpu);
        const Report report = workload->analyze();
        const Profile profile = openProfile(input);
        Json root;
        addProfileJson(root,
                       compareProfile(profile, chooseLaunch(profile, *workload, report), *workload, report,
                                      scenario.input.sourcePath),
                       profile);
        return root;
    }

    static QString describe(const Json& row)
    {
        const QString cause
            = row.contains("cause") ? asQString(row["cause"].get<std::string>()) + (row["certain"] ? "" : "?") : "=";
        return QString("%1 %2 %3").arg(row["measured"].dump().c_str(), row["predicted"].dump().c_str(), cause);
    }

    /// "MEASURED PREDICTED CAUSE".
    static QString row(const Json& root, const std::string& what, int line = 0)
    {
        for (const Json& entry : root[line ? "profile_lines" : "profile"]) {
            if (entry["what"] == what && entry.value("line", 0) == line)
                return describe(entry);
        }
        return "missing";
    }

    static QString differences(const Json& root)
    {
        QStringList found;
        for (const char* key : {"profile", "profile_lines"}) {
            for (const Json& entry : root[key]) {
                if (!entry["agrees"])
                    found << asQString(entry["what"].get<std::string>()) + ' ' + describe(entry);
            }
        }
        return found.join(", ");
    }

private slots:
    void aKernelAsWrittenAgreesWithEveryPage()
    {
        for (const char* file :
             {"three.metrics.txt", "three.metrics.csv", "three.metrics-de.txt", "transpose_tiled.details.txt",
              "transpose_tiled.details.csv", "transpose_tiled.source-sass.csv"}) {
            const Json root = compared(transpose(), sample(file));
            QCOMPARE(row(root, "shared load wavefronts"), "65536 65536 =");
            QCOMPARE(row(root, "shared load requests"), "2048 2048 =");
            QCOMPARE(differences(root), "");
        }
    }

    void joinedLoadsAreExplainedInTotalAndOnTheirLine()
    {
        // 128 warps make 2 trips of 64 loads. Joined, the 32 of one tile become 8 that take 2 wavefronts each.
        for (Scenario scenario : {gemm(), kernelIn("gemm_tiled.ptx", {}, Dim3{2, 2}, Dim3{32, 32}, {{"3", "64"}})}) {
            const Json root = compared(scenario, sample("gemm_tiled.source-lines.csv"));
            QCOMPARE(row(root, "shared load requests"), "10240 16384 joined");
            QCOMPARE(row(root, "shared wavefronts", 13), "12288 16384 joined");
            QCOMPARE(row(root, "global sectors", 10), "1024 1024 =");
            scenario.input.kernelOptions.merge = true;
            QCOMPARE(differences(compared(scenario, sample("gemm_tiled.source-lines.csv"))), "");
            QCOMPARE(differences(compared(scenario, sample("three.metrics.csv"))), "");
        }
    }

    void copiesAndMatricesAreCountedApart()
    {
        const Json raw = compared(triton(), sample("triton_matmul_64_async.raw.csv.xz"));
        QCOMPARE(row(raw, "shared load requests"), "64 64 =");
        QCOMPARE(row(raw, "ldmatrix requests"), "256 256 =");
        QCOMPARE(row(raw, "cp.async requests"), "192 192 =");
        QCOMPARE(row(raw, "shared store wavefronts"), "128 128 =");
        QCOMPARE(differences(raw),
                 "cp.async wavefronts 1024 768 async, shared wavefronts 2304 2048 async, "
                 "shared conflicts 256 0 async");
        QCOMPARE(differences(compared(triton(), sample("three.metrics.txt"))), "shared load requests 208 64 idle?");
        const Json lines = compared(triton(), sample("triton_matmul_64_async.source-lines.csv.xz"));
        QCOMPARE(row(lines, "shared wavefronts", 17), "1152 896 async");
        QCOMPARE(row(lines, "shared wavefronts", 18), "896 896 =");
    }

    void callsCopiesAndAtomicsOfASourceAgree()
    {
        const Scenario calls = kernelIn("calls.cu", "calls");
        const Json totals = compared(calls, sample("calls.metrics.csv"));
        QCOMPARE(row(totals, "cp.async requests"), "2 2 =");
        QCOMPARE(row(totals, "global atomic sectors"), "8 8 =");
        QCOMPARE(differences(totals), "");
        QVERIFY(!totals.contains("profile_command"));
        const Json lines = compared(calls, sample("calls.source-lines.txt.xz"));
        QCOMPARE(row(lines, "global sectors", 3), "16 16 =");
        QCOMPARE(row(lines, "global sectors", 15), "8 8 =");
        QCOMPARE(row(lines, "global sectors"), "68 68 =");
        QCOMPARE(differences(lines), "");
    }

    void anInstructionListedUnderSeveralLinesCountsOnce()
    {
        const Json source = compared(mixed("mixed.cu", 2), sample("mixed.source-lines.csv.xz"));
        QCOMPARE(row(source, "global sectors"), "462 462 =");
        QCOMPARE(row(source, "global sectors", 2), "206 206 =");
        // The compiler books both calls of get() on line 9.
        const Json compiled = compared(mixed("mixed.ptx", 2), sample("mixed.source-lines.csv.xz"));
        QCOMPARE(row(compiled, "global sectors", 9), "206 192 line?");
        QCOMPARE(row(compiled, "global sectors", 10), "0 14 line?");
    }

    void theLaunchOfTheSameSizeIsChosen()
    {
        for (const char* file : {"mixed.raw.csv.xz", "mixed.source-lines.csv.xz"}) {
            const Json root = compared(mixed("mixed.cu", 8), sample(file));
            QCOMPARE(root["profile_launch"]["number"].get<int>(), 1);
            QCOMPARE(row(root, "global sectors"), "1848 1848 =");
            QCOMPARE(row(compared(mixed("mixed.cu", 4), sample(file)), "global load sectors"), "206 412 launch");
        }
    }

    void spillsAreExplained()
    {
        const Scenario spill = kernelIn("mixed.ptx", "spill", Dim3{1}, Dim3{64}, {{"1", "2"}});
        const Json root = compared(spill, sample("mixed.raw.csv.xz"));
        QCOMPARE(row(root, "global load sectors"), "384 384 =");
        QCOMPARE(row(root, "local load sectors"), "1808 0 spills");
        QCOMPARE(row(compared(spill, sample("mixed.source-lines.csv.xz")), "local sectors", 21), "2328 0 spills?");
        VERIFY_CONTAINS(compared(spill, sample("mixed.details.txt.xz"))["profile_notes"].dump(),
                        "854 spill instructions");
    }

    void conflictsThatTheAddressesDoNotHaveAreExplained()
    {
        const Json root = compared(kernelIn("mixed.cu", "busy"), sample("mixed.raw.csv.xz"));
        QCOMPARE(row(root, "shared load conflicts"), "150890 0 traffic");
        QCOMPARE(row(root, "shared wavefronts"), "4194304 4194304 =");
    }

    void aRealConflictIsNotExplainedAway()
    {
        Scenario padded = transpose();
        padded.input.kernelOptions.relayouts = {{"tile", "pad:1"}};
        QCOMPARE(row(compared(padded, sample("three.metrics.txt")), "shared load wavefronts"), "65536 2048 unknown?");
    }

    void anotherKernelsProfileIsRefused()
    {
        VERIFY_CONTAINS(refusal([] { compared(gemm(), sample("transpose_tiled.details.csv")); }),
                        "no launch of 'gemm_tiled', only of 'transpose_tiled' (number 0)");
    }

    void anExportWithoutTheMetricsGetsACommand()
    {
        const std::string command = compared(gemm(), sample("gemm_tiled.details.txt.xz"))["profile_command"];
        VERIFY_CONTAINS(command, "--kernel-name gemm_tiled --metrics l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum,");
        VERIFY_CONTAINS(command, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum");
    }

    void instancesOfATemplateAreToldApart()
    {
        using profiling::areOtherInstances;
        QVERIFY(!areOtherInstances("void k<(int)32, (bool)1>(float *)", "ns::k<32ul, true>"));
        QVERIFY(!areOtherInstances("_Z10gemm_tiledILi32EEvPfPKfS2_i", "gemm_tiled"));
        QVERIFY(areOtherInstances("_Z10gemm_tiledILi32EEvPfPKfS2_i", "void gemm_tiled<16>(float *)"));
    }
};

COALESCOPE_SUITE(ProfileTest)

} // namespace coalescope::test

#include "profiletest.moc"
