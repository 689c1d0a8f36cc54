#pragma once

#include "model/advice/layout.h"

#include <QString>

#include <optional>
#include <vector>

namespace coalescope {

struct Workspace;

/// Tries other layouts of one array. Each change rewrites the source as it was before the first of them, and all of
/// them together are one undo step.
class LayoutTrial {
public:
    struct Outcome {
        bool isApplied = false;
        QString note;
    };

    explicit LayoutTrial(Workspace& workspace)
        : m_workspace(workspace)
    {
    }

    /// Starts over if something else has changed the input, and returns whether it did.
    bool follow();
    /// Makes the next `follow` take the input, with what was tried, as the new original.
    void keep() { m_rewritten.reset(); }

    const std::vector<LayoutTarget>& targets() const { return m_targets; }
    /// The array of the request in the picture; empty if it has none.
    std::string shownArray() const;
    /// Nothing if the input has been edited since `follow`.
    std::optional<Outcome> attempt(const LayoutChange& change);

private:
    Workspace& m_workspace;
    std::vector<LayoutTarget> m_targets;
    UserInput m_original;
    std::optional<UserInput> m_rewritten; ///< what was last made of the original
    QString m_gesture;
};

} // namespace coalescope
