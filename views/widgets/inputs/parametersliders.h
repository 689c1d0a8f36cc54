#pragma once

#include "model/program/ir/kernel.h"
#include "views/controls/edit.h"

#include <QWidget>

class QGridLayout;
class QLabel;
class QLineEdit;
class QSlider;

namespace coalescope {

class Fold;
class NumberBox;

/// A slider and a number for each parameter of a pattern or kernel.
class ParameterSliders : public QWidget {
    Q_OBJECT

public:
    /// Laid out horizontally, it has no heading and shows only the first few.
    explicit ParameterSliders(Qt::Orientation orientation = Qt::Vertical, QWidget* parent = nullptr);

    void setParameters(const std::vector<Parameter>& parameters);
    /// Shows the user's values at once, even while they do not compile.
    void setValues(const std::map<std::string, std::string>& values);

signals:
    void edited(const coalescope::Edit& edit);

private:
    struct Row {
        Parameter parameter;
        QLabel* label = nullptr;
        QSlider* slider = nullptr;
        NumberBox* number = nullptr;
        QLineEdit* type = nullptr;
    };

    Row addRow(const Parameter& parameter);
    static void showValue(const Row& row, std::int64_t value);

    bool m_inARow;
    QLabel* m_heading;
    QGridLayout* m_grid;
    QGridLayout* m_offsetGrid; ///< in a fold, since every pointer has one and few need it
    Fold* m_offsets = nullptr;
    std::vector<Row> m_rows;
    QString m_gesture;
};

/// Sets one parameter of the pattern or kernel in use.
Edit parameterEdit(const std::string& name, const std::string& value, const QString& gesture = {});

} // namespace coalescope
