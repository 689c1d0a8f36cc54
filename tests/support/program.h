#pragma once

#include "tests/support/suites.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace coalescope::test {

struct Outcome {
    int status = -1;
    QString out;
    QString errors;

    QJsonDocument json() const { return QJsonDocument::fromJson(out.toUtf8()); }
    int total(const char* space, const char* op, const char* count) const
    {
        return json()["totals"][space][op][count].toInt(-1);
    }
};

/// Runs the real program with no display and no environment.
inline Outcome runProgram(const QStringList& arguments, const std::string& input = {}, const QString& folder = {})
{
    QProcess process;
    QProcessEnvironment bare;
    bare.insert("COALESCOPE_TEST", "1");
    process.setProcessEnvironment(bare);
    process.setWorkingDirectory(folder);
    process.start(COALESCOPE_PROGRAM, arguments);
    process.write(QByteArray::fromStdString(input));
    process.closeWriteChannel();
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            QString::fromUtf8(process.readAllStandardOutput()), QString::fromUtf8(process.readAllStandardError())};
}

} // namespace coalescope::test
