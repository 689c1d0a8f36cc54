#pragma once

#include "views/formats/figureformats.h"
#include "views/widgets/results/figureform.h"

#include <QDialog>
#include <QString>
#include <QWidget>

#include <vector>

class QComboBox;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace coalescope {

class FramingForm;
class SceneView;
class Segments;

struct NamedFigure {
    QString name;
    FigureSource source;
};

/// Sets a figure up beside its preview. The first figure is the picture, which can be given notes.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(std::vector<NamedFigure> figures, const FigureOptions& options, QWidget* parent = nullptr);

    FigureForm::Settings settings() const { return m_form->settings(); }
    void setSettings(const FigureForm::Settings& settings) { m_form->setSettings(settings); }

    const FigureSource& source() const;
    const FigureFormat& format() const;
    /// Throws InputError.
    FigureOptions options() const;
    /// The picture's, with the last notes, titles and ranges that could be read.
    const Scenario& scenario() const { return *m_figures.front().source.scenario; }

private:
    void showPage(int page);
    void noteOn(const Hotspot& spot);
    void reframe();
    void showPreview();

    std::vector<NamedFigure> m_figures;
    QComboBox* m_subject;
    Segments* m_tabs;
    QStackedWidget* m_pages;
    FigureForm* m_form;
    FramingForm* m_framing;
    QLabel* m_note;
    QPushButton* m_save;
    SceneView* m_preview;
};

} // namespace coalescope
