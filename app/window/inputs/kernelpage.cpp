#include "app/window/inputs/kernelpage.h"

#include "app/session/document/workspace.h"
#include "app/window/inputs/launchsection.h"
#include "app/window/stage/stage.h"
#include "model/scenario/headers.h"
#include "model/text/wording.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/widgets/editors/codeeditor.h"
#include "views/widgets/inputs/contentseditor.h"
#include "views/widgets/inputs/parametersliders.h"
#include "views/widgets/inputs/patternpanel.h"
#include "views/widgets/picture/requestcanvas.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>

#include <set>

namespace coalescope {
namespace {

QString mergeNoteOf(const Kernel& kernel, bool merging)
{
    std::set<std::int64_t> lines;
    for (const AccessSite& site : kernel.sites) {
        if (site.mergeable)
            lines.insert(site.place.line);
    }
    std::vector<std::string> numbers;
    for (auto line = lines.begin(); line != lines.end() && numbers.size() < 6; ++line)
        numbers.push_back(numbers.size() == 5 ? "more" : std::to_string(*line));
    const QString where = qt((lines.size() == 1 ? "line " : "lines ") + listed(numbers));
    if (merging)
        return lines.empty() ? "No accesses can be joined." : "Accesses on " + where + " are joined.";
    return "One access in the source counts as one instruction."
        + (lines.empty() ? "" : " The compiler would join some on " + where + '.');
}

} // namespace

KernelPage::KernelPage(InputKind kind, Workspace& workspace, Stage& stage)
    : InputPage(kind, workspace)
    , m_stage(stage)
    , m_editor(new CodeEditor)
    , m_error(makeParagraph("Kernel error", "error"))
    , m_kernel(makeCombo("Kernel name"))
    , m_launchTitle(makeLabel("Launch", "section"))
    , m_grid(new SizeEdit("Kernel grid"))
    , m_block(new SizeEdit("Kernel block"))
    , m_merge(named(new QCheckBox("Merge accesses as the compiler would"), "Merge"))
    , m_mergeNote(makeParagraph("Merge note", "note"))
    , m_parameters(new ParameterSliders)
    , m_contents(new ContentsEditor)
{
    auto* code = new QWidget;
    QVBoxLayout* codeColumn = makeColumn(code, metrics::panelPadding);
    codeColumn->addWidget(m_editor, 1);
    codeColumn->addWidget(m_error);
    m_error->hide();
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(code);
    splitter->addWidget(scrolled(makeSettings(kind)));
    splitter->setSizes({800, 1200});
    makeColumn(this)->addWidget(splitter);

    connect(&workspace.document, &Document::changed, this, &KernelPage::showInput);
    connect(&stage, &Stage::picturesChanged, this, &KernelPage::showResult);
    connect(&workspace.evaluator, &Evaluator::workloadChanged, m_editor, &CodeEditor::fadeBadges);
    connect(&workspace.evaluator, &Evaluator::reportChanged, this, &KernelPage::showReport);
    connect(&workspace.evaluator, &Evaluator::errorChanged, this, &KernelPage::showError);
    connect(&workspace.view, &ViewState::styleChanged, this, &KernelPage::showReport);

    connectEditors();
}

QWidget* KernelPage::makeSettings(InputKind kind)
{
    auto* settings = new QWidget;
    QVBoxLayout* column = makeColumn(settings, metrics::panelPadding);
    column->addWidget(m_launchTitle);
    column->addWidget(m_kernel);
    column->addLayout(makeRow({makeLabel("Grid"), m_grid, makeLabel("Block"), m_block}));
    for (QWidget* widget : std::initializer_list<QWidget*>{
             m_contents, m_parameters, new LaunchSection(kind, "Warps of the kernel", m_workspace, m_stage), m_merge,
             m_mergeNote})
        column->addWidget(widget);
    auto* include = named(new QPushButton("Add include folder…"), "Add include folder");
    include->setToolTip("Reads the headers that this source includes from a folder");
    connect(include, &QPushButton::clicked, this, &KernelPage::addIncludeFolder);
    column->addWidget(include, 0, Qt::AlignLeft);
    column->addStretch();

    return settings;
}

void KernelPage::connectEditors()
{
    Document& document = m_workspace.document;
    connect(m_editor, &SourceEdit::sourceEdited, this, [&document](const std::string& text, const QString& gesture) {
        document.apply({"Edit source", [&](Scenario& scenario) { replaceSource(scenario, text); }, gesture});
    });
    connect(m_editor, &CodeEditor::badgeClicked, this, [this](int access) {
        if (const auto& report = m_workspace.evaluator.report(); report && access < std::ssize(report->accesses))
            m_workspace.document.select(Selection(report->accesses[static_cast<std::size_t>(access)].worst));
    });
    connect(m_kernel, &QComboBox::textActivated, this, [&document](const QString& name) {
        document.apply({"Choose kernel", [&](Scenario& scenario) {
                            scenario.input.kernelOptions = {.kernelName = name.toStdString(),
                                                            .merge = scenario.input.kernelOptions.merge,
                                                            .context = scenario.input.kernelOptions.context};
                            scenario.selection = {};
                        }});
    });
    connect(m_merge, &QCheckBox::clicked, this, [&document](bool merge) {
        document.apply({"Switch merging", [=](Scenario& scenario) { scenario.input.kernelOptions.merge = merge; }});
    });
    connect(m_grid, &SizeEdit::sizeEdited, this,
            [&document](const std::optional<Dim3>& size) { document.apply(gridEdit(size)); });
    connect(m_block, &SizeEdit::sizeEdited, this,
            [&document](const std::optional<Dim3>& size) { document.apply(blockEdit(size)); });
    connect(m_parameters, &ParameterSliders::edited, &document, &Document::apply);
    connect(m_contents, &ContentsEditor::edited, &document, &Document::apply);
}

void KernelPage::addIncludeFolder()
{
    const QString folder = QFileDialog::getExistingDirectory(this, "Add include folder");
    if (folder.isEmpty())
        return;
    const UserInput& input = m_workspace.document.scenario().input;
    const Headers& known = input.kernelOptions.context.headers;
    const Headers headers = readHeaders(input.source, {}, {folder.toStdString()}, known);
    const auto isNew = [&](const auto& header) { return !known.contains(header.first); };
    const auto added = static_cast<std::uint64_t>(std::count_if(headers.begin(), headers.end(), isNew));
    m_workspace.document.apply(
        {"Add include folder", [&](Scenario& scenario) { scenario.input.kernelOptions.context.headers = headers; }});
    emit m_workspace.view.message(added ? "Read " + qt(counted(added, "header")) + '.'
                                        : "That folder has none of the missing headers.");
}

/// A place in a header has no line in the editor.
bool KernelPage::isInEditor(const Place& place) const
{
    return !m_workspace.document.scenario().input.kernelOptions.context.headers.contains(place.file);
}

void KernelPage::setLecture(bool lecture)
{
    findChild<QSplitter*>()->widget(1)->setVisible(!lecture);
    m_editor->setFont(fontOf(type::code.sized(lecture ? type::figure.size : type::note.size)));
}

void KernelPage::showInput()
{
    const UserInput& input = m_workspace.document.scenario().input;
    if (!isEdited())
        return;
    m_editor->setSource(input.source);
    m_grid->setSize(input.kernelOptions.grid);
    m_block->setSize(input.kernelOptions.block);
    m_merge->setChecked(input.kernelOptions.merge);
    m_parameters->setValues(input.kernelOptions.values);
    showError();
}

void KernelPage::showResult()
{
    if (!isEvaluated())
        return;
    const Evaluator& evaluator = m_workspace.evaluator;
    const Kernel& kernel = *evaluator.live().workload->kernel();
    const KernelOptions& options = evaluator.scenario().input.kernelOptions;
    m_kernel->clear();
    for (const std::string& name : kernel.kernelNames)
        m_kernel->addItem(qt(name));
    m_kernel->setCurrentText(qt(kernel.name));
    m_kernel->setVisible(kernel.kernelNames.size() > 1);
    m_launchTitle->setText(kernel.launchInvented ? "Launch · invented, as the source gives none" : "Launch");
    setStyleProperty(m_launchTitle, "role", kernel.launchInvented ? "fair" : "section");
    m_grid->setDefault(kernel.grid);
    m_block->setDefault(kernel.block);
    m_mergeNote->setText(mergeNoteOf(kernel, options.merge));
    m_parameters->setParameters(kernel.parameters);
    m_contents->setArrays(kernel.arrays, options.contents);

    const Shown& shown = evaluator.live().shown;
    const auto access = shown.selection.access;
    const Place* place = access ? &kernel.sites.at(static_cast<std::size_t>(*access)).place : nullptr;
    std::vector<Diagnostic> warnings = shown.warnings;
    std::erase_if(warnings, [this](const Diagnostic& warning) { return !isInEditor(warning.place); });
    m_editor->setPlaces(place && isInEditor(*place) ? std::optional(*place) : std::nullopt, warnings,
                        !m_editor->hasFocus()
                            || std::exchange(m_revealedFor, evaluator.live().workload.get())
                                == evaluator.live().workload.get());
    showReport();
}

void KernelPage::showReport()
{
    const std::optional<Report>& report = m_workspace.evaluator.report();
    if (!isEvaluated() || !report)
        return;
    std::map<int, LineBadge> badges;
    for (const AccessReport* access :
         m_workspace.view.costHidden() ? std::vector<const AccessReport*>() : report->worstFirst()) {
        if (!isInEditor(access->place))
            continue;
        badges.try_emplace(
            static_cast<int>(access->place.line),
            LineBadge{access->verdict == Verdict::Ideal ? "ideal" : qt(access->badge), access->verdict, access->id});
    }
    // The line of the picture must not contradict it.
    const Picture* picture = m_stage.livePicture();
    const std::optional<int> shown = m_workspace.evaluator.live().shown.selection.access;
    for (const AccessReport& access : report->accesses) {
        const auto badge = badges.find(static_cast<int>(access.place.line));
        if (picture && access.id == shown && badge != badges.end()
            && badge->second.verdict < picture->diagnosis.verdict)
            badge->second = {qt(picture->diagnosis.badge), picture->diagnosis.verdict, access.id};
    }

    // A line is not ideal while one of its accesses is in doubt.
    for (const AccessReport& access : report->accesses) {
        const auto line = static_cast<int>(access.place.line);
        const bool doubted
            = std::any_of(report->warnings.begin(), report->warnings.end(),
                          [&](const Diagnostic& warning) { return warning.leavesGap() && warning.place.line == line; });
        if (doubted && isInEditor(access.place) && !m_workspace.view.costHidden() && access.counts.requests == 0
            && (!badges.contains(line) || badges[line].verdict == Verdict::Ideal))
            badges[line] = {"unknown", Verdict::Fair, access.id};
    }
    m_editor->setBadges(std::move(badges));
}

void KernelPage::showError()
{
    const std::optional<InputError>& error = m_workspace.evaluator.error();
    m_editor->setError(error && isInEditor(error->place()) ? std::optional(error->place()) : std::nullopt);
    if (!error)
        return showText(m_error, {});
    m_editor->setBadges({});
    if (!isInEditor(error->place()))
        return showText(m_error, qt(error->what()) + '.');
    const std::int64_t line = error->place().line;
    showText(m_error,
             (line > 0 ? QString("Line %1: ").arg(line) + qt(error->cause()) : qt(capitalized(error->cause()))) + '.');
}

} // namespace coalescope
