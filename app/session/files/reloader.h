#pragma once

#include "app/session/files/watchedfile.h"

#include <optional>

namespace coalescope {

class Prompts;
struct Workspace;

/// Follows the scenario's file, its kernel's source and its trace when another program changes them. A reload is an
/// undo step, and where it would replace edits made here, the user is asked first.
class Reloader : public QObject {
    Q_OBJECT

public:
    Reloader(Workspace& workspace, Prompts& prompts);

signals:
    /// A file that was written has been looked at, whatever came of it.
    void examined();

private:
    struct TextFile {
        WatchedFile file;
        std::optional<std::string> text; ///< as last seen; nothing if it could not be read

        void watch(const QString& path);
    };

    void followInputs();
    /// The new text; nothing if it is the same, or cannot be read, which the user is then told.
    std::optional<std::string> reread(TextFile& watched);
    /// False too if the window went on to another file meanwhile.
    bool mayReplaceEdits(const WatchedFile& file);
    void reloadScenario();
    void reloadSource();
    void reloadTrace();
    void tell(const WatchedFile& file, const QString& what);

    Workspace& m_workspace;
    Prompts& m_prompts;
    TextFile m_scenario;
    TextFile m_source;
    /// A stranger's scenario can name any file as its source, so one is followed only once it has held that source.
    bool m_sourceMatched = false;
    WatchedFile m_trace;
    QStringList m_asking;
};

} // namespace coalescope
