#pragma once

#include "model/inputs/tile/placedtile.h"

#include <QWidget>

#include <memory>

class QLabel;
class QPushButton;

namespace coalescope {

class Segments;

/// A tile's layout as code in one of the notations, ready to copy.
class LayoutCode : public QWidget {
public:
    explicit LayoutCode(QWidget* parent = nullptr);

    /// It hides without one.
    void setTile(std::shared_ptr<const PlacedTile> tile);

private:
    void showCode();

    std::shared_ptr<const PlacedTile> m_tile;
    Segments* m_notation;
    QLabel* m_code;
    QLabel* m_refusal;
    QPushButton* m_copy;
};

} // namespace coalescope
