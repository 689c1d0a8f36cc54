#include "views/web/framepacker.h"

#include "model/support/hash.h"
#include "views/export/svgelement.h"

#include <QColor>
#include <QPointF>
#include <QRgb>
#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <span>
#include <string>
#include <utility>

namespace coalescope {

namespace {

template <typename... Numbers>
std::uint64_t hashOfPlaces(Numbers... numbers)
{
    return hashOfAll(qRound64(100.0 * numbers)...);
}

std::uint64_t hashOfPoints(std::span<const QPointF> points)
{
    std::uint64_t hash = 0;
    for (const QPointF& point : points)
        hash = hashOfAll(hash, hashOfPlaces(point.x(), point.y()));
    return hash;
}

/// Of all that svgElementOf looks at. Writing that out for every frame would take ten times as long.
struct ShapeHash {
    std::uint64_t operator()(const Box& box) const
    {
        return hashOfPlaces(box.rect.x(), box.rect.y(), box.rect.width(), box.rect.height(), box.radius,
                            box.stroke.isValid() ? box.strokeWidth : 0, box.dashed);
    }
    std::uint64_t operator()(const Hatch& hatch) const { return (*this)(Box{hatch.rect}); }
    std::uint64_t operator()(const Polyline& line) const
    {
        return hashOfAll(hashOfPoints(line.points), hashOfPlaces(line.strokeWidth, line.dashed, line.fill.isValid()));
    }
    std::uint64_t operator()(const Curve& curve) const
    {
        return hashOfAll(hashOfPoints(curve.points), hashOfPlaces(curve.strokeWidth));
    }
    std::uint64_t operator()(const Label& label) const
    {
        return hashOfAll(hashOfPlaces(label.anchor.x(), label.anchor.y()), qHash(label.text), label.style.size,
                         label.style.weight, label.style.mono, label.align, label.upright);
    }
};

std::string paintText(const QColor& colour)
{
    return colour.isValid() ? colour.name().toStdString() : "none";
}

QRgb paintNumber(const QColor& colour)
{
    return colour.isValid() ? colour.rgb() : 0;
}

} // namespace

int FramePacker::shapeIndex(const Shape& shape)
{
    const auto [entry, isNew]
        = m_shapeOfHash.try_emplace(hashOfAll(shape.index(), std::visit(ShapeHash(), shape)), m_shapes.size());
    if (isNew) {
        const SvgElement element = svgElementOf(shape);
        Json attributes = Json::object();
        for (const auto& [name, value] : element.attributes)
            attributes[name] = value.toStdString();
        m_shapes.push_back({element.name, std::move(attributes), element.text.toStdString()});
    }
    return entry->second;
}

int FramePacker::paintIndex(const Shape& light, const Shape& dark)
{
    const ShapeColours day = coloursOf(light);
    const ShapeColours night = coloursOf(dark);
    const auto [entry, isNew] = m_lookOfHash.try_emplace(
        hashOfAll(paintNumber(day.fill), paintNumber(day.stroke), paintNumber(night.fill), paintNumber(night.stroke)),
        m_looks.size());
    if (isNew)
        m_looks.push_back(
            {{"paint", {paintText(day.fill), paintText(day.stroke), paintText(night.fill), paintText(night.stroke)}}});
    return entry->second;
}

int FramePacker::spotIndex(LaneMask lanes, const QString& tip)
{
    const auto [entry, isNew] = m_lookOfHash.try_emplace(hashOfAll(lanes, qHash(tip)), m_looks.size());
    if (isNew)
        m_looks.push_back({{"lanes", fmt::format("{:#x}", lanes)}, {"tip", tip.toStdString()}});
    return entry->second;
}

int FramePacker::textIndex(const QString& text)
{
    if (!m_indexOfText.contains(text)) {
        m_indexOfText[text] = static_cast<int>(m_texts.size());
        m_texts.push_back(text.toStdString());
    }
    return m_indexOfText[text];
}

FramePacker::Frame FramePacker::frameOf(const Scene& light, const Scene& dark, const Describer& describe)
{
    assert(light.shapes.size() == dark.shapes.size());
    Frame frame;
    for (std::size_t index = 0; index < light.shapes.size(); ++index)
        frame.push_back({shapeIndex(light.shapes[index]), paintIndex(light.shapes[index], dark.shapes.at(index))});
    for (const Hotspot& spot : light.hotspots) {
        if (spot.lanes)
            frame.push_back({shapeIndex(Box{spot.rect}), spotIndex(spot.lanes, describe(spot))});
    }
    return frame;
}

std::vector<int> FramePacker::changes(const Frame& before, const Frame& frame)
{
    std::unordered_map<std::uint64_t, std::size_t> placeOfItem;
    for (std::size_t place = 0; place < before.size(); ++place)
        placeOfItem.try_emplace(hashOfAll(before[place].shape, before[place].look), place);

    std::vector<int> pairs;
    for (auto item = frame.begin(); item != frame.end();) {
        const auto place = placeOfItem.find(hashOfAll(item->shape, item->look));
        const auto start
            = place == placeOfItem.end() ? before.end() : before.begin() + static_cast<std::ptrdiff_t>(place->second);
        const auto run = static_cast<int>(std::mismatch(item, frame.end(), start, before.end()).first - item);
        if (run > 0)
            pairs.insert(pairs.end(), {-run, static_cast<int>(start - before.begin())});
        else
            pairs.insert(pairs.end(), {item->shape, item->look});
        item += std::max(run, 1);
    }
    return pairs;
}

Json FramePacker::tables() &&
{
    return {{"shapes", std::move(m_shapes)}, {"looks", std::move(m_looks)}, {"texts", std::move(m_texts)}};
}

} // namespace coalescope
