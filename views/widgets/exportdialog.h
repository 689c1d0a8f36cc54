#pragma once

#include "views/export/figureexport.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace coalescope {

class NumberBox;
class SceneView;

struct NamedFigure {
    QString name;
    FigureSource source;
};

/// Chooses a figure's parts, steps, size, theme and format, with a live preview.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(std::vector<NamedFigure> figures, const FigureOptions& options, QWidget* parent = nullptr);

    const FigureSource& source() const;
    FigureFormat format() const;
    /// Throws InputError for steps that do not exist.
    FigureOptions options() const;

private:
    QFormLayout* makeControls(const FigureOptions& options);
    void showPreview();

    std::vector<NamedFigure> m_figures;
    QComboBox* m_subject;
    QComboBox* m_format;
    QLineEdit* m_title;
    std::array<QCheckBox*, 4> m_parts{};
    QLineEdit* m_steps;
    NumberBox* m_width;
    NumberBox* m_height;
    NumberBox* m_scale;
    QComboBox* m_theme;
    QCheckBox* m_transparent;
    QLabel* m_note;
    QPushButton* m_save;
    SceneView* m_preview;
};

} // namespace coalescope
