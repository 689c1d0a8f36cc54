#pragma once

#include "views/export/figureexport.h"
#include "views/export/figureformats.h"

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
    const FigureFormat& format() const;
    /// Throws InputError for steps that do not exist.
    FigureOptions options() const;

private:
    /// A format that has pages is offered twice.
    struct FormatEntry {
        const FigureFormat* format;
        bool isSlides;
    };

    void offerFormats();
    const FormatEntry& formatEntry() const;
    QFormLayout* makeControls(const FigureOptions& options);
    void showPreview();

    std::vector<NamedFigure> m_figures;
    std::vector<FormatEntry> m_formats;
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
