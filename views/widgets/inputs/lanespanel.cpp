#include "views/widgets/inputs/lanespanel.h"

#include "model/memory/elementtype.h"
#include "model/scenario/laneedits.h"
#include "model/text/wording.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/widgets/inputs/accesskindform.h"
#include "views/widgets/inputs/lanetablemodel.h"

#include <QEvent>
#include <QScopedValueRollback>
#include <QTableView>

namespace coalescope {

LanesPanel::LanesPanel(QWidget* parent)
    : QWidget(parent)
    , m_model(new LaneTableModel(this))
    , m_table(makeTable("Lane addresses"))
    , m_scope(makeLabel("Change all lanes", "section"))
    , m_error(makeParagraph("Lanes error", "error"))
{
    QFormLayout* form = makeForm();
    m_kind = new AccessKindForm(form, this);
    m_table->setModel(m_model);
    m_table->setProperty("role", "boxed");
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->setColumnWidth(LaneTableModel::LaneColumn,
                            static_cast<int>(textWidth("Lane 63", type::body) + metrics::space));
    m_table->setColumnWidth(LaneTableModel::AddressColumn,
                            static_cast<int>(textWidth("0x00000000", type::code) + metrics::wideSpace));
    m_table->viewport()->installEventFilter(this);
    m_error->hide();
    QPushButton* paste
        = makeButton("Paste addresses", "Numbers, a list, 'Thread 3 -> Address 140' lines, or cells of a spreadsheet");

    QVBoxLayout* column = makeColumn(this, metrics::panelPadding);
    column->addLayout(form);
    column->addWidget(m_table, 1);
    column->addWidget(m_error);
    column->addWidget(m_scope);
    column->addLayout(makeButtons());
    column->addWidget(paste);

    connect(paste, &QPushButton::clicked, this, &LanesPanel::pasteRequested);
    connect(m_kind, &AccessKindForm::kindEdited, this, [this](const AccessKind& kind) {
        emit edited({"Change access", [kind](Scenario& scenario) { kind.applyTo(scenario.input.lanes); }});
    });
    connect(m_model, &LaneTableModel::refused, this, [this](const QString& cause) { showText(m_error, cause); });
    connect(m_model, &LaneTableModel::addressTyped, this, [this](int lane, Address address) {
        change("Move lane", laneBit(lane), [=](LanesInput& input, std::size_t first, LaneMask) {
            setLaneAddress(input, first + static_cast<std::size_t>(lane), address);
        });
    });
    connect(m_model, &LaneTableModel::laneSwitched, this, [this](int lane, bool active) {
        change("Switch lane", laneBit(lane), [=](LanesInput& input, std::size_t first, LaneMask lanes) {
            setLanesActive(input, first, lanes, active);
        });
    });
    connect(m_table, &QTableView::entered, this,
            [this](const QModelIndex& index) { emit hovered(laneBit(index.row())); });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        const LaneMask lanes = selectedRows();
        m_scope->setText(
            elided("Change " + (lanes ? qt(laneList(lanes)) : "all lanes"), type::section, m_table->width()));
        if (!m_selecting)
            emit lanesSelected(lanes);
    });
}

QLayout* LanesPanel::makeButtons()
{
    QHBoxLayout* row = makeRow({});
    const auto add = [&](QPushButton* button, const QString& name, const LaneChange& apply) {
        button->setProperty("role", "tab");
        row->addWidget(named(button, name));
        connect(button, &QPushButton::clicked, this, [this, name, apply] {
            change(name, selectedRows() ? selectedRows() : laneRun(0, m_model->rowCount()), apply);
        });
    };
    const auto shift = [](int direction) {
        return [direction](LanesInput& input, std::size_t first, LaneMask lanes) {
            shiftLanes(input, first, lanes, direction * (input.matrices ? 16 : elementTypeNamed(input.type).bytes));
        };
    };
    const auto turn = [](bool active) {
        return [active](LanesInput& input, std::size_t first, LaneMask lanes) {
            setLanesActive(input, first, lanes, active);
        };
    };
    add(makeButton("‹ Shift", "One element down"), "Shift lanes down", shift(-1));
    add(makeButton("Shift ›", "One element up"), "Shift lanes up", shift(1));
    add(makeButton("Reverse"), "Reverse lanes", reverseLanes);
    add(makeButton("On"), "Switch lanes on", turn(true));
    add(makeButton("Off"), "Switch lanes off", turn(false));
    return row;
}

void LanesPanel::change(const QString& name, LaneMask lanes, const LaneChange& apply)
{
    emit edited({name, [=, first = m_firstThread](Scenario& scenario) { apply(scenario.input.lanes, first, lanes); }});
}

LaneMask LanesPanel::selectedRows() const
{
    LaneMask lanes = 0;
    for (const QModelIndex& index : m_table->selectionModel()->selectedRows())
        lanes |= laneBit(index.row());
    return lanes;
}

void LanesPanel::setInput(const LanesInput& lanes, int warp, int warpSize, bool hex)
{
    const std::size_t lastWarp
        = (std::max<std::size_t>(lanes.addresses.size(), 1) - 1) / static_cast<std::size_t>(warpSize);
    m_firstThread = std::min(static_cast<std::size_t>(warp), lastWarp) * static_cast<std::size_t>(warpSize);
    m_kind->setKind(AccessKind::of(lanes));
    m_model->setLanes(lanes.addresses, m_firstThread, warpSize, hex);
}

void LanesPanel::setPicture(const Picture* picture)
{
    m_model->setPicture(picture);
}

void LanesPanel::setError(const std::optional<InputError>& error)
{
    showText(m_error, error ? qt(capitalized(error->cause())) + '.' : QString());
}

void LanesPanel::setHovered(LaneMask lanes)
{
    m_model->setHovered(lanes, themeOf(this).tint(themeOf(this).accent, 0.1));
}

void LanesPanel::setSelected(LaneMask lanes)
{
    if (lanes == selectedRows())
        return;
    QItemSelection selection;
    for (int lane : Lanes(lanes & laneRun(0, m_model->rowCount())))
        selection.select(m_model->index(lane, 0), m_model->index(lane, LaneTableModel::ColumnCount - 1));
    const QScopedValueRollback selecting(m_selecting, true);
    m_table->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

bool LanesPanel::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Leave)
        emit hovered(0);
    return QWidget::eventFilter(watched, event);
}

} // namespace coalescope
