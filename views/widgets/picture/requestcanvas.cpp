#include "views/widgets/picture/requestcanvas.h"

#include "views/controls/controls.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

#include <bit>

namespace coalescope {
namespace {

bool holdsALane(const Hotspot& spot, const Picture& picture)
{
    if (spot.kind == Hotspot::Kind::Memory)
        return spot.lanes && spot.bytes == picture.service.request.instruction.width;
    return spot.kind == Hotspot::Kind::Lane || spot.kind == Hotspot::Kind::Visit;
}

} // namespace

RequestCanvas::RequestCanvas(QWidget* parent)
    : SceneView("Picture", parent)
{
    setFocusPolicy(Qt::StrongFocus);
    setNaturalSize({metrics::usualSceneWidth, metrics::usualSceneHeight}, metrics::narrowestScene);
    setComposer([this](const Theme& theme, const QSizeF& room) {
        if (m_otherView && !m_pictures.empty())
            return m_otherView->compose(m_frame, m_parts, theme, room);
        if (m_pictures.empty())
            return composeNotice(m_noticeHeadline, m_noticeText, theme, room);
        return composeFigure(m_pictures, m_frame, m_parts, theme, room);
    });
}

void RequestCanvas::setPictures(std::vector<Picture> pictures, const QString& title, int editablePane)
{
    m_pictures = std::move(pictures);
    m_parts.titleText = title;
    m_editablePane = editablePane;
    m_pressed.reset();
    m_frame.drag.reset();
    refresh();
}

void RequestCanvas::setOtherView(std::shared_ptr<const Drawing> view)
{
    m_otherView = std::move(view);
    refresh();
}

void RequestCanvas::setLecture(bool lecture)
{
    m_lecture = lecture;
    m_parts.maps = lecture;
    refresh();
}

void RequestCanvas::setHoveredThread(std::optional<int> thread)
{
    m_frame.thread = thread;
    refresh();
}

void RequestCanvas::setNotice(const QString& headline, const QString& text)
{
    m_noticeHeadline = headline;
    m_noticeText = text;
    setPictures({}, {}, -1);
}

void RequestCanvas::setTime(double time)
{
    m_frame.time = time;
    refresh();
}

void RequestCanvas::setHovered(LaneMask lanes)
{
    m_frame.hovered = lanes;
    refresh();
}

void RequestCanvas::setSelected(LaneMask lanes)
{
    m_frame.selected = lanes;
    refresh();
}

void RequestCanvas::setAllRows(bool all)
{
    m_frame.allRows = all;
    refresh();
}

void RequestCanvas::setHideCost(bool hide)
{
    m_frame.hideCost = hide;
    refresh();
}

QString RequestCanvas::tooltip(const Hotspot& spot, const QPointF& at) const
{
    if (m_frame.hideCost)
        return {};
    if (m_otherView)
        return m_otherView->describe ? m_otherView->describe(spot) : spot.note;
    const QString text = describeHotspot(spot, m_pictures.at(static_cast<std::size_t>(spot.pane)), at.x());
    const bool editable = spot.kind == Hotspot::Kind::Lane && spot.pane == m_editablePane;
    return editable ? text + "\nDrag to move it, click to switch it, Ctrl+click to select." : text;
}

void RequestCanvas::mousePressEvent(QMouseEvent* event)
{
    m_pressedAt = event->position();
    const Hotspot* spot = scene().hotspotAt(toScene(m_pressedAt));
    m_pressed = spot && event->button() == Qt::LeftButton ? std::optional(*spot) : std::nullopt;
}

void RequestCanvas::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF at = toScene(event->position());
    const auto grabbable = [&](const Hotspot& spot) {
        return spot.pane == m_editablePane && holdsALane(spot, m_pictures.at(static_cast<std::size_t>(spot.pane)));
    };
    const bool moved = (event->position() - m_pressedAt).manhattanLength() >= QApplication::startDragDistance();
    if (m_pressed && (m_frame.drag || moved) && grabbable(*m_pressed)) {
        const int lane = firstLane(m_pressed->lanes);
        m_frame.drag = {lane, at, m_editablePane};
        setHoveredLanes(0);
        refresh();
        const auto address = dropAddress(lane, at);
        const Picture& picture = m_pictures.at(static_cast<std::size_t>(m_editablePane));
        QToolTip::showText(event->globalPosition().toPoint(),
                           address ? QString("Lane %1 → %2").arg(lane).arg(picture.address(*address)) : QString(),
                           viewport());
        return;
    }
    const Hotspot* spot = scene().hotspotAt(at);
    const bool isButton = spot
        && (spot->kind == Hotspot::Kind::Fold || spot->kind == Hotspot::Kind::Thread
            || spot->kind == Hotspot::Kind::Block);
    if (spot && grabbable(*spot))
        viewport()->setCursor(Qt::OpenHandCursor);
    else
        viewport()->setCursor(isButton ? Qt::PointingHandCursor : Qt::ArrowCursor);
    SceneView::mouseMoveEvent(event);
}

