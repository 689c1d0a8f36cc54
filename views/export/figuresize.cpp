#include "views/export/figuresize.h"

#include "model/support/error.h"
#include "model/text/wording.h"
#include "views/scene/theme.h"

#include <QHash>
#include <QRegularExpression>
#include <QRegularExpressionMatch>

#include <fmt/format.h>

#include <algorithm>

namespace coalescope {

FigureSize parseFigureSize(const QString& text)
{
    static const QRegularExpression form(
        R"(^(\d+(?:\.\d+)?)(px|pt|bp|mm|cm|in)?(?:[x×,](\d+(?:\.\d+)?)(px|pt|bp|mm|cm|in)?)?$)");
    static const QHash<QString, qreal> pixelsIn{
        {"pt", 96 / 72.0}, {"bp", 96 / 72.0}, {"mm", 96 / 25.4}, {"cm", 96 / 2.54}, {"in", 96}};
    const QRegularExpressionMatch match = form.match(text.toLower().remove(' '));
    // One unit serves both sides.
    const QString widthUnit = match.captured(match.hasCaptured(2) ? 2 : 4);
    const QString heightUnit = match.captured(match.hasCaptured(4) ? 4 : 2);
    const FigureSize size{match.captured(1).toDouble() * pixelsIn.value(widthUnit, 1),
                          match.captured(3).toDouble() * pixelsIn.value(heightUnit, 1), pixelsIn.contains(widthUnit)};
    if (size.width < metrics::narrowestFigure || std::max(size.width, size.height) > largestFigureSide
        || (match.hasCaptured(3) && size.height < 1))
        throw InputError(fmt::format("{} is no size. Give a width from {} to {} pixels and perhaps a height, as in "
                                     "1280x720, or a printed width of 70mm or more, as in 240pt, 85mm or 3.3in",
                                     inQuotes(text.toStdString()), metrics::narrowestFigure, largestFigureSide));
    return size;
}

} // namespace coalescope
