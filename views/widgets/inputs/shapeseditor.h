#pragma once

#include "model/workloads/findshapes.h"
#include "views/controls/edit.h"

#include <QWidget>

#include <string>
#include <utility>
#include <vector>

class QGridLayout;
class QLineEdit;

namespace coalescope {

/// A field for the shape of each array. Left empty, it shows the shape that was found.
class ShapesEditor : public QWidget {
    Q_OBJECT

public:
    explicit ShapesEditor(QWidget* parent = nullptr);

    /// With no arrays it hides.
    void setShapes(const std::vector<ArrayShape>& arrays, const GivenShapes& given);

signals:
    void edited(const coalescope::Edit& edit);

private:
    QLineEdit* addField(const std::string& array);

    QGridLayout* m_grid;
    std::vector<std::pair<std::string, QLineEdit*>> m_fields;
};

} // namespace coalescope
