#include "app/window/stage/stage.h"

#include "app/session/document/workspace.h"
#include "app/window/stage/drawingkeeper.h"
#include "model/scenario/laneedits.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "views/controls/controls.h"
#include "views/widgets/picture/positionbar.h"
#include "views/widgets/picture/requestcanvas.h"
#include "views/widgets/picture/transport.h"

#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QTimer>

#include <cmath>

namespace coalescope {

namespace {

/// The views for banks only come last, so the others keep their places.
QStringList viewTitles(bool hasBanks)
{
    QStringList titles;
    for (const ViewType& type : viewTypes()) {
        if (hasBanks || !type.isForBanksOnly)
            titles << type.title;
    }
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
    , m_views(new Segments(viewTitles(false)))
    , m_notice(makeParagraph("Picture notice", "warning"))
    , m_message(makeParagraph("Message", "toast"))
    , m_canvas(new RequestCanvas)
    , m_transport(new Transport)
    , m_follow(new Segments({"Warp", "Block"}))
    , m_keeper(new DrawingKeeper(workspace, this))
{
    onPaper(this);
    const auto side = static_cast<int>(metrics::margin);
    makeRow({m_position}, m_bar)->setContentsMargins(side, static_cast<int>(metrics::space), side, 0);
    m_bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_notice->hide();
    m_canvas->setMinimumHeight(metrics::drawerHeight);
    QVBoxLayout* column = makeColumn(this);
    column->setSpacing(0);
    column->addWidget(m_bar);
    column->addWidget(m_canvas, 1);
    column->addWidget(m_transport);
    m_transport->layout()->addWidget(m_follow);
    m_follow->setToolTip("Play the requests of this warp, or of its whole block");
    m_follow->hide();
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

    // A message is about the input that was on show when it came.
    connect(&workspace.document, &Document::changed, this,
            [this, kind = workspace.document.scenario().input.kind]() mutable {
                if (const InputKind now = m_workspace.document.scenario().input.kind; std::exchange(kind, now) != now)
                    m_message->hide();
            });

    ViewState& view = workspace.view;
    connect(&workspace.evaluator, &Evaluator::shownChanged, this, [this] {
        m_keeper->update();
        showPictures(false);
    });
    connect(m_views, &Segments::picked, this, [this](int index) { m_workspace.document.setView(View{index}); });
    connect(m_follow, &Segments::picked, this, [this](int index) { m_workspace.document.setFollow(Follow{index}); });
    connect(m_keeper, &DrawingKeeper::drawn, this, [this] { showPictures(false); });
    connect(&workspace.evaluator, &Evaluator::errorChanged, this, &Stage::showStaleness);
    connect(&view, &ViewState::styleChanged, this,
            [this] { showPictures(m_transport->time() < m_transport->lastStep()); });
    connect(&view, &ViewState::lanesChanged, this, [this] {
        m_canvas->setHovered(m_workspace.view.hovered());
        m_canvas->setSelected(m_workspace.view.selected());
        m_canvas->setHoveredThread(m_workspace.view.hoveredThread());
    });
    connect(m_transport, &Transport::timeChanged, m_canvas, &RequestCanvas::setTime);
    connect(m_transport, &Transport::timeChanged, this, &Stage::followTime);
    connect(m_transport, &Transport::timeChanged, this, &Stage::followBarrier);
    connect(m_canvas, &RequestCanvas::threadHovered, &view, &ViewState::setHoveredThread);
    connect(m_canvas, &RequestCanvas::clicked, this, &Stage::followSpot);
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
    if (!viewType().editsLanes && livePicture()) {
        if (!m_keeper->drawing() || !m_keeper->isCurrent())
            return std::nullopt;
        return figureOf(scenario, m_keeper->subject());
    }
    // The other panes of a comparison are on show even when the live one has no request.
    scenario.view = View::Request;
    return figureOf(scenario, m_keeper->subject());
}

void Stage::setLecture(bool lecture)
{
    m_lecture = lecture;
    m_canvas->setNaturalSize(lecture ? QSizeF(metrics::lectureSceneWidth, metrics::lectureSceneHeight)
                                     : QSizeF(metrics::usualSceneWidth, metrics::usualSceneHeight),
                             metrics::narrowestScene);
    m_canvas->setLecture(lecture);
    m_canvas->setZoom(1);
    showPictures(true);
}

void Stage::rewindNextPicture()
{
    m_rewind = !m_workspace.evaluator.current() || !m_keeper->isCurrent();
    if (!m_rewind && !m_workspace.view.costHidden())
        m_transport->seek(0);
}

const ViewType& Stage::viewType() const
{
    return typeOf(m_workspace.evaluator.scenario().view);
}

const Drawing* Stage::otherDrawing() const
{
    const ViewType& type = viewType();
    const bool isHidden = type.editsLanes || !livePicture() || (type.givesCostAway && m_workspace.view.costHidden());
    return isHidden ? nullptr : m_keeper->drawing().get();
}

bool Stage::playsRequests() const
{
    return otherDrawing() && otherDrawing()->playlist;
}

std::optional<std::vector<ArrayShape>> Stage::drawnArrays() const
{
    if (!m_keeper->isCurrent() || !m_keeper->fault().isEmpty())
        return std::nullopt;
    return playsRequests() ? otherDrawing()->playlist->arrays : std::vector<ArrayShape>();
}

void Stage::followSpot(const Hotspot& spot)
{
    const Exhibit& live = m_workspace.evaluator.live();
    Selection selection = live.shown.selection;
    RequestPosition position = selection.position.value_or(RequestPosition());
    if (spot.kind == Hotspot::Kind::Block)
        position.block = spot.address;
    else
        position.warp = spot.index / live.workload->gpu().warpSize;
    selection.position = position;
    m_workspace.document.select(selection);
}

void Stage::showOtherView()
{
    const ViewType& type = viewType();
    const bool costHidden = m_workspace.view.costHidden();
    const bool isShared = livePicture() && livePicture()->service.request.instruction.space == Space::Shared;
    m_views->setLabels(viewTitles(isShared || type.isForBanksOnly));
    m_views->setCurrent(static_cast<int>(type.view));
    m_views->setVisible(!m_lecture && !costHidden && livePicture());
    m_canvas->setReservedWidth(m_views->isHidden() ? 0 : m_views->sizeHint().width());

    const std::optional<Follow> follow = playsRequests() ? otherDrawing()->playlist->follow : std::nullopt;
    m_follow->setVisible(follow && !costHidden);
    m_follow->setCurrent(static_cast<int>(follow.value_or(Follow::Warp)));

    if (otherDrawing())
        return m_canvas->setOtherView(m_keeper->drawing());
    if (type.editsLanes || !livePicture() || (type.givesCostAway && costHidden))
        return m_canvas->setOtherView({});
    const QString headline = m_keeper->fault().isEmpty() ? type.whileSlow : type.refusal;
    const auto notice = [headline, text = m_keeper->fault()](const PictureState&, const FigureParts&,
                                                             const Theme& theme, const QSizeF& room) {
        return composeNotice(headline, text, theme, room);
    };
    m_canvas->setOtherView(std::make_shared<const Drawing>(Drawing{notice}));
}

void Stage::showSteps(bool keepTime)
{
    const QScopedValueRollback showing(m_isShowing, true);
    const Drawing* drawing = otherDrawing();
    const bool isSameDrawing = std::exchange(m_played, m_keeper->drawing()) == m_keeper->drawing();
    const double shownTime
        = playsRequests() ? m_keeper->shownStep().value_or(drawing->restStep()) : PictureState().time;

    if (m_workspace.view.costHidden()) {
        m_transport->pause();
        m_transport->setSteps({});
        m_canvas->setTime(shownTime);
    } else if (playsRequests()) {
        // The transport is ahead of the request that it has asked for.
        const bool isLeading = isSameDrawing && m_transport->lastStep() == drawing->lastStep()
            && (!m_keeper->isCurrent() || m_asked == m_workspace.evaluator.live().shown.selection);
        if (!isLeading)
            m_transport->setRequests(drawing->stepTitles, shownTime);
        if (!isLeading)
            m_asked.reset();
    } else if (drawing || !viewType().editsLanes) {
        m_transport->setSteps(drawing ? drawing->stepTitles : QStringList(), keepTime);
    } else {
        m_transport->setSteps(stepTitlesOf(m_canvas->pictures()), keepTime);
    }
}

/// The rest of the window shows the request that the launch view has come to.
void Stage::followTime(double time)
{
    if (m_isShowing || !playsRequests() || !m_keeper->isCurrent() || m_workspace.view.costHidden())
        return;
    const std::vector<std::optional<Selection>>& selections = otherDrawing()->playlist->selections;
    const std::optional<Selection> selection
        = selections.at(std::min(static_cast<std::size_t>(std::ceil(time)), selections.size() - 1));
    const Selection before = m_asked.value_or(m_workspace.evaluator.live().shown.selection);
    m_asked = selection.value_or(before);
    if (selection && selection != before)
        m_workspace.document.select(*selection);
}

void Stage::followBarrier()
{
    std::optional<Place> barrier;
    if (playsRequests() && !m_workspace.view.costHidden()) {
        const std::map<int, Place>& barriers = otherDrawing()->playlist->barriers;
        if (const auto found = barriers.find(static_cast<int>(std::ceil(m_transport->time()))); found != barriers.end())
            barrier = found->second;
    }
    if (std::exchange(m_barrier, barrier) != barrier)
        emit barrierChanged();
}

void Stage::showPictures(bool keepTime)
{
    const Evaluator& evaluator = m_workspace.evaluator;
    const ViewState& view = m_workspace.view;
    const Shown& shown = evaluator.live().shown;
    std::vector<Picture> pictures = picturesOf(evaluator.exhibits(), {view.hex(), view.allParts()});
    m_livePane = livePaneOf(evaluator, pictures.size());
    if (pictures.empty())
        m_canvas->setNotice("Nothing to draw", qt(shown.absence));
    else
        m_canvas->setPictures(std::move(pictures), qt(evaluator.scenario().title),
                              typeOf(evaluator.scenario().input).isOneAccess ? m_livePane : -1);
    showOtherView();
    m_canvas->setAllRows(view.allRows());
    m_canvas->setHideCost(view.costHidden());
    showSteps(keepTime);
    followBarrier();
    m_position->setShown(shown, view.allParts());

    m_bar->setVisible(m_position->hasChoices() && !m_lecture && !view.costHidden());
    showStaleness();
    emit picturesChanged();
    if (m_keeper->isCurrent() && std::exchange(m_rewind, false) && !view.costHidden())
        m_transport->seek(0);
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
