#pragma once

#include <QWidget>

#include <vector>

class QLabel;
class QProgressBar;
class QPushButton;

namespace coalescope {

class AccessTable;
class PlaybackBar;
struct BulkCopyReport;
struct Workspace;

/// The accesses of the whole launch or trace, with the progress of counting them.
class TotalsPage : public QWidget {
    Q_OBJECT

public:
    explicit TotalsPage(Workspace& workspace, QWidget* parent = nullptr);

    PlaybackBar& playback() const { return *m_playback; }

private:
    void showReport();
    void showBulkCopies(const std::vector<BulkCopyReport>& copies);
    void showStatus();

    Workspace& m_workspace;
    QLabel* m_status;
    QProgressBar* m_progress;
    QPushButton* m_cancel;
    PlaybackBar* m_playback;
    AccessTable* m_table;
    QLabel* m_bulkCopies;
};

} // namespace coalescope
