#include "model/memory/catalog.h"
#include "model/memory/rules.h"
#include "tests/support/suites.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace coalescope::test {

/// Single requests against the counters of an H100.
class HardwareTest : public QObject {
    Q_OBJECT

    struct Case {
        Request request;
        nlohmann::json measured;
        std::string line;
    };

    static std::vector<Case> casesOf(const std::string& name)
    {
        std::vector<Case> cases;
        std::istringstream lines(fileText(sourcePath("tests/data/h100/" + name)));
        for (std::string line; std::getline(lines, line);) {
            const auto record = nlohmann::json::parse(line);
            const std::string op = record["op"];
            Request request;
            request.instruction = {*spaceNamed(record["space"].get<std::string>()),
                                   operationNamed(op).value_or(op == "ldmatrix" ? Operation::Load : Operation::Store),
                                   record["width"], record.value("matrices", 0)};
            for (int lane = 0; lane < 32; ++lane) {
                if (!record["addresses"][lane].is_null()) {
                    request.mask |= laneBit(lane);
                    request.addresses[lane] = record["addresses"][lane];
                }
            }
            cases.push_back({request, record["measured"], line});
        }
        return cases;
    }

private slots:
    void everyRequestEqualsItsCounters()
    {
        const std::vector<Case> cases = casesOf("requests.jsonl");
        QCOMPARE(cases.size(), 2411U);
        for (const auto& [request, measured, line] : cases) {
            const Counts counts = countRequest(architectureNamed("H100"), request);
            const nlohmann::json ours = countsWavefronts(request.instruction.space)
                ? nlohmann::json{{"wavefronts", counts.wavefronts}, {"conflicts", counts.conflicts()}}
                : nlohmann::json{{"transactions", counts.transactions}, {"l2_requests", counts.lines}};
            QVERIFY2(ours == measured, (line + " gave " + ours.dump()).c_str());
        }
    }

    void globalAtomicsAreALowerBound()
    {
        int equal = 0;
        for (const auto& [request, measured, line] : casesOf("global-atomics.jsonl")) {
            const std::uint64_t ours = countRequest(architectureNamed("H100"), request).transactions;
            QVERIFY2(ours <= measured["transactions"], line.c_str());
            equal += ours == measured["transactions"];
        }
        QCOMPARE(equal, 130);
    }
};

COALESCOPE_SUITE(HardwareTest)

} // namespace coalescope::test

#include "hardwaretest.moc"
