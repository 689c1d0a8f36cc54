#include "app/window/inputs/tracepage.h"

#include "app/session/document/workspace.h"
#include "model/support/paths.h"
#include "model/text/dim3text.h"
#include "model/text/wording.h"
#include "model/workloads/traceworkload.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/widgets/picture/positionbar.h"
#include "views/widgets/results/tracetree.h"

#include <QStackedWidget>

#include <fmt/format.h>

namespace coalescope {
namespace {

constexpr std::size_t mostListedRequests = 3000;

/// Reads a filter field, which may be empty, and marks it if it is wrong.
std::optional<Dim3> positionIn(QLineEdit* field)
{
    try {
        setStyleProperty(field, "invalid", false);
        if (field->text().trimmed().isEmpty())
            return std::nullopt;
        return std::optional(parseDim3(field->text().toStdString(), 0));
    } catch (const InputError&) {
        setStyleProperty(field, "invalid", true);
        throw;
    }
}

} // namespace

TracePage::TracePage(InputKind kind, Workspace& workspace, Stage&)
    : InputPage(kind, workspace)
    , m_name(makeParagraph("Trace name"))
    , m_error(makeParagraph("Trace error", "error"))
    , m_explorer(new QWidget)
    , m_kernel(makeCombo("Kernel filter"))
    , m_space(makeCombo("Memory filter", {"Any memory", "Global", "Shared", "Constant", "Local"}))
    , m_operation(makeCombo("Operation filter", {"Any operation", "Loads", "Stores", "Atomics"}))
    , m_block(named(new QLineEdit, "Block filter"))
    , m_warp(named(new QLineEdit, "Warp filter"))
    , m_mode(new Segments({"Instructions", "Requests"}))
    , m_lists(new QStackedWidget)
    , m_instructions(new TraceTree("Trace instructions"))
    , m_requests(new TraceTree("Trace requests"))
    , m_listNote(makeParagraph("List note", "note"))
    , m_number(new Stepper("Number"))
    , m_asLanes(makeButton("Edit as lanes", "Turn the shown request into a table that you can change"))
    , m_listJob(this)
{
    QPushButton* open = named(makeButton("Open…"), "Open a trace");
    m_block->setPlaceholderText("Any block (x,y,z)");
    m_warp->setPlaceholderText("Any warp");
    m_lists->addWidget(m_instructions);
    m_lists->addWidget(m_requests);
    m_mode->setCurrent(0);
    m_error->hide();
    m_listNote->hide();

    QVBoxLayout* explorer = makeColumn(m_explorer);
    explorer->addWidget(m_kernel);
    explorer->addLayout(makeRow({m_space, m_operation}));
    explorer->addLayout(makeRow({m_block, m_warp}));
    explorer->addWidget(m_mode);
    explorer->addWidget(m_lists, 1);
    explorer->addWidget(m_listNote);
    explorer->addLayout(makeRow({m_number, nullptr, m_asLanes}));
    QVBoxLayout* column = makeColumn(this, metrics::panelPadding);
    QHBoxLayout* header = makeRow({m_name, open});
    header->setStretch(0, 1);
    header->setAlignment(open, Qt::AlignTop);
    column->addLayout(header);
    column->addWidget(m_error);
    column->addWidget(m_explorer, 1);
    column->addStretch();

    connect(&m_listJob, &LatestJob::failed, this,
            [this](const InputError& error) { showText(m_listNote, qt(capitalized(error.what())) + '.'); });
    connect(open, &QPushButton::clicked, this, &TracePage::openRequested);
    connect(m_asLanes, &QPushButton::clicked, this, [this] { m_workspace.editAsLanes("Edit as lanes"); });
    for (QComboBox* combo : {m_kernel, m_space, m_operation})
        connect(combo, &QComboBox::activated, this, &TracePage::applyFilter);
    for (QLineEdit* field : {m_block, m_warp})
        connect(field, &QLineEdit::editingFinished, this, &TracePage::applyFilter);
    for (TraceTree* tree : {m_instructions, m_requests}) {
        connect(tree, &TraceTree::requestPicked, this, [this](const TraceRequest& request) {
            m_workspace.document.select(
                selectionOf(request, m_workspace.evaluator.live().workload->traceSummary().get()));
        });
    }
    connect(m_mode, &Segments::picked, this, &TracePage::listRequests);
    connect(m_number, &Stepper::picked, this,
            [this](std::uint64_t number) { m_workspace.document.select({.request = number}); });
    connect(&workspace.document, &Document::changed, this, &TracePage::showInput);
    connect(&workspace.evaluator, &Evaluator::reportChanged, this, &TracePage::showSummary);
    connect(&workspace.evaluator, &Evaluator::shownChanged, this, &TracePage::showRequest);
    connect(&workspace.evaluator, &Evaluator::errorChanged, this, &TracePage::showError);
}

void TracePage::applyFilter()
{
    try {
        TraceFilter filter{.kernel = m_kernel->currentData().toString().toStdString(), .block = positionIn(m_block)};
        if (const auto warp = positionIn(m_warp))
            filter.warp = warp->x;
        if (m_space->currentIndex() > 0)
            filter.space = allSpaces.at(static_cast<std::size_t>(m_space->currentIndex() - 1));
        if (m_operation->currentIndex() > 0)
            filter.operation = allOperations.at(static_cast<std::size_t>(m_operation->currentIndex() - 1));
        m_workspace.document.apply({"Filter trace", [&](Scenario& scenario) {
                                        if (std::exchange(scenario.input.trace.filter, filter) != filter)
                                            scenario.selection = {};
                                    }});
    } catch (const InputError& error) {
        emit m_workspace.view.message(qt(error.cause()));
    }
}

void TracePage::showInput()
{
    const UserInput& input = m_workspace.document.scenario().input;
    if (!isEdited())
        return;
    const TraceInput& trace = input.trace;
    const bool open = !trace.path.empty() || !trace.text.empty();
    if (open)
        m_name->setText(trace.path.empty() ? "Pasted requests" : qt(fileNameOf(trace.path)));
    else
        m_name->setText("Open or drop a trace: Accel-Sim, NVBit mem_trace, CUTracer, a request file or a CSV, plain or "
                        "compressed.");
    m_name->setToolTip(plainTip(qt(trace.path)));
    m_explorer->setVisible(open);
    const TraceFilter& filter = trace.filter;
    m_space->setCurrentIndex(filter.space ? static_cast<int>(*filter.space) + 1 : 0);
    m_operation->setCurrentIndex(filter.operation ? static_cast<int>(*filter.operation) + 1 : 0);
    m_block->setText(filter.block ? QString("%1,%2,%3").arg(filter.block->x).arg(filter.block->y).arg(filter.block->z)
                                  : QString());
    m_warp->setText(filter.warp ? QString::number(*filter.warp) : QString());
    showError();
}

void TracePage::showSummary()
{
    const Evaluator& evaluator = m_workspace.evaluator;
    const auto summary = evaluator.live().workload->traceSummary();
    if (!std::exchange(m_hasSummary, summary != nullptr) && !summary && !isEvaluated())
        return;
    m_instructions->setSummary(summary, evaluator.live().workload->gpu());

    const QString chosen = qt(evaluator.scenario().input.trace.filter.kernel);
    m_kernel->clear();
    m_kernel->addItem("Every kernel");
    for (std::size_t i = 0; summary && i < std::min(summary->kernels.size(), mostListedRequests); ++i) {
        if (const std::string& name = summary->kernels[i].name.text(); !name.empty())
            m_kernel->addItem(qt(kernelInstanceName(name)).left(80), qt(name));
    }
    if (!chosen.isEmpty() && m_kernel->findData(chosen) < 0)
        m_kernel->addItem(chosen.left(80), chosen);
    m_kernel->setCurrentIndex(chosen.isEmpty() ? 0 : m_kernel->findData(chosen));
    m_kernel->setVisible(m_kernel->count() > 2 || !chosen.isEmpty());
    showRequest();
    if (!summary || summary->complete)
        listRequests();
}

void TracePage::showRequest()
{
    const Exhibit& live = m_workspace.evaluator.live();
    const auto summary = live.workload->traceSummary();
    m_number->setPosition(live.shown.selection.request.value_or(0), summary ? summary->requestsInTrace : 0,
                          summary && !summary->complete);
    m_asLanes->setEnabled(!live.shown.parts.empty());
}

void TracePage::listRequests()
{
    m_lists->setCurrentIndex(m_mode->current());
    m_listJob.cancel();
    m_listNote->hide();
    const Exhibit& live = m_workspace.evaluator.live();
    const auto workload = std::dynamic_pointer_cast<const TraceWorkload>(live.workload);
    m_requests->setRequests({}, {});
    const auto summary = workload ? workload->traceSummary() : nullptr;
    if (!summary || m_mode->current() == 0)
        return;
    const bool whole = summary->totals.sum().requests <= mostListedRequests;
    const std::uint64_t from = whole ? 0 : live.shown.selection.request.value_or(0);
    showText(
        m_listNote,
        whole ? QString()
              : qt(fmt::format("Up to {} requests, from number {} on.", grouped(mostListedRequests), grouped(from))));
    m_listJob.start([this, workload, from](const Job& job, const LatestJob::Post& post) {
        post([this, workload, requests = workload->list(workload->filter(), {from}, mostListedRequests, {job.cancel})] {
            m_requests->setRequests(requests, workload->gpu());
        });
    });
}

void TracePage::showError()
{
    const std::optional<InputError>& error = m_workspace.evaluator.error();
    showText(m_error, error && !m_explorer->isHidden() ? QString::fromUtf8(error->what()) + '.' : QString());
}

} // namespace coalescope
