#pragma once

#include "views/export/figureexport.h"

#include <QWidget>

class QLabel;

namespace coalescope {

class DrawingKeeper;
class PositionBar;
class Segments;
class RequestCanvas;
class Transport;
struct Workspace;

/// The middle of the window: the picture, its transport, and the choice of request.
class Stage : public QWidget {
    Q_OBJECT

public:
    explicit Stage(Workspace& workspace, QWidget* parent = nullptr);

    RequestCanvas& canvas() const { return *m_canvas; }
    Transport& transport() const { return *m_transport; }
    /// The picture of the live input; null if there is none.
    const Picture* livePicture() const;
    /// What is on show, for export; nothing if there is no picture.
    std::optional<FigureSource> figure() const;

    /// The arrays that the view draws; nothing while that is not known yet.
    std::optional<std::vector<ArrayShape>> drawnArrays() const;
    /// Whether the transport plays through requests, and not through the steps of one.
    bool playsRequests() const;
    /// The barrier that the launch view has come to, if it stands at one.
    const std::optional<Place>& barrier() const { return m_barrier; }
    /// Goes to the block or the warp that a hotspot of a map stands for.
    void followSpot(const Hotspot& spot);

    /// Large type for the back of a room.
    void setLecture(bool lecture);
    /// Makes the picture of the current document start at its first step.
    void rewindNextPicture();

signals:
    void picturesChanged();
    void barrierChanged();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showPictures(bool keepTime);
    const ViewType& viewType() const;
    /// Null unless a view that does not edit lanes is on show, and is drawn.
    const Drawing* otherDrawing() const;
    void showOtherView();
    void showSteps(bool keepTime);
    void followTime(double time);
    void followBarrier();
    void showStaleness();
    void connectLaneEditing();

    Workspace& m_workspace;
    QWidget* m_bar;
    PositionBar* m_position;
    Segments* m_views;
    QLabel* m_notice;
    QLabel* m_message;
    RequestCanvas* m_canvas;
    Transport* m_transport;
    Segments* m_follow;
    DrawingKeeper* m_keeper;
    std::shared_ptr<const Drawing> m_played; ///< whose steps the transport has
    std::optional<Selection> m_asked; ///< what the transport last selected
    bool m_isShowing = false;
    std::optional<Place> m_barrier;
    int m_livePane = -1;
    bool m_rewind = false;
    bool m_lecture = false;
};

} // namespace coalescope
