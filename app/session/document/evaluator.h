// After each edit the evaluator prepares a workload and picks the request to show. Once that is painted, it counts the
// totals and the cost on other GPUs. Each is a LatestJob, so a newer edit cancels it.

#pragma once

#include "app/session/document/latestjob.h"
#include "model/analysis/comparison.h"

#include <QTimer>

namespace coalescope {

class Document;

/// Keeps the results in step with the document. The shown request comes at once; totals follow in the background.
/// While the input is refused, the last good results stay.
class Evaluator : public QObject {
    Q_OBJECT

public:
    explicit Evaluator(Document& document, QObject* parent = nullptr);

    /// The scenario that the results belong to.
    const Scenario& scenario() const { return m_scenario; }
    /// Has no workload until an input has been accepted.
    const Exhibit& live() const { return m_live; }
    const std::vector<Exhibit>& exhibits() const { return m_exhibits; }
    const std::optional<Report>& report() const { return m_report; }
    /// Whether counting has ended by itself. The report of a launch that is too large is an estimate even then.
    bool reportIsFinal() const { return m_report && m_reportIsFinal; }

    /// For a moment after an edit there is no report. What shows the old one may keep it meanwhile, so that nothing
    /// flickers under a slider. `reportChanged` ends the moment.
    bool reportIsImminent() const { return m_reportPatience.isActive(); }
    const std::vector<GenerationCost>& generations() const { return m_generations; }
    /// Why the document's input is refused.
    const std::optional<InputError>& error() const { return m_error; }
    /// Whether the results belong to the document as it is now.
    bool current() const { return m_current; }
    /// Whether they belong to this document at all.
    bool sameDocument() const { return m_sameDocument; }
    bool busy() const;

    LatestJob& totalsJob() { return m_totalsJob; }
    /// Reads the input again, as after its file changed, or counts again after a cancel.
    void restart();
    /// Selects the worst request of the worst access, as far as the totals have come.
    void showWorst();

signals:
    void shownChanged();
    /// The input or the GPU is new, so whatever was derived from the old workload is void.
    void workloadChanged();
    /// The frame is painted, so heavier work may begin.
    void backgroundStarted();
    void reportChanged();
    void generationsChanged();
    void errorChanged();

private:
    void update();
    void accept(const Scenario& scenario, std::vector<Exhibit> exhibits, Exhibit live);
    void startBackgroundWork();
    void setGenerations(std::vector<GenerationCost> costs);
    void setError(std::optional<InputError> error);

    Document& m_document;
    Scenario m_scenario;
    Exhibit m_live;
    std::vector<Exhibit> m_exhibits;
    std::optional<Report> m_report;
    std::vector<GenerationCost> m_generations;
    std::optional<InputError> m_error;
    bool m_current = false;
    bool m_sameDocument = false; ///< the results come from an earlier state of this document, not from another one
    bool m_reusable = false; ///< the workload may serve another selection
    bool m_totalsStarted = false;
    bool m_reportIsFinal = false;
    QTimer m_backgroundDelay;
    QTimer m_generationsExpiry;
    QTimer m_reportPatience;
    LatestJob m_shownJob;
    LatestJob m_totalsJob;
    LatestJob m_generationsJob;
};

} // namespace coalescope
