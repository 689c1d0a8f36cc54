#pragma once

#include "app/window/inputs/inputpage.h"

namespace coalescope {

class PatternPanel;
class Stage;

/// The Pattern input: one access, written as an index.
class PatternPage : public InputPage {
public:
    PatternPage(InputKind kind, Workspace& workspace, Stage& stage);

private:
    void showInput();
    void showResult();
    void showError();

    PatternPanel* m_panel;
};

} // namespace coalescope
