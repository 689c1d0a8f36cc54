#include "model/analysis/reportjson.h"
#include "model/lessons/lesson.h"
#include "model/scenario/opening.h"
#include "model/workloads/inputtypes.h"
#include "tests/model/trace/traces.h"

#include <QFile>
#include <QStringEncoder>
#include <QTemporaryDir>

#include <nlohmann/json.hpp>

namespace coalescope::test {

/// A sample for each reader, saved as editors, shells and spreadsheets save it.
class SavedFormsTest : public QObject {
    Q_OBJECT

    static Report reportOf(const Input& input)
    {
        const std::optional<Lesson> lesson = openLesson(input);
        const Opened opened = lesson ? Opened{.scenario = lesson->pages.front().scenario} : openInput(input);
        Report report = prepareWorkload(opened.scenario.input, opened.scenario.gpu)->analyze();
        addWarnings(report.warnings, opened.warnings);
        return report;
    }

    /// The GPU, the totals and the warnings, or else the refusal.
    static QString resultOf(const Input& input)
    {
        Json json;
        const QString error = refusal([&] { json = reportJson(reportOf(input)); });
        return error.isEmpty() ? asQString(json["arch"].dump() + json["totals"].dump() + json["warnings"].dump())
                               : error;
    }

    static QString resultOf(const QString& text) { return resultOf(Input::fromBytes(text.toStdString())); }

    static QString trace(const char* name) { return asQString(sampleTrace(name)); }

    const QString m_table = "thread,address\n0,0\n1,4\n2,1024\n";
    const QString m_csvTrace = "block,thread,space,op,width,address\n0,0,global,load,4,0\n0,1,global,load,4,64\n"
                               "1,0,global,store,8,0xa0\n";
    const QString m_scenario = "{\n\"format\": \"coalescope-scenario\", \"version\": 1, \"arch\": \"sm_80\",\n"
                               "\"input\": \"pattern\", \"pattern\": {\"index\": \"threadIdx.x\", \"base\": 4}\n}\n";
    const QString m_architecture = "{\n\"extends\": \"sm_90\",\n\"sector_bytes\": 64\n}\n";

private slots:
    void everyEncodingAndLineEndingGivesTheCleanResult_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("bytesMoved");
        QTest::newRow("bare list") << "0\n4\n1024\n" << 64;
        QTest::newRow("labelled list") << "Thread 0 → 0\nThread 1 → 4\nThread 2 → 1024\n" << 64;
        QTest::newRow("table") << m_table << 64;
        QTest::newRow("CSV trace") << m_csvTrace << 96;
        QTest::newRow("Accel-Sim, raw") << trace("accelsim-3-raw.trace") << 128;
        QTest::newRow("Accel-Sim, grouped") << trace("accelsim-5.traceg") << 128;
        QTest::newRow("NVBit") << trace("nvbit-1.5.log") << 128;
        QTest::newRow("CUTracer") << trace("cutracer.ndjson") << 32;
        QTest::newRow("CUTracer, text") << trace("cutracer-text.log") + "\ndone\n\n" << 32;
        QTest::newRow("request file") << asQString(requestLine(globalLoad, 4, 4) + requestLine(globalLoad, 0, 4))
                                      << 288;
        QTest::newRow("source") << "// launch: grid=1 block=32\n#define AT(i) \\\n  (i * 2)\n// größe\n"
                                   "__global__ void k(float* a) { a[AT(threadIdx.x)] = 0.5f; }\n"
                                << 256;
        QTest::newRow("scenario") << m_scenario << 160;
        QTest::newRow("lesson") << asQString(fileText(sourcePath("tests/data/scenarios/lesson-version-1.coalescope")))
                                << 256;
        QTest::newRow("architecture") << m_architecture << 128;
    }

