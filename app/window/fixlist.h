#pragma once

#include "app/latestjob.h"
#include "model/advice/advice.h"

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace coalescope {

struct Workspace;

/// Searches for fixes in the background while it is wanted, and offers each on a card.
class FixList : public QWidget {
    Q_OBJECT

public:
    explicit FixList(Workspace& workspace, QWidget* parent = nullptr);

    void setWanted(bool wanted);

private:
    void search();
    void showFixes(const std::vector<Fix>& fixes, bool verified);
    void apply(const Fix& fix);

    Workspace& m_workspace;
    QLabel* m_status;
    QLabel* m_notes;
    QVBoxLayout* m_cards;
    LatestJob* m_job;
    std::optional<std::pair<UserInput, GpuChoice>> m_searchedFor;
    std::optional<UserInput> m_applied;
};

} // namespace coalescope
