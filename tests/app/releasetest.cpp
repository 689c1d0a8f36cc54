#include "model/workloads/report.h"
#include "tests/support/program.h"
#include "tests/support/windowdriver.h"

#include <QtWidgets>

#include <nlohmann/json.hpp>

namespace coalescope::test {

/// Scripts and files of release 1.0.0 keep their meaning. Their folder says how they were made.
class ReleaseTest : public QObject {
    Q_OBJECT

    static QString released(const std::string& name = {})
    {
        return asQString(sourcePath("tests/data/release-1.0.0/" + name));
    }
    static nlohmann::json jsonOf(const std::string& name)
    {
        return nlohmann::json::parse(fileText(released(name).toStdString()));
    }

    static void recover(WindowDriver& user, const std::string& name)
    {
        QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery");
        folder.removeRecursively();
        QVERIFY(folder.mkpath(".") && QFile::copy(released(name), folder.filePath("left.json")));
        user.onMessage(QMessageBox::Yes);
        user.window.session().autosaver.offerRecovery();
        user.settle();
    }

private slots:
    void aCommandLineGivesWhatItGave_data()
    {
        QTest::addColumn<QByteArray>("text");
        for (const nlohmann::json& record : jsonOf("commands.json"))
            QTest::newRow(record["args"].dump().c_str()) << QByteArray::fromStdString(record.dump());
    }

    /// Keys may have been added.
    void aCommandLineGivesWhatItGave()
    {
        QFETCH(QByteArray, text);
        const nlohmann::json record = nlohmann::json::parse(text.toStdString());
        const QTemporaryDir folder;
        QStringList arguments;
        for (const nlohmann::json& argument : record["args"])
            arguments << asQString(argument.get<std::string>()).replace("OUT", folder.filePath("figure"));
        const Outcome outcome = runProgram(arguments, {}, released());
        QVERIFY2(outcome.status == record["exit"], qPrintable(outcome.errors));
        if (arguments.contains("-o"))
            QVERIFY(QFileInfo(arguments.last()).size() > 1000);
        if (!record.contains("json"))
            return;
        for (const nlohmann::json& change :
             nlohmann::json::diff(record["json"], nlohmann::json::parse(outcome.out.toStdString())))
            QVERIFY2(change["op"] == "add"
                         && (arguments.first() == "advise" || !change["path"].get<std::string>().ends_with("/-")),
                     change.dump().c_str());
    }

    void everyIdIsStillThere()
    {
        const nlohmann::json lists = jsonOf("ids.json");
        for (const auto& [command, ids] : lists.items()) {
            const QString listed = runProgram({asQString(command), "--json"}).out;
            for (const nlohmann::json& id : ids)
                QVERIFY2(listed.contains(asQString(id.dump())), id.dump().c_str());
        }
    }

    void aScenarioOpensWithItsComparison()
    {
        WindowDriver user;
        user.drop(released("kernel.coalescope"));
        const KernelOptions& options = user.scenario().input.kernelOptions;
        QVERIFY(options.merge && options.contents.at("index").formula == "i*7%64");
        QCOMPARE(user.scenario().comparison.at(0).pinned.value().source, user.scenario().input.source);
        user.drop(released("kernel.png"));
        QCOMPARE(user.scenario().view, View::Launch);
    }

    void recoveryCopiesComeBackWhole()
    {
        WindowDriver first;
        recover(first, "pattern-recovery.json");
        QCOMPARE(first.scenario().input.pattern.index, "threadIdx.x*32");
        QVERIFY(first.scenario().gpu == (GpuChoice{.id = "sm_35", .modes = {.bankBytes = 8}}));
        QCOMPARE(first.scenario().comparison.at(0).label, "Before");

        WindowDriver second;
        recover(second, "kernel-recovery.json");
        QCOMPARE(second.scenario().input.kernelOptions.values.at("PAD"), "2");
        // Rows of 34 words put lanes 16 apart in one bank.
        VERIFY_CONTAINS(second.picture(), "2 wavefronts · 1 conflict");
    }
};

COALESCOPE_SUITE(ReleaseTest)

} // namespace coalescope::test

#include "releasetest.moc"
