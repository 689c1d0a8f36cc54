#pragma once

#include "views/export/figureexport.h"

#include <QByteArray>
#include <QString>
#include <QStringList>

#include <string_view>

namespace coalescope {

/// Text that stays text, in an element or an attribute.
QString escaped(std::string_view text);

/// A whole page that loads nothing. `scripts` name files of resources/web, without their ending.
QByteArray htmlDocument(const QString& title, const QString& body, const QStringList& scripts,
                        const FigureOptions& options);

} // namespace coalescope
