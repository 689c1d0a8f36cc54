#include "app/session/files/watchedfile.h"

#include <QFileInfo>

namespace coalescope {

WatchedFile::WatchedFile(QObject* parent)
    : QObject(parent)
{
    // An editor saves in several steps.
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(std::chrono::milliseconds(200));
    connect(&m_quiet, &QTimer::timeout, this, &WatchedFile::look);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, [this] {
        m_written = true;
        m_quiet.start();
    });
    // The watch on a file ends with its name, so only its folder tells that it is back.
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!m_quiet.isActive())
            m_quiet.start();
    });
}

void WatchedFile::watch(const QString& path)
{
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty())
        m_watcher.removePaths(watched);
    m_path = path;
    m_stamp = stamp();
    m_written = false;
    m_quiet.stop();
    if (m_stamp)
        m_watcher.addPaths({path, QFileInfo(path).absolutePath()});
}

std::optional<WatchedFile::Stamp> WatchedFile::stamp() const
{
    const QFileInfo file(m_path);
    return file.isFile() ? std::optional(Stamp{file.lastModified(), file.size()}) : std::nullopt;
}

void WatchedFile::look()
{
    const std::optional<Stamp> now = stamp();
    if (!now && std::exchange(m_stamp, now))
        emit lost();
    if (!now || (now == m_stamp && !m_written))
        return;
    watch(QString(m_path));
    emit changed();
}

} // namespace coalescope
