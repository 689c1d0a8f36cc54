#include "views/widgets/picture/positionbar.h"

#include "model/text/wording.h"
#include "views/controls/controls.h"

namespace coalescope {
namespace {

constexpr int mostPartButtons = 8;

} // namespace

Stepper::Stepper(const QString& name, QWidget* parent)
    : QWidget(parent)
    , m_number(new NumberBox(name))
    , m_count(makeLabel({}, "note"))
{
    QHBoxLayout* row = makeRow({makeLabel(name, "note"), m_number, m_count}, this);
    row->setSpacing(static_cast<int>(metrics::gap) - 1);
    for (int direction : {-1, 1}) {
        QPushButton* button
            = named(makeButton(direction < 0 ? "‹" : "›"), (direction < 0 ? "Previous " : "Next ") + name.toLower());
        button->setProperty("role", "tab");
        button->setAutoRepeat(true);
        button->setMinimumWidth(static_cast<int>(metrics::margin) - 2);
        row->insertWidget(direction < 0 ? 1 : 3, button);
        connect(button, &QPushButton::clicked, this, [this, direction] { m_number->stepBy(direction); });
    }
    m_number->setWrapping(true);
    connect(m_number, &NumberBox::numberEdited, this,
            [this](std::int64_t value) { emit picked(static_cast<std::uint64_t>(value)); });
}

void Stepper::setPosition(std::uint64_t value, std::uint64_t count, bool more)
{
    setVisible(count > 1);
    m_number->setLimits(
        0, more ? std::numeric_limits<int>::max() : static_cast<std::int64_t>(std::max<std::uint64_t>(count, 1) - 1));
    m_number->setWrapping(!more);
    m_number->setNumber(static_cast<std::int64_t>(value));
    m_count->setText(QString("of %1%2").arg(qt(grouped(count)), more ? "+" : ""));
    setToolTip(QString("%1 %2").arg(value).arg(m_count->text()));
}

void Stepper::setCountShown(bool shown)
{
    m_count->setVisible(shown);
}

int Stepper::widthLeftOut() const
{
    return isHidden() || !m_count->isHidden() ? 0 : m_count->sizeHint().width() + layout()->spacing();
}

PositionBar::PositionBar(QWidget* parent)
    : QWidget(parent)
    , m_block(new Stepper("Block"))
    , m_warp(new Stepper("Warp"))
    , m_iteration(new Stepper("Iteration"))
    , m_partLabel(makeLabel("Access", "note"))
    , m_parts(new Segments)
{
    makeRow({m_block, m_warp, m_iteration, m_partLabel, m_parts, nullptr}, this)->setSpacing(metrics::panelPadding);
    const auto moveTo = [this](auto change) {
        return [this, change](std::uint64_t value) {
            Selection selection = m_selection;
            selection.position = selection.position.value_or(RequestPosition());
            change(*selection.position, value);
            emit selected(selection);
        };
    };
    connect(m_block, &Stepper::picked, this,
            moveTo([](RequestPosition& at, std::uint64_t value) { at.block = value; }));
    connect(m_warp, &Stepper::picked, this,
            moveTo([](RequestPosition& at, std::uint64_t value) { at.warp = static_cast<int>(value); }));
    connect(m_iteration, &Stepper::picked, this,
            moveTo([](RequestPosition& at, std::uint64_t value) { at.occurrence = value; }));
    connect(m_parts, &Segments::picked, this, [this](int index) {
        const bool all = index == std::min(m_partCount, mostPartButtons);
        Selection selection = m_selection;
        selection.access = selection.access.value_or(0) - m_part + index;
        emit allPartsChosen(all);
        if (!all)
            emit selected(selection);
    });
}

void PositionBar::setShown(const Shown& shown, bool allParts)
{
    m_selection = shown.selection;
    m_part = shown.part;
    m_partCount = static_cast<int>(shown.parts.size());
    const RequestPosition at = shown.selection.position.value_or(RequestPosition());
    m_block->setPosition(at.block, shown.blocks);
    m_warp->setPosition(static_cast<std::uint64_t>(at.warp), static_cast<std::uint64_t>(shown.warps));
    m_iteration->setPosition(at.occurrence, shown.occurrences, shown.moreOccurrences);

    QStringList labels;
    for (int part = 1; m_partCount > 1 && part <= std::min(m_partCount, mostPartButtons); ++part)
        labels << QString::number(part);
    const bool stackable = m_partCount > 1 && m_partCount <= static_cast<int>(mostPanes);
    if (stackable)
        labels << "All";
    m_parts->setLabels(labels);
    m_parts->setCurrent(allParts && stackable ? m_partCount : m_part);
    m_parts->setVisible(m_partCount > 1);
    m_partLabel->setVisible(m_partCount > 1);
    m_hasChoices = shown.blocks > 1 || shown.warps > 1 || shown.occurrences > 1 || m_partCount > 1;
    fitCounts();
}

void PositionBar::resizeEvent(QResizeEvent*)
{
    fitCounts();
}

void PositionBar::fitCounts()
{
    int needed = 0;
    for (const QWidget* part : findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        needed += part->isHidden() ? 0 : part->sizeHint().width() + layout()->spacing();
    for (const Stepper* stepper : {m_block, m_warp, m_iteration})
        needed += stepper->widthLeftOut();
    for (Stepper* stepper : {m_block, m_warp, m_iteration})
        stepper->setCountShown(needed - layout()->spacing() <= width());
}

} // namespace coalescope
