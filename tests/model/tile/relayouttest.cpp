#include "model/json/jsonfield.h"
#include "tests/support/scenarios.h"
#include "tests/support/suites.h"

#include <QObject>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>
#include <string>

namespace coalescope::test {

class RelayoutTest : public QObject {
    Q_OBJECT

    static Report reportOf(const std::string& source, const std::map<std::string, std::string>& relayouts = {})
    {
        Scenario scenario = kernelScenario(source);
        scenario.input.kernelOptions.relayouts = relayouts;
        return prepareWorkload(scenario.input, scenario.gpu)->analyze();
    }

    static std::string column(const std::string& declaration, const std::string& access)
    {
        return fmt::format("// launch: grid=1 block=32\n__device__ void put(float* p) {{ *p = 0; }}\n__global__ void "
                           "k(float* g) {{ {}; int t = threadIdx.x; {}; }}",
                           declaration, access);
    }

private slots:
    void itCostsWhatTheRewrittenKernelWasMeasuredTo()
    {
        const std::string tiled = h100Source("transpose_tiled");
        QVERIFY(reportOf(tiled, {{"tile", "pad:1"}}).totals.sum(Space::Shared)
                == reportOf(h100Source("transpose_padded")).totals.sum(Space::Shared));
        QCOMPARE(reportOf(tiled, {{"tile", "swizzle:5,0,5"}}).totals.sum().conflicts(), 0U);
        // Transposing moves the conflict from the load to the store.
        QCOMPARE(reportOf(tiled, {{"tile", "transpose:32x32"}}).totals.at(Space::Shared, Operation::Store).conflicts(),
                 64U * 32 * 31);
    }

    void itNeedsNoSubscripts()
    {
        const std::string source = column("extern __shared__ float s[]", "float* p = s + t * 32; put(p)");
        QCOMPARE(reportOf(source, {{"s", "pad:2@32"}}).totals.sum().wavefronts, 2U);
        QCOMPARE(reportOf(source, {{"s", "swizzle:3,0,5"}}).totals.sum().wavefronts, 4U);
        QCOMPARE(reportOf(source, {{"shared", "pad:4@128"}}).totals.sum().wavefronts, 1U);
        // Rows of 31 floats start off their sectors.
        QCOMPARE(reportOf(column("", "g[31 + t] = 0"), {{"g", "pad:1@31"}}).totals.sum().sectors, 5U);
    }

    void otherArraysStay()
    {
        const Report report
            = reportOf(column("__shared__ float a[32][32], b[32][32]", "a[t][0] = 0; b[t][0] = 0"), {{"a", "pad:1"}});
        QVERIFY(report.accesses.at(0).counts.wavefronts == 1 && report.accesses.at(1).counts.wavefronts == 32);
    }

    void whatItBreaksIsSaid()
    {
        const std::string source = column("__shared__ float a[32][32]", "*(float4*)&a[t][0] = float4()");
        VERIFY_CONTAINS(reportOf(source, {{"a", "pad:1"}}).warnings.at(0).cause, "misaligned");
        VERIFY_CONTAINS(reportOf(source, {{"a", "swizzle:2,0,5"}}).warnings.at(0).cause, "splits");
        VERIFY_CONTAINS(refusal([&] { reportOf(source, {{"b", "pad:1"}}); }), "the arrays are g and a");
        VERIFY_CONTAINS(refusal([&] { reportOf(source, {{"g", "pad:1"}}); }), "pad:1@WIDTH");
        VERIFY_CONTAINS(refusal([&] { reportOf(source, {{"a", "pad"}}); }), "is no change of layout");
    }

    void aTraceIsMovedByBytes()
    {
        const UserInput input{
            .kind = InputKind::Trace,
            .trace = {.text = R"({"space": "shared", "op": "load", "width": 4, "addresses": [0, 128, 256, 384]})"
                              "\n"
                              R"({"space": "global", "op": "load", "width": 4, "addresses": [124, 128]})",
                      .relayout = "pad:4@128"}};
        const auto workload = prepareWorkload(input, {});
        QVERIFY(workload->analyze().totals.sum().wavefronts == 1 && workload->analyze().totals.sum().sectors == 2);
        QCOMPARE(workload->show({.request = 0}).request().addresses[3], 396U);
    }

    void cutesSwizzleWorksInAnIndexAndInAKernel()
    {
        // Bits 5 to 7 go onto bits 0 to 2, so word 32 t lies in bank t % 8.
        for (const char* index : {"Swizzle<3,0,5>{}(threadIdx.x * 32)", "Swizzle<3,0,5>(threadIdx.x * 32)",
                                  "cute::Swizzle<3,0,5>::apply(threadIdx.x * 32)"}) {
            QCOMPARE(
                exhibitOf(patternScenario(index, "sm_90", Space::Shared)).workload->analyze().totals.sum().wavefronts,
                4U);
            QCOMPARE(
                reportOf(column("__shared__ float s[1024]", fmt::format("s[{}] = 0", index))).totals.sum().wavefronts,
                4U);
        }
        const Report report = reportOf(
            column("__shared__ float s[1024]; using Mix = cute::Swizzle<5, 0, 5>; Mix mix", "s[mix(t * 32)] = 0"));
        QVERIFY(report.exact() && report.totals.sum().wavefronts == 1);
    }
};

COALESCOPE_SUITE(RelayoutTest)

} // namespace coalescope::test

#include "relayouttest.moc"
