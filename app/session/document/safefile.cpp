#include "app/session/document/safefile.h"

#include "model/support/error.h"

#include <QFileInfo>
#include <QSaveFile>

namespace coalescope {

void writeFileSafely(const QString& path, const QByteArray& bytes)
{
    QSaveFile file(path);
    // Qt 6.4 overlooks a buffered write that fails, and names a cause only for a write that takes no byte at all.
    bool fine = file.open(QIODevice::WriteOnly | QIODevice::Unbuffered);
    for (QByteArrayView rest = bytes; fine && !rest.isEmpty();) {
        const qint64 written = file.write(rest.data(), rest.size());
        fine = written > 0;
        rest = rest.sliced(fine ? written : 0);
    }
    if (fine && file.commit())
        return;
    const std::string kept = QFileInfo(path).isFile() ? ". The file that was there is unchanged" : "";
    throw InputError("cannot be written: " + file.errorString().toStdString() + kept, {path.toStdString()});
}

} // namespace coalescope
