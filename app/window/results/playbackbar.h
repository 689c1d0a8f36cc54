#pragma once

#include "app/session/document/latestjob.h"
#include "model/workloads/workload.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QPushButton;

namespace coalescope {

struct Workspace;

/// Walks through the requests of the shown warp, or of its block with the warps taking turns.
class PlaybackBar : public QWidget {
    Q_OBJECT

public:
    explicit PlaybackBar(Workspace& workspace, QWidget* parent = nullptr);

    void go(Playback way);
    void setPlaying(bool playing);

private:
    Workspace& m_workspace;
    QPushButton* m_play;
    QComboBox* m_scope;
    QTimer m_timer;
    LatestJob m_job;
};

} // namespace coalescope
