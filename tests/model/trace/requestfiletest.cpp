#include "tests/model/trace/traces.h"

#include <QStringEncoder>

namespace coalescope::test {

class RequestFileTest : public QObject {
    Q_OBJECT

    static QString refusalOf(const std::string& secondLine, std::string_view gpu = "sm_90")
    {
        return refusal([&] { summaryOf(requestLine(globalLoad, 0, 4) + secondLine + "\n", gpu); });
    }

private slots:
    void aLineBecomesARequest()
    {
        const auto requests = requestsIn(Input::fromBytes(
            "\n"
            R"({"space":"shared","op":"load","width":8,"addresses":[0,8,null,"0x18",32.0],"label":"tile[x]",)"
            R"("kernel":"k","block":[1,2],"warp":3,"other":{}})"
            "\n"
            R"({"op":"ldmatrix","matrices":1,"addresses":[0,128,256,384,512,640,768,896]})"));
        QCOMPARE(requests.size(), 2U);
        const TraceRequest& first = requests[0];
        QVERIFY((first.request == Request{{Space::Shared, Operation::Load, 8}, 0b11011, {0, 8, 0, 24, 32}}));
        QCOMPARE(first.site.title(), "tile[x]");
        QCOMPARE(first.site.kernel.text(), "k");
        QVERIFY((first.block == Dim3{1, 2, 0} && first.warp == 3U && first.line == 2));
        QCOMPARE(requests[1].counts.wavefronts, 8U);
    }

    void theHardwareCasesGiveTheirCounters()
    {
        const auto requests = requestsIn(Input::fromPath(sourcePath("tests/data/h100/requests.jsonl")));
        const QStringList lines = asQString(fileText(sourcePath("tests/data/h100/requests.jsonl"))).split('\n');
        QCOMPARE(requests.size(), 2411U);
        for (const TraceRequest& request : requests) {
            const QString name = request.counts.wavefronts ? "wavefronts" : "transactions";
            VERIFY_CONTAINS(lines[request.line - 1], QString("\"%1\":%2,").arg(name).arg(request.counts.cost()));
        }
    }

    void filesAsPeopleSaveThem()
    {
        const QString clean = asQString(requestLine(globalLoad, 4, 4) + requestLine(globalLoad, 0, 8));
        for (const QString& text : {clean, clean.trimmed(), QString(clean).replace("\n", "\r\n\r\n"),
                                    QString(clean).replace('\n', '\r'), "// two loads\n" + clean}) {
            for (auto encoding : {QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE}) {
                const QByteArray bytes = QStringEncoder(encoding, QStringEncoder::Flag::WriteBom).encode(text);
                const TraceSummary summary = summaryOf(bytes.toStdString());
                QCOMPARE(summary.totals.sum().sectors, 5U + 8U);
                QCOMPARE(warningsOf(summary), "");
            }
        }
    }

    void aWrongLineIsRefusedByNumber()
    {
        VERIFY_CONTAINS(refusalOf("{\"space\": global}"), "trace:2:11: this is not valid JSON");
        VERIFY_CONTAINS(refusalOf(R"({"space":"texture","op":"load","width":4,"addresses":[0]})"),
                        "trace:2: \"space\"");
        VERIFY_CONTAINS(refusalOf(R"({"space":"global","op":"load","addresses":[0]})"), "\"width\" is missing");
        VERIFY_CONTAINS(refusalOf("{" + globalLoad + R"(,"addresses":[0,-4]})"), "trace:2: the address of lane 1");
        VERIFY_CONTAINS(refusalOf(requestLine(globalLoad, 2, 4)), "trace:2: the address of lane 0, 2, is not aligned");
        VERIFY_CONTAINS(refusalOf(requestLine(globalLoad, 0, 4, 33)), "trace:2: lane 32 is active");
        VERIFY_CONTAINS(refusalOf(requestLine(globalLoad, 0, 4, 65), "gfx90a"), "trace:2: lane 64 is active");
        VERIFY_CONTAINS(refusalOf(R"({"op":"ldmatrix","matrices":1,"addresses":[0]})", "sm_70"),
                        "trace:2: sm_70 has no");
        VERIFY_CONTAINS(refusal([] { summaryOf("{'op': 'load', 'addresses': [0]}\n"); }),
                        "trace:1:2: this is not valid");
    }

    void onlyAnUnfinishedLastLineIsSkipped()
    {
        const std::string line = requestLine(globalLoad, 0, 4);
        const TraceSummary summary = summaryOf(line + line.substr(0, 70));
        QCOMPARE(summary.totals.sum().requests, 1U);
        QVERIFY(!summary.exact());
        VERIFY_CONTAINS(warningsOf(summary), "trace:2: skipped 1 unfinished last line");
        VERIFY_CONTAINS(refusalOf(line.substr(0, 70)), "not valid JSON");
    }

    void anAccessIsTheLinesWithOneKernelLabelAndInstruction()
    {
        const std::string a = globalLoad + R"(, "label": "a")";
        const TraceSummary summary
            = summaryOf(requestLine(a, 0, 4) + requestLine(globalLoad, 0, 128) + requestLine(a, 1024, 4)
                        + requestLine(a, 4, 4) + requestLine(a + R"(, "kernel": "k")", 0, 4));
        QCOMPARE(summary.instructions.size(), 3U);
        const TraceInstruction& first = summary.instructions[0];
        QCOMPARE(first.counts.sectors, 4U + 4U + 5U);
        QCOMPARE(first.worst->line, 4);
        QCOMPARE(first.patterns.size(), 2U);
        QCOMPARE(first.patterns[0].requests, 2U);
        QCOMPARE(summary.rankedByWaste(), (std::vector<std::size_t>{1, 0, 2}));
    }

    void aWideRequestIsIssuedInParts()
    {
        const Input input = Input::fromBytes(requestLine(R"("space": "shared", "op": "load", "width": 8)", 0, 8));
        const auto parts = requestsIn(input, "sm_13");
        QCOMPARE(parts.size(), 2U);
        QCOMPARE(parts[1].request.addresses[1], 12U);
        QVERIFY(fetchRequest(input, architectureNamed("sm_13"), {0, 1}) == parts[1]);
        QCOMPARE(fetchRequest(input, architectureNamed("sm_90"), {0, 1})->request.instruction.width, 8);
    }

    void thirtyTwoLanesOnAWiderGpuAreSaidToBeHalfAWave()
    {
        VERIFY_CONTAINS(warningsOf(summaryOf(requestLine(globalLoad, 0, 4), "gfx90a")), "upper lanes idle");
        QCOMPARE(warningsOf(summaryOf(requestLine(globalLoad, 0, 4, 64), "gfx90a")), "");
    }

    void otherInputIsNotMistakenForOne()
    {
        for (const char* text : {"", "0 4 8", "[0, 4]", "{0: 128}", R"({"version": 1, "lanes": {"addresses": [0]}})"}) {
            const TraceKind kind = identifyTrace(Input::fromBytes(text));
            QVERIFY2(!kind.format && kind.refusal.empty(), text);
        }
        VERIFY_CONTAINS(identifyTrace(Input::fromBytes("[" + requestLine(globalLoad, 0, 4) + "]")).refusal, "one line");
    }
};

COALESCOPE_SUITE(RequestFileTest)

} // namespace coalescope::test

#include "requestfiletest.moc"
