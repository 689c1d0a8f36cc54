#pragma once

#include "views/figures/viewtypes.h"
#include "views/widgets/picture/sceneview.h"

#include <memory>

namespace coalescope {

/// The main picture: requests in their animation, with lanes that can be dragged, switched and selected.
class RequestCanvas : public SceneView {
    Q_OBJECT

public:
    explicit RequestCanvas(QWidget* parent = nullptr);

    /// `editablePane` is the one whose lanes the user may change; -1 for none.
    void setPictures(std::vector<Picture> pictures, const QString& title, int editablePane);
    /// Draws another view of the same pictures in their place; nothing brings them back.

    void setOtherView(std::shared_ptr<const Drawing> view);
    /// For the back of a room, where a click puts a lane in the spotlight and the picture has its own maps.
    void setLecture(bool lecture);
    /// Keeps the headline clear of a control in the top right corner.
    void setReservedWidth(int width) { m_parts.reservedWidth = width; }
    void setNotice(const QString& headline, const QString& text);
    const std::vector<Picture>& pictures() const { return m_pictures; }

    const PictureState& frame() const { return m_frame; }
    void setTime(double time);
    void setHovered(LaneMask lanes);
    void setSelected(LaneMask lanes);
    void setHoveredThread(std::optional<int> thread);
    void setAllRows(bool all);
    void setHideCost(bool hide);

signals:
    /// `address` is relative to the picture's origin.
    void laneMoved(int lane, coalescope::Address address);
    void laneToggled(int lane);
    void lanesSelected(coalescope::LaneMask lanes);
    void unfoldRequested();

protected:
    QString tooltip(const Hotspot& spot, const QPointF& at) const override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::optional<Address> dropAddress(int lane, const QPointF& at);
    /// Selects the next lane in this direction, and says what it does.
    void walkLanes(int direction);
    void clickLane(int lane, Qt::KeyboardModifiers modifiers, bool editable);

    std::vector<Picture> m_pictures;
    std::shared_ptr<const Drawing> m_otherView;
    FigureParts m_parts{.maps = false};
    bool m_lecture = false;
    PictureState m_frame;
    QString m_noticeHeadline;
    QString m_noticeText;
    int m_editablePane = -1;
    std::optional<Hotspot> m_pressed;
    QPointF m_pressedAt;
    int m_selectionAnchor = 0;
};

} // namespace coalescope
