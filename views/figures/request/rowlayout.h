#pragma once

#include "views/scene/sketch.h"

namespace coalescope {

/// Fits rows into a height. Where they cannot all be legible, some are folded away, but never the one in focus.
class RowLayout {
public:
    struct Fold {
        int first = 0;
        int count = 0;
        qreal top = 0;
    };

    /// A `height` of 0 or less asks for the natural size. `focus` is -1 for none. Rows that come in
    /// repeating groups of `group` are folded a whole group at a time.
    RowLayout(int rows, qreal height, bool mayFold, int focus, qreal tallest = metrics::tallestRow, int group = 1);

    qreal pitch() const { return m_pitch; }
    qreal height() const { return m_height; }
    /// Relative to the first row; nothing for a row that is folded away.
    std::optional<qreal> top(int row) const { return m_tops[static_cast<std::size_t>(row)]; }

    /// Marks each fold, with its rows counted in `noun`s unless that is a `secret`. `area` is where the rows are.
    void drawFolds(Sketch& sketch, const QRectF& area, std::string_view noun, bool secret = false) const;

private:
    std::vector<std::optional<qreal>> m_tops;
    std::vector<Fold> m_folds;
    qreal m_pitch = metrics::usualRow;
    qreal m_height = 0;
    int m_group;
};

} // namespace coalescope
