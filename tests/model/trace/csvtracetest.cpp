#include "tests/model/trace/traces.h"

#include <fmt/format.h>

namespace coalescope::test {

class CsvTraceTest : public QObject {
    Q_OBJECT

    const std::string m_header = "thread,block,space,op,width,address\n";

    static std::string row(int thread, int block, int address)
    {
        return fmt::format("{},{},global,load,4,{}\n", thread, block, address);
    }

private slots:
    void theLogOfAnH100GivesItsCounters()
    {
        const TraceSummary summary = summaryOf(sampleTrace("h100-printf.csv"));
        QCOMPARE(warningsOf(summary), "");
        const Counts loads = summary.totals.at(Space::Global, Operation::Load);
        const Counts stores = summary.totals.at(Space::Shared, Operation::Store);
        QCOMPARE((std::array{loads.requests, loads.sectors, stores.requests, stores.wavefronts}),
                 (std::array<std::uint64_t, 4>{8, 48, 8, 24}));
    }

    void columnsAreFoundByName()
    {
        const std::string text = "sep=;\r\nRun 7;;\r\nAddress (hex);Note;R/W;Lane;Warp ID;CTA;Size;Memory space;PC\r\n"
                                 "80;x;W;1;2;\"(3, 4, 5)\";8;SMEM;0x10\r\n;;;;;;;;\r\n"
                                 "a0;;W;0;2;\"(3, 4, 5)\";8;SMEM;0x10\r\n-;;W;2;2;\"(3, 4, 5)\";8;SMEM;0x10\r\n"
                                 "120;;;;;Total;;;\r\n";
        QCOMPARE(lanesIn(text), "shared store, 8 B: 0=a0 1=80");
        const TraceSummary summary = summaryOf(text);
        QCOMPARE(warningsOf(summary), "");
        const TraceRequest& request = *summary.instructions.at(0).worst;
        QVERIFY((request.block == Dim3{3, 4, 5} && request.warp == 2U && request.site.pc == 16U && request.line == 4));
    }

    void aTableOfOneAccessIsAnAddressList()
    {
        for (const char* text : {"thread,address\n0,0\n1,4", "warp,lane,address\n0,0,0\n0,1,4",
                                 "thread,label,address\n0,a[0],0\n1,a[1],4"})
            QVERIFY2(!identifyTrace(Input::fromBytes(text)).format, text);
        VERIFY_CONTAINS(identifyTrace(Input::fromBytes("warp,address\n0,0\n1,4")).refusal,
                        "no 'thread' or 'lane' column");
    }

    void whatIsAssumedOrSkippedIsSaid()
    {
        const std::string text = "request,lane,address\n0,0,0\n0,1,4\nkernel 1 done\n1,0,128\n1,1,1x2\n";
        QCOMPARE(lanesIn(text), "global load, 4 B: 0=0 1=4\nglobal load, 4 B: 0=80");
        VERIFY_CONTAINS(warningsOf(summaryOf(text)), "no 'width' column");
        VERIFY_CONTAINS(warningsOf(summaryOf(text)), "trace:4: skipped 2 damaged rows");
        VERIFY_CONTAINS(warningsOf(summaryOf(m_header + row(0, 0, 0) + row(1, 0, 4) + row(0, 0, 8))),
                        "add a 'request' column");
        VERIFY_CONTAINS(refusal([] { summaryOf("block,threadIdx.x,threadIdx.y,address\n0,0,0,0\n1,0,1,4\n"); }),
                        "trace:3: a thread's y");
    }

    void rowsMayComeThreadByThread()
    {
        std::string text = m_header;
        for (int block = 0; block < 100; ++block) {
            for (int thread = 0; thread < 80; ++thread) {
                for (int turn = 0; turn < 5; ++turn)
                    text += row(thread, block, 1024 * turn + 4 * thread);
            }
        }
        const TraceSummary summary = summaryOf(text);
        QCOMPARE(warningsOf(summary), "");
        QCOMPARE(summary.totals.sum().requests, 100U * 5 * 3);
        QCOMPARE(summary.totals.sum().sectors, 100U * 5 * 10);
        QCOMPARE(summaryOf(text, "gfx90a").totals.sum().requests, 100U * 5 * 2);
        QVERIFY(jumpsAgree(Input::fromBytes(text)));
    }

    void rowsTooFarApartToJoinAreOwnedUpTo()
    {
        std::string text = m_header;
        for (int thread = 0; thread < 2; ++thread) {
            for (int block = 0; block < 40000; ++block)
                text += row(thread, block, 4 * thread);
        }
        VERIFY_CONTAINS(warningsOf(summaryOf(text)), "sort the file");
    }
};

COALESCOPE_SUITE(CsvTraceTest)

} // namespace coalescope::test

#include "csvtracetest.moc"
