#include "views/figures/banks/bankmapview.h"

#include "model/explain/diagnosis.h"
#include "model/text/wording.h"
#include "views/scene/qttext.h"
#include "views/scene/sketch.h"

#include <QColor>
#include <QPointF>
#include <QRectF>
#include <QString>

#include <algorithm>
#include <utility>

namespace coalescope {

namespace {

/// The sizes that all panes share, so that they can be compared cell by cell.
struct BankMapSizes {
    qreal paneWidth = 0;
    qreal ruler = 0;
    qreal cell = 0;
    qreal heading = 0;
    bool isSmall = false;
    bool hasNumbers = true; ///< in all cells, or else in none

    TextStyle title() const { return isSmall ? type::chip : type::paneTitle; }
    TextStyle code() const { return isSmall ? type::address.sized(type::smallest + 1) : type::code; }
    TextStyle note() const { return isSmall ? type::fine.sized(type::smallest + 1) : type::fine; }
};

QString costOfMap(const BankMap& map)
{
    return qt(counted(map.service.counts.wavefronts, "wavefront") + (map.bytes ? " · " + byteSize(map.bytes) : ""));
}

class BankMapPane {
public:
    BankMapPane(const BankMap& map, const BankMapSizes& sizes, const PictureState& state, const Theme& theme)
        : m_map(map)
        , m_sizes(sizes)
        , m_state(state)
        , m_theme(theme)
        , m_sketch(theme)
    {
    }

    qreal drawHeading(const QString& title)
    {
        m_sketch.beginPart("heading");
        const qreal y = write(0, title, m_sizes.title(), m_theme.ink);
        return write(y, qt(m_map.code).left(200), m_sizes.code(), m_theme.muted) + metrics::gap;
    }

    Scene compose(const QString& title, bool hasNumbers) &&
    {
        drawHeading(title);
        qreal y = drawLoads(drawCells(m_sizes.heading) + metrics::gap) + metrics::space;
        m_sketch.beginPart("cost");
        if (hasNumbers)
            y = writeParts(y, costOfMap(m_map), m_map.service.counts.conflicts() ? m_theme.poor : m_theme.good);
        m_sketch.scene().size = {m_sizes.paneWidth, y};
        return std::move(m_sketch.scene());
    }

private:
    qreal write(qreal y, const QString& text, const TextStyle& style, const QColor& colour)
    {
        return y + m_sketch.paragraph({m_sizes.ruler, y, m_sizes.paneWidth - m_sizes.ruler, 0}, text, style, colour);
    }

    /// On one line, or else a part to a line.
    qreal writeParts(qreal y, const QString& text, const QColor& colour)
    {
        const bool fits = textWidth(text, m_sizes.title()) <= m_sizes.paneWidth - m_sizes.ruler;
        for (const QString& line : fits ? QStringList{text} : text.split(" · "))
            y = write(y, line, m_sizes.title(), colour);
        return y;
    }

    QColor colourOfBank(int bank) const { return m_theme.ramp(bank / std::max<qreal>(m_map.loads.back().bank, 1)); }

    QRectF face(const QRectF& slot) const
    {
        const qreal seam = slot.width() > metrics::textLine ? 2 * metrics::hair : metrics::hair / 2;
        return slot.adjusted(0, 0, -seam, -seam);
    }

    /// Lanes outside the group, or that are not pointed at, are pale.
    void drawBox(const QRectF& box, int bank, LaneMask lanes, const QString& text)
    {
        const LaneMask pointed = m_state.hovered ? m_state.hovered : m_state.selected;
        const bool isLit = lanes & (pointed ? pointed : m_map.group);
        const QColor fill
            = lanes ? m_theme.tint(colourOfBank(bank), isLit ? 1 : 0.25) : m_theme.tint(m_theme.rule, 0.55);
        m_sketch.add(Box{box, fill, {}, std::min(metrics::radius, box.width() / 8)});
        m_sketch.fit(box.adjusted(0, -metrics::hair, 0, metrics::hair), {text, QString(text).remove(u'×')},
                     (isLit ? type::section : type::note)
                         .sized(std::clamp(qRound(box.width() * 0.6), type::smallest, type::note.size)),
                     isLit ? m_theme.onColour : m_theme.muted, type::smallest);
    }

