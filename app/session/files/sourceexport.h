#pragma once

#include "model/scenario/scenario.h"

#include <QString>
#include <QStringList>

namespace coalescope {

struct ExportedSource {
    QString text;
    QStringList valuesLeftOut; ///< "n = 256", for each value that was set and has no `#define` of its own
};

/// The source with the values that the user set written into their macros.
ExportedSource sourceForExport(const UserInput& input);

} // namespace coalescope
