#include "views/figures/notes/freespace.h"

#include <QPainterPath>
#include <QSizeF>

#include <algorithm>

namespace coalescope {

namespace {

constexpr qreal squareSide = 2;

QPolygonF pointsAlong(const Curve& curve)
{
    constexpr int pieces = 16;
    QPainterPath path(curve.points[0]);
    path.cubicTo(curve.points[1], curve.points[2], curve.points[3]);
    QPolygonF points;
    for (int piece = 0; piece <= pieces; ++piece)
        points << path.pointAtPercent(static_cast<qreal>(piece) / pieces);
    return points;
}

bool crosses(const QLineF& line, const QRectF& rect)
{
    return line.intersects({rect.topLeft(), rect.bottomRight()}) == QLineF::BoundedIntersection
        || line.intersects({rect.topRight(), rect.bottomLeft()}) == QLineF::BoundedIntersection;
}

} // namespace

FreeSpace::FreeSpace(const Scene& scene)
    : m_area({}, scene.size)
    , m_columns(qCeil(scene.size.width() / squareSide) + 1)
    , m_rows(qCeil(scene.size.height() / squareSide) + 1)
    , m_taken(indexOf(0, m_rows + 1))
{
    for (const Shape& shape : scene.shapes) {
        if (const auto* curve = std::get_if<Curve>(&shape))
            takePath(pointsAlong(*curve));
        else if (const auto* line = std::get_if<Polyline>(&shape); line && !line->fill.isValid())
            takePath(line->points);
        else
            take(boundsOf(shape));
        if (std::holds_alternative<Label>(shape))
            m_labels.push_back(boundsOf(shape).adjusted(-metrics::hair, 0, metrics::hair, 0));
    }
    // Memory that nothing moves is part of the picture, though it is blank.
    for (const Hotspot& spot : scene.hotspots)
        take(spot.rect);
    for (int row = 1; row <= m_rows; ++row) {
        for (int column = 1; column <= m_columns; ++column)
            m_taken[indexOf(column, row)] += m_taken[indexOf(column - 1, row)] + m_taken[indexOf(column, row - 1)]
                - m_taken[indexOf(column - 1, row - 1)];
    }
}

void FreeSpace::take(const QRectF& rect)
{
    const int lastRow = std::min(qFloor(rect.bottom() / squareSide), m_rows - 1);
    const int lastColumn = std::min(qFloor(rect.right() / squareSide), m_columns - 1);
    for (int row = std::max(qFloor(rect.top() / squareSide), 0); row <= lastRow; ++row) {
        for (int column = std::max(qFloor(rect.left() / squareSide), 0); column <= lastColumn; ++column)
            m_taken[indexOf(column + 1, row + 1)] = 1;
    }
}

void FreeSpace::takePath(const QPolygonF& points)
{
    for (qsizetype index = 1; index < points.size(); ++index) {
        const QLineF piece(points[index - 1], points[index]);
        const int steps = qCeil(piece.length() / squareSide) + 1;
        for (int step = 0; step <= steps; ++step)
            take({piece.pointAt(static_cast<qreal>(step) / steps), QSizeF(0, 0)});
    }
}

bool FreeSpace::isFree(const QRectF& rect) const
{
    if (!m_area.contains(rect))
        return false;
    const int left = qFloor(rect.left() / squareSide);
    const int top = qFloor(rect.top() / squareSide);
    const int right = qFloor(rect.right() / squareSide) + 1;
    const int bottom = qFloor(rect.bottom() / squareSide) + 1;
    return m_taken[indexOf(right, bottom)] + m_taken[indexOf(left, top)]
        == m_taken[indexOf(left, bottom)] + m_taken[indexOf(right, top)];
}

int FreeSpace::labelsCrossedBy(const QLineF& line) const
{
    return static_cast<int>(
        std::count_if(m_labels.begin(), m_labels.end(), [&](const QRectF& label) { return crosses(line, label); }));
}

} // namespace coalescope
