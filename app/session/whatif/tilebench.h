#pragma once

#include "app/session/document/latestjob.h"
#include "model/advice/fix.h"
#include "model/advice/tiles/layoutgrid.h"

#include <QObject>
#include <QString>

#include <optional>
#include <utility>
#include <vector>

namespace coalescope {

struct Workspace;

/// The workbench of a tile: opening an array as one, the grid of its layouts, and the ways back to the array.
class TileBench : public QObject {
    Q_OBJECT

public:
    explicit TileBench(Workspace& workspace);

    /// Whether the request on show is of an array that can be opened.
    bool canOpen() const;
    /// One undo step, once the array's accesses are recorded.
    void open();

    /// Null until there is one. While a new one is under way, the last one stays.
    const LayoutGrid* grid() const { return m_grid ? &*m_grid : nullptr; }
    /// Why there is no grid.
    const QString& refusal() const { return m_refusal; }
    void tryLayout(std::size_t cell);

    /// Goes back to where the tile came from, with its layout as a relayout.
    void tryOnOrigin();
    /// Sends `rewritten`, or else a message that says why not.
    void rewriteOrigin();

signals:
    void gridChanged();
    void rewritten(const coalescope::Fix& fix);

private:
    void searchGrid();
    void tell(const InputError& error);

    Workspace& m_workspace;
    LatestJob m_gridJob;
    LatestJob m_errand;
    std::optional<std::pair<TileInput, std::vector<GpuChoice>>> m_gridIsFor;
    std::optional<LayoutGrid> m_grid;
    QString m_refusal;
    Selection m_openedFrom;
};

} // namespace coalescope
