#include "model/support/paths.h"
#include "model/text/textfile.h"
#include "tests/support/suites.h"

#include <QStringEncoder>
#include <QTemporaryDir>

namespace coalescope::test {

class TextFileTest : public QObject {
    Q_OBJECT

private slots:
    void everyEncodingGivesTheSameText()
    {
        const QString text = QString::fromUtf8("T3 → 0x8C é 😀\r\nsecond line\rthird line\n");
        for (auto encoding : {QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE}) {
            const QByteArray bytes = QStringEncoder(encoding, QStringEncoder::Flag::WriteBom).encode(text);
            QCOMPARE(decodeText(bytes.toStdString()), "T3 → 0x8C é 😀\nsecond line\nthird line\n");
        }
    }

    void whatIsNotUtf8IsReplaced()
    {
        QCOMPARE(decodeText("Gr\xF6n \x96 5 \x80"), "Gr\uFFFDn \uFFFD 5 \uFFFD");
        // A lead byte must not swallow the line ending after it, or the next line would join a comment.
        QCOMPARE(decodeText("// caf\xE9\nx = 1; // \xF0\n"), "// caf\uFFFD\nx = 1; // \uFFFD\n");
        QCOMPARE(decodeText("// caf\xE9"), "// caf\uFFFD");
    }

    void utf16NeedsItsMark()
    {
        const QByteArray bytes = QStringEncoder(QStringEncoder::Utf16LE).encode(u"0 4 8\n");
        VERIFY_CONTAINS(refusal([&] { decodeText(bytes.toStdString()); }), "without a byte-order mark");
    }

    void binaryDataIsRefused()
    {
        VERIFY_CONTAINS(refusal([] { decodeText({"\177ELF\2\1\1\0\0\0\0\0", 12}); }), "binary");
        VERIFY_CONTAINS(refusal([] { decodeText("PK\x03\x04 sheet"); }), "save the sheet as CSV");
    }

    void aFileIsReadUpToALimit()
    {
        const QTemporaryDir folder;
        const std::string path = folder.path().toStdString() + "/größe.txt";
        VERIFY_CONTAINS(refusal([&] { readFileBytes(path, 10); }), "größe.txt: cannot be read");
        std::ofstream(nativePath(path)) << "0123456789";
        QCOMPARE(readFileBytes(path, 10), "0123456789");
        VERIFY_CONTAINS(refusal([&] { readFileBytes(path, 9); }), "limit of 9 B");
        VERIFY_CONTAINS(refusal([&] { readFileBytes(folder.path().toStdString(), 9); }), "folder");
    }
};

COALESCOPE_SUITE(TextFileTest)

} // namespace coalescope::test

#include "textfiletest.moc"
