#include "views/widgets/inputs/parametersliders.h"

#include "model/program/ir/kernel.h"
#include "model/text/wording.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/controls/fold.h"

#include <QSlider>

namespace coalescope {
namespace {

constexpr std::size_t mostSliders = 60;
constexpr int shortestRange = 64;
constexpr int longestRange = 1 << 30;

QString kindInWords(const Parameter& parameter)
{
    constexpr std::array kinds{"A free name",
                               "An argument of the kernel",
                               "The pointer's offset in bytes from an aligned allocation",
                               "A macro",
                               "A constant",
                               "A template parameter",
                               "A template's type"};
    return QString(kinds.at(static_cast<std::size_t>(parameter.kind)))
        + (parameter.invented ? ". Nothing gives its value, so this one is invented." : ".");
}

} // namespace

ParameterSliders::ParameterSliders(Qt::Orientation orientation, QWidget* parent)
    : QWidget(parent)
    , m_inARow(orientation == Qt::Horizontal)
    , m_heading(makeLabel("Parameters", "section"))
    , m_grid(new QGridLayout)
    , m_offsetGrid(new QGridLayout)
{
    auto* offsets = new QWidget;
    offsets->setLayout(m_offsetGrid);
    m_offsetGrid->setContentsMargins({});
    QVBoxLayout* column = makeColumn(this);
    column->addWidget(m_heading);
    column->addLayout(m_grid);
    m_offsets = new Fold("Pointer offsets", offsets);
    column->addWidget(m_offsets);
    for (QGridLayout* grid : {m_grid, m_offsetGrid})
        grid->setVerticalSpacing(static_cast<int>(metrics::gap));
    hide();
}

void ParameterSliders::setParameters(const std::vector<Parameter>& parameters)
{
    std::vector<Parameter> shown;
    std::copy_if(parameters.begin(), parameters.end(), std::back_inserter(shown), [this](auto& p) {
        return p.affectsAddresses && !(m_inARow && p.kind == Parameter::Kind::PointerOffset && p.value == 0);
    });
    std::stable_partition(shown.begin(), shown.end(), [](auto& p) { return p.kind != Parameter::Kind::PointerOffset; });
    // Setting a macro changes the order in which the compiler meets the parameters. Rows must not move under the hand.
    const auto rowOf = [this](const Parameter& parameter) {
        return std::find_if(m_rows.begin(), m_rows.end(),
                            [&](const Row& row) { return row.parameter.name == parameter.name; });
    };
    const auto hasRow = [&](const Parameter& parameter) { return rowOf(parameter) != m_rows.end(); };
    if (std::count_if(shown.begin(), shown.end(), hasRow) == std::ssize(m_rows)
        && (m_inARow || shown.size() == m_rows.size()))
        std::stable_sort(shown.begin(), shown.end(), [&](auto& a, auto& b) { return rowOf(a) < rowOf(b); });
    shown.resize(std::min(shown.size(), m_inARow ? 3 : mostSliders));
    const auto same = [](const Parameter& parameter, const Row& row) {
        return parameter.name == row.parameter.name && parameter.kind == row.parameter.kind
            && parameter.step == row.parameter.step;
    };
    if (!std::equal(shown.begin(), shown.end(), m_rows.begin(), m_rows.end(), same)) {
        clearLayout(m_grid);
        clearLayout(m_offsetGrid);
        m_rows.clear();
        for (const Parameter& parameter : shown)
            m_rows.push_back(addRow(parameter));
        keepTabOrder(this);
    }
    for (std::size_t i = 0; i < shown.size(); ++i) {
        const Row& row = m_rows[i];
        const bool offset = shown[i].kind == Parameter::Kind::PointerOffset;
        row.label->setText(elided(qt(shown[i].name), type::code, metrics::inputPanelWidth / 2.5)
                           + (offset ? " offset" : "") + (shown[i].invented ? "?" : ""));
        row.label->setToolTip(kindInWords(shown[i]));
        setStyleProperty(row.label, "role", shown[i].invented ? "fair" : "");
        if (row.type && !row.type->hasFocus())
            row.type->setText(qt(shown[i].typeName));
        else if (row.slider && !row.slider->isSliderDown())
            showValue(row, shown[i].value);
    }
    m_heading->setVisible(!m_inARow && m_grid->count() > 0);
    m_offsets->setVisible(m_offsetGrid->count() > 0);
    m_offsets->setInUse(std::ranges::any_of(shown, [](const Parameter& parameter) {
        return parameter.kind == Parameter::Kind::PointerOffset && parameter.value != 0;
    }));
    setVisible(!m_rows.empty());
}

void ParameterSliders::setValues(const std::map<std::string, std::string>& values)
{
    for (const Row& row : m_rows) {
        const auto found = values.find(row.parameter.name);
        if (const auto value = found == values.end() || row.type ? std::nullopt : parseInteger(found->second))
            showValue(row, *value);
    }
}

ParameterSliders::Row ParameterSliders::addRow(const Parameter& parameter)
{
    const int line = m_inARow ? 0 : static_cast<int>(m_rows.size());
    const int first = m_inARow ? 3 * static_cast<int>(m_rows.size()) : 0;
    const QString name = qt(parameter.name);
    QGridLayout* grid = !m_inARow && parameter.kind == Parameter::Kind::PointerOffset ? m_offsetGrid : m_grid;
    Row row{parameter, makeLabel(name)};
    row.label->setFont(fontOf(type::code));
    grid->addWidget(row.label, line, first);
    if (parameter.kind == Parameter::Kind::TemplateType) {
        row.type = named(new QLineEdit, name + " type");
        grid->addWidget(row.type, line, first + 1, 1, 2);
        connect(row.type, &QLineEdit::editingFinished, this, [this, row] {
            if (row.type->isModified())
                emit edited(parameterEdit(row.parameter.name, row.type->text().toStdString()));
        });
        return row;
    }
    row.slider = named(new QSlider(Qt::Horizontal), name + " slider");
    row.slider->setRange(
        0,
        static_cast<int>(
            2 * std::clamp<std::int64_t>(parameter.value / parameter.step, shortestRange / 2, longestRange / 2)));
    row.slider->setPageStep(8);
    row.slider->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    row.number = new NumberBox(name + " value");
    row.number->setSingleStep(parameter.step);
    grid->addWidget(row.slider, line, first + 1);
    grid->addWidget(row.number, line, first + 2);
    connect(row.slider, &QSlider::sliderPressed, this, [this] { m_gesture = newGesture(); });
    connect(row.slider, &QSlider::valueChanged, this, [this, row](int position) {
        const std::int64_t value = std::int64_t{position} * row.parameter.step;
        emit edited(parameterEdit(row.parameter.name, std::to_string(value),
                                  row.slider->isSliderDown() ? m_gesture : QString()));
    });
    connect(row.number, &NumberBox::numberEdited, this,
            [this, row](std::int64_t value) { emit edited(parameterEdit(row.parameter.name, std::to_string(value))); });
    return row;
}

void ParameterSliders::showValue(const Row& row, std::int64_t value)
{
    row.number->setNumber(value);
    const QSignalBlocker blocker(row.slider);
    const auto position
        = static_cast<int>(std::clamp<std::int64_t>(value / row.parameter.step, -longestRange / 2, longestRange / 2));
    // The range grows to hold a typed value, and never under the user's hand.
    if (!row.slider->isSliderDown() && (position >= row.slider->maximum() || position < row.slider->minimum()))
        row.slider->setRange(std::min(0, 2 * position), std::max(shortestRange, 2 * position));
    row.slider->setValue(position);
}

Edit parameterEdit(const std::string& name, const std::string& value, const QString& gesture)
{
    return {"Set " + qt(name), [name, value](Scenario& scenario) { scenario.input.options().values[name] = value; },
            gesture};
}

} // namespace coalescope
