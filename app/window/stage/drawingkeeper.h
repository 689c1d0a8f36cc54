#pragma once

#include "app/session/document/latestjob.h"
#include "views/figures/viewtypes.h"

#include <QObject>
#include <QString>

#include <memory>
#include <optional>

namespace coalescope {

struct Workspace;

/// Keeps the drawing of a view that the canvas does not draw itself, and makes it anew in the background.
class DrawingKeeper : public QObject {
    Q_OBJECT

public:
    DrawingKeeper(Workspace& workspace, QObject* parent);

    /// Call when the evaluator has a new request. A drawing that plays that request already is kept. A quick one is
    /// ready when this returns, and `drawn` is not sent for it.
    void update();

    ViewSubject subject() const;

    /// While a new one is under way the last one stays, so that the picture does not flicker. Null if there is none.
    const std::shared_ptr<const Drawing>& drawing() const { return m_drawing; }

    bool isCurrent() const { return !m_isStale; }

    /// Why there is no drawing; empty while one is under way.
    const QString& fault() const { return m_fault; }

    /// The step of the drawing's playlist that the evaluator's request is at.
    std::optional<int> shownStep() const;

signals:
    void drawn();

private:
    bool canKeep(const Scenario& scenario) const;
    void finish(std::shared_ptr<const Drawing> drawing, const QString& fault);

    Workspace& m_workspace;
    LatestJob m_job;
    std::shared_ptr<const Drawing> m_drawing;
    QString m_fault;
    Scenario m_drawnFor; ///< without its selection
    std::shared_ptr<const Workload> m_workload;
    bool m_isStale = false;
    bool m_isUpdating = false;
};

} // namespace coalescope
