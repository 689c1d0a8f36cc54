#include "tests/support/program.h"

#include <QByteArray>
#include <QFile>
#include <QIODevice>
#include <QImage>
#include <QObject>
#include <QSize>
#include <QString>
#include <QStringList>
#include <QTemporaryDir>
#include <QXmlStreamReader>

namespace coalescope::test {

/// The options that choose what is counted or drawn, and how. Each is seen in what the real program writes.
class OptionsTest : public QObject {
    Q_OBJECT

    QByteArray written(const QString& ending, const QStringList& arguments)
    {
        const QString path = m_folder.filePath("figure." + ending);
        const Outcome outcome = runProgram(arguments + QStringList{"--output", path});
        if (outcome.status != 0)
            failTest(outcome.errors);
        return QByteArray::fromStdString(fileText(path.toStdString()));
    }

    /// The words that an SVG shows, with | between its labels.
    QString wordsOf(const QStringList& arguments)
    {
        QStringList words;
        for (QXmlStreamReader svg(written("svg", arguments)); !svg.atEnd(); svg.readNext()) {
            if (svg.isStartElement() && svg.name() == u"text")
                words << svg.readElementText(QXmlStreamReader::IncludeChildElements);
        }
        return words.join('|');
    }

    QImage imageOf(const QStringList& options) { return QImage::fromData(written("png", m_strided + options)); }

    QString write(const QString& name, const QByteArray& content)
    {
        QFile file(m_folder.filePath(name));
        if (!file.open(QIODevice::WriteOnly) || file.write(content) < 0)
            failTest(file.errorString());
        return file.fileName();
    }

    QString kernels()
    {
        return write(
            "two.cu",
            "// launch: grid=2 block=64\n"
            "__global__ void grows(float* a) {\n"
            "  for (int i = 0; i < 2; ++i) a[threadIdx.x * (1 + blockIdx.x + 2 * (threadIdx.x / 32) + 4 * i)] = 0;\n"
            "}\n"
            "__global__ void copies(float* out, float* in, int step) { out[threadIdx.x] = in[threadIdx.x * step]; }\n");
    }

    QTemporaryDir m_folder;
    const QStringList m_strided{"render", "--index", "threadIdx.x * 2"};

private slots:
    void pageChoosesALessonsPage()
    {
        const auto sectorsOn = [](const char* page) {
            return runProgram({"analyze", "--example", "strides", "--page", page, "--json"})
                .total("global", "load", "sectors");
        };
        QCOMPARE(sectorsOn("1"), 8);
        QCOMPARE(sectorsOn("2"), 32);
        QVERIFY(runProgram({"analyze", "--example", "strides", "--page", "3"}).status != 0);
    }

    void eachMatrixTakesAWavefront()
    {
        for (const int matrices : {1, 2, 4}) {
            const Outcome outcome
                = runProgram({"analyze", "--index", "threadIdx.x * 8", "--type", "half", "--space", "shared", "--op",
                              "ldmatrix", "--matrices", QString::number(matrices), "--json"});
            QCOMPARE(outcome.total("shared", "load", "wavefronts"), matrices);
        }
    }

    void kernelChoosesOneOfAFile()
    {
        QCOMPARE(runProgram({"analyze", kernels(), "--kernel", "grows", "--json"}).total("global", "store", "requests"),
                 8);
        QCOMPARE(
            runProgram({"analyze", kernels(), "--kernel", "copies", "--json"}).total("global", "store", "requests"), 4);
        VERIFY_CONTAINS(runProgram({"analyze", kernels(), "--kernel", "other"}).errors, "other");
    }

    void accessAndAtChooseTheRequest()
    {
        const QStringList copies{"render", kernels(), "--kernel", "copies", "--set", "step=3"};
        VERIFY_CONTAINS(wordsOf(copies + QStringList{"--access", "0"}), "12 sectors");
        VERIFY_CONTAINS(wordsOf(copies + QStringList{"--access", "1"}), "4 sectors");
        const QStringList grows{"render", kernels(), "--kernel", "grows", "--at"};
        VERIFY_CONTAINS(wordsOf(grows + QStringList{"1,0,0"}), "8 sectors");
        VERIFY_CONTAINS(wordsOf(grows + QStringList{"0,1,0"}), "12 sectors");
        VERIFY_CONTAINS(wordsOf(grows + QStringList{"0,0,1"}), "20 sectors");
        VERIFY_CONTAINS(runProgram(grows + QStringList{"2,0,0", "-o", m_folder.filePath("none.svg")}).errors,
                        "does not have");
    }

