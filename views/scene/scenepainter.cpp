#include "views/scene/scenepainter.h"

#include <QHash>
#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>

namespace coalescope {
namespace {

QPen penOf(const QColor& colour, qreal width, bool dashed = false)
{
    if (!colour.isValid())
        return Qt::NoPen;
    QPen pen(colour, width, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin);
    if (dashed)
        pen.setDashPattern({3, 2});
    return pen;
}

class ShapePainter {
public:
    explicit ShapePainter(QPainter& painter)
        : m_painter(painter)
        , m_raster(painter.paintEngine()->type() == QPaintEngine::Raster)
        , m_scale(painter.deviceTransform().m11())
    {
    }

    void operator()(const Box& box)
    {
        if (box.radius == 0 && !box.stroke.isValid()) {
            m_painter.fillRect(snapped(box.rect, 0), box.fill);
            return;
        }
        m_painter.setPen(penOf(box.stroke, box.strokeWidth, box.dashed));
        m_painter.setBrush(box.fill.isValid() ? QBrush(box.fill) : QBrush());
        m_painter.drawRoundedRect(snapped(box.rect, box.stroke.isValid() ? box.strokeWidth : 0), box.radius,
                                  box.radius);
    }

    void operator()(const Hatch& hatch)
    {
        if (m_raster) {
            m_painter.fillRect(snapped(hatch.rect, 0), hatchBrush(hatch.colour));
            return;
        }
        const std::vector<QLineF> lines = hatchLines(hatch.rect);
        m_painter.setPen(penOf(hatch.colour, metrics::hair));
        m_painter.drawLines(lines.data(), static_cast<int>(lines.size()));
    }

    void operator()(const Polyline& line)
    {
        m_painter.setPen(penOf(line.stroke, line.strokeWidth, line.dashed));
        if (line.fill.isValid()) {
            m_painter.setBrush(line.fill);
            m_painter.drawPolygon(line.points);
            return;
        }
        QPolygonF points = line.points;
        for (QPointF& point : points)
            point = snapped(point, line.strokeWidth);
        m_painter.drawPolyline(points);
    }

    void operator()(const Curve& curve)
    {
        QPainterPath path(curve.points[0]);
        path.cubicTo(curve.points[1], curve.points[2], curve.points[3]);
        m_painter.strokePath(path, penOf(curve.stroke, curve.strokeWidth));
    }

    void operator()(const Label& label)
    {
        m_painter.setFont(fontOf(label.style));
        m_painter.setPen(label.colour);
        if (!label.upright) {
            m_painter.drawText(label.anchor - QPointF(label.lead(), 0), label.text);
            return;
        }
        m_painter.save();
        m_painter.translate(label.anchor);
        m_painter.rotate(-90);
        m_painter.drawText(QPointF(-label.lead(), 0), label.text);
        m_painter.restore();
    }

private:
    /// On pixels, an edge is moved by less than one so that a stroke of this width along it is sharp.
    QPointF snapped(const QPointF& point, qreal strokeWidth) const
    {
        if (!m_raster)
            return point;
        const qreal half = qRound(strokeWidth * m_scale) % 2 ? 0.5 : 0;
        return {(qRound(point.x() * m_scale - half) + half) / m_scale,
                (qRound(point.y() * m_scale - half) + half) / m_scale};
    }

    QRectF snapped(const QRectF& rect, qreal strokeWidth) const
    {
        const QRectF sharp(snapped(rect.topLeft(), strokeWidth), snapped(rect.bottomRight(), strokeWidth));
        return sharp.isEmpty() ? rect : sharp;
    }

    /// A tiled image: thousands of antialiased lines would take longer than a frame.
    const QBrush& hatchBrush(const QColor& colour)
    {
        QBrush& brush = m_hatches[colour.rgb()];
        if (brush.style() == Qt::NoBrush) {
            const int side = std::max(3, qRound(metrics::hatchPitch * m_scale));
            QImage tile(side, side, QImage::Format_ARGB32_Premultiplied);
            tile.fill(Qt::transparent);
            QPainter painter(&tile);
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(penOf(colour, metrics::hair * m_scale));
            for (int sum : {0, side, 2 * side})
                painter.drawLine(QLineF(-side, sum + side, sum + side, -side));
            painter.end();
            brush.setTextureImage(tile);
            brush.setTransform(QTransform::fromScale(1 / m_scale, 1 / m_scale));
        }
        return brush;
    }

    QPainter& m_painter;
    bool m_raster;
    qreal m_scale;
    QHash<QRgb, QBrush> m_hatches;
};

} // namespace

void paintScene(QPainter& painter, const Scene& scene)
{
    painter.save();
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    ShapePainter shapePainter(painter);
    for (const Shape& shape : scene.shapes)
        std::visit(shapePainter, shape);
    painter.restore();
}

} // namespace coalescope
