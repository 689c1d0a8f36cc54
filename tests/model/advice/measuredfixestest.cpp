#include "tests/model/advice/inputs.h"

#include <nlohmann/json.hpp>

namespace coalescope::test {

/// The rewrites that ran on an H100: they are still what the model writes, and it predicts their counters.
class MeasuredFixesTest : public QObject {
    Q_OBJECT

    static nlohmann::json stored(const std::string& name)
    {
        return nlohmann::json::parse(fileText(sourcePath("tests/data/h100/fixes/" + name)));
    }

    static nlohmann::json countersOf(const Totals& totals)
    {
        return {{"global_load_sectors", totals.at(Space::Global, Operation::Load).sectors},
                {"global_store_sectors", totals.at(Space::Global, Operation::Store).sectors},
                {"shared_load_wavefronts", totals.at(Space::Shared, Operation::Load).wavefronts},
                {"shared_store_wavefronts", totals.at(Space::Shared, Operation::Store).wavefronts}};
    }

    static std::string rewritten(const UserInput& input, const std::vector<Fix>& fixes, const nlohmann::json& wanted)
    {
        if (wanted.contains("layout")) {
            const nlohmann::json& layout = wanted["layout"];
            const LayoutChange change{.array = layout["array"],
                                      .transposed = layout.contains("transposed"),
                                      .structs = layout.contains("tiles") ? LayoutChange::Structs::Tiles
                                                                          : LayoutChange::Structs::AsWritten,
                                      .tileElements = layout.value("tiles", 0)};
            return changeLayout(input, GpuChoice().resolve(), change).input.source;
        }
        const auto fix = std::find_if(fixes.begin(), fixes.end(),
                                      [&](const Fix& f) { return f.title == wanted["title"].get<std::string>(); });
        return fix == fixes.end() ? "no fix is titled " + wanted["title"].dump() : fix->source;
    }

private slots:
    void rewritesAndCountersAreThoseMeasured()
    {
        const nlohmann::json measured = stored("measured.json");
        std::size_t compared = 0;
        for (const nlohmann::json& entry : stored("cases.json")) {
            const std::string file = entry["file"];
            const UserInput input = storedKernel("fixes/" + file);
            UserInput compiled = input;
            compiled.kernelOptions.merge = entry.contains("merged");
            QCOMPARE(asQString(file + countersOf(totalsOf(compiled)).dump()),
                     asQString(file + measured.at(file).dump()));
            const std::vector<Fix> fixes = suggestFixes(input, {GpuChoice()});
            for (const nlohmann::json& fix : entry["fixes"]) {
                const std::string fixedFile = fix["file"];
                const UserInput fixed = storedKernel("fixes/" + fixedFile);
                QCOMPARE(asQString(rewritten(input, fixes, fix)), asQString(fixed.source));
                nlohmann::json predicted = countersOf(totalsOf(fixed));
                predicted["same_output"] = true;
                QCOMPARE(asQString(fixedFile + predicted.dump()), asQString(fixedFile + measured.at(fixedFile).dump()));
            }
            compared += 1 + entry["fixes"].size();
        }
        QCOMPARE(compared, measured.size());
    }
};

COALESCOPE_SUITE(MeasuredFixesTest)

} // namespace coalescope::test

#include "measuredfixestest.moc"
