#include "views/scene/scene.h"

#include <algorithm>
#include <cmath>

namespace coalescope {
namespace {

struct ShapeMover {
    QPointF offset;

    void operator()(Box& box) const { box.rect.translate(offset); }
    void operator()(Hatch& hatch) const { hatch.rect.translate(offset); }
    void operator()(Polyline& line) const { line.points.translate(offset); }
    void operator()(Label& label) const { label.anchor += offset; }

    void operator()(Curve& curve) const
    {
        for (QPointF& point : curve.points)
            point += offset;
    }
};

struct ShapeBounds {
    QRectF operator()(const Box& box) const { return box.rect; }
    QRectF operator()(const Hatch& hatch) const { return hatch.rect; }
    QRectF operator()(const Polyline& line) const { return line.points.boundingRect(); }
    QRectF operator()(const Curve& curve) const
    {
        return QPolygonF(QList<QPointF>(curve.points.begin(), curve.points.end())).boundingRect();
    }
    /// With the tails of its letters.
    QRectF operator()(const Label& label) const
    {
        return label.bounds().adjusted(0, 0, 0, label.upright ? 0 : label.style.size / 5.0);
    }
};

} // namespace

qreal Label::lead() const
{
    if (align == Align::Left)
        return 0;
    return textWidth(text, style) / (align == Align::Centre ? 2 : 1);
}

QRectF Label::bounds() const
{
    const qreal width = textWidth(text, style);
    const qreal height = capHeight(style);
    if (upright)
        return {anchor.x() - height, anchor.y() + lead() - width, height, width};
    return {anchor.x() - lead(), anchor.y() - height, width, height};
}

Address Hotspot::addressAt(qreal x, int width) const
{
    const auto offset = static_cast<int>((x - rect.left()) / rect.width() * bytes);
    return alignDown(address + static_cast<Address>(qBound(0, offset, std::max(bytes - 1, 0))), width);
}

const Hotspot* Scene::hotspotAt(const QPointF& point) const
{
    for (auto spot = hotspots.rbegin(); spot != hotspots.rend(); ++spot) {
        if (spot->rect.contains(point))
            return &*spot;
    }
    return nullptr;
}

void Scene::append(const Scene& other, const QPointF& offset, int pane)
{
    for (const ScenePart& part : other.parts)
        parts.push_back(
            {shapes.size() + part.firstShape, part.name, part.pane ? std::optional(*part.pane + pane) : std::nullopt});
    for (Shape shape : other.shapes) {
        std::visit(ShapeMover{offset}, shape);
        shapes.push_back(std::move(shape));
    }
    for (Hotspot spot : other.hotspots) {
        spot.rect.translate(offset);
        spot.pane += pane;
        hotspots.push_back(std::move(spot));
    }
}

void Scene::insertGap(qreal y, qreal height)
{
    for (Shape& shape : shapes) {
        if (boundsOf(shape).top() >= y)
            std::visit(ShapeMover{{0, height}}, shape);
    }
    for (Hotspot& spot : hotspots) {
        if (spot.rect.center().y() >= y)
            spot.rect.translate(0, height);
    }
    size.rheight() += height;
}

std::vector<qreal> Scene::seams() const
{
    std::vector<std::pair<qreal, qreal>> spans;
    spans.reserve(shapes.size());
    for (const Shape& shape : shapes)
        spans.emplace_back(boundsOf(shape).top(), boundsOf(shape).bottom());
    std::sort(spans.begin(), spans.end());

    std::vector<qreal> found;
    std::optional<qreal> reach;
    for (const auto& [top, bottom] : spans) {
        if (reach && top - *reach >= metrics::gap)
            found.push_back((top + *reach) / 2);
        reach = std::max(reach.value_or(bottom), bottom);
    }
    return found;
}

QRectF boundsOf(const Shape& shape)
{
    return std::visit(ShapeBounds(), shape);
}

std::vector<QLineF> hatchLines(const QRectF& rect)
{
    std::vector<QLineF> lines;
    const qreal pitch = metrics::hatchPitch;
    // Each line is the points with x + y = sum.
    for (auto n = static_cast<int>(std::floor((rect.left() + rect.top()) / pitch)) + 1;
         n * pitch < rect.right() + rect.bottom(); ++n) {
        const qreal sum = n * pitch;
        const qreal from = std::max(rect.left(), sum - rect.bottom());
        const qreal to = std::min(rect.right(), sum - rect.top());
        lines.emplace_back(from, sum - from, to, sum - to);
    }
    return lines;
}

} // namespace coalescope
