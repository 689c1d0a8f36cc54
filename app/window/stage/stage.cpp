#include "app/window/stage/stage.h"

#include "app/session/document/workspace.h"
#include "model/scenario/laneedits.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "views/controls/controls.h"
#include "views/widgets/picture/positionbar.h"
#include "views/widgets/picture/requestcanvas.h"
#include "views/widgets/picture/transport.h"

#include <QKeyEvent>
#include <QTimer>

namespace coalescope {

namespace {

QStringList viewTitles()
{
    QStringList titles;
    for (const ViewType& type : viewTypes())
        titles << type.title;
    return titles;
}

/// Which of the pictures is that of the live input; -1 if none.
int livePaneOf(const Evaluator& evaluator, std::size_t pictures)
{
    const Exhibit& live = evaluator.live();
    if (live.shown.parts.empty())
        return -1;
    // The pictures of a single input are the parts of its access.
    if (evaluator.exhibits().size() == 1)
        return pictures > 1 ? live.shown.part : 0;
    int pane = 0;
    for (const Exhibit& exhibit : evaluator.exhibits()) {
        if (exhibit.workload == live.workload)
            break;
        pane += exhibit.shown.parts.empty() ? 0 : 1;
    }
    return pane;
}

} // namespace

Stage::Stage(Workspace& workspace, QWidget* parent)
    : QWidget(parent)
    , m_workspace(workspace)
    , m_bar(new QWidget)
    , m_position(new PositionBar)
    , m_views(new Segments(viewTitles()))
    , m_notice(makeParagraph("Picture notice", "warning"))
    , m_message(makeParagraph("Message", "toast"))
    , m_canvas(new RequestCanvas)
    , m_transport(new Transport)
    , m_drawingJob(new LatestJob(this))
{
    onPaper(this);
    const auto side = static_cast<int>(metrics::margin);
    makeRow({m_position, nullptr}, m_bar)->setContentsMargins(side, static_cast<int>(metrics::space), side, 0);
    m_bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_notice->hide();
    m_canvas->setMinimumHeight(metrics::drawerHeight);
    QVBoxLayout* column = makeColumn(this);
    column->setSpacing(0);
    column->addWidget(m_bar);
    column->addWidget(m_canvas, 1);
    column->addWidget(m_transport);
    // The choice of view floats beside the headline, where there is room to spare.
    QHBoxLayout* corner = makeRow({nullptr, m_views});
    corner->setContentsMargins(0, 0, static_cast<int>(metrics::wideSpace), 0);
    // The notice floats over the picture, so that a typing slip does not make the picture jump.
    QVBoxLayout* overlay = makeColumn(m_canvas->viewport(), static_cast<int>(metrics::space));
    overlay->addLayout(corner);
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
    connect(&workspace.evaluator, &Evaluator::shownChanged, this, [this] {
        startSlowDrawing();
        showPictures(false);
    });
    connect(m_views, &Segments::picked, this, [this](int index) { m_workspace.document.setView(View{index}); });
    connect(&workspace.evaluator, &Evaluator::workloadChanged, this, [this] { m_drawing.reset(); });
    connect(m_drawingJob, &LatestJob::failed, this, [this](const InputError& error) {
        m_drawing.reset();
        m_drawingFault = qt(capitalized(error.what()));
        showPictures(false);
    });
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
    // While presenting, the arrows are the clicker's and turn pages too.
    switch (m_lecture && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) ? 0 : event->key()) {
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
    if (m_drawing && livePicture())
        return figureOf(*m_drawing, scenario);
    if (viewType().whileSlow && livePicture())
        return std::nullopt;
    // The other panes of a comparison are on show even when the live one has no request.
    scenario.view = View::Request;
    return figureOf(typeOf(View::Request).draw(subject(), {}), scenario);
}

void Stage::setLecture(bool lecture)
{
    m_lecture = lecture;
    m_canvas->setNaturalSize(lecture ? QSizeF(metrics::lectureSceneWidth, metrics::lectureSceneHeight)
                                     : QSizeF(metrics::usualSceneWidth, metrics::usualSceneHeight),
                             metrics::narrowestScene);
    m_canvas->setZoom(1);
    showPictures(true);
}

void Stage::rewindNextPicture()
{
    m_rewind = !m_workspace.evaluator.current();
    if (!m_rewind && !m_workspace.view.costHidden())
        m_transport->seek(0);
}

const ViewType& Stage::viewType() const
{
    return typeOf(m_workspace.evaluator.scenario().view);
}

ViewSubject Stage::subject() const
{
    const ViewState& view = m_workspace.view;
    return {m_workspace.evaluator.live(), m_workspace.evaluator.exhibits(), {view.hex(), view.allParts()}};
}

/// The last drawing of the same view stays until the new one comes, so that the picture does not flicker.
void Stage::startSlowDrawing()
{
    m_drawingJob->cancel();
    m_drawingFault.clear();
    if (std::exchange(m_drawnView, viewType().view) != viewType().view)
        m_drawing.reset();
    if (!viewType().whileSlow)
        return;
    const auto draw = [this, type = viewType(), drawn = subject()](const Job& job, const LatestJob::Post& post) {
        post([this, drawing = type.draw(drawn, {job.cancel})] {
            m_drawing = drawing;
            showPictures(false);
        });
    };
    m_drawingJob->start(draw, std::chrono::milliseconds(5));
}

void Stage::drawAtOnce()
{
    try {
        m_drawing = viewType().draw(subject(), {});
    } catch (const InputError& error) {
        m_drawing.reset();
        m_drawingFault = qt(capitalized(error.what())) + '.';
    }
}

QStringList Stage::showOtherView()
{
    const ViewType& type = viewType();
    const bool costHidden = m_workspace.view.costHidden();
    m_views->setCurrent(static_cast<int>(type.view));
    m_views->setVisible(!m_lecture && !costHidden && livePicture());
    m_canvas->setReservedWidth(m_views->isHidden() ? 0 : m_views->sizeHint().width());
    m_canvas->setOtherView({});
    if (type.editsLanes || !livePicture() || (type.givesCostAway && costHidden))
        return {};

    if (!type.whileSlow)
        drawAtOnce();
    if (m_drawing) {
        m_canvas->setOtherView(m_drawing->compose);
        return m_drawing->stepTitles;
    }
    const QString headline = m_drawingFault.isEmpty() ? type.whileSlow : type.refusal;
    m_canvas->setOtherView(
        [headline, text = m_drawingFault](const PictureState&, const FigureParts&, const Theme& theme,
                                          const QSizeF& room) { return composeNotice(headline, text, theme, room); });
    return Drawing().stepTitles;
}

void Stage::showPictures(bool keepTime)
{
    const Evaluator& evaluator = m_workspace.evaluator;
    const ViewState& view = m_workspace.view;
    const Shown& shown = evaluator.live().shown;
    std::vector<Picture> pictures = picturesOf(evaluator.exhibits(), {view.hex(), view.allParts()});
    m_livePane = livePaneOf(evaluator, pictures.size());
    QStringList titles = stepTitlesOf(pictures);
    if (pictures.empty())
        m_canvas->setNotice("Nothing to draw", qt(shown.absence));
    else
        m_canvas->setPictures(std::move(pictures), qt(evaluator.scenario().title),
                              typeOf(evaluator.scenario().input).isOneAccess ? m_livePane : -1);
    if (const QStringList otherTitles = showOtherView(); !otherTitles.isEmpty())
        titles = otherTitles;
    m_canvas->setAllRows(view.allRows());
    m_canvas->setHideCost(view.costHidden());
    m_transport->setSteps(view.costHidden() ? QStringList() : titles, keepTime);
    if (std::exchange(m_rewind, false))
        m_transport->seek(0);
    if (view.costHidden())
        m_canvas->setTime(PictureState().time);
    m_position->setShown(shown, view.allParts());
    m_bar->setVisible(m_position->hasChoices() && !m_lecture && !view.costHidden());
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
        notes << (evaluator.sameDocument() ? "This is the last good picture. "
                                           : "This picture is of what was open before. ")
                + qt(capitalized(evaluator.error()->cause())) + '.';
    for (const Exhibit& exhibit : evaluator.exhibits()) {
        if (exhibit.shown.parts.empty() && !m_canvas->pictures().empty())
            notes << QString("%1 is left out: %2").arg(qt(exhibit.heading()), qt(exhibit.shown.absence));
    }
    showText(m_notice, notes.join('\n'));
}

} // namespace coalescope
