#pragma once

#include <QString>
#include <QStringList>

namespace coalescope {

/// Newest first.
QStringList recentFiles();
void rememberFile(const QString& path);

/// The folder of the last file that was opened or saved.
QString lastFolder();
void rememberFolder(const QString& file);

} // namespace coalescope