    qreal drawCells(qreal top)
    {
        m_sketch.beginPart("array");
        const std::size_t columns = m_map.columns.size();
        for (std::size_t index = 0; index < m_map.cells.size(); ++index) {
            const BankMap::Cell& cell = m_map.cells[index];
            const std::size_t row = index / columns;
            const QRectF box = face({m_sizes.ruler + static_cast<qreal>(index % columns) * m_sizes.cell,
                                     top + static_cast<qreal>(row) * m_sizes.cell, m_sizes.cell, m_sizes.cell});
            if (index % columns == 0 && (m_sizes.cell > type::smallest || row % 2 == 0))
                m_sketch.text({m_sizes.ruler - metrics::gap, box.center().y()}, QString::number(m_map.rows[row]),
                              m_sizes.note(), m_theme.muted, Label::Align::Right);
            if (cell.isPadding && !cell.lanes)
                m_sketch.waste(box);
            else
                drawBox(box, cell.bank, cell.lanes, m_sizes.hasNumbers ? QString::number(cell.bank) : QString());
            QString note = QString("Row %1, column %2: bank %3")
                               .arg(m_map.rows[row])
                               .arg(m_map.columns[index % columns])
                               .arg(cell.bank);
            if (cell.lanes)
                note += '\n' + qt(capitalized(laneList(cell.lanes)));
            m_sketch.mark({Hotspot::Kind::Element, box, cell.lanes, -1, cell.address, m_map.cellBytes, 0, note});
        }
        return top + static_cast<qreal>(m_map.rows.size()) * m_sizes.cell;
    }

    qreal drawLoads(qreal top)
    {
        m_sketch.beginPart("banks");
        const bool lanesShare = std::any_of(m_map.loads.begin(), m_map.loads.end(), [](const BankMap::Load& load) {
            return laneCount(load.lanes) != load.words;
        });
        QString caption = lanesShare ? "words from each bank" : "lanes in each bank";
        if (m_map.service.turns.size() > 1)
            caption += ", for " + qt(laneList(m_map.group));
        const qreal y = write(top, caption, m_sizes.note(), m_theme.muted);
        const qreal pitch
            = std::min(m_sizes.cell, (m_sizes.paneWidth - m_sizes.ruler) / static_cast<qreal>(m_map.loads.size()));
        const qreal height = std::max(pitch, metrics::shortestRow);
        for (qreal x = m_sizes.ruler; const BankMap::Load& load : m_map.loads) {
            const QRectF box = face({std::exchange(x, x + pitch), y, pitch, height});
            if (load.lanes)
                drawBox(box, load.bank, load.lanes, QString("×%1").arg(load.words));
            else
                m_sketch.add(Box{
                    box.adjusted(0.5, 0.5, -0.5, -0.5), {}, m_theme.rule, std::min(metrics::radius, box.width() / 8)});
            m_sketch.mark({.kind = Hotspot::Kind::Bank,
                           .rect = box,
                           .lanes = load.lanes,
                           .index = load.bank,
                           .note = QString("Bank %1: %2").arg(load.bank).arg(qt(laneList(load.lanes)))});
        }
        return y + height;
    }

