#pragma once

#include "model/scenario/scenario.h"

#include <QWidget>

class QComboBox;

namespace coalescope {

/// Chooses a GPU, and the modes of one that has them.
class GpuPicker : public QWidget {
    Q_OBJECT

public:
    explicit GpuPicker(const QString& name, QWidget* parent = nullptr);

    void setChoice(const GpuChoice& choice);

signals:
    void chosen(const coalescope::GpuChoice& choice);

private:
    QComboBox* m_gpu;
    QComboBox* m_l1;
    QComboBox* m_banks;
    std::optional<GpuChoice> m_choice;
    int m_builtInItems = 0;
};

} // namespace coalescope
