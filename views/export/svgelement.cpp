#include "views/export/svgelement.h"

#include "views/export/exporters.h"

#include <QChar>
#include <QFont>
#include <QLineF>
#include <QPointF>
#include <QStringList>

#include <algorithm>

namespace coalescope {

namespace {

QString pointText(const QPointF& point)
{
    return shortNumber(point.x()) + ',' + shortNumber(point.y());
}

SvgElement stroked(SvgElement element, const QColor& colour, qreal width, bool dashed)
{
    if (colour.isValid() && width != 1)
        element.attributes.emplace_back("stroke-width", shortNumber(width));
    if (colour.isValid() && dashed)
        element.attributes.emplace_back("stroke-dasharray", pointText({3 * width, 2 * width}));
    return element;
}

struct ElementMaker {
    SvgElement operator()(const Box& box) const
    {
        SvgElement rect{"rect",
                        {{"x", shortNumber(box.rect.x())},
                         {"y", shortNumber(box.rect.y())},
                         {"width", shortNumber(std::max(box.rect.width(), 0.0))},
                         {"height", shortNumber(std::max(box.rect.height(), 0.0))}}};
        if (box.radius > 0)
            rect.attributes.emplace_back("rx", shortNumber(box.radius));
        return stroked(rect, box.stroke, box.strokeWidth, box.dashed);
    }

    SvgElement operator()(const Hatch& hatch) const
    {
        QString path;
        for (const QLineF& line : hatchLines(hatch.rect))
            path += 'M' + pointText(line.p1()) + 'l' + pointText(line.p2() - line.p1());
        return {"path", {{"d", path}}};
    }

    SvgElement operator()(const Polyline& line) const
    {
        QStringList points;
        for (const QPointF& point : line.points)
            points << pointText(point);
        return stroked({line.fill.isValid() ? "polygon" : "polyline", {{"points", points.join(' ')}}}, line.stroke,
                       line.strokeWidth, line.dashed);
    }

    SvgElement operator()(const Curve& curve) const
    {
        const auto& [from, first, second, to] = curve.points;
        const QString path
            = QString("M%1C%2 %3 %4").arg(pointText(from), pointText(first), pointText(second), pointText(to));
        return stroked({"path", {{"d", path}}}, curve.stroke, curve.strokeWidth, false);
    }

    SvgElement operator()(const Label& label) const
    {
        SvgElement text{
            "text", {{"x", shortNumber(label.anchor.x())}, {"y", shortNumber(label.anchor.y())}}, xmlSafe(label.text)};
        if (label.upright)
            text.attributes.emplace_back("transform", "rotate(-90," + pointText(label.anchor) + ')');
        if (label.align != Label::Align::Left)
            text.attributes.emplace_back("text-anchor", label.align == Label::Align::Centre ? "middle" : "end");
        if (label.style.mono)
            text.attributes.emplace_back("font-family",
                                         QString("'%1', Consolas, Menlo, monospace").arg(fontFamily(true)));
        text.attributes.emplace_back("font-size", QString::number(label.style.size));
        if (label.style.weight != QFont::Normal)
            text.attributes.emplace_back("font-weight", QString::number(label.style.weight));
        return text;
    }
};

struct ColourReader {
    ShapeColours operator()(const Box& box) const { return {box.fill, box.stroke}; }
    ShapeColours operator()(const Hatch& hatch) const { return {{}, hatch.colour}; }
    ShapeColours operator()(const Polyline& line) const { return {line.fill, line.stroke}; }
    ShapeColours operator()(const Curve& curve) const { return {{}, curve.stroke}; }
    ShapeColours operator()(const Label& label) const { return {label.colour, {}}; }
};

} // namespace

SvgElement svgElementOf(const Shape& shape)
{
    return std::visit(ElementMaker(), shape);
}

ShapeColours coloursOf(const Shape& shape)
{
    return std::visit(ColourReader(), shape);
}

QString svgFontFamily()
{
    return QString("'%1', 'Segoe UI', Helvetica, Arial, sans-serif").arg(fontFamily(false));
}

QString xmlSafe(QString text)
{
    text.removeIf([](QChar c) { return (c < u' ' && c != u'\n') || c.unicode() >= 0xFFFE; });
    return text;
}

} // namespace coalescope
