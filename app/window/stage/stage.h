#pragma once

#include "views/export/figureexport.h"

#include <QWidget>

class QLabel;

namespace coalescope {

class LatestJob;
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

    /// Large type for the back of a room.
    void setLecture(bool lecture);
    /// Makes the picture of the current document start at its first step.
    void rewindNextPicture();

signals:
    void picturesChanged();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showPictures(bool keepTime);
    const ViewType& viewType() const;
    ViewSubject subject() const;
    void startSlowDrawing();
    void drawAtOnce();
    /// Puts a view that does not edit lanes on the canvas. Returns the titles of its steps; none for any other view.
    QStringList showOtherView();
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
    LatestJob* m_drawingJob;
    std::optional<Drawing> m_drawing; ///< of a view that the canvas does not draw itself
    View m_drawnView = View::Request;
    QString m_drawingFault;
    int m_livePane = -1;
    bool m_rewind = false;
    bool m_lecture = false;
};

} // namespace coalescope
