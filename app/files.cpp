#include "app/files.h"

#include "model/support/error.h"

#include <QFileInfo>
#include <QSaveFile>

namespace coalescope {

void writeFileSafely(const QString& path, const QByteArray& bytes)
{
    QSaveFile file(path);
    // Qt 6.4's commit() overlooks a write that fails while it flushes, so flush first.
    if (file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() && file.flush() && file.commit())
        return;
    const std::string kept = QFileInfo(path).isFile() ? ". The file that was there is unchanged" : "";
    throw InputError("cannot be written: " + file.errorString().toStdString() + kept, {path.toStdString()});
}

} // namespace coalescope
