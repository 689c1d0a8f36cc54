#include "views/figures/launch/arrayview.h"

#include "views/figures/request/lanerow.h"

#include <set>

namespace coalescope {
namespace {

constexpr std::int64_t mostArrayColumns = 136;
constexpr std::int64_t mostArrayRows = 64;
constexpr int widestCell = 32;

std::int64_t floorDivide(std::int64_t a, std::int64_t b)
{
    return a / b - (a % b < 0 ? 1 : 0);
}

/// Those of `touched`, with the untouched ones around them where there are few enough of those.
std::vector<std::int64_t> windowAround(const std::set<std::int64_t>& touched, std::int64_t extent, std::int64_t most)
{
    std::int64_t first = touched.empty() ? 0 : *touched.begin();
    std::int64_t last = touched.empty() ? 0 : *touched.rbegin();
    if (last / 2 - first / 2 >= most / 2)
        return {touched.begin(), touched.end()};
    if (extent > 0 && first >= 0 && last < extent) {
        first = extent <= most ? 0 : std::min(first, extent - most);
        last = std::max(last, std::min(extent, first + most) - 1);
    }
    std::vector<std::int64_t> indices;
    for (std::int64_t i = first; i <= last; ++i)
        indices.push_back(i);
    return indices;
}

/// Which bytes each cell stands for. Structs have an element to a column and a field to a row.
class ArrayShape {
public:
    ArrayShape(const ArrayInfo& declared, const Request& request)
        : m_array(declared)
        , m_words(declared.fields.empty() && declared.elementBytes > widestCell)
        , m_structs(!declared.fields.empty() && declared.extents.size() < 2)
    {
        if (m_words) {
            m_array.elementBytes = request.instruction.width;
            m_array.extents.clear();
        }
        const ArrayInfo& array = m_array;
        std::int64_t elements = array.extents.empty() ? 0 : 1;
        for (std::int64_t extent : array.extents)
            elements *= extent;
        const std::int64_t stride = std::abs(evenStride(request).value_or(0));
        const bool pitched = stride % array.elementBytes == 0 && stride / array.elementBytes >= 8
            && stride > request.instruction.width;
        if (array.extents.size() >= 2)
            m_pitch = std::max<std::int64_t>(array.extents.back(), 1);
        else if (pitched)
            m_pitch = stride / array.elementBytes;

        std::set<std::int64_t> touchedRows;
        std::set<std::int64_t> touchedColumns;
        for (int lane : Lanes(request.addressingLanes())) {
            const auto offset = static_cast<std::int64_t>(request.addresses[lane] - array.start);
            for (std::int64_t byte : {offset, offset + request.instruction.width - 1}) {
                const std::int64_t element = floorDivide(byte, array.elementBytes);
                touchedRows.insert(floorDivide(element, m_pitch));
                touchedColumns.insert(m_structs ? element : element - floorDivide(element, m_pitch) * m_pitch);
            }
        }
        rows = m_structs ? windowAround({}, std::ssize(array.fields), mostArrayRows)
                         : windowAround(touchedRows, (elements + m_pitch - 1) / m_pitch, mostArrayRows);
        const int shownColumns = m_pitch <= mostArrayColumns ? mostArrayColumns : 32;
        columns = m_structs ? windowAround(touchedColumns, 0, mostArrayRows)
                            : windowAround(touchedColumns, m_pitch, shownColumns);
    }

    std::vector<std::int64_t> rows;
    std::vector<std::int64_t> columns;

    Address address(std::int64_t row, std::int64_t column) const
    {
        const auto element = static_cast<Address>(m_structs ? column : row * m_pitch + column);
        return m_array.start + element * static_cast<Address>(m_array.elementBytes)
            + static_cast<Address>(m_structs ? field(row).offset : 0);
    }

    int bytes(std::int64_t row) const { return m_structs ? field(row).bytes : m_array.elementBytes; }
    QString rowName(std::int64_t row) const { return m_structs ? qt(field(row).name) : QString::number(row); }

