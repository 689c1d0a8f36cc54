#pragma once

#include <QCoreApplication>
#include <QSettings>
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
    }

private:
    QTemporaryDir m_folder;
};

} // namespace coalescope::test
