#pragma once

#include "model/program/ir/kernel.h"
#include "views/controls/edit.h"

#include <QWidget>

class QFormLayout;
class QLabel;

namespace coalescope {

/// Lets the user say what the arrays hold whose values reach an address or a condition.
class ContentsEditor : public QWidget {
    Q_OBJECT

public:
    explicit ContentsEditor(QWidget* parent = nullptr);

    void setArrays(const std::vector<ArrayInfo>& arrays, const std::map<std::string, ArrayContents>& contents);

signals:
    void edited(const coalescope::Edit& edit);

private:
    class Row;

    QFormLayout* m_form;
    QLabel* m_error;
    std::vector<std::string> m_names;
    std::vector<Row*> m_rows;
};

} // namespace coalescope
