#pragma once

#include "model/profile/profilecomparison.h"

#include <QObject>

#include <memory>
#include <optional>
#include <string>

namespace coalescope {

struct Workspace;

/// Holds an export of Nsight Compute, and sets it beside the totals whenever those change. It is no part of the
/// document, and goes when another document is opened.
class ProfileCheck : public QObject {
    Q_OBJECT

public:
    explicit ProfileCheck(Workspace& workspace);

    void open(Profile profile);
    void close();
    /// The choice holds until the input is another kernel.
    void chooseLaunch(std::size_t launch);

    const std::optional<Profile>& profile() const { return m_profile; }
    /// While the totals are being counted, it is the last one.
    const std::optional<ProfileComparison>& comparison() const { return m_comparison; }
    bool isCurrent() const { return m_isCurrent; }
    /// Why no launch of the export belongs to the input; empty if one does.
    const std::string& mismatch() const { return m_mismatch; }

    bool canAdoptLaunch() const;
    /// Gives the input the grid and block of the profile, as one undo step.
    void adoptLaunch();
    bool canMerge() const;
    /// Has the input counted with adjacent accesses joined, as one undo step.
    void merge();
    /// Selects the worst request of the accesses that a row counts.
    void show(const profiling::ProfileRow& row);

signals:
    void opened();
    void changed();

private:
    void compare();

    Workspace& m_workspace;
    std::optional<Profile> m_profile;
    std::optional<std::size_t> m_chosenLaunch;
    std::string m_kernel; ///< of the last comparison
    std::unique_ptr<const Report> m_report; ///< the comparison points into it
    std::optional<ProfileComparison> m_comparison;
    std::string m_mismatch;
    bool m_isCurrent = false;
};

} // namespace coalescope
