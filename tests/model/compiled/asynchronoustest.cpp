#include "tests/model/kernel/kernels.h"
#include "tests/support/suites.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace coalescope::test {

/// Single copies and fragments against the counters of an H100.
class AsynchronousTest : public QObject {
    Q_OBJECT

    static std::vector<nlohmann::json> recordsOf(const std::string& name)
    {
        std::vector<nlohmann::json> records;
        std::istringstream lines(fileText(sourcePath("tests/data/h100/async/" + name)));
        for (std::string line; std::getline(lines, line);)
            records.push_back(nlohmann::json::parse(line));
        return records;
    }

private slots:
    void aCopyIsEqualOrALowerBoundThatSaysSo()
    {
        int exact = 0;
        for (const nlohmann::json& record : recordsOf("copies.jsonl")) {
            const std::string body
                = fmt::format(R"(__shared__ __align__(128) char s[32768];
                {} asm("cp.async.{}.shared.global [%0], [%1], {};"
                    :: "r"((unsigned)__cvta_generic_to_shared(s + to[t])), "l"(out + from[t]));)",
                              record["from"].dump().find('-') == std::string::npos ? "" : "if (from[t] >= 0)",
                              record["skips_l1"] ? "cg" : "ca", record["width"].get<int>());
            const Counted counted(oneWarpKernel(body,
                                                fmt::format("__constant__ int from[] = {{{}}}, to[] = {{{}}};",
                                                            fmt::join(record["from"].get<std::vector<int>>(), ","),
                                                            fmt::join(record["to"].get<std::vector<int>>(), ","))));
            const std::uint64_t ours = counted.total(Space::Shared, Operation::Store).wavefronts;
            const std::uint64_t measured = record["measured"]["wavefronts"];
            const bool isBound = counted.warnings().contains("lower bound");
            QVERIFY2(isBound ? ours <= measured : ours == measured, record.dump().c_str());
            exact += !isBound;
        }
        QVERIFY2(exact >= 120, qPrintable(QString::number(exact)));
    }

    /// An H100 counted 7 wavefronts for this, where one warp's copy needs 4.
    void aWideCopyThatWarpsSkipIsALowerBound()
    {
        const std::string body = "__shared__ __align__(128) char s[4096]; if (t < 32) __pipeline_memcpy_async(s + t * "
                                 "16, out + t * 16, 16);";
        VERIFY_CONTAINS(Counted(oneWarpKernel(body), {.block = Dim3{128}}).warnings(), "inexact");
    }

    void fragmentsEqualTheirCounters()
    {
        const std::vector<nlohmann::json> records = recordsOf("fragments.jsonl");
        QCOMPARE(records.size(), 352U);
        for (const nlohmann::json& record : records) {
            const std::string use = record["use"];
            const std::string type = record["type"];
            const std::string layout = record["layout"].get<std::string>() + "_major";
            const bool isFactor = use == "a" || use == "b";
            const std::string body = fmt::format(
                "__shared__ __align__(128) char tile[32768]; using namespace nvcuda::wmma;"
                "{0}* place = ({0}*){1}; fragment<{2}, {3}, {4}{5}> part; {6}, {7} / sizeof({0}){8});",
                type, record["space"] == "global" ? "out" : "tile", isFactor ? "matrix_" + use : "accumulator",
                fmt::join(record["shape"].get<std::vector<int>>(), ","),
                isFactor && type == "float" ? "precision::tf32" : type, isFactor ? ", " + layout : "",
                use == "d" ? "store_matrix_sync(place, part" : "load_matrix_sync(part, place",
                record["pitch_bytes"].get<int>(), isFactor ? "" : ", mem_" + layout);
            const Counted counted(oneWarpKernel(body));
            const Operation operation = use == "d" ? Operation::Store : Operation::Load;
            const Counts global = counted.total(Space::Global, operation);
            const Counts shared = counted.total(Space::Shared, operation);
            const nlohmann::json ours{{"global_requests", global.requests},
                                      {"sectors", global.sectors},
                                      {"shared_requests", shared.requests},
                                      {"wavefronts", shared.wavefronts}};
            QVERIFY2(ours == record["measured"], (record.dump() + " gave " + ours.dump()).c_str());
        }
    }
};

COALESCOPE_SUITE(AsynchronousTest)

} // namespace coalescope::test

#include "asynchronoustest.moc"
