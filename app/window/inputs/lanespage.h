#pragma once

#include "app/window/inputs/inputpage.h"

namespace coalescope {

class LanesPanel;
class Stage;

/// The Lanes input: a table with an address for each thread of the shown warp.
class LanesPage : public InputPage {
public:
    LanesPage(InputKind kind, Workspace& workspace, Stage& stage);

private:
    void showInput();
    void showResult();
    void showError();

    Stage& m_stage;
    LanesPanel* m_panel;
};

} // namespace coalescope
