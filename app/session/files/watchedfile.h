#pragma once

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QTimer>

namespace coalescope {

/// Tells when another program has finished writing a file, whether in place or by putting a new one in its stead.
class WatchedFile : public QObject {
    Q_OBJECT

public:
    explicit WatchedFile(QObject* parent = nullptr);

    QString path() const { return m_path; }
    /// Takes the file as it is now for unchanged. An empty path ends the watch.
    void watch(const QString& path);

signals:
    void changed();
    /// It was deleted or moved. If it comes back, it has changed.
    void lost();

private:
    struct Stamp {
        QDateTime time;
        qint64 size = 0;

        bool operator==(const Stamp&) const = default;
    };

    /// Nothing while there is no regular file.
    std::optional<Stamp> stamp() const;
    void look();

    QString m_path;
    std::optional<Stamp> m_stamp;
    bool m_written = false;
    QFileSystemWatcher m_watcher;
    QTimer m_quiet;
};

} // namespace coalescope
