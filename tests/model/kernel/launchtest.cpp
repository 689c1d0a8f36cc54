#include "model/memory/rules.h"
#include "tests/model/kernel/kernels.h"
#include "tests/support/scenarios.h"

namespace coalescope::test {

class LaunchTest : public QObject {
    Q_OBJECT

private slots:
    void warpsTakeTurnsAndWaitAtBarriers()
    {
        const Counted counted(
            oneWarpKernel(
                "x[t] = 0; if (t < 32) { x[t] = 1; x[t] = 2; } if (t >= 64) return; __syncthreads(); x[t] = 3;"),
            {.block = Dim3{80}});
        QString order;
        runBlock(counted.kernel, 0, [&](const IssuedRequest& issued) {
            order += QString("w%1s%2p%3 ").arg(issued.position.warp).arg(issued.site).arg(issued.phase);
            return true;
        });
        QCOMPARE(order, "w0s0p0 w1s0p0 w2s0p0 w0s1p0 w0s2p0 w0s3p1 w1s3p1 ");
        QCOMPARE(requestsOfWarp(counted.kernel, 0, 2).at(0).request.mask, laneRun(0, 16));
        VERIFY_CONTAINS(refusal([&] { requestsOfWarp(counted.kernel, 0, 3); }), "no warp 3");
    }

    void aVisitorCanStopAnEndlessLoop()
    {
        const Kernel kernel = compileKernel(oneWarpKernel("for (;;) x[t] = 0;"), {}, architectureNamed("sm_90"));
        std::uint64_t last = 0;
        runWarp(kernel, 0, 0, [&](const IssuedRequest& issued) { return (last = issued.position.occurrence) < 9; });
        QCOMPARE(last, 9U);
        const std::atomic<bool> cancel = true;
        QVERIFY_THROWS_EXCEPTION(Cancelled, countLaunch(kernel, {&cancel}));
    }

    void totalsAreTheSumOfTheRequestsOnEveryGpu()
    {
        for (const Architecture& gpu : builtInArchitectures()) {
            for (const char* name : {"stencil5", "scan_blelloch", "nbody_tiles", "rgb_to_gray"}) {
                if (gpu.shortName.empty())
                    continue;
                const Counted counted(compileKernel(h100Source(name), {}, gpu));
                std::vector<SiteTotals> expected(counted.kernel.sites.size());
                for (std::uint64_t block = 0; block < counted.kernel.grid.volume(); ++block) {
                    for (int warp = 0; warp < counted.kernel.warpsPerBlock(); ++warp) {
                        for (const IssuedRequest& issued : requestsOfWarp(counted.kernel, block, warp)) {
                            SiteTotals& site = expected[issued.site];
                            const Counts counts = countRequest(gpu, issued.request);
                            if (!site.counts.requests || counts.excess() > site.worstCounts.excess())
                                site = {site.counts, counts, issued.position};
                            site.counts += counts;
                        }
                    }
                }
                for (std::size_t i = 0; i < expected.size(); ++i) {
                    const SiteTotals& ours = counted.launch.sites[i];
                    QVERIFY2(ours.counts == expected[i].counts && ours.worstCounts == expected[i].worstCounts
                                 && ours.worst == expected[i].worst,
                             (gpu.id + name).c_str());
                }
            }
        }
    }

    void everNewPatternsAreCountedRight()
    {
        const Counted counted(
            oneWarpKernel("int kept = t * t; for (int i = 1; i <= 20000; ++i) x[(t * i + blockIdx.x) ^ kept] = 0;"),
            {.grid = Dim3{3}});
        std::uint64_t sectors = 0;
        for (unsigned block = 0; block < 3; ++block) {
            for (unsigned i = 1; i <= 20000; ++i) {
                Request request{{Space::Global, Operation::Store}, laneRun(0, 32)};
                for (unsigned t = 0; t < 32; ++t)
                    request.addresses[t] = Address{4} * ((t * i + block) ^ (t * t));
                sectors += countRequest(*counted.kernel.gpu, request).sectors;
            }
        }
        QCOMPARE(counted.launch.sites[0].counts.sectors, sectors);
    }

    void aSampleIsScaledAndLabelled()
    {
        const Counted counted(h100Source("transpose_naive"));
        const LaunchTotals sample = countLaunch(counted.kernel, {}, 5);
        QCOMPARE(sample.blocksRun, 5U);
        QVERIFY(sample.sites[1].counts == counted.launch.sites[1].counts);
        QVERIFY(sample.warnings.at(0).clearsExact());
        QVERIFY(countLaunch(counted.kernel, {}, 64).warnings.empty());
    }

    void theFirstBlockToFailIsReported()
    {
        const std::string source = oneWarpKernel("out[n / (blockIdx.x < 700)] = 0;");
        VERIFY_CONTAINS(refusal([&] { Counted(source, {.grid = Dim3{5000}}); }), "lane 0 in block 700 divides by zero");
    }
};

COALESCOPE_SUITE(LaunchTest)

} // namespace coalescope::test

#include "launchtest.moc"
