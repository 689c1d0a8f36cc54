#pragma once

#include "app/session/document/latestjob.h"
#include "model/scenario/scenario.h"
#include "model/support/diagnostic.h"

#include <QObject>

#include <optional>

namespace coalescope {

struct Workspace;

/// Replaces the document's source with the PTX that an installed compiler makes of it, as one undo step. It runs only
/// when it is asked to, and an edit cancels it.
class SourceCompiler : public QObject {
    Q_OBJECT

public:
    explicit SourceCompiler(Workspace& workspace, QObject* parent = nullptr);

    void start();
    void cancel() { m_job.cancel(); }
    bool running() const { return m_job.running(); }
    /// Of the last run, while the source is as it was then.
    const std::vector<Diagnostic>& errors() const { return m_errors; }

    /// Reads the missing headers from a folder, and gives it to the compiler from now on.
    void addIncludeFolder(const std::string& folder);

    /// Whether the document holds PTX that was made here.
    bool canGoBack() const;
    void goBack();

signals:
    void changed();

private:
    void followDocument();
    void replaceInput(const QString& name, const UserInput& input);

    Workspace& m_workspace;
    std::vector<std::string> m_folders;
    UserInput m_given; ///< to the last run
    std::vector<Diagnostic> m_errors;
    std::map<std::string, UserInput> m_sourcesByPtx;
    LatestJob m_job;
};

} // namespace coalescope
