#include "views/widgets/results/accesstable.h"

#include "model/memory/metrics.h"
#include "model/text/wording.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QSortFilterProxyModel>
#include <QTableView>

namespace coalescope {

class AccessTable::Model : public QAbstractTableModel {
public:
    enum Column { Where, Access, Kind, Requests, Cost, Efficiency, VerdictColumn, ColumnCount };
    static constexpr int sortRole = Qt::UserRole;

    explicit Model(QWidget* view)
        : QAbstractTableModel(view)
        , m_view(view)
    {
    }

    void setReport(const Report& report)
    {
        beginResetModel();
        m_accesses = report.accesses;
        m_estimate = report.estimate;
        m_hasMetrics = report.hasProfilerMetrics;
        endResetModel();
    }

    const AccessReport& access(int row) const { return m_accesses.at(static_cast<std::size_t>(row)); }
    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_accesses.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole)
            return alignment(section);
        if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
            return {};
        const bool pcs = !m_accesses.empty() && m_accesses.front().pc && m_accesses.front().place.line == 0;
        return std::array{pcs ? "PC" : "Line", "Access", "Kind", "Requests", "Cost / ideal", "Efficiency", "Verdict"}
            .at(static_cast<std::size_t>(section));
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        const AccessReport& row = access(index.row());
        switch (role) {
        case Qt::DisplayRole: return text(row, index.column());
        case sortRole: return sortKey(row, index.column());
        case Qt::TextAlignmentRole: return alignment(index.column());
        case Qt::FontRole:
            return index.column() == Access ? QVariant(fontOf(type::code.sized(type::note.size))) : QVariant();
        case Qt::ForegroundRole:
            if (index.column() != VerdictColumn)
                return {};
            if (row.counts.requests)
                return themeOf(m_view).colourOf(row.verdict);
            return themeOf(m_view).muted;
        case Qt::ToolTipRole:
            return plainTip(
                qt(row.label + '\n' + counted(row.counts.cost(), row.unit) + " in "
                   + counted(row.counts.requests, "request") + ", " + percent(row.counts.efficiency()) + " efficient")
                + (row.mergeable ? "\nThe compiler can join this access with a neighbour." : "") + metricsText(row));
        default: return {};
        }
    }

private:
    static QVariant alignment(int column)
    {
        return QVariant::fromValue((column >= Requests && column <= Efficiency ? Qt::AlignRight : Qt::AlignLeft)
                                   | Qt::AlignVCenter);
    }

    QString metricsText(const AccessReport& row) const
    {
        QString lines;
        for (const ProfilerMetric& metric : profilerMetricsOf(row.instruction))
            lines += qt('\n' + std::string(metric.count) + ": " + metric.name);
        return m_hasMetrics && !lines.isEmpty() ? "\n\nIn Nsight Compute:" + lines : QString();
    }

    QString text(const AccessReport& row, int column) const
    {
        const QString about = m_estimate ? "≈ " : "";
        switch (column) {
        case Where:
            if (row.isInHeader)
                return QString("%1:%2").arg(qt(row.place.file).section('/', -1)).arg(row.place.line)
                    + qt(row.callerText());
            if (row.place.line > 0)
                return QString::number(row.place.line) + qt(row.callerText());
            return row.pc ? QString::number(*row.pc, 16).rightJustified(4, '0') : QString();
        case Access:
            return qt(row.label) + (row.parts > 1 ? QString(" (%1/%2)").arg(row.part + 1).arg(row.parts) : QString());
        case Kind: return qt(row.instruction.text());
        case Requests: return about + qt(grouped(row.counts.requests));
        case Cost: return about + qt(grouped(row.counts.cost()) + " / " + grouped(row.counts.idealCost()));
        case Efficiency: return row.counts.requests ? qt(percent(row.counts.efficiency())) : QString();
        default: return qt(row.badge) + (row.mergeable ? " · merge" : "") + (row.guessed ? " · guessed" : "");
        }
    }

    QVariant sortKey(const AccessReport& row, int column) const
    {
        switch (column) {
        case Where:
            return static_cast<qulonglong>(row.place.line > 0 ? static_cast<std::uint64_t>(row.place.line)
                                                              : row.pc.value_or(0));
        case Requests: return static_cast<qulonglong>(row.counts.requests);
        case Cost: return static_cast<qulonglong>(row.counts.cost());
        case Efficiency: return row.counts.efficiency();
        case VerdictColumn:
            return static_cast<double>(row.counts.excess())
                + (row.counts.requests ? (static_cast<int>(row.verdict) + 1 - row.counts.efficiency()) / 4 : -1);
        default: return text(row, column);
        }
    }

    QWidget* m_view;
    std::vector<AccessReport> m_accesses;
    bool m_estimate = false;
    bool m_hasMetrics = false;
};

AccessTable::AccessTable(QWidget* parent)
    : QWidget(parent)
    , m_model(new Model(this))
    , m_sorted(new QSortFilterProxyModel(this))
    , m_table(makeTable("Accesses"))
{
    m_sorted->setSourceModel(m_model);
    m_sorted->setSortRole(Model::sortRole);
    m_table->setModel(m_sorted);
    m_table->setFont(fontOf(type::note));
    m_table->setSortingEnabled(true);
    m_table->sortByColumn(Model::VerdictColumn, Qt::DescendingOrder);
    QHeaderView* header = m_table->horizontalHeader();
    header->setStretchLastSection(false);
    header->setResizeContentsPrecision(40);
    header->setSortIndicatorShown(false);
    header->setSectionResizeMode(QHeaderView::ResizeToContents);
    header->setSectionResizeMode(Model::Access, QHeaderView::Stretch);
    header->setMinimumSectionSize(static_cast<int>(metrics::tallestRow));
    QVBoxLayout* column = makeColumn(this);
    column->setContentsMargins(static_cast<int>(metrics::wideSpace), 0, static_cast<int>(metrics::gap), 0);
    column->addWidget(m_table);

    const auto pick = [this](const QModelIndex& index) {
        if (!m_following && index.isValid())
            emit selected(Selection(m_model->access(m_sorted->mapToSource(index).row()).worst));
    };
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [pick](const QItemSelection& selection) { pick(selection.indexes().value(0)); });
}

void AccessTable::resizeEvent(QResizeEvent*)
{
    // In a narrow window, the access's own text matters more than these.
    for (int column : {Model::Requests, Model::Efficiency})
        m_table->setColumnHidden(column, width() < metrics::narrowestScene * 1.2);
}

void AccessTable::setReport(const Report& report)
{
    const QScopedValueRollback following(m_following, true);
    m_model->setReport(report);
    m_table->setColumnHidden(Model::Where, std::none_of(report.accesses.begin(), report.accesses.end(), [](auto& a) {
                                 return a.pc || a.place.line > 0;
                             }));
}

void AccessTable::setCurrent(std::optional<int> access)
{
    const QScopedValueRollback following(m_following, true);
    if (access && *access < m_model->rowCount())
        m_table->setCurrentIndex(m_sorted->mapFromSource(m_model->index(*access, Model::Access)));
    else
        m_table->clearSelection();
}

} // namespace coalescope
