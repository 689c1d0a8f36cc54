#include "app/window/inputs/sourcepane.h"

#include "app/session/compiler/sourcecompiler.h"
#include "app/session/document/workspace.h"
#include "app/window/stage/stage.h"
#include "model/text/wording.h"
#include "model/text/words.h"
#include "model/workloads/inputtypes.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"
#include "views/scene/theme.h"
#include "views/widgets/editors/codeeditor.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include <algorithm>

namespace coalescope {

SourcePane::SourcePane(Workspace& workspace, Stage& stage, SourceCompiler& compiler)
    : m_workspace(workspace)
    , m_stage(stage)
    , m_compiler(compiler)
    , m_language(named(new Segments({"Source", "PTX"}), "Source or PTX"))
    , m_editor(new CodeEditor)
    , m_error(makeParagraph("Kernel error", "error"))
    , m_offer(makeParagraph("Compile note", "note"))
    , m_compile(named(new QPushButton, "Compile now"))
{
    QVBoxLayout* column = makeColumn(this, metrics::panelPadding);
    column->addWidget(m_language);
    column->addWidget(m_editor, 1);
    column->addWidget(m_error);
    QHBoxLayout* offer = makeRow({m_offer, m_compile});
    offer->setStretch(0, 1);
    column->addLayout(offer);
    m_language->setCurrent(0);

    Evaluator& evaluator = workspace.evaluator;
    connect(&workspace.document, &Document::changed, this, &SourcePane::showInput);
    connect(&stage, &Stage::picturesChanged, this, &SourcePane::showResult);
    connect(&stage, &Stage::barrierChanged, this, &SourcePane::showResult);
    connect(m_language, &Segments::picked, this, &SourcePane::showResult);
    connect(&evaluator, &Evaluator::workloadChanged, m_editor, &CodeEditor::fadeBadges);
    connect(&evaluator, &Evaluator::reportChanged, this, &SourcePane::showBadges);
    connect(&evaluator, &Evaluator::errorChanged, this, &SourcePane::showInput);
    connect(&compiler, &SourceCompiler::changed, this, &SourcePane::showErrors);
    connect(&workspace.view, &ViewState::styleChanged, this, &SourcePane::showBadges);

    connect(m_compile, &QPushButton::clicked, this,
            [&compiler] { compiler.running() ? compiler.cancel() : compiler.start(); });
    connect(m_editor, &SourceEdit::sourceEdited, this, [&workspace](const std::string& text, const QString& gesture) {
        workspace.document.apply({"Edit source", [&](Scenario& scenario) { replaceSource(scenario, text); }, gesture});
    });
    connect(m_editor, &CodeEditor::badgeClicked, this, [&workspace](int access) {
        if (const auto& report = workspace.evaluator.report(); report && access < std::ssize(report->accesses))
            workspace.document.select(Selection(report->accesses[static_cast<std::size_t>(access)].worst));
    });
}

void SourcePane::setLecture(bool lecture)
{
    m_editor->setFont(fontOf(type::code.sized(lecture ? type::figure.size : type::note.size)));
}

const UserInput& SourcePane::input() const
{
    return m_workspace.document.scenario().input;
}

/// Null unless the results are those of a source.
const Kernel* SourcePane::kernel() const
{
    const Evaluator& evaluator = m_workspace.evaluator;
    return evaluator.live().workload && typeOf(evaluator.scenario().input).hasSource
        ? evaluator.live().workload->kernel()
        : nullptr;
}

/// The place in the text that is on show, if it has one there.
std::optional<Place> SourcePane::inEditor(const Place& place) const
{
    if (!m_original.empty())
        return place.file == m_original ? std::optional(place) : std::nullopt;
    const bool isOwn = typeOf(input()).isCompiled() ? place.file.empty() || place.file == input().sourcePath
                                                    : !input().kernelOptions.context.headers.contains(place.file);
    return isOwn ? std::optional(place) : std::nullopt;
}

std::optional<Place> SourcePane::placeOfAccess(int access) const
{
    const AccessSite& site = kernel()->sites.at(static_cast<std::size_t>(access));
    return site.ptxLine > 0 && m_original.empty() ? Place{{}, site.ptxLine} : inEditor(site.place);
}

void SourcePane::showInput()
{
    if (!typeOf(input()).hasSource)
        return;
    const Headers& texts = input().kernelOptions.context.headers;
    const auto original = typeOf(input()).isCompiled() && kernel() ? texts.find(kernel()->sourceFile) : texts.end();
    // An error with a line is in the PTX, and must be seen.
    const auto& error = m_workspace.evaluator.error();
    const bool hasOriginal = original != texts.end() && !(error && error->place().line > 0);
    m_language->setVisible(hasOriginal);
    m_original = hasOriginal && m_language->current() == 0 ? original->first : std::string();
    m_editor->setReadOnly(!m_original.empty());
    m_editor->setPython(m_original.ends_with(".py"));
    m_editor->setSource(m_original.empty() ? input().source : original->second);
    showErrors();
}

void SourcePane::showResult()
{
    if (!kernel())
        return;
    showInput();
    const Exhibit& live = m_workspace.evaluator.live();
    std::vector<Diagnostic> warnings = live.shown.warnings;
    std::erase_if(warnings, [this](const Diagnostic& warning) { return !inEditor(warning.place); });
    const std::optional<int> access = live.shown.selection.access;
    std::optional<Place> marked = access ? placeOfAccess(*access) : std::nullopt;
    if (m_stage.barrier())
        marked = inEditor(*m_stage.barrier());
    m_editor->setPlaces(marked, warnings,
                        !m_editor->hasFocus()
                            || std::exchange(m_revealedFor, live.workload.get()) == live.workload.get());
    showBadges();
}

void SourcePane::showBadges()
{
    const std::optional<Report>& report = m_workspace.evaluator.report();
    if (!kernel() || !report)
        return;
    if (m_workspace.view.costHidden())
        return m_editor->setBadges({});
    const auto lineOf = [this](const AccessReport& access) {
        return static_cast<int>(placeOfAccess(access.id).value_or(Place()).line);
    };
    std::map<int, LineBadge> badges;
    for (const AccessReport* access : report->worstFirst())
        badges.try_emplace(
            lineOf(*access),
            LineBadge{access->verdict == Verdict::Ideal ? "ideal" : qt(access->badge), access->verdict, access->id});

    const Picture* picture = m_stage.livePicture();
    for (const AccessReport& access : report->accesses) {
        const int line = lineOf(access);
        // The line of the picture must not contradict it.
        if (picture && access.id == m_workspace.evaluator.live().shown.selection.access && badges.contains(line)
            && badges[line].verdict < picture->diagnosis.verdict)
            badges[line] = {qt(picture->diagnosis.badge), picture->diagnosis.verdict, access.id};
        // A line is not ideal while one of its accesses is in doubt.
        const auto doubtsIt
            = [&](const Diagnostic& warning) { return warning.leavesGap() && warning.place.line == access.place.line; };
        if (access.counts.requests == 0 && std::ranges::any_of(report->warnings, doubtsIt)
            && (!badges.contains(line) || badges[line].verdict == Verdict::Ideal))
            badges[line] = {"unknown", Verdict::Fair, access.id};
    }
    badges.erase(0);
    m_editor->setBadges(std::move(badges));
}

void SourcePane::showErrors()
{
    constexpr std::size_t mostShown = 3;
    std::vector<Diagnostic> errors = m_compiler.errors();
    const std::optional<InputError>& refusal = m_workspace.evaluator.error();
    if (errors.empty() && refusal)
        errors.push_back({Diagnostic::Kind::Remark, refusal->cause(), refusal->place()});

    QStringList lines;
    std::vector<Diagnostic> here;
    for (const Diagnostic& error : errors) {
        const bool isHere = inEditor(error.place) || error.place.file.empty();
        if (isHere)
            here.push_back(error);
        lines << qt(isHere ? capitalized(Place{{}, error.place.line}.before(error.cause)) : error.text()) + '.';
    }
    if (errors.size() > mostShown)
        lines = lines.mid(0, mostShown) << "And " + qt(counted(errors.size() - mostShown, "more error")) + '.';
    showText(m_error, lines.join('\n'));
    m_editor->setError(here.empty() ? std::nullopt : std::optional(here.front().place));
    if (!m_compiler.errors().empty() || (refusal && !m_editor->hasFocus()))
        m_editor->setPlaces(here.empty() ? std::nullopt : std::optional(here.front().place), here, true);
    if (refusal)
        m_editor->setBadges({});
    showOffer();
}

/// Where our own front end declines the source or a part of it, a compiler may not.
void SourcePane::showOffer()
{
    const auto& refusal = m_workspace.evaluator.error();
    const auto isPassedOver = [](const Diagnostic& warning) { return warning.kind == Diagnostic::Kind::NotCounted; };
    const bool isDeclined
        = refusal ? refusal->place().line > 0 : kernel() && std::ranges::any_of(kernel()->warnings, isPassedOver);
    const bool isOffered = m_compiler.running()
        || (isDeclined && !typeOf(input()).isCompiled() && holdsText(input().source, "__global__"));
    m_offer->setText(m_compiler.running() ? "Compiling…" : "An installed nvcc or clang may read all of it.");
    m_compile->setText(m_compiler.running() ? "Cancel" : "Compile");
    m_offer->setVisible(isOffered);
    m_compile->setVisible(isOffered);
    emit offerChanged();
}

bool SourcePane::offersCompiling() const
{
    return !m_compile->isHidden();
}

} // namespace coalescope
