#pragma once

#include "model/inputs/tile/tileinput.h"
#include "model/memory/elementtype.h"
#include "model/support/error.h"
#include "views/controls/edit.h"

#include <QString>
#include <QWidget>

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QSlider;

namespace coalescope {

class ExpressionEdit;
class NumberBox;

/// A tile's element, shape and layout. The sliders write the layout's text, and follow it.
class TilePanel : public QWidget {
    Q_OBJECT

public:
    explicit TilePanel(QWidget* parent = nullptr);

    void setInput(const TileInput& input);
    /// What the swizzle acts on.
    /// The one that is counted, which a layout may state for itself.
    void setElement(const ElementType& element);
    void setNote(const QString& note);
    /// Null unless it is in the layout.
    void setError(const InputError* error);

signals:
    void edited(const coalescope::Edit& edit);

private:
    struct Slider {
        QSlider* slider = nullptr;
        NumberBox* number = nullptr;
    };

    void addSlider(QGridLayout* grid, const QString& name, const QString& tip, int most);
    void connectFields();
    void editTile(const QString& name, const std::function<void(TileInput&)>& change, const QString& gesture = {});
    void slide(std::size_t index, int value);
    void showSliders(const std::array<std::int64_t, 4>& values);

    QComboBox* m_type;
    QLineEdit* m_shape;
    QComboBox* m_order;
    QComboBox* m_space;
    ExpressionEdit* m_layout;
    QLabel* m_error;
    QLabel* m_note;
    QCheckBox* m_bits;
    QWidget* m_sliderRows;
    std::vector<Slider> m_sliders; ///< padding, and the swizzle's B, M and S
    Extents m_shownShape;
    QString m_gesture;
};

} // namespace coalescope
