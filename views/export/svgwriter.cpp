#include "views/export/exporters.h"

#include "model/scenario/figurescenario.h"
#include "views/scene/sketch.h"

#include <QXmlStreamWriter>

namespace coalescope {
namespace {

/// XML has no way to write most control characters.
QString xmlSafe(QString text)
{
    text.removeIf([](QChar c) { return (c < u' ' && c != u'\n') || c.unicode() >= 0xFFFE; });
    return text;
}

QString pointText(const QPointF& point)
{
    return shortNumber(point.x()) + ',' + shortNumber(point.y());
}

QString paintOf(const QColor& colour)
{
    return colour.isValid() ? colour.name() : "none";
}

/// Qt's SVG generator is not used: it writes no text anchors or font fallbacks, and no description of our choosing.
class SvgShapes {
public:
    explicit SvgShapes(QXmlStreamWriter& xml)
        : m_xml(xml)
    {
    }

    void operator()(const Box& box)
    {
        m_xml.writeEmptyElement("rect");
        number("x", box.rect.x());
        number("y", box.rect.y());
        number("width", box.rect.width());
        number("height", box.rect.height());
        if (box.radius > 0)
            number("rx", box.radius);
        m_xml.writeAttribute("fill", paintOf(box.fill));
        stroke(box.stroke, box.strokeWidth, box.dashed);
    }

    void operator()(const Hatch& hatch)
    {
        QString path;
        for (const QLineF& line : hatchLines(hatch.rect))
            path += 'M' + pointText(line.p1()) + 'l' + pointText(line.p2() - line.p1());
        m_xml.writeEmptyElement("path");
        m_xml.writeAttribute("d", path);
        stroke(hatch.colour, metrics::hair, false);
    }

    void operator()(const Polyline& line)
    {
        QStringList points;
        for (const QPointF& point : line.points)
            points << pointText(point);
        m_xml.writeEmptyElement(line.fill.isValid() ? "polygon" : "polyline");
        m_xml.writeAttribute("points", points.join(' '));
        m_xml.writeAttribute("fill", paintOf(line.fill));
        stroke(line.stroke, line.strokeWidth, line.dashed);
    }

    void operator()(const Curve& curve)
    {
        const auto& [from, first, second, to] = curve.points;
        m_xml.writeEmptyElement("path");
        m_xml.writeAttribute(
            "d", QString("M%1C%2 %3 %4").arg(pointText(from), pointText(first), pointText(second), pointText(to)));
        m_xml.writeAttribute("fill", "none");
        stroke(curve.stroke, curve.strokeWidth, false);
    }

    void operator()(const Label& label)
    {
        m_xml.writeStartElement("text");
        number("x", label.anchor.x());
        number("y", label.anchor.y());
        if (label.upright)
            m_xml.writeAttribute("transform", "rotate(-90," + pointText(label.anchor) + ')');
        if (label.align != Label::Align::Left)
            m_xml.writeAttribute("text-anchor", label.align == Label::Align::Centre ? "middle" : "end");
        if (label.style.mono)
            m_xml.writeAttribute("font-family", QString("'%1', Consolas, Menlo, monospace").arg(fontFamily(true)));
        number("font-size", label.style.size);
        if (label.style.weight != QFont::Normal)
            number("font-weight", label.style.weight);
        m_xml.writeAttribute("fill", paintOf(label.colour));
        m_xml.writeCharacters(xmlSafe(label.text));
        m_xml.writeEndElement();
    }

private:
    void number(const char* name, qreal value) { m_xml.writeAttribute(name, shortNumber(value)); }

    void stroke(const QColor& colour, qreal width, bool dashed)
    {
        if (!colour.isValid())
            return;
        m_xml.writeAttribute("stroke", colour.name());
        if (width != 1)
            number("stroke-width", width);
        if (dashed)
            m_xml.writeAttribute("stroke-dasharray", pointText({3 * width, 2 * width}));
    }

    QXmlStreamWriter& m_xml;
};

} // namespace

QString shortNumber(qreal value)
{
    return QString::number(std::round(value * 100) / 100 + 0.0, 'g', 12);
}

QByteArray toSvg(const Scene& scene, const ExportOptions& options)
{
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.setAutoFormattingIndent(0);
    xml.writeStartDocument();
    xml.writeStartElement("svg");
    xml.writeDefaultNamespace("http://www.w3.org/2000/svg");
    const QString width = shortNumber(std::ceil(scene.size.width()));
    const QString height = shortNumber(std::ceil(scene.size.height()));
    xml.writeAttribute("width", width);
    xml.writeAttribute("height", height);
    xml.writeAttribute("viewBox", QString("0 0 %1 %2").arg(width, height));
    xml.writeAttribute("role", "img");
    xml.writeAttribute("font-family", QString("'%1', 'Segoe UI', Helvetica, Arial, sans-serif").arg(fontFamily(false)));
    xml.writeAttribute("text-rendering", "geometricPrecision");
    xml.writeAttribute("style", "font-variant-ligatures:none;font-kerning:none");
    xml.writeTextElement("title", xmlSafe(scene.title));
    xml.writeTextElement("desc", xmlSafe(scene.description));
    if (!options.scenario.isEmpty()) {
        xml.writeStartElement("metadata");
        xml.writeAttribute("id", qt(figureScenarioKey));
        xml.writeCharacters(xmlSafe(options.scenario));
        xml.writeEndElement();
    }
    SvgShapes shapes(xml);
    if (!options.transparent)
        shapes(Box{{0, 0, std::ceil(scene.size.width()), std::ceil(scene.size.height())}, scene.background});
    for (const Shape& shape : scene.shapes)
        std::visit(shapes, shape);
    xml.writeEndDocument();
    return bytes;
}

} // namespace coalescope
