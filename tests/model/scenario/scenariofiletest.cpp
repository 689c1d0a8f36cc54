#include "model/scenario/laneedits.h"
#include "model/scenario/opening.h"
#include "model/scenario/scenariofile.h"
#include "tests/support/requests.h"
#include "tests/support/scenarios.h"

namespace coalescope::test {

class ScenarioFileTest : public QObject {
    Q_OBJECT

    /// What tests/data/scenarios/version-1.coalescope holds: something in every field.
    static Scenario everything(const std::string& folder)
    {
        Scenario scenario{"a<b> & \"50%\"", {"sm_35", {}, {true, 8}}};
        UserInput& input = scenario.input;
        input.kind = InputKind::Kernel;
        input.pattern = {Space::Shared, Operation::Load, 2, "half", "threadIdx.x * pitch", "threadIdx.x < 16", 32};
        input.patternOptions = {"p", Dim3{3, 1, 1}, Dim3{16, 2, 1}, {{"pitch", "72"}}, {{"a", {.formula = "i"}}}, true};
        input.lanes
            = {Space::Shared, Operation::Store, 1, "double", {8, std::nullopt, 0xFFFF'FFFF'FFFF'FFF0}, {{1, 64}}};
        input.source
            = "template <typename T>\n__global__ void k(T* a, const int* at) {\n\ta[at[threadIdx.x]] = 0;\n}\n";
        input.sourcePath = folder + "/kernels/k.cu";
        input.kernelOptions = {"k",
                               Dim3{2, 3, 4},
                               Dim3{64, 1, 1},
                               {{"T", "float"}, {"a", "4"}},
                               {{"at", {.formula = "i * 3"}},
                                {"b", {.kind = ArrayContents::Kind::Random, .seed = 9, .low = -2, .high = 5}},
                                {"c", {.kind = ArrayContents::Kind::List, .values = {3, 1, 4}}}},
                               true};
        input.trace = {folder + "/run.trace", {}, {"copy", Space::Global, Operation::Load, Dim3{1, 0, 0}, 3}};
        scenario.selection = {1, RequestPosition{5, 1, 2}, 77,
                              KeptRequest{stridedRequest({Space::Shared, Operation::Load, 16, 4}, 32, 16, 3), "LDSM.4",
                                          "request 77", true}};
        const UserInput pasted{.kind = InputKind::Trace,
                               .lanes = {.addresses = {4}},
                               .source = "a[0] = 1;",
                               .trace = {.text = "warp,lane,address\n0,0,0\n1,0,4"}};
        scenario.comparison = {{"", {.custom = "{\"extends\": \"gfx942\", \"banks\": 16}\n"}},
                               {"Before", {"sm_90"}, patternScenario("threadIdx.x * 2").input},
                               {"", {"sm_37", {}, {true, 8}}, pasted}};
        scenario.view = View::Caches;
        return scenario;
    }

    static Opened opened(const std::string& text) { return openInput(Input::fromBytes(text, "typed")); }

private slots:
    void aFileOfVersion1OpensWhole()
    {
        const std::string folder = sourcePath("tests/data/scenarios");
        QVERIFY(openInput(Input::fromPath(folder + "/version-1.coalescope")).scenario == everything(folder));
    }

    void savingAndOpeningChangesNothing()
    {
        const Scenario scenario = everything("/somewhere");
        const std::string text = writeScenario(scenario, "/somewhere");
        VERIFY_CONTAINS(text, R"("path": "run.trace")");
        QVERIFY(readScenario(text, "/somewhere") == scenario);
        QCOMPARE(readScenario(text, "/moved").input.trace.path, "/moved/run.trace");
    }

    void refusalsNameTheCause()
    {
        const auto read = [](const std::string& rest) {
            return refusal([&] { opened(R"({"format": "coalescope-scenario", )" + rest + "}"); });
        };
        VERIFY_CONTAINS(read(R"("version": 3)"), "version 3, from a newer Coalescope");
        VERIFY_CONTAINS(read(R"("version": 1, "input": "pattern")"), "\"pattern\" is missing");
        VERIFY_CONTAINS(read(R"("version": 1, "input": "pattern", "pattern": {"index": "0", "typ": "int"})"),
                        "\"pattern.typ\" is not a known key");
        VERIFY_CONTAINS(read(R"("version": 1, "input": "lanes", "lanes": {"addresses": [0, 1.5]})"),
                        "\"lanes.addresses[1]\" must be a whole");
        VERIFY_CONTAINS(read("\n\"version\": 1,,"), "typed:2");
    }

    void aFilesKindIsToldFromItsContent()
    {
        using Kind = Opened::Kind;
        const std::vector<std::pair<const char*, Kind>> rows{
            {"0 4 8 12", Kind::AddressList},
            {"int addr[4] = {0, 4, 8, 12};", Kind::AddressList},
            {"threadIdx.x;address\n0;0\n1;4\n", Kind::AddressList},
            {"threadIdx.x * 2", Kind::Pattern},
            {"out[threadIdx.x * 2] = 0;", Kind::Source},
            {"int i = threadIdx.x;\nb[i] += a[i + 1];", Kind::Source},
            {"a[i * 4] = b[i];", Kind::Source},
            {R"({"space": "global", "op": "load", "width": 4, "addresses": [0, 4]})", Kind::Trace},
            {R"({"extends": "sm_90", "banks": 16})", Kind::Architecture},
        };
        for (const auto& [text, kind] : rows)
            QVERIFY2(opened(text).kind == kind, text);
        VERIFY_CONTAINS(refusal([] { opened("<svg xmlns='http://www.w3.org/2000/svg'/>"); }), "carries no scenario");
    }

    void aPublishedFigureCarriesOnlyWhatItShows()
    {
        Scenario scenario = everything("/private");
        scenario.input.kind = InputKind::Pattern;
        const QString text = asQString(writeScenario(withoutIdleInputs(scenario)));
        QVERIFY(!text.contains("__global__") && !text.contains("private"));
    }

    void lanesShiftReverseAndComeBack()
    {
        LanesInput lanes{.addresses = {0, 4, 8, 12}};
        setLanesActive(lanes, 0, laneBit(1), false);
        shiftLanes(lanes, 0, laneRun(0, 3), 100);
        reverseLanes(lanes, 0, laneRun(0, 4));
        setLanesActive(lanes, 0, laneBit(1), true);
        QVERIFY(lanes.addresses == (ThreadAddresses{12, 4, 108, 100}));
    }
};

COALESCOPE_SUITE(ScenarioFileTest)

} // namespace coalescope::test

#include "scenariofiletest.moc"
