#pragma once

#include "app/session/document/latestjob.h"
#include "model/advice/advice.h"

#include <QObject>
#include <QString>

#include <optional>
#include <utility>
#include <vector>

namespace coalescope {

struct Workspace;

/// Searches for fixes in the background for as long as they are wanted, and again after each edit.
class FixSearch : public QObject {
    Q_OBJECT

public:
    explicit FixSearch(Workspace& workspace);

    void setWanted(bool wanted);
    /// They belong to the document as it is now, best first.
    const std::vector<Fix>& fixes() const { return m_fixes; }
    /// Once the fixes are verified, it tells only of arrays that could not be rewritten.
    const QString& status() const { return m_status; }

    /// One undo step.
    void apply(const Fix& fix);
    /// What else must change for the fix that was applied; empty once the input is edited further.
    QString notes() const;

signals:
    /// The fixes or the status.
    void changed();

private:
    void forgetIfEdited();
    void search();
    void report(std::vector<Fix> fixes, const QString& status);

    Workspace& m_workspace;
    LatestJob m_job;
    bool m_wanted = false;
    std::optional<std::pair<UserInput, std::vector<GpuChoice>>> m_searchedFor;
    std::vector<Fix> m_fixes;
    QString m_status;
    std::optional<Rewrite> m_applied;
};

} // namespace coalescope
