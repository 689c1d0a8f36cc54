#include "app/window/stage.h"

#include "app/window/workspace.h"
#include "model/scenario/laneedits.h"
#include "model/support/wording.h"
#include "views/widgets/controls.h"
#include "views/widgets/positionbar.h"
#include "views/widgets/requestcanvas.h"
#include "views/widgets/transport.h"

#include <QKeyEvent>

namespace coalescope {

Stage::Stage(Workspace& workspace, QWidget* parent)
    : QWidget(parent)
    , m_workspace(workspace)
    , m_bar(new QWidget)
    , m_position(new PositionBar)
    , m_notice(makeParagraph("Picture notice", "warning"))
    , m_message(makeParagraph("Message", "toast"))
    , m_canvas(new RequestCanvas)
    , m_transport(new Transport)
{
    onPaper(this);
    const auto side = static_cast<int>(metrics::margin);
    makeRow({m_position, nullptr}, m_bar)->setContentsMargins(side, static_cast<int>(metrics::space), side, 0);
    m_bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_notice->hide();
    QVBoxLayout* column = makeColumn(this);
    column->setSpacing(0);
    column->addWidget(m_bar);
    column->addWidget(m_canvas, 1);
    column->addWidget(m_transport);
    // The notice floats over the picture, so that a typing slip does not make the picture jump.
    QVBoxLayout* overlay = makeColumn(m_canvas->viewport(), static_cast<int>(metrics::space));
    overlay->addStretch();
    overlay->addWidget(m_message);
    overlay->addWidget(m_notice);
    m_message->hide();
    auto* messageTimer = new QTimer(this);
    messageTimer->setSingleShot(true);
    connect(messageTimer, &QTimer::timeout, m_message, &QWidget::hide);
    connect(&workspace.view, &ViewState::message, this, [this, messageTimer](const QString& text) {
        constexpr int millisecondsPerLetter = 80;
        showText(m_message, text);
        messageTimer->start(millisecondsPerLetter * static_cast<int>(std::clamp<qsizetype>(text.size(), 30, 300)));
    });

    ViewState& view = workspace.view;
    connect(&workspace.evaluator, &Evaluator::shownChanged, this, [this] { showPictures(false); });
    connect(&workspace.evaluator, &Evaluator::errorChanged, this, &Stage::showStaleness);
    connect(&view, &ViewState::styleChanged, this,
            [this] { showPictures(m_transport->time() < m_transport->lastStep()); });
    connect(&view, &ViewState::lanesChanged, this, [this] {
        m_canvas->setHovered(m_workspace.view.hovered());
        m_canvas->setSelected(m_workspace.view.selected());
    });
    connect(m_transport, &Transport::timeChanged, m_canvas, &RequestCanvas::setTime);
    connect(m_canvas, &RequestCanvas::hovered, &view, &ViewState::setHovered);
    connect(m_canvas, &RequestCanvas::lanesSelected, &view, &ViewState::setSelected);
    connect(m_canvas, &RequestCanvas::unfoldRequested, &view, [&view] { view.setAllRows(true); });
    connect(m_position, &PositionBar::selected, &workspace.document, &Document::select);
    connect(m_position, &PositionBar::allPartsChosen, &view, &ViewState::setAllParts);
    connectLaneEditing();
}

void Stage::connectLaneEditing()
{
    connect(m_canvas, &RequestCanvas::laneMoved, this, [this](int lane, Address address) {
        m_workspace.editAsLanes("Move lane", [=](LanesInput& lanes, std::size_t first) {
            setLaneAddress(lanes, first + static_cast<std::size_t>(lane), address);
        });
    });
    connect(m_canvas, &RequestCanvas::laneToggled, this, [this](int lane) {
        const bool active = livePicture()->service.request.mask & laneBit(lane);
        m_workspace.editAsLanes("Switch lane", [=](LanesInput& lanes, std::size_t first) {
            setLanesActive(lanes, first, laneBit(lane), !active);
        });
    });
}

void Stage::keyPressEvent(QKeyEvent* event)
{
    switch (event->key()) {
    case Qt::Key_Space: m_transport->togglePlay(); break;
    case Qt::Key_Right: m_transport->step(1); break;
    case Qt::Key_Left: m_transport->step(-1); break;
    case Qt::Key_Home: m_transport->seek(0); break;
    case Qt::Key_End: m_transport->seek(m_transport->lastStep()); break;
    default: QWidget::keyPressEvent(event);
    }
}

const Picture* Stage::livePicture() const
{
    return m_livePane < 0 ? nullptr : &m_canvas->pictures().at(static_cast<std::size_t>(m_livePane));
}

std::optional<FigureSource> Stage::figure() const
{
    if (m_canvas->pictures().empty())
        return std::nullopt;
    Scenario scenario = m_workspace.evaluator.scenario();
    scenario.selection = m_workspace.evaluator.live().shown.selection;
    return requestFigure(m_canvas->pictures(), scenario);
}

void Stage::showPictures(bool keepTime)
{
    const Evaluator& evaluator = m_workspace.evaluator;
    const ViewState& view = m_workspace.view;
    const Shown& shown = evaluator.live().shown;
    std::vector<Picture> pictures = picturesOf(evaluator.exhibits(), view.allParts(), view.hex());
    m_livePane = shown.parts.empty() ? -1 : evaluator.exhibits().size() == 1 && pictures.size() > 1 ? shown.part : 0;
    for (const Exhibit& exhibit : evaluator.exhibits()) {
        if (exhibit.workload == evaluator.live().workload || m_livePane < 0)
            break;
        m_livePane += exhibit.shown.parts.empty() ? 0 : 1;
    }

    QStringList titles;
    for (int step = 0; !pictures.empty() && step <= lastStepOf(pictures); ++step)
        titles << (pictures.size() == 1 ? qt(pictures.front().steps[static_cast<std::size_t>(step)].title)
                                        : QString("all panes"));
    const InputKind kind = evaluator.scenario().input.kind;
    if (pictures.empty())
        m_canvas->setNotice("Nothing to draw", qt(shown.absence));
    else
        m_canvas->setPictures(std::move(pictures), qt(evaluator.scenario().title),
                              kind == InputKind::Pattern || kind == InputKind::Lanes ? m_livePane : -1);
    m_canvas->setAllRows(view.allRows());
    m_canvas->setHideCost(view.costHidden());
    m_transport->setSteps(view.costHidden() ? QStringList() : titles, keepTime);
    if (view.costHidden())
        m_canvas->setTime(Frame().time);
    m_position->setShown(shown, view.allParts());
    m_bar->setVisible(m_position->hasChoices());
    showStaleness();
    emit picturesChanged();
}

void Stage::showStaleness()
{
    const Evaluator& evaluator = m_workspace.evaluator;
    QStringList notes;
    if (evaluator.error() && !evaluator.live().workload)
        m_canvas->setNotice("Nothing to draw", qt(capitalized(evaluator.error()->what())));
    else if (evaluator.error() && !evaluator.current())
        notes << "This is the last good picture. " + qt(capitalized(evaluator.error()->cause())) + '.';
    for (const Exhibit& exhibit : evaluator.exhibits()) {
        if (exhibit.shown.parts.empty() && !m_canvas->pictures().empty())
            notes << QString("%1 is left out: %2").arg(qt(exhibit.heading), qt(exhibit.shown.absence));
    }
    showText(m_notice, notes.join('\n'));
}

} // namespace coalescope
