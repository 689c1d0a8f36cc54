#include "views/widgets/inputs/tilepanel.h"

#include "model/frontends/layout/readlayout.h"
#include "model/inputs/tile/tileedits.h"
#include "model/text/wording.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"
#include "views/scene/theme.h"
#include "views/widgets/editors/sourceedit.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSignalBlocker>
#include <QSlider>
#include <QVBoxLayout>

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <utility>

namespace coalescope {

namespace {

enum SliderIndex : std::size_t { PadSlider, BitsSlider, BaseSlider, ShiftSlider };

int bitsToCount(std::int64_t count)
{
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::max<std::int64_t>(count, 1) - 1)));
}

} // namespace

TilePanel::TilePanel(QWidget* parent)
    : QWidget(parent)
    , m_type(makeCombo("Tile element"))
    , m_shape(named(new QLineEdit, "Tile shape"))
    , m_order(makeCombo("Tile order", {"Row-major", "Column-major"}))
    , m_space(makeCombo("Tile memory", {"Global", "Shared"}))
    , m_layout(new ExpressionEdit("Tile layout"))
    , m_error(makeParagraph("Layout error", "error"))
    , m_note(makeParagraph("Layout note", "note"))
    , m_bits(named(new QCheckBox("Show which bits are XORed"), "Show the bits"))
    , m_sliderRows(new QWidget)
{
    for (const ElementType& element : commonElementTypes())
        m_type->addItem(QString("%1 (%2 B)").arg(qt(element.name)).arg(element.bytes), qt(element.name));
    QFormLayout* form = makeForm();
    form->addRow("Type", makeRow({m_type, m_space}));
    form->addRow("Shape", makeRow({m_shape, m_order}));
    m_layout->setKeepsLines();
    m_layout->setToolTip("A CuTe layout as it prints or as C++, a Triton attribute, or a TMA swizzle mode");
    m_error->hide();

    auto* grid = new QGridLayout(m_sliderRows);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(static_cast<int>(metrics::gap) / 2);
    addSlider(grid, "pad", "Elements left free after each row", 64);
    addSlider(grid, "swizzle B", "B of Swizzle<B,M,S>: how many bits change", 6);
    addSlider(grid, "swizzle M", "M of Swizzle<B,M,S>: how many of the lowest bits stay", 7);
    addSlider(grid, "swizzle S", "S of Swizzle<B,M,S>: how far above them the bits lie that are XORed in", 10);

    QVBoxLayout* column = makeColumn(this);
    column->addLayout(form);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{makeLabel("Layout · type, paste or use the sliders", "section"), m_layout,
                                         m_error, m_sliderRows, m_note, m_bits})
        column->addWidget(widget);
    connectFields();
}

void TilePanel::addSlider(QGridLayout* grid, const QString& name, const QString& tip, int most)
{
    const std::size_t index = m_sliders.size();
    const Slider row = m_sliders.emplace_back(
        Slider{named(new QSlider(Qt::Horizontal), name + " slider"), new NumberBox(name + " value")});
    QLabel* label = makeLabel(name);
    label->setFont(fontOf(type::code));
    row.slider->setRange(0, most);
    row.slider->setPageStep(index == PadSlider ? 8 : 1);
    row.number->setLimits(index == ShiftSlider ? -most : 0, index == PadSlider ? 4096 : most);
    for (int column = 0; QWidget * widget : std::initializer_list<QWidget*>{label, row.slider, row.number}) {
        widget->setToolTip(plainTip(tip));
        grid->addWidget(widget, static_cast<int>(index), column++);
    }
    connect(row.slider, &QSlider::sliderPressed, this, [this] { m_gesture = newGesture(); });
    connect(row.slider, &QSlider::sliderReleased, this, [this] { m_gesture.clear(); });
    connect(row.slider, &QSlider::valueChanged, this, [this, index](int value) { slide(index, value); });
    connect(row.number, &NumberBox::numberEdited, this,
            [this, index](std::int64_t value) { slide(index, static_cast<int>(value)); });
}

void TilePanel::editTile(const QString& name, const std::function<void(TileInput&)>& change, const QString& gesture)
{
    emit edited({name, [change](Scenario& scenario) { change(scenario.input.tile); }, gesture});
}

