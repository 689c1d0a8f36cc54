#include "views/widgets/inputs/patternpanel.h"

#include "model/program/ir/kernel.h"
#include "model/text/wording.h"
#include "model/workloads/report.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/controls/fold.h"
#include "views/widgets/editors/sourceedit.h"
#include "views/widgets/inputs/accesskindform.h"
#include "views/widgets/inputs/parametersliders.h"

#include <QtMath>

namespace coalescope {

PatternPanel::PatternPanel(QWidget* parent)
    : QWidget(parent)
    , m_block(new SizeEdit("Block size"))
    , m_grid(new SizeEdit("Grid size"))
    , m_base(new NumberBox("Base"))
    , m_index(new ExpressionEdit("Index"))
    , m_when(new ExpressionEdit("Active when"))
    , m_error(makeParagraph("Pattern error", "error"))
    , m_parameters(new ParameterSliders)
{
    QFormLayout* form = makeForm();
    m_kind = new AccessKindForm(form, this);
    auto* rarer = new QWidget;
    QFormLayout* rarerForm = makeForm();
    rarer->setLayout(rarerForm);
    rarerForm->addRow("Active when", m_when);
    rarerForm->addRow("Block", makeRow({m_block, makeLabel("Grid"), m_grid}));
    rarerForm->addRow("Base", m_base);
    m_more = new Fold("More settings", rarer);
    m_base->setSuffix(" B");
    m_base->setAlignment(Qt::AlignLeft);
    m_base->setSingleStep(4);
    m_base->setToolTip("Where the array starts, in bytes from an aligned allocation");
    m_index->setToolTip(
        "A C expression of threadIdx, blockIdx, blockDim and gridDim. Any other name becomes a slider.");
    m_when->setPlaceholderText("always");
    m_error->hide();

    QVBoxLayout* column = makeColumn(this, metrics::panelPadding);
    column->addWidget(makeLabel("Index · the element that each thread touches", "section"));
    column->addWidget(m_index);
    column->addWidget(m_error);
    column->addWidget(m_parameters);
    column->addSpacing(static_cast<int>(metrics::space));
    column->addLayout(form);
    column->addWidget(m_more);
    column->addStretch();

    connectEditors();
}

void PatternPanel::connectEditors()
{
    connect(m_kind, &AccessKindForm::kindEdited, this, [this](const AccessKind& kind) {
        emit edited({"Change access", [kind](Scenario& scenario) { kind.applyTo(scenario.input.pattern); }});
    });
    connect(m_block, &SizeEdit::sizeEdited, this,
            [this](const std::optional<Dim3>& size) { emit edited(blockEdit(size)); });
    connect(m_grid, &SizeEdit::sizeEdited, this,
            [this](const std::optional<Dim3>& size) { emit edited(gridEdit(size)); });
    connect(m_base, &NumberBox::numberEdited, this, [this](std::int64_t base) {
        emit edited({"Change base", [base](Scenario& scenario) { scenario.input.pattern.base = base; }});
    });
    connect(m_index, &SourceEdit::sourceEdited, this,
            [this](const std::string& text, const QString& gesture) { emit edited(indexEdit(text, gesture)); });
    connect(m_when, &SourceEdit::sourceEdited, this, [this](const std::string& text, const QString& gesture) {
        emit edited({"Edit condition", [text](Scenario& scenario) { scenario.input.pattern.when = text; }, gesture});
    });
    connect(m_parameters, &ParameterSliders::edited, this, &PatternPanel::edited);
}

void PatternPanel::setInput(const UserInput& input)
{
    m_kind->setKind(AccessKind::of(input.pattern));
    m_block->setSize(input.patternOptions.block);
    m_grid->setSize(input.patternOptions.grid);
    m_base->setNumber(input.pattern.base);
    m_index->setSource(input.pattern.index);
    m_when->setSource(input.pattern.when);
    m_parameters->setValues(input.patternOptions.values);
    // A setting that changes the picture must not be out of sight.
    m_more->setInUse(input.patternOptions.block || input.patternOptions.grid || input.pattern.base != 0
                     || !input.pattern.when.empty());
}

void PatternPanel::addSection(QWidget* section)
{
    static_cast<QBoxLayout*>(layout())->insertWidget(layout()->count() - 1, section);
}

void PatternPanel::setResult(const Kernel& kernel)
{
    m_parameters->setParameters(kernel.parameters);
    m_block->setDefault({static_cast<std::uint32_t>(kernel.gpu->warpSize)});
    m_grid->setDefault({});
}

void PatternPanel::setError(const std::optional<InputError>& error)
{
    const auto placeIn = [&](std::string_view field) {
        return error && error->place().file == field ? std::optional(error->place()) : std::nullopt;
    };
    m_index->setError(placeIn(indexField));
    m_when->setError(placeIn(whenField));
    showText(m_error, error ? qt(capitalized(error->cause())) + '.' : QString());
}

Edit indexEdit(const std::string& text, const QString& gesture)
{
    return {"Edit index", [text](Scenario& scenario) { scenario.input.pattern.index = text; }, gesture};
}

Edit blockEdit(const std::optional<Dim3>& size)
{
    return {"Change block", [size](Scenario& scenario) { scenario.input.options().block = size; }, "block"};
}

Edit gridEdit(const std::optional<Dim3>& size)
{
    return {"Change grid", [size](Scenario& scenario) { scenario.input.options().grid = size; }, "grid"};
}

} // namespace coalescope
