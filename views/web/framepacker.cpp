#include "views/web/framepacker.h"

#include "model/support/hash.h"
#include "views/export/svgelement.h"

#include <QColor>
#include <QPointF>
#include <QRegularExpression>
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
    return hashOfAll(qRound64(10.0 * numbers)...);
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

/// White is the paper under a box and the ink on a lane, and the two part ways in the dark.
std::uint64_t hashOfPaint(const Shape& shape)
{
    const ShapeColours colours = coloursOf(shape);
    return hashOfAll(paintNumber(colours.fill), paintNumber(colours.stroke), std::holds_alternative<Label>(shape));
}

std::uint64_t hashOfTwo(const FramePacker::Item& first, const FramePacker::Item& second)
{
    return hashOfAll(first.shape, first.look, second.shape, second.look);
}

} // namespace

int FramePacker::shapeIndex(const Shape& shape)
{
    const auto [entry, isNew]
        = m_shapeOfHash.try_emplace(hashOfAll(shape.index(), std::visit(ShapeHash(), shape)), m_shapes.size());
    if (!isNew)
        return entry->second;

    static const QRegularExpression number(R"(-?\d+(\.\d+)?)");
    const SvgElement element = svgElementOf(shape);
    Json attributes = Json::object();
    std::vector<qint64> numbers;
    for (auto [name, value] : element.attributes) {
        for (const QRegularExpressionMatch& match : number.globalMatch(value))
            numbers.push_back(qRound64(10 * match.capturedView().toDouble()));
        attributes[name] = value.replace(number, "#").toStdString();
    }
    Form& form = m_forms
                     .try_emplace(Json{element.name, attributes}.dump(),
                                  Form{static_cast<int>(m_forms.size()), std::vector<qint64>(numbers.size())})
                     .first->second;
    Json& packed = m_shapes.emplace_back(Json{form.index, textIndex(element.text)});
    for (std::size_t index = 0; index < numbers.size(); ++index)
        packed.push_back(numbers[index] - std::exchange(form.lastNumbers[index], numbers[index]));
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

FramePacker::Frame FramePacker::frameOf(const Scene& light, const std::function<Scene()>& dark,
                                        const Describer& describe)
{
    Frame frame;
    std::optional<Scene> night;
    for (const Shape& shape : light.shapes) {
        const auto [look, isNew] = m_lookOfHash.try_emplace(hashOfPaint(shape), m_looks.size());
        if (isNew) {
            if (!night)
                night = dark();
            const ShapeColours byDay = coloursOf(shape);
            const ShapeColours byNight = coloursOf(night->shapes.at(frame.size()));
            m_looks.push_back({{"paint",
                                {paintText(byDay.fill), paintText(byDay.stroke), paintText(byNight.fill),
                                 paintText(byNight.stroke)}}});
        }
        frame.push_back({shapeIndex(shape), look->second});
    }
    for (const Hotspot& spot : light.hotspots) {
        if (spot.lanes)
            frame.push_back({shapeIndex(Box{spot.rect}), spotIndex(spot.lanes, describe(spot))});
    }
    return frame;
}

std::vector<int> FramePacker::runsOf(const Frame& before, const Frame& frame)
{
    constexpr std::size_t mostTried = 6;
    constexpr int shortestRun = 3;
    std::unordered_map<std::uint64_t, int> placeBefore;
    for (std::size_t place = 1; place < before.size(); ++place)
        placeBefore.try_emplace(hashOfTwo(before[place - 1], before[place]), place - 1);

    std::vector<int> runs;
    bool isAdding = false;
    for (auto item = frame.begin(); item != frame.end();) {
        const auto lengthAt = [&](const Frame& source, int start) {
            return static_cast<int>(std::mismatch(item, frame.end(), source.begin() + start, source.end()).first
                                    - item);
        };
        const std::uint64_t next = item + 1 == frame.end() ? 0 : hashOfTwo(item[0], item[1]);
        std::pair<int, int> best;
        if (const auto place = placeBefore.find(next); place != placeBefore.end())
            best = {-lengthAt(before, place->second), place->second};
        std::vector<int>& places = m_placesInPool[next];
        for (const int place : std::span(places).last(std::min(places.size(), mostTried))) {
            if (const int length = lengthAt(m_pool, place); length > std::abs(best.first))
                best = {length, place};
        }
        if (std::abs(best.first) >= shortestRun) {
            runs.insert(runs.end(), {best.first, best.second});
            item += std::abs(best.first);
            isAdding = false;
            continue;
        }
        if (!std::exchange(isAdding, true))
            runs.insert(runs.end(), {0, static_cast<int>(m_pool.size())});
        ++runs[runs.size() - 2];
        places.push_back(static_cast<int>(m_pool.size()));
        m_pool.push_back(*item++);
    }
    return runs;
}

Json FramePacker::tables() &&
{
    std::vector<std::string> forms(m_forms.size());
    for (const auto& [text, form] : m_forms)
        forms[static_cast<std::size_t>(form.index)] = text;
    // Numbers that count up compress far better as steps.
    Json pool = {Json::array(), Json::array()};
    for (int last = 0; const Item& item : m_pool) {
        pool[0].push_back(item.shape - std::exchange(last, item.shape));
        pool[1].push_back(item.look);
    }
    return {{"forms", forms},
            {"shapes", std::move(m_shapes)},
            {"looks", std::move(m_looks)},
            {"pool", std::move(pool)},
            {"texts", std::move(m_texts)}};
}

} // namespace coalescope
