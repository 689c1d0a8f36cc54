#include "model/inputs/trace/formats/sass.h"
#include "tests/model/trace/traces.h"

#include <QDir>

#include <random>

namespace coalescope::test {

/// The formats of tracers, on the files of tests/data/traces.
class TraceFormatsTest : public QObject {
    Q_OBJECT

    const QString m_twoLanes = "global load, 8 B: 0=7f1000000000 1=7f1000000008";

    static QString warningsIn(const std::string& text) { return warningsOf(summaryOf(text)); }
    static QString refusalOf(const std::string& text)
    {
        return asQString(identifyTrace(Input::fromBytes(text)).refusal);
    }

private slots:
    void widthsComeFromWholeModifiers()
    {
        for (const auto& [mnemonic, width] : {std::pair("LDG.E.SYS", 4),
                                              {"LDG.E.S8", 1},
                                              {"LDS.U", 4},
                                              {"LDS.U.128", 16},
                                              {"LDG.E.LTC128B.U16", 2},
                                              {"ATOMG.E.MIN.S64.STRONG.GPU", 8},
                                              {"RED.E.ADD.BF16x2", 4},
                                              {"REDG.E.ADD.F32x4", 16},
                                              {"LDG.E.ENL2.256", 32},
                                              {"STSM.16.M88.4", 16}})
            QCOMPARE(tracing::decodeOpcode(mnemonic).instruction.width, width);
        QVERIFY(tracing::decodeOpcode("ARRIVES.LDGSTSBAR.64").kind == tracing::Opcode::Kind::Unmodelled);
    }

    void everyAccelSimLayoutGivesTheSameRequests()
    {
        for (const char* name : {"1.2.traceg", "3.traceg", "3-raw.trace", "4-lineinfo.traceg", "5.traceg",
                                 "5-core.traceg", "5-cluster.trace", "6.traceg"}) {
            const std::string text = sampleTrace(std::string("accelsim-") + name);
            QCOMPARE(lanesIn(text).replace('?', ':'),
                     "global load, 8 B: 4=100 5=108 6=110 7=118\n"
                     "global store, 2 B: 0=200 2=240 8=220\n"
                     "shared load, 4 B: 31=40");
            const TraceSummary summary = summaryOf(text);
            const TraceRequest& first = *summary.instructions.at(0).worst;
            QVERIFY2((first.block == Dim3{1, 0, 0} && first.warp == 1U && first.launch == 1), name);
            QCOMPARE(first.site.title(), "LDG.E.64 at 0x0010");
            QCOMPARE(first.site.sourceLine, name[0] == '4' ? 1201 : 0);
            QCOMPARE(identifyTrace(Input::fromBytes(text)).architectureId, "sm_80");
            // Version 1.2 has the mask bug, which leaves the first lane of a partial run open.
            QVERIFY2(summary.exact() == (name[0] != '1'), qPrintable(warningsOf(summary)));
        }
        VERIFY_CONTAINS(warningsIn(sampleTrace("accelsim-6.traceg")), "left out 1 record of a kind");
    }

    void theMaskBugIsDecodedOrOwnedUpTo()
    {
        const std::string text = sampleTrace("accelsim-maskbug.traceg");
        QCOMPARE(lanesIn(text),
                 "global load, 4 B: 1=1008 2=1010\nglobal load, 4 B? 2=2004 4=200c\nglobal load, 4 B? 0=3000 2=3008");
        VERIFY_CONTAINS(warningsIn(text), "trace:24: the tracer had the 2020 mask bug: skipped 1 request");
    }

    void accelSimSpacesAndSpecialOpcodes()
    {
        const std::string text = sampleTrace("accelsim-spaces.trace");
        QCOMPARE(lanesIn(text),
                 "shared store, 16 B: 0=400 1=410\nglobal load, 16 B: 0=7f1000000000 1=7f1000000010\n"
                 "ldmatrix.x2: all from 0 to f80\n"
                 "global load, 4 B: 0=7f1000000000\nshared load, 4 B: 1=10\nlocal load, 4 B: 2=fffbd0\n"
                 "local store, 4 B: all from fffbd0 to fffbd0\nglobal atomic, 8 B: 0=7f1000000008");
        VERIFY_CONTAINS(warningsIn(text), "unknown opcode: 'LDNEW.E'");
        VERIFY_CONTAINS(warningsIn(text), "only null addresses");
        VERIFY_CONTAINS(warningsOf(summaryOf(text, "sm_70")),
                        "skipped 1 request that this GPU cannot run: sm_70 has no ldmatrix");
        VERIFY_CONTAINS(warningsOf(summaryOf(text, "gfx90a")), "upper lanes idle");
    }

