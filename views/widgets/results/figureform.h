#pragma once

#include "views/formats/figureformats.h"

#include <QWidget>

#include <array>
#include <vector>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;

namespace coalescope {

class NumberBox;

/// A figure's format, parts, steps, size and colours, and the controls of a web page.
class FigureForm : public QWidget {
    Q_OBJECT

public:
    /// What the figures of one paper or talk have in common.
    struct Settings {
        int format = 0;
        QString size;
        int scale = 0;
        int palette = 0;
        QString colours;
    };

    explicit FigureForm(const FigureOptions& options, QWidget* parent = nullptr);

    Settings settings() const;
    void setSettings(const Settings& settings);

    const FigureFormat& format() const { return *formatEntry().format; }
    /// Offers only the fields that apply to this figure in the chosen format.
    void adaptTo(const FigureSource& source);
    /// Throws InputError.
    FigureOptions options(const FigureSource& source) const;

signals:
    void edited();

private:
    /// A format that has pages is offered twice.
    struct FormatEntry {
        const FigureFormat* format;
        bool isSlides;
    };

    void offerFormats();
    void followFormat();
    const FormatEntry& formatEntry() const;
    void layOut();

    std::vector<FormatEntry> m_formats;
    QFormLayout* m_form;
    QComboBox* m_format;
    QLineEdit* m_title;
    std::array<QCheckBox*, 4> m_parts{};
    QLineEdit* m_steps;
    QLineEdit* m_size;
    NumberBox* m_scale;
    QComboBox* m_theme;
    QComboBox* m_palette;
    QLineEdit* m_colours;
    QCheckBox* m_transparent;
    QLineEdit* m_sliders;
    QLineEdit* m_gpus;
};

} // namespace coalescope