    const BankMap& m_map;
    const BankMapSizes& m_sizes;
    const PictureState& m_state;
    const Theme& m_theme;
    Sketch m_sketch;
};

bool haveOneGpu(const std::vector<BankMap>& maps)
{
    return std::all_of(maps.begin(), maps.end(), [&](const BankMap& map) { return map.gpu == maps.front().gpu; });
}

QString titleOfMap(const BankMap& map, const std::vector<BankMap>& maps)
{
    if (haveOneGpu(maps))
        return qt(map.role).left(200);
    return qt(map.role.empty() ? map.gpu : map.role + " · " + map.gpu).left(200);
}

/// As many panes side by side as leave room for the numbers in the cells.
BankMapSizes sizesOfMaps(const std::vector<BankMap>& maps, const QSizeF& room, qreal gap)
{
    std::size_t columns = 1;
    std::size_t rows = 1;
    qreal legible = 0;
    BankMapSizes sizes;
    for (const BankMap& map : maps) {
        columns = std::max(columns, map.columns.size());
        rows = std::max(rows, map.rows.size());
        legible = std::max(legible,
                           textWidth(map.service.bankRule->banks > 10 ? "28" : "8", type::section.sized(type::smallest))
                               + 1.5 * metrics::hair);
        sizes.ruler = std::max(sizes.ruler,
                               textWidth(QString::number(map.rows.back()), type::fine) + metrics::gap + metrics::hair);
    }
    std::size_t across = maps.size() + 1;
    do {
        --across;
        sizes.paneWidth = (room.width() + gap) / static_cast<qreal>(across) - gap;
        sizes.cell = (sizes.paneWidth - sizes.ruler) / static_cast<qreal>(columns);
    } while (across > 1 && sizes.cell < std::max(legible, 9.0));

    constexpr qreal wordsAround = 116;
    const std::size_t down = (maps.size() + across - 1) / across;
    const qreal height
        = room.height() > 0 ? room.height() / static_cast<qreal>(down) - wordsAround : 2 * metrics::longestArrows;
    sizes.cell = std::min({sizes.cell, std::max(height / static_cast<qreal>(rows + 1), legible + metrics::hair),
                           metrics::transferHeight});
    sizes.hasNumbers = sizes.cell >= legible;
    sizes.isSmall = sizes.paneWidth < 2 * metrics::usualArrows || isNarrow(room.width());
    return sizes;
}

Scene composeMapPanes(const std::vector<BankMap>& maps, const PictureState& state, bool hasNumbers, const Theme& theme,
                      const QSizeF& room)
{
    const qreal gap = isNarrow(room.width()) ? metrics::gap : metrics::wideSpace;
    BankMapSizes sizes = sizesOfMaps(maps, room, gap);
    for (const BankMap& map : maps)
        sizes.heading
            = std::max(sizes.heading, BankMapPane(map, sizes, state, theme).drawHeading(titleOfMap(map, maps)));

    Scene scene{{room.width(), 0}};
    QPointF at;
    for (int index = 0; const BankMap& map : maps) {
        if (at.x() + sizes.paneWidth > room.width() + metrics::hair)
            at = {0, scene.size.height() + metrics::wideSpace};
        const Scene pane = BankMapPane(map, sizes, state, theme).compose(titleOfMap(map, maps), hasNumbers);
        scene.append(pane, at, index++);
        scene.size.setHeight(std::max(scene.size.height(), at.y() + pane.size.height()));
        at.rx() += sizes.paneWidth + gap;
    }
    return scene;
}

} // namespace

Scene composeBankMaps(const std::vector<BankMap>& maps, const PictureState& state, const FigureParts& parts,
                      const Theme& theme, const QSizeF& room)
{
    const auto any = [&](auto test) { return std::any_of(maps.begin(), maps.end(), test); };
    PageText text{maps.size() > 1 ? "Side by side" : qt(diagnose(maps.front().service).headline),
                  sizesOfMaps(maps, {bodyWidthOf(room.width()), 0}, 0).hasNumbers ? "Each cell shows its bank"
                                                                                  : "A cell's colour shows its bank"};
    if (any([](const BankMap& map) { return !map.isWhole; }))
        text.detail += " · only a part is drawn";
    if (haveOneGpu(maps))
        text.detail += " · " + qt(maps.front().gpu);
    if (any([](const BankMap& map) { return std::ranges::any_of(map.cells, &BankMap::Cell::isPadding); }))
        text.legend.push_back({LegendItem::Swatch::Hatched, {}, "padding"});
    if (any([](const BankMap& map) { return map.service.turns.size() > 1; }))
        text.legend.push_back(
            {LegendItem::Swatch::Filled, theme.tint(theme.series(0), 0.25), "lanes that are served later or earlier"});
    for (const BankMap& map : maps)
        text.description += QString("%1 %2, on %3: %4. ").arg(qt(map.role), qt(map.code), qt(map.gpu), costOfMap(map));
    text.description = text.description.simplified();
    return composePage(text, parts, theme, room,
                       [&](const QSizeF& body) { return composeMapPanes(maps, state, parts.numbers, theme, body); });
}

} // namespace coalescope