    void damageInAnAccelSimTraceIsCounted()
    {
        const QString text = asQString(sampleTrace("accelsim-5.traceg"));
        const std::string cut = text.left(text.indexOf("64 -32") + 1).toStdString();
        QCOMPARE(summaryOf(cut).totals.sum().requests, 1U);
        VERIFY_CONTAINS(warningsIn(cut), "trace:21: skipped 1 unfinished last line");
        VERIFY_CONTAINS(warningsIn(cut), "no #END_TB");
        VERIFY_CONTAINS(warningsIn(QString(text).replace("64 -32", "64").toStdString()),
                        "trace:21: skipped 1 damaged record");
        VERIFY_CONTAINS(warningsIn(QString(text).replace("insts = 5", "insts = 6").toStdString()), "lines are missing");
        QCOMPARE(warningsIn(QString(text).replace("\n", "\r\n").toStdString()), "");
    }

    void joinedFilesEachKeepTheirHeader()
    {
        const QString second = asQString(sampleTrace("accelsim-3-raw.trace")).replace("4copy", "4move");
        std::string text;
        for (int round = 0; round < 400; ++round)
            text += sampleTrace("accelsim-5.traceg") + second.toStdString();
        const TraceSummary summary = summaryOf(text);
        QCOMPARE(warningsOf(summary), "");
        QCOMPARE(summaryOf(text, "sm_90", {.kernel = summary.kernels.at(1).name.text()}).totals.sum().requests, 1200U);
        QVERIFY(jumpsAgree(Input::fromBytes(text)));
    }

    void aWarpOutlastsAChunk()
    {
        const std::string sample = sampleTrace("accelsim-5.traceg");
        std::string text = sample.substr(0, sample.find("warp = "));
        for (int warp = 0; warp < 3; ++warp) {
            text += "warp = " + std::to_string(warp) + "\ninsts = 9000\n";
            for (int n = 0; n < 9000; ++n)
                text += "0010 ffffffff 1 R2 LDG.E 1 R4 4 1 0x" + std::to_string(n + 1) + "00 4 0 \n";
        }
        text += "#END_TB\n";
        const TraceSummary summary = summaryOf(text, "sm_90", {.warp = 1});
        QCOMPARE(warningsOf(summary), "");
        QCOMPARE(summary.totals.sum().sectors, 4U * 9000);
        QVERIFY(jumpsAgree(Input::fromBytes(text)));
    }

    void nvbitDialects()
    {
        QCOMPARE(lanesIn(sampleTrace("nvbit-1.4.log")), m_twoLanes);
        QCOMPARE(lanesIn(sampleTrace("nvbit-forks.log")), m_twoLanes + '\n' + m_twoLanes);
        QCOMPARE(summaryOf(sampleTrace("nvbit-forks.log")).instructions.size(), 1U);
        QCOMPARE(lanesIn(std::string(200000, '.') + "\n" + sampleTrace("nvbit-1.4.log")), m_twoLanes);

        const TraceSummary summary = summaryOf(sampleTrace("nvbit-1.5.log"), "sm_90", {.kernel = "second"});
        QCOMPARE(summary.kernels.at(0).name.text(), "first(float*)");
        QCOMPARE(summary.instructions.size(), 2U);
        QCOMPARE(summary.instructions[0].counts.requests, 2U);
        QCOMPARE(summary.instructions[1].site.title(), "LDG.E, access 2 of its warp");
    }

    void tornNvbitRecordsAreSkipped()
    {
        const std::string text = sampleTrace("nvbit-torn.log");
        QCOMPARE(lanesIn(text), m_twoLanes + "\nglobal store, 4 B: all from 7f1000000000 to 7f100000007c");
        VERIFY_CONTAINS(warningsIn(text), "trace:4: skipped 2 damaged records; the first is here");
    }