void TilePanel::connectFields()
{
    connect(m_type, &QComboBox::activated, this, [this] {
        editTile("Change element",
                 [type = m_type->currentData().toString().toStdString()](TileInput& tile) { tile.type = type; });
    });
    connect(m_space, &QComboBox::activated, this, [this](int index) {
        editTile("Change memory",
                 [index](TileInput& tile) { tile.space = allSpaces.at(static_cast<std::size_t>(index)); });
    });
    connect(m_order, &QComboBox::activated, this, [this](int index) {
        editTile("Change order", [index](TileInput& tile) {
            changePlainly(tile, [&](PlainLayout& plain) { plain.isColumnMajor = index == 1; });
        });
    });
    connect(m_bits, &QCheckBox::clicked, this,
            [this](bool shows) { editTile("Show the bits", [shows](TileInput& tile) { tile.showsBits = shows; }); });
    connect(m_shape, &QLineEdit::editingFinished, this, [this] {
        try {
            if (const Extents shape = parseExtents(m_shape->text().toStdString()); shape != m_shownShape)
                editTile("Change shape", [shape](TileInput& tile) { setTileShape(tile, shape); });
        } catch (const InputError& error) {
            setError(&error);
        }
    });
    // A notation without a shape of its own gets the one that is on show.
    connect(m_layout, &SourceEdit::sourceEdited, this, [this](const std::string& text, const QString& gesture) {
        editTile(
            "Edit layout",
            [text, shape = m_shownShape](TileInput& tile) {
                tile.layout = text;
                tile.shape = shape;
            },
            gesture);
    });
}

void TilePanel::slide(std::size_t index, int value)
{
    std::array<std::int64_t, 4> values{};
    std::transform(m_sliders.begin(), m_sliders.end(), values.begin(),
                   [](const Slider& row) { return row.number->number(); });
    values.at(index) = value;
    // The bits that are read must lie beside those that change, so one slider pushes the other.
    if (std::abs(values[ShiftSlider]) < values[BitsSlider])
        values[index == ShiftSlider ? BitsSlider : ShiftSlider] = std::abs(value);
    showSliders(values);
    const auto change = [index, values](PlainLayout& plain) {
        if (index == PadSlider)
            plain.padding = values[PadSlider];
        else
            plain.swizzles.assign(values[BitsSlider] ? 1 : 0,
                                  checkedSwizzle(values[BitsSlider], values[BaseSlider], values[ShiftSlider]));
    };
    editTile("Change layout", [change](TileInput& tile) { changePlainly(tile, change); }, m_gesture);
}

void TilePanel::showSliders(const std::array<std::int64_t, 4>& values)
{
    for (std::size_t i = 0; i < values.size(); ++i) {
        const QSignalBlocker quiet(m_sliders[i].slider);
        m_sliders[i].slider->setValue(static_cast<int>(std::min<std::int64_t>(values.at(i), INT32_MAX)));
        m_sliders[i].number->setNumber(values.at(i));
    }
}

void TilePanel::setElement(const ElementType& element)
{
    if (const int index = m_type->findData(qt(element.name)); index >= 0)
        m_type->setCurrentIndex(index);
}

void TilePanel::setInput(const TileInput& input)
{
    const bool isNewType = m_type->currentData() != qt(input.type);
    if (m_type->findData(qt(input.type)) < 0)
        m_type->addItem(qt(input.type), qt(input.type));
    m_type->setCurrentIndex(m_type->findData(qt(input.type)));
    m_space->setCurrentIndex(static_cast<int>(input.space));
    m_layout->setSource(input.layout);
    m_bits->setChecked(input.showsBits);
    const std::optional<TileLayout> layout = layoutOf(input);
    m_sliderRows->setEnabled(layout.has_value());
    m_order->setEnabled(layout.has_value());
    const Extents before = std::exchange(m_shownShape, layout ? layout->shape() : input.shape);
    m_shape->setText(qt(extentsText(m_shownShape)));
    if (!layout)
        return;

    const PlainLayout plain = nearestPlain(*layout);
    m_order->setCurrentIndex(plain.isColumnMajor);
    Swizzle swizzle{0, static_cast<int>(m_sliders[BaseSlider].number->number()),
                    static_cast<int>(m_sliders[ShiftSlider].number->number())};
    if (!plain.swizzles.empty()) {
        swizzle = plain.swizzles.front();
    } else if (isNewType || before != m_shownShape) {
        // Most swizzles XOR the row onto 16-byte pieces of halves, or onto single words.
        const int bytes = elementTypeNamed(input.type).bytes;
        swizzle.base = bytes < 4 ? bitsToCount(16 / bytes) : 0;
        swizzle.shift = bitsToCount(std::max<std::int64_t>(plain.width(), 128 / bytes)) - swizzle.base;
    }
    showSliders({plain.padding, swizzle.bits, swizzle.base, swizzle.shift});
}

void TilePanel::setNote(const QString& note)
{
    showText(m_note, note);
}

void TilePanel::setError(const InputError* error)
{
    m_layout->setError(error && error->place().line ? std::optional(error->place()) : std::nullopt);
    showText(m_error, error ? qt(capitalized(error->cause())) + '.' : QString());
}

} // namespace coalescope
