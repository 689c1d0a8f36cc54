#include "app/session/document/recentfiles.h"

#include <QDir>
#include <QFileInfo>
#include <QSettings>
#include <QString>
#include <QStringList>

namespace coalescope {

namespace {

constexpr int mostRecentFiles = 10;
constexpr const char* recentKey = "recentFiles";
constexpr const char* folderKey = "folder";

} // namespace

QStringList recentFiles()
{
    return QSettings().value(recentKey).toStringList();
}

void rememberFile(const QString& path)
{
    QStringList files = recentFiles();
    files.prepend(QFileInfo(path).absoluteFilePath());
    files.removeDuplicates();
    QSettings().setValue(recentKey, files.mid(0, mostRecentFiles));
    rememberFolder(path);
}

QString lastFolder()
{
    return QSettings().value(folderKey, QDir::currentPath()).toString();
}

void rememberFolder(const QString& file)
{
    QSettings().setValue(folderKey, QFileInfo(file).absolutePath());
}

} // namespace coalescope