    void everyEncodingAndLineEndingGivesTheCleanResult()
    {
        QFETCH(QString, text);
        QFETCH(int, bytesMoved);
        QCOMPARE(static_cast<int>(reportOf(Input::fromBytes(text.toStdString())).totals.sum().bytesMoved), bytesMoved);
        const QString clean = resultOf(text);
        QVERIFY2(clean.endsWith("[]"), qPrintable(clean));

        const QTemporaryDir folder;
        const QString path = folder.filePath("größe 測試.txt");
        for (const char* ending : {"\n", "\r\n", "\r", "\r\r\n"}) {
            for (auto encoding : {QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE}) {
                for (int boms = encoding == QStringEncoder::Utf8 ? 0 : 1; boms <= 2; ++boms) {
                    const QString saved = QString(boms, QChar::ByteOrderMark) + QString(text).replace('\n', ending);
                    QFile file(path);
                    QVERIFY(file.open(QIODevice::WriteOnly));
                    file.write(QStringEncoder(encoding).encode(saved));
                    file.close();
                    QCOMPARE(resultOf(Input::fromPath(path.toStdString())), clean);
                }
            }
        }
    }

    void aWindows1252CommentLeavesTheCountsUnchanged()
    {
        const auto source = [](const std::string& word) {
            return "// launch: grid=1 block=32\n__global__ void k(float* a) // " + word + "\n{ /* " + word
                + "*/ a[2 * threadIdx.x] = 0; }\n// " + word;
        };
        const QString clean = resultOf(Input::fromBytes(source("plain")));
        VERIFY_CONTAINS(clean, "\"sectors\":8");
        for (int byte = 0x80; byte <= 0xFF; ++byte)
            QCOMPARE(resultOf(Input::fromBytes(source("caf" + std::string(1, static_cast<char>(byte))))), clean);
    }

    void onlyAMaskOfZerosAndOnesSwitchesLanesOff()
    {
        const auto withMasks = [](const QString& first, const QString& second) {
            return resultOf("thread,address,mask\n0,0," + first + "\n1,128," + second + '\n');
        };
        VERIFY_CONTAINS(withMasks("1", "0"), "\"sectors\":1");
        QCOMPARE(withMasks("0xffffffff", ""), resultOf(QString("0 128")));
        VERIFY_CONTAINS(withMasks("0x1", "0x1"), "was not read");
    }

    void tablesMayComeFromASpreadsheet()
    {
        for (const QString& table : {m_table, m_csvTrace}) {
            for (const QString& saved : {QString(table).replace(',', ';'), QString(table).replace(',', '\t'),
                                         table.toUpper(), "Run of 2024-05-01,,\n,,\n" + table + ",,\n"})
                QCOMPARE(resultOf(saved), resultOf(table));
        }
    }

    void jsonMayHaveCommentsAndWholeNumbersWithAPoint()
    {
        for (const QString& json : {m_scenario, m_architecture}) {
            for (const QString& saved : {"// mine\n" + json, QString(json).insert(1, " /* mine */"),
                                         QString(json).replace(": 4", ": 4.0").replace("64", "6.4e1")})
                QCOMPARE(resultOf(saved), resultOf(json));
        }
    }

    void whatATitleOrAnEditorHidesIsNamed()
    {
        const QString requests = asQString(requestLine(globalLoad, 4, 4));
        for (const QString& json : {m_scenario, m_architecture, requests, trace("cutracer.ndjson")}) {
            VERIFY_CONTAINS(resultOf("Run 7\n" + json), "2: JSON must stand alone");
            VERIFY_CONTAINS(resultOf("```json\n" + json + "```\n"), "2: JSON must stand alone");
        }
        VERIFY_CONTAINS(resultOf("Run 7\n" + trace("accelsim-5.traceg")), "must start with its '-kernel name' line");
        VERIFY_CONTAINS(resultOf(trace("cutracer-text.log").replace(" - ", " – ")), "as the tracer wrote it");
    }
};

COALESCOPE_SUITE(SavedFormsTest)

} // namespace coalescope::test

#include "savedformstest.moc"
