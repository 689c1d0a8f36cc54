#include "app/window/whatif/comparepage.h"

#include "app/session/document/document.h"
#include "app/session/whatif/comparer.h"
#include "model/text/wording.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/widgets/inputs/gpupicker.h"

#include <QHeaderView>
#include <QScrollArea>
#include <QTableWidget>

namespace coalescope {
namespace {

constexpr std::size_t mostDifferenceRows = 500;

/// What an access costs in one pane, and how that compares with `first`.
QString costText(const std::optional<Counts>& counts, std::uint64_t first, bool isNarrow)
{
    if (!counts)
        return "–";
    const std::uint64_t value = comparableCost(*counts);
    QString ratio;
    if (first > 0 && value != first)
        ratio = QString(" (%1×)").arg(static_cast<double>(value) / static_cast<double>(first), 0, 'g', 3);
    if (counts->wavefronts)
        return qt(counted(value, "wavefront")) + ratio;
    return qt(value < 100'000 ? grouped(value) + " B" : byteSize(value)) + ratio + (isNarrow ? '\n' : ' ')
        + qt("in " + counted(counts->transactions, "transaction"));
}

QColor costColour(const std::optional<Counts>& counts, std::uint64_t first, const Theme& theme)
{
    if (!counts || !first || comparableCost(*counts) == first)
        return theme.ink;
    return comparableCost(*counts) < first ? theme.good : theme.poor;
}

} // namespace

ComparePage::ComparePage(Comparer& comparer, const Document& document, QWidget* parent)
    : QWidget(parent)
    , m_table(named(new QTableWidget, "Differences"))
    , m_proof(makeParagraph("Proof"))
{
    auto* content = new QWidget;
    QVBoxLayout* column = makePageColumn(onPaper(content));
    column->setSpacing(static_cast<int>(metrics::gap));
    for (std::size_t i = 0; i + 1 < mostPanes; ++i) {
        auto* row = new QWidget;
        QLabel* label = makeLabel({}, "note");
        auto* gpu = new GpuPicker(QString("Pane %1 GPU").arg(i + 1));
        QPushButton* remove = named(makeButton("Remove"), QString("Remove pane %1").arg(i + 1));
        makeRow({label, gpu, remove, nullptr}, row);
        column->addWidget(row);
        m_rows.emplace_back(row, label, gpu);
        connect(gpu, &GpuPicker::chosen, this, [&comparer, i](const GpuChoice& choice) { comparer.setGpu(i, choice); });
        connect(remove, &QPushButton::clicked, this, [&comparer, i] { comparer.remove(i); });
    }
    styleTable(m_table);
    m_table->setFont(fontOf(type::note));
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->horizontalHeader()->setTextElideMode(Qt::ElideRight);
    column->insertWidget(0, m_table);
    column->insertWidget(0, m_proof);
    m_proof->hide();
    column->addStretch();
    makeColumn(this)->addWidget(scrolled(content));

    connect(&document, &Document::changed, this, [this, &document] { showPanes(document.scenario().comparison); });
    connect(&comparer, &Comparer::outdated, this, [this] {
        m_table->setEnabled(false);
        m_proof->setEnabled(false);
    });
    connect(&comparer, &Comparer::counted, this, &ComparePage::showDifferences);
}

void ComparePage::showPanes(const std::vector<Pane>& panes)
{
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        const auto& [row, label, gpu] = m_rows[i];
        row->setVisible(i < panes.size());
        if (i < panes.size()) {
            label->setText(panes[i].pinned ? "Before, on" : "Also on");
            gpu->setChoice(panes[i].gpu);
        }
    }
}

void ComparePage::showDifferences(const Differences& differences)
{
    const Theme& theme = themeOf(this);
    const auto rows = static_cast<int>(std::min(differences.rows.size(), mostDifferenceRows));
    QStringList headings{differences.exact ? "In all" : "In all, not exact"};
    if (rows < std::ssize(differences.rows))
        headings.front() = QString("The first %1").arg(rows);
    const bool isOneGpu = std::ranges::all_of(
        differences.headings, [&](const auto& heading) { return heading.gpu == differences.headings.front().gpu; });
    for (const auto& [role, gpu] : differences.headings) {
        // A heading does not wrap by itself.
        const QString gpuLines = qt(gpu).replace(" · ", "\n").replace(", ", "\n");
        if (role.empty())
            headings << gpuLines;
        else
            headings << (isOneGpu ? qt(role) : qt(role) + '\n' + gpuLines);
    }
    const std::optional<Equivalence>& proof = differences.proof;
    m_proof->setEnabled(true);
    setStyleProperty(m_proof, "role", proof && proof->same == true ? "good" : "warning");
    showText(m_proof, proof ? qt("The result: " + lowered(proof->verdict()) + ". " + proof->why) : QString());
    m_table->clear();
    m_table->setEnabled(true);
    m_table->setColumnCount(static_cast<int>(headings.size()));
    m_table->setRowCount(rows);
    m_table->setHorizontalHeaderLabels(headings);
    for (int r = 0; r < rows; ++r) {
        const DifferenceRow& row = differences.rows[static_cast<std::size_t>(r)];
        const auto add = [&](int column, const QString& text, const QColor& colour) {
            auto* item = new QTableWidgetItem(text);
            item->setForeground(colour);
            item->setToolTip(plainTip(text));
            item->setFont(fontOf(row.total ? type::section : type::note));
            m_table->setItem(r, column, item);
        };
        add(0, qt(row.label), theme.ink);
        const std::uint64_t first = comparableCost(row.panes.front().value_or(Counts()));
        for (int pane = 0; pane < std::ssize(row.panes); ++pane) {
            const std::optional<Counts>& counts = row.panes[static_cast<std::size_t>(pane)];
            const QString text = costText(counts, first, row.panes.size() > 2);
            add(pane + 1, text, costColour(counts, first, theme));
        }
    }
    m_table->resizeRowsToContents();
    m_table->setFixedHeight(m_table->horizontalHeader()->sizeHint().height() + m_table->verticalHeader()->length() + 2);
}

} // namespace coalescope
