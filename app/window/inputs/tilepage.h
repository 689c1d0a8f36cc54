#pragma once

#include "app/window/inputs/inputpage.h"

namespace coalescope {

class Stage;
class TilePanel;
class TileUseList;

/// The Tile input: a layout, and the accesses that use it.
class TilePage : public InputPage {
public:
    TilePage(InputKind kind, Workspace& workspace, Stage& stage);

private:
    void showInput();
    void showResult();
    void showError();

    TilePanel* m_panel;
    TileUseList* m_uses;
};

} // namespace coalescope