    void nvbitZerosAreReadByTheirSpace()
    {
        const std::string text = sampleTrace("nvbit-zeros.log");
        QCOMPARE(lanesIn(text),
                 "shared load, 4 B: all from 0 to 7c\nshared load, 4 B? 0=0\nshared store, 4 B? 0=10 1=30\n"
                 "shared store, 8 B: all from 0 to f8\n"
                     + m_twoLanes
                     + "\nglobal load, 4 B? 0=7f1000000000 1=7f1000000008\nglobal load, 4 B? 0=7f1000000000");
        VERIFY_CONTAINS(warningsIn(text), "guessed the active lanes of 2 shared-memory requests");
        QCOMPARE(summaryOf(text).instructions.at(1).guessedRequests, 1U);
    }

    void aJumpFarIntoAnNvbitLogKeepsNamesAndPositions()
    {
        const std::string sample = sampleTrace("nvbit-1.5.log");
        const std::string record = sample.substr(sample.rfind("MEMTRACE"));
        std::string text = sample;
        for (int n = 0; n < 16000; ++n)
            text += std::string(record).replace(record.find("CTA 1"), 5, "CTA " + std::to_string(n % 100));
        QVERIFY(jumpsAgree(Input::fromBytes(text)));
    }

    void cuTracerDialects()
    {
        const std::string text = sampleTrace("cutracer.ndjson");
        QCOMPARE(lanesIn(text), m_twoLanes + "\nshared store, 4 B: 0=0 2=80");
        const TraceSummary summary = summaryOf(text);
        QCOMPARE(warningsOf(summary), "");
        QCOMPARE(identifyTrace(Input::fromBytes(text)).architectureId, "sm_90");
        QVERIFY(summary.instructions.at(0).worst->warp == 1U);
        VERIFY_CONTAINS(warningsIn(text + '\0' + text.substr(text.rfind("\"active_mask"))),
                        "trace:6: skipped 1 damaged");
        for (const char* name : {"cutracer-old.ndjson", "cutracer-text.log"}) {
            QCOMPARE(lanesIn(sampleTrace(name)), m_twoLanes);
            QCOMPARE(summaryOf(sampleTrace(name)).instructions.at(0).site.title(), "LDG.E.64 at 0x0040");
        }
        QCOMPARE(lanesIn(asQString(text).replace("mem_addr_trace", "opcode_only").toStdString()), m_twoLanes);
    }

    void filesWithoutLaneAddressesAreRefusedWithTheReason()
    {
        using namespace std::string_literals;
        VERIFY_CONTAINS(refusalOf("NVR\0\2\0\0\0"s), "Nsight Compute");
        VERIFY_CONTAINS(refusalOf("\"ID\",\"Process ID\",\"Kernel Name\",\"Metric Name\"\n"), "no lane addresses");
        VERIFY_CONTAINS(refusalOf("-kernel name = k\n-kernel id = 1\n\0\1\2"s), "traceDsm");
        VERIFY_CONTAINS(refusalOf("{\"type\":\"reg_trace\",\"regs\":[[1]]}\n"), "mem_addr_trace");
        VERIFY_CONTAINS(refusalOf("CTA 0,0,0 - warp 1 - IMAD R1, R2, R3 ;:\n* Reg0_T0: 0x00000001\n"),
                        "register values");
        VERIFY_CONTAINS(refusal([] { summaryOf("-kernel name = k\n0000 ffffffff 0 EXIT 0 0 \n"); }),
                        "no lane addresses");
    }

    void damagedSamplesAreReadOrRefused()
    {
        std::mt19937 random(1);
        int read = 0;
        for (const QString& name : QDir(asQString(sourcePath("tests/data/traces"))).entryList(QDir::Files)) {
            const std::string sample = sampleTrace(name.toStdString()).substr(0, 5000);
            for (int round = 0; round < 40; ++round) {
                std::string text = sample;
                for (int edit = 0; edit < 3; ++edit)
                    text.replace(random() % text.size(), random() % 4,
                                 sample.substr(random() % sample.size(), random() % 6));
                read += refusal([&] { summaryOf(text); }).isEmpty();
            }
        }
        QVERIFY(read > 400);
    }
};

COALESCOPE_SUITE(TraceFormatsTest)

} // namespace coalescope::test

#include "traceformatstest.moc"
