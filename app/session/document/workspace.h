#pragma once

#include "app/session/document/document.h"
#include "app/session/document/evaluator.h"
#include "app/session/document/viewstate.h"

namespace coalescope {

/// The document, its results, and how they are being looked at: what every part of a session needs.
struct Workspace {
    Document document;
    Evaluator evaluator{document};
    ViewState view;
    ThreadAddresses openedList; ///< the numbers of the last list that was pasted or opened

    /// Goes to another tab of the input, as one undo step. A blank one starts from something that works.
    void switchTo(InputKind kind);
    /// Turns the shown pattern or request into a table of lanes and changes that, as one undo step.
    void editAsLanes(const QString& name, const std::function<void(LanesInput&, std::size_t firstThread)>& change = {});
    /// Makes the picture stay with its access through the edits to come, though another may become the worst.
    void holdSelection();
    /// What was pinned on the same GPU goes along, so that before and after still differ only in their code.
    void setGpu(const GpuChoice& gpu);
};

} // namespace coalescope
