#include "views/controls/controls.h"

#include "model/text/dim3text.h"
#include "model/workloads/report.h"
#include "views/controls/appearance.h"

#include <QApplication>
#include <QButtonGroup>
#include <QHeaderView>
#include <QScrollArea>
#include <QTableView>
#include <QWheelEvent>

namespace coalescope {
namespace {

constexpr int controlSpacing = static_cast<int>(metrics::space);

QWidget* firstControlOf(QWidget* pane)
{
    for (QWidget* widget = pane->window()->nextInFocusChain(); widget != pane->window();
         widget = widget->nextInFocusChain()) {
        if (pane->isAncestorOf(widget) && widget->isVisible() && widget->isEnabled()
            && widget->focusPolicy() & Qt::TabFocus)
            return widget;
    }
    return nullptr;
}

} // namespace

QLabel* makeLabel(const QString& text, const char* role)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    if (role == std::string_view("section") || role == std::string_view("note"))
        label->setFont(fontOf(type::note));
    return label;
}

QLabel* makeParagraph(const QString& name, const char* role)
{
    QLabel* label = makeLabel({}, role);
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long word must not widen the panel.
    label->setMinimumWidth(1);
    return label;
}

QPushButton* makeButton(const QString& text, const QString& tip)
{
    auto* button = named(new QPushButton(text), QString(text).replace("&&", "and"));
    button->setToolTip(tip);
    button->setAutoDefault(false);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QComboBox* makeCombo(const QString& name, const QStringList& items)
{
    constexpr int mostVisibleItems = 24;
    auto* combo = named(new QComboBox, name);
    combo->addItems(items);
    combo->setMaxVisibleItems(mostVisibleItems);
    combo->setSizeAdjustPolicy(items.isEmpty() ? QComboBox::AdjustToMinimumContentsLengthWithIcon
                                               : QComboBox::AdjustToContents);
    combo->setMinimumContentsLength(items.isEmpty() ? 8 : 0);
    combo->setFocusPolicy(Qt::StrongFocus);
    return combo;
}

QTableView* makeTable(const QString& name)
{
    auto* table = named(new QTableView, name);
    styleTable(table);
    return table;
}

void styleTable(QTableView* table)
{
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setMouseTracking(true);
    table->setTabKeyNavigation(false);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(static_cast<int>(metrics::laneHeight));
    table->horizontalHeader()->setHighlightSections(false);
    table->horizontalHeader()->setStretchLastSection(true);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
}

QString plainTip(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

void showText(QLabel* label, const QString& text)
{
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

QVBoxLayout* makeColumn(QWidget* parent, int padding)
{
    auto* column = new QVBoxLayout(parent);
    column->setContentsMargins(padding, padding, padding, padding);
    column->setSpacing(controlSpacing);
    return column;
}

QVBoxLayout* makePageColumn(QWidget* parent)
{
    QVBoxLayout* column = makeColumn(parent);
    column->setContentsMargins(static_cast<int>(metrics::margin), static_cast<int>(metrics::gap), controlSpacing, 0);
    return column;
}

QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, QWidget* parent)
{
    auto* row = new QHBoxLayout(parent);
    row->setContentsMargins({});
    row->setSpacing(controlSpacing - 2);
    for (QWidget* widget : widgets) {
        if (widget)
            row->addWidget(widget);
        else
            row->addStretch();
    }
    return row;
}

QFormLayout* makeForm()
{
    auto* form = new QFormLayout;
    form->setContentsMargins({});
    form->setHorizontalSpacing(metrics::panelPadding);
    form->setVerticalSpacing(controlSpacing - 2);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return form;
}

QScrollArea* scrolled(QWidget* content)
{
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
}

QWidget* onPaper(QWidget* widget)
{
    widget->setBackgroundRole(QPalette::Base);
    widget->setAutoFillBackground(true);
    return widget;
}

void keepTabOrder(QWidget* parent)
{
    QWidget* previous = parent->previousInFocusChain();
    while (previous != parent
           && (!(previous->focusPolicy() & Qt::TabFocus) || previous->focusProxy() || parent->isAncestorOf(previous)))
        previous = previous->previousInFocusChain();
    for (QWidget* child : parent->findChildren<QWidget*>()) {
        if (child->focusPolicy() & Qt::TabFocus && !child->focusProxy() && !child->objectName().isEmpty()
            && child->window() == previous->window())
            QWidget::setTabOrder(std::exchange(previous, child), child);
    }
}

void focusNextPane(const QList<QWidget*>& panes)
{
    const auto holdsFocus = [](const QWidget* pane) { return pane->isAncestorOf(QApplication::focusWidget()); };
    const auto current = std::find_if(panes.begin(), panes.end(), holdsFocus);
    const qsizetype start = current == panes.end() ? 0 : current - panes.begin() + 1;
    for (qsizetype i = 0; i < panes.size(); ++i) {
        if (QWidget* control = firstControlOf(panes[(start + i) % panes.size()])) {
            control->setFocus(Qt::TabFocusReason);
            return;
        }
    }
}

void clearLayout(QLayout* layout)
{
    while (layout->count() > 0) {
        QLayoutItem* item = layout->takeAt(0);
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->setObjectName({});
            widget->deleteLater();
        } else if (item->layout()) {
            clearLayout(item->layout());
        }
        delete item;
    }
}

Segments::Segments(const QStringList& labels, QWidget* parent)
    : QWidget(parent)
    , m_group(new QButtonGroup(this))
{
    makeRow({}, this)->setSpacing(static_cast<int>(metrics::gap));
    connect(m_group, &QButtonGroup::idClicked, this, &Segments::picked);
    setLabels(labels);
}

void Segments::setLabels(const QStringList& labels)
{
    if (labels == m_labels)
        return;
    m_labels = labels;
    for (QAbstractButton* button : m_group->buttons())
        m_group->removeButton(button);
    clearLayout(layout());
    for (const QString& label : labels) {
        QPushButton* button = makeButton(label);
        button->setCheckable(true);
        button->setProperty("role", "tab");
        button->setMinimumWidth(metrics::controlHeight);
        m_group->addButton(button, layout()->count());
        layout()->addWidget(button);
    }
}

void Segments::setCurrent(int index)
{
    if (QAbstractButton* button = m_group->button(index))
        button->setChecked(true);
}

int Segments::current() const
{
    return m_group->checkedId();
}

NumberBox::NumberBox(const QString& name, QWidget* parent)
    : QDoubleSpinBox(parent)
{
    // The largest range in which a double holds every whole number.
    constexpr std::int64_t exactLimit = std::int64_t{1} << 53;
    named(this, name);
    setLocale(QLocale::c());
    setDecimals(0);
    setLimits(-exactLimit, exactLimit);
    setAlignment(Qt::AlignCenter);
    setKeyboardTracking(false);
    setFocusPolicy(Qt::StrongFocus);
    connect(this, &QDoubleSpinBox::valueChanged, this, [this] { emit numberEdited(number()); });
    connect(lineEdit(), &QLineEdit::textChanged, this, &NumberBox::updateGeometry);
}

void NumberBox::setNumber(std::int64_t value)
{
    if (value == number())
        return;
    const QSignalBlocker blocker(this);
    setValue(static_cast<double>(value));
    updateGeometry();
}

void NumberBox::setLimits(std::int64_t least, std::int64_t most)
{
    const QSignalBlocker blocker(this);
    if (minimum() != static_cast<double>(least) || maximum() != static_cast<double>(most))
        setRange(static_cast<double>(least), static_cast<double>(most));
}

QSize NumberBox::sizeHint() const
{
    const QString digits(std::max<qsizetype>(3, text().size() + 1), '0');
    return {fontMetrics().horizontalAdvance(digits) + static_cast<int>(metrics::margin), metrics::controlHeight};
}

void NumberBox::wheelEvent(QWheelEvent* event)
{
    if (hasFocus())
        QDoubleSpinBox::wheelEvent(event);
    else
        event->ignore();
}

SizeEdit::SizeEdit(const QString& name, QWidget* parent)
    : QLineEdit(parent)
{
    named(this, name);
    setToolTip("Up to three sizes, such as 32 × 8 or 32,8");
    connect(this, &QLineEdit::textEdited, this, [this](const QString& typed) {
        try {
            const auto size = typed.trimmed().isEmpty() ? std::nullopt : std::optional(parseDim3(typed.toStdString()));
            setStyleProperty(this, "invalid", false);
            if (std::exchange(m_size, size) != size)
                emit sizeEdited(size);
        } catch (const InputError&) {
            setStyleProperty(this, "invalid", true);
        }
    });
    connect(this, &QLineEdit::editingFinished, this, [this] {
        setText(m_size ? qt(sizeText(*m_size)) : QString());
        setStyleProperty(this, "invalid", false);
    });
}

void SizeEdit::setSize(const std::optional<Dim3>& size)
{
    if (std::exchange(m_size, size) != size)
        setText(size ? qt(sizeText(*size)) : QString());
}

void SizeEdit::setDefault(const Dim3& size)
{
    setPlaceholderText(qt(sizeText(size)));
}

} // namespace coalescope
