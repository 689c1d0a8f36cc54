#include "app/window/inputs/kernelpage.h"

#include "app/session/compiler/sourcecompiler.h"
#include "app/session/document/workspace.h"
#include "app/window/inputs/launchsection.h"
#include "app/window/inputs/sourcepane.h"
#include "app/window/stage/stage.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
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
    , m_compiler(new SourceCompiler(workspace, this))
    , m_source(new SourcePane(workspace, stage, *m_compiler))
    , m_kernel(makeCombo("Kernel name"))
    , m_launchTitle(makeLabel("Launch", "section"))
    , m_grid(new SizeEdit("Kernel grid"))
    , m_block(new SizeEdit("Kernel block"))
    , m_merge(named(new QCheckBox("Merge accesses as the compiler would"), "Merge"))
    , m_mergeNote(makeParagraph("Merge note", "note"))
    , m_parameters(new ParameterSliders)
    , m_contents(new ContentsEditor)
    , m_sharedRow(new QWidget)
    , m_sharedBytes(new NumberBox("Dynamic shared bytes"))
    , m_compile(named(new QPushButton, "Compile"))
{
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_source);
    splitter->addWidget(scrolled(makeSettings(kind)));
    splitter->setSizes({1000, 1000});
    makeColumn(this)->addWidget(splitter);

    connect(&workspace.document, &Document::changed, this, &KernelPage::showInput);
    connect(&stage, &Stage::picturesChanged, this, &KernelPage::showResult);
    connect(m_compiler, &SourceCompiler::changed, this, &KernelPage::showCompiler);
    connect(m_source, &SourcePane::offerChanged, this, &KernelPage::showCompiler);
    connectEditors();
}

QWidget* KernelPage::makeSettings(InputKind kind)
{
    auto* settings = new QWidget;
    QVBoxLayout* column = makeColumn(settings, metrics::panelPadding);
    m_kernel->hide();
    m_sharedRow->hide();
    m_sharedBytes->setLimits(0, std::numeric_limits<int>::max());
    makeRow({makeLabel("Dynamic shared memory, in bytes"), m_sharedBytes}, m_sharedRow);
    column->addWidget(m_launchTitle);
    column->addWidget(m_kernel);
    column->addLayout(makeRow({makeLabel("Grid"), m_grid, makeLabel("Block"), m_block}));
    for (QWidget* widget : std::initializer_list<QWidget*>{
             m_sharedRow, m_contents, m_parameters,
             new LaunchSection(kind, "Warps of the kernel", m_workspace, m_stage), m_merge, m_mergeNote})
        column->addWidget(widget);
    auto* include = named(new QPushButton("Add include folder…"), "Add include folder");
    include->setToolTip("Reads the headers that this source includes from a folder");
    connect(include, &QPushButton::clicked, this, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, "Add include folder"); !folder.isEmpty())
            m_compiler->addIncludeFolder(folder.toStdString());
    });
    column->addLayout(makeRow({include, m_compile}));
    column->addStretch();

    return settings;
}

void KernelPage::connectEditors()
{
    Document& document = m_workspace.document;
    connect(m_compile, &QPushButton::clicked, this,
            [this] { m_compiler->canGoBack() ? m_compiler->goBack() : m_compiler->start(); });
    connect(m_sharedBytes, &NumberBox::numberEdited, this, [&document](std::int64_t bytes) {
        document.apply({"Set shared memory",
                        [=](Scenario& scenario) { scenario.input.kernelOptions.dynamicSharedBytes = bytes; }});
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

void KernelPage::showCompiler()
{
    const bool canGoBack = m_compiler->canGoBack();
    m_compile->setText(canGoBack ? "Back to the source" : "Compile");
    m_compile->setToolTip(canGoBack ? "" : "Counts the PTX that an installed nvcc or clang makes of this source");
    const bool isSource = !typeOf(m_workspace.document.scenario().input).isCompiled();
    m_compile->setVisible(canGoBack || (isSource && !m_source->offersCompiling()));
}

void KernelPage::setLecture(bool lecture)
{
    findChild<QSplitter*>()->widget(1)->setVisible(!lecture);
    m_source->setLecture(lecture);
}

void KernelPage::showInput()
{
    const UserInput& input = m_workspace.document.scenario().input;
    if (!isEdited())
        return;
    m_grid->setSize(input.kernelOptions.grid);
    m_block->setSize(input.kernelOptions.block);
    m_merge->setChecked(input.kernelOptions.merge);
    m_parameters->setValues(input.kernelOptions.values);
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
    const char* invented = typeOf(evaluator.scenario().input).isCompiled()
        ? "Launch · PTX has none, so type yours"
        : "Launch · invented, as the source gives none";
    m_launchTitle->setText(kernel.launchInvented ? invented : "Launch");
    const auto isDynamic = [](const ArrayInfo& array) { return array.space == Space::Shared && array.extents.empty(); };
    m_sharedRow->setVisible(kernel.dynamicSharedBytes > 0 || std::ranges::any_of(kernel.arrays, isDynamic));
    m_sharedBytes->setNumber(static_cast<std::int64_t>(kernel.dynamicSharedBytes));
    setStyleProperty(m_launchTitle, "role", kernel.launchInvented ? "fair" : "section");
    m_grid->setDefault(kernel.grid);
    m_block->setDefault(kernel.block);
    m_mergeNote->setText(mergeNoteOf(kernel, options.merge));
    m_parameters->setParameters(kernel.parameters);
    m_contents->setArrays(kernel.arrays, options.contents);
}

} // namespace coalescope
