#pragma once

#include "app/document.h"
#include "app/evaluator.h"
#include "app/window/viewstate.h"

namespace coalescope {

/// What the parts of one window share.
struct Workspace {
    Document document;
    Evaluator evaluator{document};
    ViewState view;

    /// Turns the shown pattern or request into a table of lanes and changes that, as one undo step.
    void editAsLanes(const QString& name, const std::function<void(LanesInput&, std::size_t firstThread)>& change = {});
    /// Makes the picture stay with its access through the edits to come, though another may become the worst.
    void holdSelection();
    void setGpu(const GpuChoice& gpu);
};

} // namespace coalescope
