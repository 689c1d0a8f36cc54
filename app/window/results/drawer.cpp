#include "app/window/results/drawer.h"

#include "app/session/session.h"
#include "app/window/results/profilepage.h"
#include "app/window/results/totalspage.h"
#include "app/window/results/tracechartpage.h"
#include "app/window/whatif/comparepage.h"
#include "app/window/whatif/layoutspage.h"
#include "app/window/whatif/sweeppage.h"
#include "model/workloads/inputtypes.h"
#include "views/charts/chart.h"
#include "views/controls/controls.h"

#include <QSplitter>
#include <QTabBar>

namespace coalescope {

Drawer::Drawer(Session& session, QWidget* parent)
    : QTabWidget(parent)
    , m_workspace(session.workspace)
    , m_check(session.profile)
    , m_comparison(new ComparePage(session.comparer, m_workspace.document))
    , m_totals(new TotalsPage(m_workspace))
    , m_sweep(new SweepPage(session.sweeper, m_workspace.evaluator))
    , m_layouts(new LayoutsPage(session))
    , m_traceCharts(new TraceChartPage(m_workspace))
    , m_profile(new ProfilePage(session.profile))
{
    named(this, "Drawer");
    named(tabBar(), "Drawer pages");
    onPaper(this);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setMinimumHeight(metrics::drawerHeight / 2);
    addTab(onPaper(m_comparison), "Differences");
    addTab(onPaper(m_layouts), "Layouts");
    addTab(onPaper(m_totals), "Accesses");
    addTab(onPaper(m_sweep), "Sweep");

    addTab(onPaper(m_traceCharts), "Charts");
    addTab(onPaper(m_profile), "Profile");
    for (int tab = 0; tab < count(); ++tab)
        setTabVisible(tab, false);
    connect(&m_workspace.evaluator, &Evaluator::shownChanged, this, &Drawer::offerPages);
    connect(&m_workspace.view, &ViewState::styleChanged, this, &Drawer::offerPages);
    connect(&m_workspace.view, &ViewState::fixesHiddenChanged, this, &Drawer::offerPages);
    connect(&m_check, &ProfileCheck::changed, this, &Drawer::offerPages);
    connect(&m_check, &ProfileCheck::opened, this, &Drawer::showProfile);
}

Chart* Drawer::chart() const
{
    return isVisible() ? currentWidget()->findChild<Chart*>() : nullptr;
}

void Drawer::setWanted(bool wanted)
{
    m_wanted = wanted;
    offerPages();
    emit wantedChanged(wanted);
}

void Drawer::showProfile()
{
    setWanted(true);
    setCurrentWidget(m_profile);
    if (m_workspace.view.costHidden())
        emit m_workspace.view.message("The profile would give the answer away. It appears once you have it.");
    // Its table and its reasons need more room than the drawer usually has.
    constexpr int roomyHeight = metrics::drawerHeight * 5 / 4;
    if (auto* splitter = qobject_cast<QSplitter*>(parentWidget()); splitter && height() < roomyHeight) {
        const int own = std::min(roomyHeight, splitter->height() * 9 / 20);
        splitter->setSizes({splitter->height() - own, own});
    }
}

void Drawer::offerPages()
{
    const InputType& type = typeOf(m_workspace.evaluator.scenario().input);
    const Shown& shown = m_workspace.evaluator.live().shown;
    const bool manyRequests = !type.isOneAccess || shown.warps > 1 || shown.blocks > 1;
    // A profile that was waiting for its kernel stays in front when that comes.
    const bool showsProfile = m_check.profile() && currentWidget() == m_profile;
    bool any = false;
    for (const auto& [page, offered] : std::initializer_list<std::pair<QWidget*, bool>>{
             {m_comparison, !m_workspace.evaluator.scenario().comparison.empty()},
             {m_layouts, type.hasTile && !m_workspace.view.fixesHidden()},
             {m_totals, manyRequests},
             {m_sweep, type.canBeSwept()},

             {m_traceCharts, type.isRecorded},
             {m_profile, m_check.profile().has_value()}}) {
        if (isTabVisible(indexOf(page)) != offered) {
            setTabVisible(indexOf(page), offered);
            if (offered && !any && (!showsProfile || page == m_comparison))
                setCurrentWidget(page);
        }
        any = any || offered;
    }
    setVisible(any && m_wanted && !m_workspace.view.costHidden());
}

} // namespace coalescope
