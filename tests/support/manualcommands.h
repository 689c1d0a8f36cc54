// Follows a page of the manual as a reader at a terminal does. Three things on a page count:
// - a block after the words "Save this as `NAME`:" is written to that file;
// - each line of an `sh` block that starts with `coalescope` is run, and must succeed;
// - each line of a `text` block right after it must be in what those commands print. Spaces do not count.
#pragma once

#include "tests/support/program.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>

namespace coalescope::test {

inline QString manualPage(const QString& name)
{
    return asQString(fileText(sourcePath("docs/" + name.toStdString()))).remove('\r');
}

inline void saveFilesOfPage(const QString& name, const QDir& folder)
{
    static const QRegularExpression saved(R"(Save\s+(?:this|it)\s+as\s+`([^`]+)`:\n\n```\w+\n([^`]*)```)");
    const QString page = manualPage(name);
    for (const QRegularExpressionMatch& match : saved.globalMatch(page)) {
        QFile file(folder.filePath(match.captured(1)));
        if (!file.open(QIODevice::WriteOnly) || file.write(match.captured(2).toUtf8()) <= 0)
            failTest("Cannot write " + file.fileName());
    }
}

/// Returns what it prints.
inline QString runCommandOfPage(const QString& command, const QDir& folder)
{
    // Only double quotes mean the same in every shell, Windows' included.
    if (QString(command).remove(QRegularExpression("\"[^\"$]*\"")).contains(QRegularExpression(R"(['\\<>|&*()$#;])")))
        failTest("A shell would change this command: " + command);
    const QStringList words = QProcess::splitCommand(command).mid(1);
    const Outcome outcome = runProgram(words, {}, folder.path());
    if (outcome.status != 0)
        failTest(command + '\n' + outcome.errors);
    const qsizetype output = words.indexOf("-o");
    if (output < 0 ? outcome.out.isEmpty() : QFileInfo(folder, words.at(output + 1)).size() == 0)
        failTest("Nothing came of " + command);
    return outcome.out;
}

/// Returns how many there were.
inline int runCommandsOfPage(const QString& name, const QDir& folder)
{
    static const QRegularExpression block(R"(```sh\n([^`]*)```(?:\n\n```text\n([^`]*)```)?)");
    const QString page = manualPage(name);
    int commands = 0;
    for (const QRegularExpressionMatch& match : block.globalMatch(page)) {
        QString printed;
        for (const QString& command : match.captured(1).split('\n').filter(QRegularExpression("^coalescope "))) {
            printed += runCommandOfPage(command, folder);
            ++commands;
        }
        for (const QString& line : match.captured(2).split('\n')) {
            if (!printed.simplified().contains(line.simplified()))
                failTest(QString("%1 promises '%2', but the program prints\n%3").arg(name, line, printed));
        }
    }
    return commands;
}

} // namespace coalescope::test