void RequestCanvas::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<Hotspot> pressed = std::exchange(m_pressed, std::nullopt);
    if (const auto drag = std::exchange(m_frame.drag, std::nullopt)) {
        QToolTip::hideText();
        refresh();
        const Picture& picture = m_pictures.at(static_cast<std::size_t>(m_editablePane));
        const auto partOffset = static_cast<Address>(picture.shown.part * picture.service.request.instruction.width);
        if (const auto address = dropAddress(drag->lane, toScene(event->position())))
            emit laneMoved(drag->lane, *address - picture.shown.origin - partOffset);
    } else if (pressed && pressed->kind == Hotspot::Kind::Lane) {
        clickLane(pressed->index, event->modifiers(), pressed->pane == m_editablePane && !m_lecture);
    } else if (pressed && (pressed->kind == Hotspot::Kind::Thread || pressed->kind == Hotspot::Kind::Block)) {
        emit clicked(*pressed);
    } else if (pressed && pressed->kind == Hotspot::Kind::Fold) {
        emit unfoldRequested();
    } else if (event->button() == Qt::LeftButton) {
        emit lanesSelected(pressed ? pressed->lanes : 0);
    }
}

void RequestCanvas::keyPressEvent(QKeyEvent* event)
{
    const bool sideways = event->key() == Qt::Key_Left || event->key() == Qt::Key_Right;
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (event->key() == Qt::Key_Escape && (m_frame.drag || m_frame.selected)) {
        m_pressed.reset();
        m_frame.drag.reset();
        refresh();
        emit lanesSelected(0);
    } else if (sideways && event->modifiers() & Qt::ShiftModifier) {
        walkLanes(event->key() == Qt::Key_Left ? -1 : 1);
    } else if (sideways) {
        event->ignore();
    } else if (enter && m_editablePane >= 0 && std::has_single_bit(m_frame.selected)) {
        emit laneToggled(firstLane(m_frame.selected));
    } else {
        SceneView::keyPressEvent(event);
    }
}

void RequestCanvas::walkLanes(int direction)
{
    if (m_pictures.empty())
        return;
    const int pane = std::max(m_editablePane, 0);
    const Picture& picture = m_pictures.at(static_cast<std::size_t>(pane));
    const int count = picture.service.warpSize;
    const int outside = direction > 0 ? -1 : count;
    const int from = m_frame.selected ? firstLane(m_frame.selected) : outside;
    const int lane = (from + direction + count) % count;
    emit lanesSelected(laneBit(lane));
    for (const Hotspot& spot : std::vector(scene().hotspots)) {
        if (spot.kind == Hotspot::Kind::Lane && spot.index == lane && spot.pane == pane && !m_frame.hideCost) {
            QToolTip::showText(viewport()->mapToGlobal(fromScene(spot.rect.bottomRight()).toPoint()),
                               plainTip(describeHotspot(spot, picture, 0)), viewport());
        }
    }
}

void RequestCanvas::clickLane(int lane, Qt::KeyboardModifiers modifiers, bool editable)
{
    if (modifiers & Qt::ShiftModifier) {
        emit lanesSelected(m_frame.selected
                           | laneRun(std::min(lane, m_selectionAnchor), std::abs(lane - m_selectionAnchor) + 1));
        return;
    }
    m_selectionAnchor = lane;
    if (modifiers & Qt::ControlModifier || !editable)
        emit lanesSelected(m_frame.selected ^ laneBit(lane));
    else
        emit laneToggled(lane);
}

std::optional<Address> RequestCanvas::dropAddress(int lane, const QPointF& at)
{
    const Service& service = m_pictures.at(static_cast<std::size_t>(m_editablePane)).service;
    const Instruction& instruction = service.request.instruction;
    const int width = instruction.width & -instruction.width;
    // An arrow's tip ends just above its cell, so that is where people let go.
    const Hotspot* spot = scene().hotspotAt(at);
    spot = spot ? spot : scene().hotspotAt(at + QPointF(0, metrics::space));
    if (!spot || spot->pane != m_editablePane)
        return std::nullopt;
    if (spot->kind == Hotspot::Kind::Memory) {
        const Address address = spot->addressAt(at.x(), width);
        const auto row = static_cast<Address>(4 * service.warpSize);
        return instruction.space == Space::Local ? alignDown(address / row * 4, width) : address;
    }
    if (spot->kind == Hotspot::Kind::Visit)
        return alignDown(spot->address, width);
    if (spot->kind != Hotspot::Kind::Bank && spot->kind != Hotspot::Kind::Wavefront)
        return std::nullopt;
    for (const Hotspot& bank : scene().hotspots) {
        if (bank.kind == Hotspot::Kind::Bank && bank.pane == m_editablePane
            && at.x() <= bank.rect.right() + metrics::hair) {
            const BankRule& rule = *service.bankRule;
            const Address row = alignDown(service.request.addresses[lane], rule.banks * rule.bankBytes);
            return alignDown(row + static_cast<Address>(bank.index * rule.bankBytes), width);
        }
    }
    return std::nullopt;
}

} // namespace coalescope
