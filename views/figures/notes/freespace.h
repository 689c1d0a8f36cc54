#pragma once

#include "views/scene/scene.h"

#include <QLineF>
#include <QPolygonF>
#include <QRectF>

#include <vector>

namespace coalescope {

/// Where nothing is drawn in a scene.
class FreeSpace {
public:
    explicit FreeSpace(const Scene& scene);

    bool isFree(const QRectF& rect) const;
    /// How many labels a line would run through.
    int labelsCrossedBy(const QLineF& line) const;

private:
    void take(const QRectF& rect);
    void takePath(const QPolygonF& points);
    std::size_t indexOf(int column, int row) const
    {
        return static_cast<std::size_t>(row) * static_cast<std::size_t>(m_columns + 1)
            + static_cast<std::size_t>(column);
    }

    QRectF m_area;
    int m_columns;
    int m_rows;
    std::vector<int> m_taken; ///< for each corner of a grid, how many of the squares above and left of it are taken
    std::vector<QRectF> m_labels;
};

} // namespace coalescope
