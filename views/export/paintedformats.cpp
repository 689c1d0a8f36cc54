#include "model/scenario/figurescenario.h"
#include "model/support/error.h"
#include "views/export/exporters.h"
#include "views/scene/scenepainter.h"
#include "views/scene/sketch.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QtMath>

#include <fmt/format.h>

namespace coalescope {
namespace {

constexpr int unitsPerInch = 96;
constexpr qreal mostPixels = 200e6;
/// The longest side that Qt can paint.
constexpr qreal longestSide = 32767;

/// Qt writes the time, and from 6.8 on a random id. Spaces in their place keep the file's offsets right.
QByteArray withoutStamps(QByteArray pdf)
{
    static const QRegularExpression stamp(
        R"re(^/(Creation|Mod)Date \(D:[^)]*\)|^/ID \[[^\]]*\]| xmp:\w+Date="[^"]*"| xmpMM:\w+ID="[^"]*")re",
        QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& match : stamp.globalMatch(QString::fromLatin1(pdf)))
        pdf.replace(match.capturedStart(), match.capturedLength(), QByteArray(match.capturedLength(), ' '));
    return pdf;
}

} // namespace

QByteArray toPdf(const std::vector<Scene>& pages, const ExportOptions& options)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setResolution(unitsPerInch);
    writer.setCreator("Coalescope");
    writer.setTitle(pages.front().title);
    QPainter painter;
    for (const Scene& page : pages) {
        const QSizeF points = page.size * 72 / unitsPerInch;
        const QSize whole(qCeil(points.width() - 0.01), qCeil(points.height()));
        writer.setPageLayout({QPageSize(whole, {}, QPageSize::ExactMatch), QPageLayout::Portrait, {}});
        if (painter.isActive())
            writer.newPage();
        else
            painter.begin(&writer);
        if (!options.transparent)
            painter.fillRect(QRectF({}, page.size + QSizeF(2, 2)), page.background);
        paintScene(painter, page);
    }
    painter.end();
    return withoutStamps(buffer.data());
}

QImage toImage(const Scene& scene, const ExportOptions& options)
{
    const QSizeF size = scene.size * options.scale;
    if (size.width() * size.height() > mostPixels || std::max(size.width(), size.height()) > longestSide) {
        throw InputError(
            fmt::format("a bitmap of {:.0f} × {:.0f} pixels is too large; use a smaller scale, or SVG or PDF",
                        size.width(), size.height()));
    }
    QImage image(qCeil(size.width()), qCeil(size.height()),
                 options.transparent ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
    if (image.isNull())
        throw InputError("there is not enough memory for a bitmap of this size");
    image.fill(options.transparent ? QColor(Qt::transparent) : scene.background);
    QPainter painter(&image);
    painter.scale(options.scale, options.scale);
    paintScene(painter, scene);
    painter.end();
    constexpr qreal inchesPerMetre = 39.3701;
    image.setDotsPerMeterX(qRound(unitsPerInch * options.scale * inchesPerMetre));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

QByteArray toPng(const Scene& scene, const ExportOptions& options)
{
    QImage image = toImage(scene, options);
    image.setText("Title", scene.title);
    image.setText("Description", scene.description);
    QBuffer buffer;
    image.save(&buffer, "PNG");
    if (options.scenario.isEmpty())
        return buffer.data();
    return QByteArray::fromStdString(pngWithScenario(buffer.data().toStdString(), options.scenario.toStdString()));
}

} // namespace coalescope
