#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace coalescope {

class AccessTable;
class PlaybackBar;
struct Workspace;

/// The accesses of the whole launch or trace, with the progress of counting them.
class TotalsPage : public QWidget {
    Q_OBJECT

public:
    explicit TotalsPage(Workspace& workspace, QWidget* parent = nullptr);

    PlaybackBar& playback() const { return *m_playback; }

private:
    void showReport();
    void showStatus();

    Workspace& m_workspace;
    QLabel* m_status;
    QProgressBar* m_progress;
    QPushButton* m_cancel;
    PlaybackBar* m_playback;
    AccessTable* m_table;
};

} // namespace coalescope
