#pragma once

#include "views/export/figureexport.h"

#include <QWidget>

class QLabel;

namespace coalescope {

class PositionBar;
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

signals:
    void picturesChanged();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showPictures(bool keepTime);
    void showStaleness();
    void connectLaneEditing();

    Workspace& m_workspace;
    QWidget* m_bar;
    PositionBar* m_position;
    QLabel* m_notice;
    QLabel* m_message;
    RequestCanvas* m_canvas;
    Transport* m_transport;
    int m_livePane = -1;
};

} // namespace coalescope