    QString cellName(std::int64_t row, std::int64_t column) const
    {
        const QString name = qt(m_array.name);
        if (m_structs)
            return QString("%1[%2].%3").arg(name).arg(column).arg(rowName(row));
        if (m_array.extents.size() == 2)
            return QString("%1[%2][%3]").arg(name).arg(row).arg(column);
        return QString(m_words ? "Word %1 of %2" : "Element %1 of %2").arg(row * m_pitch + column).arg(name);
    }

    QString title() const
    {
        QString text = qt(m_array.name);
        for (std::int64_t extent : m_array.extents)
            text += QString("[%1]").arg(extent);
        if (m_words)
            text += QString(", as %1 B words").arg(m_array.elementBytes);
        if (m_structs)
            return text + ", an element to a column";
        return m_array.extents.size() >= 2 ? text : text + QString(", in rows of %1").arg(m_pitch);
    }

private:
    const ArrayField& field(std::int64_t row) const { return m_array.fields.at(static_cast<std::size_t>(row)); }

    ArrayInfo m_array;
    bool m_words; ///< the element has too many fields to name, so a cell is what one lane moves
    bool m_structs;
    std::int64_t m_pitch = 32;
};

class ArrayGrid {
public:
    ArrayGrid(const ArrayShape& shape, const Picture& picture, const PictureState& frame, const Theme& theme)
        : m_shape(shape)
        , m_picture(picture)
        , m_service(picture.service)
        , m_pointed(frame.hovered ? frame.hovered : frame.selected)
        , m_theme(theme)
        , m_sketch(theme)
    {
    }

    QString unitName() const
    {
        if (m_service.bankRule)
            return "bank";
        return costUnit(m_service) == "line" ? "line" : "sector";
    }

    Scene compose(const QSizeF& room, bool axes)
    {
        qreal gutter = 0;
        for (std::int64_t row : m_shape.rows)
            gutter = axes ? std::max(gutter, textWidth(rowLabel(row), type::address) + metrics::space) : 0;
        const qreal header = axes ? metrics::textLine : 0;
        const auto rows = static_cast<qreal>(m_shape.rows.size());
        const qreal width
            = std::min((room.width() - gutter) / static_cast<qreal>(m_shape.columns.size()), metrics::tallestRow);
        const qreal height = room.height() > 0
            ? std::clamp((room.height() - header) / rows, 2 * metrics::hair, std::max(width, metrics::shortestRow))
            : std::clamp(width, metrics::shortestRow, metrics::laneHeight);
        const qreal columnLabel = textWidth(QString::number(m_shape.columns.back()), type::address) + metrics::space;
        const std::size_t everyColumn = std::bit_ceil(static_cast<std::size_t>(std::ceil(columnLabel / width)));
        const std::size_t everyRow = std::bit_ceil(static_cast<std::size_t>(std::ceil(type::address.size / height)));

        for (std::size_t r = 0; r < m_shape.rows.size(); ++r) {
            const qreal top = header + static_cast<qreal>(r) * height;
            if (axes && r % everyRow == 0)
                m_sketch.text({gutter - metrics::gap, top + height / 2}, rowLabel(m_shape.rows[r]), type::address,
                              m_theme.muted, Label::Align::Right);
            for (std::size_t c = 0; c < m_shape.columns.size(); ++c) {
                const QRectF cell(gutter + static_cast<qreal>(c) * width, top, width, height);
                if (axes && r == 0 && c % everyColumn == 0
                    && cell.left() + columnLabel / 2 + width / 2 <= room.width() + metrics::space)
                    m_sketch.text({cell.center().x(), header / 2}, QString::number(m_shape.columns[c]), type::address,
                                  m_theme.muted, Label::Align::Centre);
                drawCell(cell, m_shape.rows[r], m_shape.columns[c]);
            }
        }
        m_sketch.scene().size = {room.width(), header + rows * height};
        return std::move(m_sketch.scene());
    }

private:
    QString rowLabel(std::int64_t row) const
    {
        return elided(m_shape.rowName(row), type::address, metrics::inputPanelWidth / 2.5);
    }

