#pragma once

#include <QCoreApplication>
#include <QDir>
#include <QSettings>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace coalescope::test {

/// While it lives, settings and recovery copies go to a temporary folder, so tests leave the user's own alone.
class PrivateHome {
public:
    PrivateHome()
    {
        qputenv("XDG_RUNTIME_DIR", m_folder.path().toUtf8());
        qputenv("XDG_DATA_HOME", m_folder.filePath("data").toUtf8());
        QCoreApplication::setOrganizationName("Coalescope tests");
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, m_folder.path());
#if defined(Q_OS_WIN) || defined(Q_OS_MACOS)
        // These systems let no variable move the folder of a program's data, so each run takes a name of its own.
        QStandardPaths::setTestModeEnabled(true);
        QCoreApplication::setApplicationName(QDir(m_folder.path()).dirName());
#endif
    }

private:
    QTemporaryDir m_folder;
};

} // namespace coalescope::test
