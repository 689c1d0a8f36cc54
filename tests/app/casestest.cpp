#include "tests/support/program.h"

#include <QByteArray>
#include <QDir>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QJsonValue>
#include <QJsonValueRef>
#include <QObject>
#include <QRegularExpression>
#include <QString>
#include <QTest>

#include <algorithm>
#include <string>

namespace coalescope::test {

/// Runs the real program on each case of tests/data/cases, whose README gives the format.
class CasesTest : public QObject {
    Q_OBJECT

    static QJsonValue valueAt(QJsonValue value, const QString& path)
    {
        for (const QString& key : path.split('.'))
            value = value.isArray() ? value[key.toInt()] : value[key];
        return value;
    }

    static bool meets(const Outcome& outcome, const QJsonObject& wanted)
    {
        const auto isSaid = [&](const QJsonValue& pattern) {
            return (outcome.out + outcome.errors)
                .contains(QRegularExpression(pattern.toString(),
                                             QRegularExpression::CaseInsensitiveOption
                                                 | QRegularExpression::DotMatchesEverythingOption));
        };
        const QJsonArray says = wanted["says"].toArray();
        const QJsonArray neverSays = wanted["never_says"].toArray();
        if (outcome.status != wanted["exit"].toInt() || !std::all_of(says.begin(), says.end(), isSaid)
            || std::any_of(neverSays.begin(), neverSays.end(), isSaid))
            return false;
        const QJsonObject values = wanted["json"].toObject();
        for (auto value = values.begin(); value != values.end(); ++value) {
            const QJsonValue found = valueAt(outcome.json().object(), value.key());
            // A report leaves out the kinds of access that a kernel does not make.
            if (found != value.value() && !(found.isUndefined() && value.value() == 0))
                return false;
        }
        return true;
    }

private slots:
    void givesTheRightValue_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QJsonObject>("record");
        for (const QFileInfo& folder :
             QDir(asQString(sourcePath("tests/data/cases"))).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            const std::string list = fileText(folder.filePath().toStdString() + "/cases.json");
            for (const QJsonValueRef record : QJsonDocument::fromJson(QByteArray::fromStdString(list)).array())
                QTest::newRow(qPrintable(record.toObject()["id"].toString())) << folder.filePath() << record.toObject();
        }
    }

    void givesTheRightValue()
    {
        QFETCH(QString, folder);
        QFETCH(QJsonObject, record);
        const Outcome outcome = runProgram(record["args"].toVariant().toStringList(), {}, folder);
        QVERIFY2(meets(outcome, record["want"].toObject()), qPrintable(outcome.errors + outcome.out));
    }
};

COALESCOPE_SUITE(CasesTest)

} // namespace coalescope::test

#include "casestest.moc"
