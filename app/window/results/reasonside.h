#pragma once

#include "views/widgets/results/reasonpanel.h"

namespace coalescope {

class FixList;
class FixSearch;
struct Session;
class Fold;
class GenerationChart;
class Stage;
struct Workspace;

/// The right of the window: the numbers, the reason, and the other generations.
class ReasonSide : public ReasonPanel {
    Q_OBJECT

public:
    ReasonSide(Session& session, Stage& stage, QWidget* parent = nullptr);

    GenerationChart& chart() const { return *m_chart; }

    void setFixesWanted(bool wanted);

private:
    void showFixes();
    void showWarnings();
    void showGenerations();

    Workspace& m_workspace;
    FixSearch& m_search;
    FixList* m_fixes;
    bool m_wantsFixes = false;
    Fold* m_chartSection;
    QLabel* m_chartTitle;
    GenerationChart* m_chart;
};

} // namespace coalescope
