#include "views/widgets/results/tracetree.h"

#include "model/memory/rules.h"
#include "model/text/wording.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"

#include <QHeaderView>
#include <QScrollBar>

namespace coalescope {
namespace {

constexpr int sampleRole = Qt::UserRole;
constexpr int instructionRole = Qt::UserRole + 1;
constexpr std::size_t mostTreeInstructions = 2000;

} // namespace

TraceTree::TraceTree(const QString& name, QWidget* parent)
    : QTreeWidget(parent)
{
    named(this, name);
    setProperty("role", "boxed");
    setFont(fontOf(type::note));
    setUniformRowHeights(true);
    setIndentation(metrics::panelPadding + 2);
    setTextElideMode(Qt::ElideMiddle);
    setColumnCount(3);
    header()->setStretchLastSection(false);
    header()->setResizeContentsPrecision(40);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    for (int column : {1, 2})
        headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    connect(this, &QTreeWidget::itemExpanded, this, &TraceTree::addPatterns);
    connect(this, &QTreeWidget::itemSelectionChanged, this, [this] {
        const QList<QTreeWidgetItem*> items = selectedItems();
        if (const TraceSample sample
            = items.isEmpty() ? nullptr : m_samples.at(items.front()->data(0, sampleRole).toUInt()))
            emit requestPicked(*sample);
    });
}

QTreeWidgetItem* TraceTree::addRow(QTreeWidgetItem* parent, const QString& name, std::uint64_t number,
                                   const Counts& counts, TraceSample sample)
{
    auto* item = new QTreeWidgetItem(
        parent, {name, qt(grouped(number)), counts.requests ? qt(grouped(counts.excess())) : QString()});
    item->setToolTip(0, plainTip(name.left(1000)));
    item->setToolTip(
        2,
        qt(grouped(counts.cost()) + " transactions or wavefronts, where " + grouped(counts.idealCost()) + " would do"));
    item->setForeground(2, themeOf(this).colourOf(counts.excess() ? Verdict::Poor : Verdict::Ideal));
    for (int column : {1, 2})
        item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    item->setData(0, sampleRole, static_cast<uint>(m_samples.size()));
    m_samples.push_back(std::move(sample));
    return item;
}

QString TraceTree::badgeOf(const TraceRequest& request) const
{
    const Service service = serveRequest(m_gpu, request.request);
    return qt(counted(service.counts.cost(), costUnit(service)) + ", " + diagnose(service).badge)
        + (request.guessed ? ", guessed" : "");
}

void TraceTree::setSummary(std::shared_ptr<const TraceSummary> summary, const Architecture& gpu)
{
    const QSignalBlocker blocker(this);
    const int scrolledTo = verticalScrollBar()->value();
    clear();
    m_samples.clear();
    m_summary = std::move(summary);
    m_gpu = gpu;
    setHeaderLabels({"Worst first", "Requests", "Excess"});
    if (!m_summary)
        return;

    std::map<std::string, std::pair<Counts, std::vector<std::size_t>>> kernels;
    std::vector<std::size_t> ranked = m_summary->rankedByWaste();
    for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
        const TraceInstruction& instruction = m_summary->instructions[ranked[rank]];
        auto& [counts, members] = kernels[instruction.site.kernel.text()];
        counts += instruction.counts;
        if (rank < mostTreeInstructions)
            members.push_back(ranked[rank]);
    }
    std::vector<std::pair<std::string, std::pair<Counts, std::vector<std::size_t>>>> order(kernels.begin(),
                                                                                           kernels.end());
    std::stable_sort(order.begin(), order.end(),
                     [](auto& a, auto& b) { return a.second.first.excess() > b.second.first.excess(); });
    for (const auto& [name, kernel] : order) {
        if (kernel.second.empty())
            continue;
        QTreeWidgetItem* parent
            = addRow(invisibleRootItem(), name.empty() ? "Unnamed kernel" : qt(kernelInstanceName(name)),
                     kernel.first.requests, kernel.first, m_summary->instructions[kernel.second.front()].worst);
        for (std::size_t index : kernel.second) {
            const TraceInstruction& instruction = m_summary->instructions[index];
            const QString line
                = instruction.site.sourceLine ? QString(", line %1").arg(instruction.site.sourceLine) : QString();
            QTreeWidgetItem* item = addRow(parent, qt(instruction.site.title()) + line, instruction.counts.requests,
                                           instruction.counts, instruction.worst);
            item->setData(0, instructionRole, static_cast<uint>(index));
            item->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
        }
        parent->setExpanded(topLevelItemCount() == 1);
    }
    if (ranked.size() > mostTreeInstructions)
        new QTreeWidgetItem(invisibleRootItem(),
                            {qt(counted(ranked.size() - mostTreeInstructions, "better instruction")) + " not listed"});
    doItemsLayout();
    verticalScrollBar()->setValue(scrolledTo);
}

void TraceTree::addPatterns(QTreeWidgetItem* item)
{
    if (item->childCount() > 0 || !item->data(0, instructionRole).isValid())
        return;
    const TraceInstruction& instruction = m_summary->instructions.at(item->data(0, instructionRole).toUInt());
    for (const TracePattern& pattern : instruction.patterns)
        addRow(item, badgeOf(*pattern.example), pattern.requests,
               Counts().add(pattern.example->counts, pattern.requests), pattern.example);
    if (instruction.unlistedRequests > 0)
        addRow(item, "Other patterns, not listed", instruction.unlistedRequests, {}, nullptr);
}

void TraceTree::setRequests(const std::vector<TraceRequest>& requests, const Architecture& gpu)
{
    setSummary(nullptr, gpu);
    setHeaderLabels({"In order", "Number", "Excess"});
    setRootIsDecorated(false);
    for (const TraceRequest& request : requests) {
        addRow(invisibleRootItem(), qt(request.site.title()) + " · " + badgeOf(request), request.locator.number,
               request.counts, std::make_shared<const TraceRequest>(request));
    }
}

} // namespace coalescope