    void requestChoosesFromATrace()
    {
        const QString trace = write("r.jsonl",
                                    R"({"space": "shared", "op": "load", "width": 4, "addresses": [0, 128]})"
                                    "\n"
                                    R"({"space": "shared", "op": "load", "width": 4, "addresses": [0, 128, 256]})"
                                    "\n");
        VERIFY_CONTAINS(wordsOf({"render", trace, "--request", "0"}), "2-way");
        VERIFY_CONTAINS(wordsOf({"render", trace, "--request", "1"}), "3-way");
    }

    void titleAndHideChangeTheWords()
    {
        const QStringList titled = m_strided + QStringList{"--title", "Mine & <yours>"};
        VERIFY_CONTAINS(wordsOf(titled), "Mine & <yours>");
        QVERIFY(!wordsOf(titled + QStringList{"--hide", "title"}).contains("Mine"));
        VERIFY_CONTAINS(wordsOf(titled), "moved, not used");
        QVERIFY(!wordsOf(titled + QStringList{"--hide", "legend,numbers"}).contains("moved, not used"));
    }

    void hexChangesTheAddresses()
    {
        VERIFY_CONTAINS(wordsOf(m_strided + QStringList{"--hex"}), "0x80");
        QVERIFY(!wordsOf(m_strided).contains("0x"));
    }

    void stepChoosesMomentsOfTheAnimation()
    {
        const QString words = wordsOf(m_strided + QStringList{"--step", "1,3"});
        QVERIFY2(words.contains("Step 1") && !words.contains("Step 2") && words.contains("Step 3"), qPrintable(words));
    }

    void slidesHaveAPageForEachStep()
    {
        const auto pages
            = [&](const QStringList& options) { return written("pdf", m_strided + options).count("/Type /Page\n"); };
        QCOMPARE(pages({"--step", "1-3"}), 1);
        QCOMPARE(pages({"--step", "1-3", "--slides"}), 3);
    }

    void viewChoosesThePicture()
    {
        VERIFY_CONTAINS(wordsOf(m_strided + QStringList{"--view", "caches"}), "L2");
        VERIFY_CONTAINS(wordsOf(m_strided + QStringList{"--view", "generations"}), "Fermi");
        QCOMPARE(runProgram(m_strided + QStringList{"--view", "histogram", "-o", m_folder.filePath("none.svg")}).status,
                 2);
    }

    void sizeAndScaleGiveThePixels()
    {
        QCOMPARE(imageOf({"--size", "800x600"}).size(), QSize(1600, 1200));
        QCOMPARE(imageOf({"--size", "800x600", "--scale", "0.5"}).size(), QSize(400, 300));
    }

    void themeAndTransparentGiveTheBackground()
    {
        QVERIFY(imageOf({}).pixelColor(0, 0).lightness() > 230);
        QVERIFY(imageOf({"--theme", "dark"}).pixelColor(0, 0).lightness() < 50);
        QVERIFY(imageOf({"--theme", "grey"}).allGray());
        QCOMPARE(imageOf({}).pixelColor(0, 0).alpha(), 255);
        QCOMPARE(imageOf({"--transparent"}).pixelColor(0, 0).alpha(), 0);
    }

    void countAndByAccessChooseASweepsSeries()
    {
        const QStringList sweep{"sweep", kernels(), "--kernel", "copies", "--vary", "step=1..4"};
        VERIFY_CONTAINS(wordsOf(sweep + QStringList{"--count", "lines"}).toLower(), "lines");
        const QString whole = wordsOf(sweep);
        QVERIFY2(!whole.toLower().contains("lines") && !whole.contains("in["), qPrintable(whole));
        VERIFY_CONTAINS(wordsOf(sweep + QStringList{"--by-access"}), "in[threadIdx.x * step]");
    }
};

COALESCOPE_SUITE(OptionsTest)

} // namespace coalescope::test

#include "optionstest.moc"
