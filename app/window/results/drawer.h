#pragma once

#include <QTabWidget>

namespace coalescope {

class Chart;
class ComparePage;
class LayoutsPage;
class ProfileCheck;
class ProfilePage;
class SweepPage;
class TotalsPage;
class TraceChartPage;
struct Session;
struct Workspace;

/// Under the picture: what goes beyond one request. It offers the pages that suit the input.
class Drawer : public QTabWidget {
    Q_OBJECT

public:
    explicit Drawer(Session& session, QWidget* parent = nullptr);

    TotalsPage& totals() const { return *m_totals; }
    /// The chart on the page in front; null if it has none.
    Chart* chart() const;
    /// Whether the user wants it at all.
    void setWanted(bool wanted);
    bool wanted() const { return m_wanted; }

signals:
    void wantedChanged(bool wanted);

private:
    void offerPages();
    void showProfile();

    Workspace& m_workspace;
    const ProfileCheck& m_check;
    ComparePage* m_comparison;
    TotalsPage* m_totals;
    SweepPage* m_sweep;
    LayoutsPage* m_layouts;
    TraceChartPage* m_traceCharts;
    ProfilePage* m_profile;
    bool m_wanted = true;
};

} // namespace coalescope
