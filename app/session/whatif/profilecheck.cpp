#include "app/session/whatif/profilecheck.h"

#include "app/session/document/workspace.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"

#include <algorithm>
#include <utility>

namespace coalescope {

ProfileCheck::ProfileCheck(Workspace& workspace)
    : m_workspace(workspace)
{
    connect(&workspace.evaluator, &Evaluator::reportChanged, this, &ProfileCheck::compare);
    connect(&workspace.evaluator, &Evaluator::errorChanged, this, &ProfileCheck::compare);
    connect(&workspace.document, &Document::replaced, this, &ProfileCheck::close);
}

void ProfileCheck::open(Profile profile)
{
    m_profile = std::move(profile);
    m_comparison.reset();
    m_mismatch.clear();
    m_chosenLaunch.reset();
    compare();
    emit opened();
}

void ProfileCheck::close()
{
    m_profile.reset();
    m_comparison.reset();
    m_isCurrent = false;
    emit changed();
}

void ProfileCheck::chooseLaunch(std::size_t launch)
{
    m_chosenLaunch = launch;
    compare();
}

void ProfileCheck::compare()
{
    if (!m_profile)
        return;
    const Evaluator& evaluator = m_workspace.evaluator;
    m_isCurrent = evaluator.reportIsFinal() && !evaluator.error();
    if (m_isCurrent) {
        m_comparison.reset();
        m_mismatch.clear();
        m_report = std::make_unique<const Report>(*evaluator.report());
        const Workload& workload = *evaluator.live().workload;
        if (const std::string kernel = workload.kernel() ? workload.kernel()->name : "";
            std::exchange(m_kernel, kernel) != kernel)
            m_chosenLaunch.reset();
        try {
            const std::size_t launch
                = m_chosenLaunch ? *m_chosenLaunch : coalescope::chooseLaunch(*m_profile, workload, *m_report);
            m_comparison
                = compareProfile(*m_profile, launch, workload, *m_report, evaluator.scenario().input.sourcePath);
        } catch (const InputError& error) {
            m_mismatch = capitalized(error.cause()) + '.';
        }
    }
    emit changed();
}

bool ProfileCheck::canAdoptLaunch() const
{
    if (!m_isCurrent || !m_comparison || !m_comparison->has(profiling::Reason::Kind::OtherLaunch))
        return false;
    const ProfiledLaunch& launch = m_profile->launches.at(m_comparison->launch);
    return launch.grid && launch.block && m_workspace.document.scenario().input.hasLaunch();
}

void ProfileCheck::adoptLaunch()
{
    if (!canAdoptLaunch())
        return;
    const ProfiledLaunch& launch = m_profile->launches.at(m_comparison->launch);
    m_workspace.document.apply({"Use the profile's launch", [&](Scenario& scenario) {
                                    scenario.input.options().grid = launch.grid;
                                    scenario.input.options().block = launch.block;
                                }});
}

bool ProfileCheck::canMerge() const
{
    return m_isCurrent && m_comparison && m_comparison->has(profiling::Reason::Kind::Joined)
        && typeOf(m_workspace.document.scenario().input).hasSource;
}

void ProfileCheck::merge()
{
    if (canMerge())
        m_workspace.document.apply(
            {"Merge accesses", [](Scenario& scenario) { scenario.input.options().merge = true; }});
}

void ProfileCheck::show(const profiling::ProfileRow& row)
{
    const auto worst = std::ranges::max_element(row.accesses, {}, [](const profiling::PredictedAccess& access) {
        return std::pair(access.report->counts.excess(), access.report->mergeable);
    });
    if (m_isCurrent && worst != row.accesses.end())
        m_workspace.document.select(Selection(worst->report->worst));
}

} // namespace coalescope
