#include "model/text/dim3text.h"
#include "tests/model/kernel/kernels.h"
#include "tests/support/scenarios.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace coalescope::test {

/// Whole kernels against the counters of an H100.
class KernelHardwareTest : public QObject {
    Q_OBJECT

    static std::vector<nlohmann::json> recordsCompiled(const std::string& how)
    {
        std::vector<nlohmann::json> records
            = nlohmann::json::parse(fileText(sourcePath("tests/data/h100/kernels/measured.json")));
        std::erase_if(records, [&](const nlohmann::json& record) {
            return !record["compiled"].get<std::string>().starts_with(how);
        });
        return records;
    }

    static Counted run(const nlohmann::json& record, bool merge)
    {
        KernelOptions options{.merge = merge};
        const nlohmann::json contents = record.value("contents", nlohmann::json::object());
        for (const auto& [array, formula] : contents.items())
            options.contents[array].formula = formula;
        const std::string file = record["file"];
        return Counted(h100Source(file.substr(0, file.rfind('.'))), options);
    }

    static nlohmann::json countersOf(const Counted& counted)
    {
        nlohmann::json counters;
        for (Space space : {Space::Global, Space::Shared}) {
            for (Operation operation : allOperations) {
                const Counts counts = counted.total(space, operation);
                if (counts.requests || operation != Operation::Atomic) {
                    counters[std::string(nameOf(space))][std::string(nameOf(operation))]
                        = {{"requests", counts.requests},
                           {space == Space::Global ? "sectors" : "wavefronts", counts.cost()}};
                }
            }
        }
        return counters;
    }

    static void verifyEqual(const nlohmann::json& record, bool merge)
    {
        const Counted counted = run(record, merge);
        QVERIFY2(countersOf(counted) == record["measured"],
                 (record.dump() + " gave " + countersOf(counted).dump()).c_str());
        QCOMPARE(counted.warnings(), "");
    }

private slots:
    void kernelsCompiledAsWrittenEqualTheirCounters()
    {
        const auto records = recordsCompiled("as written");
        QCOMPARE(records.size(), 35U);
        for (const nlohmann::json& record : records) {
            verifyEqual(record, false);
            verifyEqual(record, true);
        }
    }

    void mergedKernelsEqualTheirCountersOnceMerged()
    {
        const auto records = recordsCompiled("merged");
        QCOMPARE(records.size(), 6U);
        for (const nlohmann::json& record : records) {
            verifyEqual(record, true);
            const Counted written = run(record, false);
            QVERIFY(countersOf(written) != record["measured"]);
            VERIFY_CONTAINS(written.warnings(), "inexact");
            QVERIFY(std::any_of(written.kernel.sites.begin(), written.kernel.sites.end(),
                                [](auto& site) { return site.mergeable; }));
        }
    }

    void whatIsNotModelledChangesOneKindOfAccess()
    {
        for (const auto& [how, kind] : {std::pair("branch removed", "/global/store"),
                                        {"cp.async", "/shared/store"},
                                        {"unrolled", "/global/load"}}) {
            const nlohmann::json record = recordsCompiled(how).at(0);
            const nlohmann::json differences = nlohmann::json::diff(countersOf(run(record, true)), record["measured"]);
            QVERIFY(!differences.empty());
            for (const nlohmann::json& difference : differences)
                VERIFY_CONTAINS(difference["path"].get<std::string>(), kind);
        }
    }

    void atomicsEqualTheirCounters()
    {
        const std::string folder = sourcePath("tests/data/h100/atomics/");
        int equal = 0;
        for (const nlohmann::json& record : nlohmann::json::parse(fileText(folder + "measured.json"))) {
            KernelOptions options{.grid = parseDim3(record["grid"].get<std::string>()),
                                  .block = parseDim3(record["block"].get<std::string>())};
            for (const auto& [name, value] : record["set"].items())
                options.values[name] = value.dump();
            const Counted counted(fileText(folder + record["file"].get<std::string>()), options);
            const bool isGlobal = record["measured"].contains("global");
            const auto measured
                = record["measured"][isGlobal ? "global" : "shared"]["atomic"][isGlobal ? "transactions" : "wavefronts"]
                      .get<std::uint64_t>();
            const std::uint64_t cost
                = counted.total(isGlobal ? Space::Global : Space::Shared, Operation::Atomic).cost();
            const bool loops = record["compiled"] == "loop";
            QVERIFY2(cost == measured, fmt::format("{} gave {}", record.dump(), cost).c_str());
            QCOMPARE(counted.warnings().contains("compare-and-swap"), loops);
            ++equal;
        }
        QCOMPARE(equal, 37);
    }

    void aKernelKnownToDifferSaysSo()
    {
        VERIFY_CONTAINS(run(recordsCompiled("unrolled").at(0), true).warnings(), "different numbers of trips");
        VERIFY_CONTAINS(run(recordsCompiled("branch removed").at(0), false).warnings(),
                        "inexact line 6, column 5: both arms end with a store");
        VERIFY_CONTAINS(run(recordsCompiled("cp.async").at(0), false).warnings(),
                        "inexact line 8, column 3: lanes that are served together");
    }

    void theLargeTransposeEqualsNvidiasProfile()
    {
        const Counted counted(h100Source("transpose_tiled"), {.grid = Dim3{256, 256}, .values = {{"n", "8192"}}});
        QCOMPARE(counted.total(Space::Shared, Operation::Load).wavefronts
                     + counted.total(Space::Shared, Operation::Store).wavefronts,
                 69'206'016U);
    }
};

COALESCOPE_SUITE(KernelHardwareTest)

} // namespace coalescope::test

#include "kernelhardwaretest.moc"