    void drawCell(const QRectF& cell, std::int64_t row, std::int64_t column)
    {
        const Address address = m_shape.address(row, column);
        const Request& request = m_service.request;
        LaneMask lanes = 0;
        for (int lane : Lanes(request.addressingLanes())) {
            if (request.addresses[lane] - address < static_cast<Address>(m_shape.bytes(row))
                || address - request.addresses[lane] < static_cast<Address>(request.instruction.width))
                lanes |= laneBit(lane);
        }
        const auto& banks = m_service.bankRule;
        const std::int64_t unit = banks ? static_cast<std::int64_t>(address / banks->bankBytes % banks->banks)
                                        : floorDivide(static_cast<std::int64_t>(address - m_picture.shown.origin),
                                                      m_service.transferRule->blockBytes);
        const QColor colour = banks ? m_theme.ramp(static_cast<qreal>(unit) / banks->banks)
                                    : m_theme.series(static_cast<int>(unit % 6 + 6));
        const bool lit = lanes && (!m_pointed || (lanes & m_pointed));
        const qreal seam = std::min(cell.width(), cell.height()) > metrics::gap ? metrics::hair : 0;
        const QRectF face = cell.adjusted(0, 0, -seam, -seam);
        const qreal unlitStrength = lanes ? 0.5 : 0.2;
        m_sketch.add(Box{face, m_theme.tint(colour, lit ? 1 : unlitStrength),
                         lit && (lanes & m_pointed) ? m_theme.ink : QColor()});
        if (lanes)
            m_sketch.fit(face, laneLabels(lanes), type::chip, lit ? m_theme.onColour : m_theme.ink, type::smallest);
        m_sketch.mark({.kind = Hotspot::Kind::Note,
                       .rect = cell,
                       .lanes = lanes,
                       .note = QString("%1: %2 %3").arg(m_shape.cellName(row, column), unitName()).arg(unit)
                           + (lanes ? ", lane " + laneLabels(lanes).front() : QString())});
    }

    const ArrayShape& m_shape;
    const Picture& m_picture;
    const Service& m_service;
    LaneMask m_pointed;
    const Theme& m_theme;
    Sketch m_sketch;
};

} // namespace

const ArrayInfo* drawableArray(const Kernel* kernel, const Shown& shown)
{
    if (!kernel || shown.array < 0 || shown.parts.empty())
        return nullptr;
    const ArrayInfo& array = kernel->arrays.at(static_cast<std::size_t>(shown.array));
    if (array.elementBytes > 0 && (array.space == Space::Global || array.space == Space::Shared))
        return &array;
    return nullptr;
}

Scene composeArrayView(const ArrayInfo& array, const Picture& picture, const PictureState& frame,
                       const FigureParts& parts, const Theme& theme, const QSizeF& room, bool thumbnail)
{
    const ArrayShape shape(array, picture.service.request);
    ArrayGrid grid(shape, picture, frame, theme);
    const QString title = shape.title() + " · coloured by " + grid.unitName();
    if (thumbnail) {
        Sketch sketch(theme);
        sketch.text({0, metrics::textLine / 2}, elided(title, type::section, room.width()), type::section, theme.muted);
        sketch.scene().append(grid.compose({room.width(), room.height() - metrics::laneHeight}, false),
                              {0, metrics::laneHeight});
        sketch.scene().size = room;
        sketch.scene().background = theme.panel;
        sketch.scene().description = title;
        return std::move(sketch.scene());
    }
    const QString detail = qt(picture.shown.label + (frame.hideCost ? "" : " · " + picture.diagnosis.headline));
    const std::vector<LegendItem> legend{
        {LegendItem::Swatch::Filled, theme.series(0), "this warp's elements, with their lanes"},
        {LegendItem::Swatch::Filled, theme.tint(theme.series(0), 0.2), "the others"}};
    return composePage({title, detail, legend, title + ". " + qt(picture.diagnosis.why)}, parts, theme, room,
                       [&](const QSizeF& body) { return grid.compose(body, true); });
}

} // namespace coalescope
