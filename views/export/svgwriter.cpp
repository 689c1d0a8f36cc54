// Qt's SVG generator is not used: it writes no text anchors, font fallbacks or groups of our choosing.

#include "model/scenario/figurescenario.h"
#include "views/export/exporters.h"
#include "views/export/svgelement.h"
#include "views/scene/qttext.h"

#include <QByteArray>
#include <QColor>
#include <QRectF>
#include <QSizeF>
#include <QString>
#include <QStringList>
#include <QXmlStreamWriter>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

/// The name of a theme's colour, for a class; empty for a tint.
QString roleOfColour(const QColor& colour, const Theme& theme)
{
    const auto* const series = std::find(theme.seriesColours.begin(), theme.seriesColours.end(), colour);
    if (series != theme.seriesColours.end())
        return QString("series-%1").arg(series - theme.seriesColours.begin() + 1);
    for (const auto& [name, named] : {std::pair("paper", theme.paper),
                                      {"ink", theme.ink},
                                      {"muted", theme.muted},
                                      {"rule", theme.rule},
                                      {"idle", theme.idle},
                                      {"accent", theme.accent},
                                      {"good", theme.good},
                                      {"poor", theme.poor},
                                      {"waste", theme.waste}}) {
        if (colour == named)
            return name;
    }
    return {};
}

class SvgWriter {
public:
    SvgWriter(QByteArray& bytes, const Scene& scene, const ExportOptions& options)
        : m_xml(&bytes)
        , m_scene(scene)
        , m_options(options)
    {
        assert(!options.dark || options.dark->shapes.size() == scene.shapes.size());
        m_xml.setAutoFormatting(true);
        m_xml.setAutoFormattingIndent(0);
    }

    void write()
    {
        if (!m_options.isInline)
            m_xml.writeStartDocument();
        writeOpening();
        if (!m_options.transparent) {
            const QRectF all({}, wholeSize());
            openGroup("background", "background");
            writeShape(Box{all, m_scene.background}, Box{all, m_options.dark ? m_options.dark->background : QColor()});
            m_xml.writeEndElement();
        }
        writeParts();
        writeDarkStyle();
        m_xml.writeEndDocument();
    }

private:
    QSizeF wholeSize() const
    {
        return {m_options.isPrinted ? m_scene.size.width() : std::ceil(m_scene.size.width()),
                std::ceil(m_scene.size.height())};
    }

    void writeOpening()
    {
        const auto length = [&](qreal units) {
            return m_options.isPrinted ? shortNumber(units * pointsPerUnit) + "pt" : shortNumber(units);
        };
        m_xml.writeStartElement("svg");
        m_xml.writeDefaultNamespace("http://www.w3.org/2000/svg");
        m_xml.writeAttribute("width", length(wholeSize().width()));
        m_xml.writeAttribute("height", length(wholeSize().height()));
        m_xml.writeAttribute(
            "viewBox", QString("0 0 %1 %2").arg(shortNumber(wholeSize().width()), shortNumber(wholeSize().height())));
        m_xml.writeAttribute("class", "coalescope");
        m_xml.writeAttribute("role", "img");
        m_xml.writeAttribute("font-family", svgFontFamily());
        m_xml.writeAttribute("text-rendering", "geometricPrecision");
        m_xml.writeAttribute("style", "font-variant-ligatures:none;font-kerning:none");
        m_xml.writeTextElement("title", xmlSafe(m_scene.title));
        m_xml.writeTextElement("desc", xmlSafe(m_scene.description));
        if (!m_options.scenario.isEmpty()) {
            m_xml.writeStartElement("metadata");
            m_xml.writeAttribute("id", qt(figureScenarioKey));
            m_xml.writeCharacters(xmlSafe(m_options.scenario));
            m_xml.writeEndElement();
        }
    }

    /// Several pictures may stand in one web page, so there they have no ids.
    void openGroup(const QString& id, const QString& kind)
    {
        m_xml.writeStartElement("g");
        if (const int count = ++m_ids[id]; !m_options.isInline)
            m_xml.writeAttribute("id", count == 1 ? id : QString("%1-%2").arg(id).arg(count));
        m_xml.writeAttribute("class", kind);
    }

    void writeParts()
    {
        std::vector<ScenePart> parts{{0, "diagram"}};
        parts.insert(parts.end(), m_scene.parts.begin(), m_scene.parts.end());
        std::optional<int> openPane;
        for (std::size_t index = 0; index < parts.size(); ++index) {
            const ScenePart& part = parts[index];
            const std::size_t end = index + 1 < parts.size() ? parts[index + 1].firstShape : m_scene.shapes.size();
            if (part.firstShape == end)
                continue;
            const QString pane = part.pane ? QString("pane-%1").arg(*part.pane + 1) : QString();
            if (openPane && openPane != part.pane)
                m_xml.writeEndElement();
            if (std::exchange(openPane, part.pane) != part.pane && part.pane)
                openGroup(pane, "pane");
            openGroup(part.pane ? pane + '-' + part.name : part.name, part.name);
            for (std::size_t shape = part.firstShape; shape < end; ++shape)
                writeShape(m_scene.shapes[shape], m_options.dark ? m_options.dark->shapes[shape] : Shape());
            m_xml.writeEndElement();
        }
        if (openPane)
            m_xml.writeEndElement();
    }

    void writeShape(const Shape& shape, const Shape& dark)
    {
        const SvgElement element = svgElementOf(shape);
        m_xml.writeStartElement(element.name);
        for (const auto& [name, value] : element.attributes)
            m_xml.writeAttribute(name, value);
        const ShapeColours colours = coloursOf(shape);
        m_xml.writeAttribute("fill", colours.fill.isValid() ? colours.fill.name() : "none");
        if (colours.stroke.isValid())
            m_xml.writeAttribute("stroke", colours.stroke.name());
        const QStringList classes = classesOf("fill", colours.fill, coloursOf(dark).fill)
            + classesOf("stroke", colours.stroke, coloursOf(dark).stroke);
        if (!classes.isEmpty())
            m_xml.writeAttribute("class", classes.join(' '));
        if (!element.text.isEmpty())
            m_xml.writeCharacters(element.text);
        m_xml.writeEndElement();
    }

    QStringList classesOf(const QString& property, const QColor& colour, const QColor& dark)
    {
        QStringList classes;
        if (const QString role = colour.isValid() ? roleOfColour(colour, m_options.theme) : QString(); !role.isEmpty())
            classes << property + '-' + role;
        if (dark.isValid()) {
            classes << QString("dark-%1-%2").arg(property, dark.name().mid(1));
            m_darkRules.insert(QString(".%1{%2:%3}\n").arg(classes.back(), property, dark.name()));
        }
        return classes;
    }

    void writeDarkStyle()
    {
        if (m_darkRules.empty())
            return;
        const QStringList rules(m_darkRules.begin(), m_darkRules.end());
        m_xml.writeTextElement("style", "@media (prefers-color-scheme: dark) {\n" + rules.join("") + '}');
    }

    QXmlStreamWriter m_xml;
    const Scene& m_scene;
    const ExportOptions& m_options;
    std::map<QString, int> m_ids;
    std::set<QString> m_darkRules;
};

} // namespace

QString shortNumber(qreal value)
{
    return QString::number(std::round(value * 100) / 100 + 0.0, 'g', 12);
}

QByteArray toSvg(const Scene& scene, const ExportOptions& options)
{
    QByteArray bytes;
    SvgWriter(bytes, scene, options).write();
    return bytes;
}

} // namespace coalescope
