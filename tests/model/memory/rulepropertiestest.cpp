#include "model/memory/catalog.h"
#include "model/memory/countcache.h"
#include "model/memory/rules.h"
#include "tests/support/requests.h"
#include "tests/support/suites.h"

namespace coalescope::test {

class RulePropertiesTest : public QObject {
    Q_OBJECT

    template <typename Check>
    static void forRandomRequests(Check check)
    {
        std::mt19937_64 random(7);
        for (const Architecture& gpu : builtInArchitectures()) {
            CountCache cache(gpu);
            for (int i = 0; i < 400 && !QTest::currentTestFailed(); ++i) {
                const Instruction instruction{allSpaces[random() % 4], allOperations[random() % 3], 1 << random() % 6};
                if (gpu.supports(instruction))
                    check(gpu, cache, randomRequest(random, instruction, gpu.warpSize));
            }
        }
    }

private slots:
    void stepsAddUpToTheCounts()
    {
        forRandomRequests([](const Architecture& gpu, CountCache&, const Request& request) {
            const Service service = serveRequest(gpu, request);
            LaneMask served = 0;
            std::uint64_t moved = 0;
            for (const Transfer& transfer : service.transfers) {
                served |= transfer.lanes;
                moved += static_cast<std::uint64_t>(transfer.bytes);
                QVERIFY(transfer.usedBytes <= transfer.bytes);
                QCOMPARE(transfer.address % static_cast<Address>(transfer.bytes), 0U);
            }
            for (const Wavefront& wavefront : service.wavefronts)
                served |= wavefront.lanes;
            QCOMPARE(served, request.mask);
            QCOMPARE(service.transfers.size(), service.counts.transactions);
            QCOMPARE(service.wavefronts.size(), service.counts.wavefronts);
            QCOMPARE(moved, service.counts.bytesMoved);
            QVERIFY(service.counts.idealCost() >= 1 && service.counts.idealCost() <= service.counts.cost());
            QVERIFY(service.counts.efficiency() <= 1);
        });
    }

    void theCacheGivesTheRulesCountsAtEveryShift()
    {
        forRandomRequests([](const Architecture& gpu, CountCache& cache, const Request& request) {
            const Counts unmoved = countRequest(gpu, request);
            for (int shift : {0, 32, 64, 96, 128, 256, 4096, shiftPeriod(gpu, request.instruction)}) {
                Request moved = request;
                for (Address& address : moved.addresses)
                    address += static_cast<Address>(shift);
                QVERIFY(cache.count(moved) == countRequest(gpu, moved));
                if (shift % shiftPeriod(gpu, request.instruction) == 0)
                    QVERIFY(countRequest(gpu, moved) == unmoved);
            }
        });
    }
};

COALESCOPE_SUITE(RulePropertiesTest)

} // namespace coalescope::test

#include "rulepropertiestest.moc"
