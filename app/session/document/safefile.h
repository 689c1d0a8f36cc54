#pragma once

#include <QByteArray>
#include <QString>

namespace coalescope {

/// Replaces the file at once or not at all. Throws InputError with the system's reason.
void writeFileSafely(const QString& path, const QByteArray& bytes);

} // namespace coalescope
